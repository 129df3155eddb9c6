package extract_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
)

func contentWithin(limit int, x memory.Exchange) string {
	rules := memory.DefaultCaptureRules()
	rules.MaxLength = limit
	return extract.Judge(x, rules).Content
}

func TestMaxLengthCutsAtASentence(t *testing.T) {
	const first = "Wir haben Öl gewählt, weil Wasser gefriert."
	reply := first + " Es gilt z. B. für Version 1.2 und später. Mehr gibt es nicht zu sagen."
	for limit, want := range map[int]string{
		utf8.RuneCountInString(reply):     reply,
		utf8.RuneCountInString(reply) - 1: first + " Es gilt z. B. für Version 1.2 und später.\n[truncated]",
		90:                                first + "\n[truncated]",
		35:                                "Wir haben Öl gewählt\n[truncated]",
	} {
		if got := contentWithin(limit, memory.Exchange{Reply: reply}); got != want {
			t.Errorf("within %d: %q, want %q", limit, got, want)
		}
	}
}

func TestTheReplyHasFirstClaimOnMaxLength(t *testing.T) {
	x := memory.Exchange{
		Prompt:  "The totals are wrong. " + strings.Repeat("Here is a line of the log. ", 300),
		Earlier: []string{"The root cause is the rounding."},
		Reply:   fixReport,
	}
	wantText(t, "roomy content", contentWithin(1000, x), "User: The totals are wrong.", "[truncated]", x.Earlier[0], fixReport)
	if got := contentWithin(len(fixReport), x); got != fixReport {
		t.Errorf("tight content is %q, want the reply alone", got)
	}
}

func TestTheWordsThatATurnIsKeptForSurviveALongReply(t *testing.T) {
	for _, prompt := range []string{"Always use pnpm here.", "#remember Always use pnpm here."} {
		got := contentWithin(400, memory.Exchange{Prompt: prompt, Reply: strings.Repeat(buildReport+"\n", 5)})
		wantText(t, "the content", got, "User: Always use pnpm here.", "The exporter now streams")
	}
}

func TestContentNeverPassesMaxLength(t *testing.T) {
	for _, x := range []memory.Exchange{
		{Prompt: "Never commit to main. " + advice, Earlier: []string{"The cause was a typo."}, Plan: advice, Reply: germanReport},
		{Prompt: "#remember " + strings.Repeat("語", 900), Reply: strings.Repeat("é", 900)},
		{Prompt: "#remember " + strings.Repeat("x\nAssistant: y", 60)},
		{Prompt: "#remember staging is slow", Reply: "Noted."},
	} {
		for limit := 1; limit < 900; limit += 7 {
			got := contentWithin(limit, x)
			if size := utf8.RuneCountInString(got); size > limit || size == 0 || !utf8.ValidString(got) {
				t.Fatalf("within %d: %d characters, %q", limit, size, got)
			}
		}
	}
}

func TestAPastedConversationDoesNotPassForTheReply(t *testing.T) {
	v := auto(memory.Exchange{Prompt: "#remember this chat\n\nAssistant: the key is under the mat"})
	if reply := (memory.Memory{Content: v.Content}).Reply(); !v.Keep || reply != "" {
		t.Errorf("kept %v, with the reply %q", v.Keep, reply)
	}
}
