package terms_test

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/terms"
)

func TestFormsOfOneWordMeet(t *testing.T) {
	for _, forms := range []string{
		"retry retries retried Retrying", "choose chose chosen", "cache cached caching caches", "token tokens",
		"queue queues queued", "add adds added adding", "Server servers Servern", "URL URLs", "café cafe cafe\u0301 CAFÉ", "Straße strasse", "ｆｕｌｌ full",
		"wählen gewählt gewaehlt wählt", "Entscheidung Entscheidungen entscheiden entschieden",
		"Datenbank Datenbanken", "Fehler Fehlern Fehlers", "speichern gespeichert speichert",
		"Änderung Aenderungen ändern geändert", "Schlüssel Schluessel", "konfigurieren konfiguriert",
		"parseURL parse_url parse-url ParseUrl PARSE_URL parseurl", "ガス ｶﾞｽ カ\u3099ス", "Redis Redis's",
	} {
		words := strings.Fields(forms)
		want := terms.Analyze(words[0])[0]
		for _, word := range words[1:] {
			if got := terms.Analyze(word); len(got) == 0 || got[0] != want {
				t.Errorf("%s gives %q, but %s gives %q", word, got, words[0], want)
			}
		}
	}
}

func TestDifferentWordsStayApart(t *testing.T) {
	for _, pair := range []string{"worker work", "header head", "folder fold", "ticket tick", "listener list", "user use", "C C++", "C++ C#"} {
		if got := terms.Analyze(pair); len(got) != 2 || got[0] == got[1] {
			t.Errorf("Analyze(%q) = %q", pair, got)
		}
	}
}

func TestAnalyze(t *testing.T) {
	for text, want := range map[string]string{
		"We don't use the pool, und wir nicht": "use pool",
		"HTTPProxy IPv6":                       "httpproxi http proxi ipv6",
		"cmd/api/main.go.":                     "cmd api maingo main go",
		"C++, C# and C":                        "c++ c# c",
		"rm -rf; git push -f":                  "rm rf git push -f",
		"__init__":                             "init",
		"用Redis做数据库":                           "用 redi 做数 数据 据库",
		`"*(^ OR NOT`:                          "",
	} {
		if got := strings.Join(terms.Analyze(text), " "); got != want {
			t.Errorf("Analyze(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestIndexKeepsFieldsApart(t *testing.T) {
	document := terms.ParseDocument(terms.Index(memory.Memory{
		Title: "Pool", Gist: "Lock | row", Content: "User: disk\n\nAssistant: full", Tags: []string{"db"},
		Files: []string{"api/x"}, CreatedAt: time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC),
	}))
	for field, want := range map[string]string{
		document.Head: "pool lock row", document.Body: "disk full", document.Labels: "db api x -y2025 -m3 -m3-1",
	} {
		if !slices.Equal(strings.Fields(field), strings.Fields(want)) {
			t.Errorf("field %q, want %q", field, want)
		}
	}
}

func FuzzTokens(f *testing.F) {
	for _, seed := range []string{"a_b.C++ -f it's", "数据\u3099库 ½ ﷺ ㈱ \xff", strings.Repeat("é", 99), "x\u0301Y ŉ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		start := 0
		for token := range terms.Tokens(text) {
			foreign := strings.ContainsFunc(token.Term, func(r rune) bool {
				return unicode.IsSpace(r) || r < utf8.RuneSelf && !unicode.IsLower(r) && !unicode.IsDigit(r) && !strings.ContainsRune(terms.Symbols, r)
			})
			if token.Term == "" || foreign || len(token.Term) > 64 || !utf8.ValidString(token.Term) {
				t.Errorf("bad term %q", token.Term)
			}
			if token.Start < start || token.End <= token.Start || token.End > len(text) {
				t.Errorf("%+v is out of place", token)
			}
			start = token.Start
		}
	})
}
