package search_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
)

func TestFormsOfOneWordMeet(t *testing.T) {
	for _, forms := range []string{
		"retry retries Retrying", "queue queues queued", "URL URLs", "café cafe CAFÉ", "Straße strasse", "gewählt gewaehlt", "ｆｕｌｌ full",
		"parseURL parse_url parse-url ParseUrl PARSE_URL parseurl", "ガス ｶﾞｽ カ\u3099ス", "Redis Redis's", "index l'index",
	} {
		words := strings.Fields(forms)
		want := search.Analyze(words[0])[0]
		for _, word := range words[1:] {
			if got := search.Analyze(word); len(got) == 0 || got[0] != want {
				t.Errorf("%s gives %q, but %s gives %q", word, got, words[0], want)
			}
		}
	}
}

func TestDifferentWordsStayApart(t *testing.T) {
	for _, pair := range []string{"tablet table", "cluster clust", "MIT WAR", "worker work", "header head", "folder fold", "ticket tick", "listener list", "user use", "C C++", "C++ C#"} {
		if got := search.Analyze(pair); len(got) != 2 || got[0] == got[1] {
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
		"the CAN FD bus, US-East and IT":       "can fd bus useast us east it",
		"WHO":                                  "who",
		"DO NOT DO IT":                         "",
		"FIX IT":                               "fix",
		"please DO IT, and do NOT ORDER BY IS_OPEN": "order isopen open",
		`"*(^ OR NOT`: "",
	} {
		if got := strings.Join(search.Analyze(text), " "); got != want {
			t.Errorf("Analyze(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestIndex(t *testing.T) {
	got := search.Index(memory.Memory{
		Title: "Pool", Gist: "Lock | row", Content: "User: Warum sind die Platten voll?\n\nAssistant: The WAR files", Files: []string{"api/x"},
		Tags: []string{"auto-captured", "smart-ingest", "learning", "implementation", "shop", "db"}, CreatedAt: time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC),
	})
	if want := "pool lock row | platten -de-platt voll -de-voll war file | db api x -y2025 -m3 -m3-1 -de-"; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// Stores keep what Index gave them, so it must not change unnoticed: not by an edit, nor by an upgrade of Go or a library.
func TestTheAnalysisHasItsVersion(t *testing.T) {
	sum := sha256.New()
	for _, name := range []string{"testdata/sample.txt", "../text/words/stop.txt", "../text/words/irregular.txt"} {
		sample, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		sum.Write([]byte(search.Index(memory.Memory{Content: string(sample)})))
	}
	if got, want := fmt.Sprintf("%d %.6x", search.Version, sum.Sum(nil)), "2 e772ab3b8ea5"; got != want {
		t.Errorf("version and digest are %q, want %q: if the analysis changed since the last release, raise Version and run tools/lexicon", got, want)
	}
}

func FuzzTokens(f *testing.F) {
	for _, seed := range []string{"a_b.C++ -f it's", "数据\u3099库 ½ ﷺ ㈱ \xff", strings.Repeat("é", 99), "x\u0301Y ŉ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		start := 0
		for token := range search.Tokens(text, 0) {
			foreign := strings.ContainsFunc(token.Term, func(r rune) bool {
				return unicode.IsSpace(r) || r < utf8.RuneSelf && !unicode.IsLower(r) && !unicode.IsDigit(r) && !strings.ContainsRune(search.Symbols, r)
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
