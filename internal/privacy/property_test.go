package privacy_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// fragments are what the rules react to, so that their mixtures reach every branch.
func fragments() []string {
	return []string{
		"<private>", "</private>", "<PRI", "vate>", "<", ">", " ", " ", "\n", `\n`, `\`, `"`, "'", "`", "=", ":", ": ", ";", ",", "&", "@",
		"/", "-", "--", ".", "*", "$", "{", "(", "[", "]", "\x00", "\xff", "ä", "。", "password", "TOKEN", "api_key", "key", "value", " is ",
		"Authorization: ", "Bearer ", "Cookie: ", "https://", "@tcp(", "curl ", "-u ", "mysql ", "-p", "falcon77", "osprey-88", "word",
		"\x1b[0m", "\x1b", "пароль", "密码", "是", "：", " for ", "senha", "echo ", " | sudo -S", "chpasswd ", "<<", "<<<", "db:5432:a:b:", ".pgpass",
		"kind: Secret\n", "data:\n  a: ", `"kind":"Secret"`, `"data":{`, "}", "4111 1111 1111 1111", "DE89", "secret --from-literal=", "“",
		"[redacted]", "[secret:", "sk-", "8Q~", "-us1", githubToken(), jwt(), generated(base62, 33), armor("BEGIN", ""), armor("END", ""),
	}
}

func mixture(random *rand.Rand, parts []string) string {
	var text strings.Builder
	for range random.IntN(14) {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

func checkScrub(t *testing.T, s *privacy.Scrubber, raw string) {
	t.Helper()
	vaulted, _ := vault(s, raw)
	for _, text := range []string{s.Scrub(raw).Text, vaulted} {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			t.Fatalf("%q became %q, which cannot be stored", raw, text)
		}
		if again := s.Scrub(text); again != (privacy.Result{Text: text}) {
			t.Fatalf("%q became %q, and then %+v", raw, text, again)
		}
		if strings.Contains(strings.ToLower(text), "<private>") || strings.Contains(text, "osprey-88") {
			t.Fatalf("%q became %q, which is still private", raw, text)
		}
	}
}

func TestScrubbedTextIsStorableAndHasNoFindings(t *testing.T) {
	random, parts, s := rand.New(rand.NewPCG(3, 4)), fragments(), scrubberThatSaw("osprey-88")
	for range 20000 {
		checkScrub(t, s, mixture(random, parts))
	}
}

func TestAnOverflowedScrubberKeepsTheSamePromises(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(9, 10)), fragments()
	s := privacy.NewScrubber(nil, []privacy.Digest{privacy.Overflow})
	for range 5000 {
		checkScrub(t, s, mixture(random, parts))
	}
}

func TestNoSurroundingsHideAToken(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(5, 6)), fragments()
	for range 20000 {
		body := draw(random, base62, 36)
		raw := mixture(random, parts) + " ghp_" + body + " " + mixture(random, parts)
		if got := scrub(raw).Text; strings.Contains(got, body[:12]) || strings.Contains(got, body[24:]) {
			t.Fatalf("%q became %q", raw, got)
		}
	}
}

func FuzzScrub(f *testing.F) {
	random, parts, s := rand.New(rand.NewPCG(7, 8)), fragments(), scrubberThatSaw("osprey-88")
	for range 40 {
		f.Add(mixture(random, parts))
	}
	for line := range strings.Lines(harmless) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, raw string) { checkScrub(t, s, raw) })
}

func FuzzMetadata(f *testing.F) {
	f.Add(`{"password": "falcon77", "a": [1e9, "<private>\u0000\"x"], "b": {"token": 12345678}}`)
	f.Fuzz(func(t *testing.T, raw string) {
		got := new(privacy.Scrubber).Memory(memory.Memory{Metadata: json.RawMessage(raw)}).Value().Metadata
		if !utf8.Valid(got) || json.Valid([]byte(raw)) && !json.Valid(got) {
			t.Fatalf("%q became %q", raw, got)
		}
	})
}
