package privacy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/privacy"
)

func TestStripPrivate(t *testing.T) {
	for name, c := range map[string]struct{ raw, want string }{
		"plain":            {" a < b > c\n", " a < b > c\n"},
		"one":              {"a <private>b</private> c", "a  c"},
		"two":              {"<private>a</private>b<private>c</private>d", "bd"},
		"any case":         {"a<PRIVATE>b</Private>c", "ac"},
		"across lines":     {"a<private>\r\nb\n\nc</private>d", "ad"},
		"nested":           {"a<private>b<private>c</private>d</private>e", "ae"},
		"unclosed":         {"a<private>b\nc", "a"},
		"unclosed outer":   {"a<private>b<private>c</private>d", "a"},
		"stray closing":    {"a</private>b<private>c</private>d", "abd"},
		"nothing left":     {"<private>a</private>", ""},
		"spaces in tags":   {"a< private >b</ private >c", "ac"},
		"attribute":        {`a<private why="pay">b</private>c`, "ac"},
		"markup inside":    {"a<private><b>x</b> 1 < 2</private>c", "ac"},
		"formed by a cut":  {"a<pri<private>x</private>vate>b</private>c", "ac"},
		"no early close":   {"a<<private>/private>b", "a<"},
		"placeholder":      {"ssh -i <private key> host", "ssh -i <private key> host"},
		"another tag":      {"<privateKey>a</privateKey> <private-ip>", "<privateKey>a</privateKey> <private-ip>"},
		"case changes len": {"İİİ<private>b</private>ü", "İİİü"},
	} {
		if got := privacy.StripPrivate(c.raw); got != c.want {
			t.Errorf("%s: StripPrivate(%q) = %q, want %q", name, c.raw, got, c.want)
		}
	}
}

func TestPrivateTokensAreMaskedWhereRepeated(t *testing.T) {
	const token = "CANARY-PRIVATE-4402"
	s := scrubberThatSaw("The staging password is " + token + ".")
	for _, frame := range []string{
		"%s", "I wrote staging.env with port 8443 and the password %s.", "DB_PASSWORD=%s\n", `{"password":"%s"}`,
		"grep -r '%s' .", "/srv/%s/notes.txt", "backup_%s.tar.gz", "postgres://app:%s@db/app", "https://h/?q=%s&x=1",
		"(`%s`),", "**%s**", "mysql -p%s", "prefix%ssuffix", `line\n%s\n`, "密码是%s。", "Authorization: Bearer %s",
	} {
		got := s.Scrub(fmt.Sprintf(frame, token))
		if want := (privacy.Result{Text: fmt.Sprintf(frame, privacy.PrivateMask)}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestWhichTokensAreDistinctive(t *testing.T) {
	long := generated(base62, 300)
	for _, c := range []struct{ span, later, want string }{
		{"abcdefg1", "abcdefg1 abcdefg2", "[private] abcdefg2"},
		{"abcdef1", "abcdef1", "abcdef1"},
		{"äöüäöü1", "äöüäöü1", "äöüäöü1"},
		{"Größe-groß", "die Größe-groß", "die [private]"},
		{"confidential, shouldn't (Wednesday).", "confidential, shouldn't (Wednesday).", "confidential, shouldn't (Wednesday)."},
		{"----------", "----------", "----------"},
		{"Project-Falcon", "git switch project-falcon", "git switch [private]"},
		{"Sunshine!", "Sunshine! Sunshine", "[private] Sunshine"},
		{"**falcon-77**", "falcon-77", "[private]"},
		{"PIN=falcon77", "it is falcon77", "it is [private]"},
		{"PIN=a=b,c:d@e1", "it is a=b,c:d@e1", "it is [private]"},
		{`{"pin":"falcon-77"}`, "falcon-77", "[private]"},
		{"redis://app:falcon-77@cache.internal:6379/0", "falcon-77 on cache.internal", "[private] on [private]"},
		{"ana@corp.example", "?to=ana%40corp.example", "?to=[private]"},
		{"口令是falcon-77。", "falcon-77", "[private]"},
		{"a<private>falcon-77</private>b", "falcon-77", "[private]"},
		{long, "x" + long + "y", "x[private]y"},
	} {
		if got := scrubberThatSaw(c.span).Scrub(c.later).Text; got != c.want {
			t.Errorf("after %q: got %q, want %q", c.span, got, c.want)
		}
	}
}

func TestDigestsCarryTokensToAnotherProcess(t *testing.T) {
	key, prompt := []byte("test key"), "<private>falcon77x</private> outside99"
	first := privacy.NewScrubber(key, nil)
	digests := first.Learn(prompt)
	// Digests are stored: a change to this one forgets every private token of every user.
	if want := []privacy.Digest{6759279457103247971}; !slices.Equal(digests, want) {
		t.Errorf("digests = %v, want %v", digests, want)
	}
	if again := first.Learn(prompt); !slices.Equal(again, digests) {
		t.Errorf("a token that is known still belongs to the text: got %v", again)
	}
	const later = "falcon77x outside99"
	if got := privacy.NewScrubber(key, digests).Scrub(later).Text; got != "[private] outside99" {
		t.Errorf("with the key: %q", got)
	}
	if got := privacy.NewScrubber([]byte("other key"), digests).Scrub(later).Text; got != later {
		t.Errorf("with another key: %q", got)
	}
}

func TestZeroScrubberRemembersNothing(t *testing.T) {
	var s privacy.Scrubber
	const raw = "falcon-77 <private>falcon-77</private>falcon-77"
	s.Learn(raw)
	if got := s.Scrub(raw).Text; got != "[private] [private]" {
		t.Errorf("in the same text: %q", got)
	}
	if got := s.Scrub("falcon-77").Text; got != "falcon-77" {
		t.Errorf("in the next text: %q", got)
	}
}

func TestSpansGoBeforeCredentials(t *testing.T) {
	token := githubToken()
	if got := scrub("Use <private>" + token + "</private>, that is " + token); got != (privacy.Result{Text: "Use , that is [private]"}) {
		t.Errorf("a private credential: %+v", got)
	}
	got := scrubberThatSaw("DB_PASSWORD " + token[:12]).Scrub("DB_PASSWORD=falcon77 " + token)
	if got.Text != "[private]=[redacted] [redacted]" || got.Rule == "" {
		t.Errorf("a private token must not hide a credential: %+v", got)
	}
}

func TestManyPrivateTokensLeaveOtherTextAlone(t *testing.T) {
	var span, other strings.Builder
	for i := range privacy.MaxTextTokens {
		fmt.Fprintf(&span, "%d-customer\n", i)
		fmt.Fprintf(&other, "ok  example.test/shop/internal/cart%d\t0.%03ds\n", i, i%1000)
	}
	if got := scrubberThatSaw(span.String()).Scrub(other.String()).Text; got != other.String() {
		t.Errorf("masked %d times", strings.Count(got, privacy.PrivateMask))
	}
}

func TestSimilarPrivateTokensLeaveOtherTextAlone(t *testing.T) {
	var span, other strings.Builder
	for i := range 40 {
		fmt.Fprintf(&span, "/home/dev/%s.key\n", strings.Repeat("k", i+1))
	}
	for i := range 5000 {
		fmt.Fprintf(&other, "/home/dev/shop/internal/cart/testdata/golden/case%d.txt\n", i)
	}
	if got := scrubberThatSaw(span.String()).Scrub(other.String()).Text; got != other.String() {
		t.Errorf("masked %d times", strings.Count(got, privacy.PrivateMask))
	}
}

func TestASpanPastTheLimitsMasksEveryDistinctiveWord(t *testing.T) {
	const last, later, want = "falcon-77", "We chose (Falcon-77), x/falcon-77.env and osprey-88 on Wednesday.", "We chose ([private]), [private] and [private] on Wednesday."
	key := []byte("test key")
	for name, filler := range map[string]string{
		"many tokens":     privateLog(100 << 10),
		"much text":       strings.Repeat("no token here ", 20<<10),
		"one long token":  generated(base62, 200<<10),
		"many tiny spans": strings.Repeat("a</private><private>", 200<<10),
	} {
		raw := "<private>" + filler + " " + last + "</private>"
		s := privacy.NewScrubber(key, nil)
		digests := s.Learn(raw)
		if n := len(digests); !s.Overflowed() || n > privacy.MaxTextTokens+1 || digests[n-1] != privacy.Overflow {
			t.Errorf("%s: %d digests, overflowed %v", name, n, s.Overflowed())
		}
		for where, got := range map[string]string{
			"same process": s.Scrub(later).Text,
			"next process": privacy.NewScrubber(key, digests).Scrub(later).Text,
			"same text":    scrub(raw + later).Text,
		} {
			if got != want {
				t.Errorf("%s, %s: %q", name, where, got)
			}
		}
	}
}

func TestRepeatedTokensCountOnce(t *testing.T) {
	if s := scrubberThatSaw(strings.Repeat("falcon-77 osprey-88\n", 10000)); s.Overflowed() {
		t.Error("two tokens are too many")
	}
}
