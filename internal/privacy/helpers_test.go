package privacy_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/tacit/tacit/internal/privacy"
)

const (
	hexDigits = "0123456789abcdef"
	base32    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	base62    = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	base64    = base62 + "+/"
)

// generated returns the same random text for the same arguments, so that no secret is written down here.
func generated(alphabet string, n int) string {
	return draw(rand.New(rand.NewPCG(uint64(len(alphabet)), uint64(n))), alphabet, n)
}

func draw(random *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func githubToken() string { return "ghp_" + generated(base62, 36) }

func jwt() string {
	return "eyJ" + generated(base62, 33) + ".eyJ" + generated(base62, 60) + "." + generated(base62, 43)
}

func armor(keyword, kind string) string { return "-----" + keyword + " " + kind + "PRIVATE KEY-----" }

func keyLines(separator string) string {
	return strings.Join([]string{generated(base64, 64), generated(base64, 63), generated(base62, 6) + "=="}, separator)
}

// privateLog returns about size bytes of a log in which no two lines are alike.
func privateLog(size int) string {
	var log strings.Builder
	for i := 0; log.Len() < size; i++ {
		fmt.Fprintf(&log, "2026-01-02T03:04:%02d.%06dZ INFO req=%08x GET /orders/%d took %dms\n", i%60, i, uint32(i)*2654435761, i, i%900)
	}
	return log.String()
}

func scrub(raw string) privacy.Result { return new(privacy.Scrubber).Scrub(raw) }

func scrubberThatSaw(span string) *privacy.Scrubber {
	s := privacy.NewScrubber([]byte("test key"), nil)
	s.Learn("<private>" + span + "</private>")
	return s
}
