package privacy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

const ordinary = `The cart total was off by a cent because each line was rounded before the sum. I moved the
rounding to the end, and kept the key of the cache as it was, so that older sessions still load.
--- FAIL: TestTotal/three_items (0.00s)
    cart_test.go:41: got 10.01, want 10.00
ok  	example.test/shop/internal/checkout	0.412s
func (c *Cart) Total(ctx context.Context) (Money, error) { return c.lines.Sum().Round(), nil }
{"level":"info","time":"2026-01-02T03:04:05Z","msg":"served","url":"https://shop.test/cart?id=7"}
`

func benchmarkScrub(b *testing.B, s *privacy.Scrubber, unit string, size int) {
	b.Helper()
	text := strings.Repeat(unit, size/len(unit))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		s.Scrub(text)
	}
}

func BenchmarkOrdinary(b *testing.B) {
	b.Run("no private tokens", func(b *testing.B) { benchmarkScrub(b, new(privacy.Scrubber), ordinary, 1<<20) })
	b.Run("private tokens", func(b *testing.B) { benchmarkScrub(b, scrubberThatSaw("falcon-77 a@b.example"), ordinary, 1<<20) })
}

// BenchmarkContrived shows that cost is linear: each input has the same MB/s at both sizes.
func BenchmarkContrived(b *testing.B) {
	var ladder strings.Builder
	for n := range 57 {
		ladder.WriteString(strings.Repeat("1", 8+n) + "2 ")
	}
	s := scrubberThatSaw(ladder.String())
	for _, unit := range []string{
		"<private>", "<private>a1b2c3d4</private>", "</private><a>", "<", "token=", "token=$", `token="`, "password ", "password=falcon77 ", "key", "sk-",
		"password for ", "пароль от ", "密码是", "\x1b[0m", "\x1b]", "echo ", "echo '", "<<", "sudo -S <<A\n", "a:5432:", ":*:", "htpasswd\n", "4111 ", "DE89",
		"kind: Secret\ndata:\n  a: b\n", `{"kind":"Secret","data":`, "secret --from-literal=", "password: AgA", "senha_",
		"(echo a; ", "password (a) ", "password for, a, is ", "[1;",
		"eyJ", "://a:", "a@tcp(", "curl -u ", "mysql ", "redis-cli AUTH ", "Cookie: a=b;", "Bearer ", "1", armor("BEGIN", ""), armor("END", ""),
	} {
		for _, size := range []int{256 << 10, 4 << 20} {
			b.Run(fmt.Sprintf("%.12s/%dKiB", unit, size>>10), func(b *testing.B) { benchmarkScrub(b, s, unit, size) })
		}
	}
}

// BenchmarkPrivateLog learns and scrubs a prompt with a log in a private span, and then a reply that quotes the log.
func BenchmarkPrivateLog(b *testing.B) {
	for _, size := range []int{16 << 10, 2 << 20, 64 << 20} {
		log := privateLog(size)
		prompt := "Why? <private>" + log + "</private>"
		b.Run(fmt.Sprintf("prompt/%dKiB", size>>10), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				s := privacy.NewScrubber([]byte("test key"), nil)
				s.Learn(prompt)
				s.Scrub(prompt)
			}
		})
		b.Run(fmt.Sprintf("reply/%dKiB", size>>10), func(b *testing.B) { benchmarkScrub(b, scrubberThatSaw(log), log, len(log)) })
	}
}

func BenchmarkOccurrence(b *testing.B) {
	s := privacy.NewScrubber([]byte("test key"), nil)
	o := memory.Occurrence{Tool: "Bash", Summary: "Tests failed", Detail: memory.Detail{Command: "go test ./...", Excerpt: ordinary}}
	for b.Loop() {
		s.Occurrence(o)
	}
}
