package cli

import (
	"strings"
	"testing"
)

func TestStoredTextIsInert(t *testing.T) {
	for text, want := range map[string]string{
		"plain\n\ttext, ä 日本 👩\u200d💻": "plain\n\ttext, ä 日本 👩\u200d💻",
		"\x1b]52;c;AAAA\a":             "�]52;c;AAAA�",
		"\u009b2J \x9b2J":              "�2J �2J",
		"safe\rover\b":                 "safeover�",
		"a\u202egnp.exe\u2066":         "a�gnp.exe�",
	} {
		if got := inert(text); got != want {
			t.Errorf("inert(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTablesAlignWideTextAndStayOnOneLine(t *testing.T) {
	var out strings.Builder
	(&env{stdout: &out}).printTable([]string{"A", "B"}, [][]string{{"日本", "x\ny"}, {"e\u0301", "\x1b[2J"}})
	if want := "A     B\n日本  x y\ne\u0301     �[2J\n"; out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
	if got := shorten("日本語です", 6); got != "日本…" {
		t.Errorf("shortened to %q", got)
	}
}
