package extract

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/text"
)

// Overrides reports which markers the user typed in a prompt. The caller lets skip win over remember.
func Overrides(prompt string, rules memory.CaptureRules) (remember, skip bool) {
	return AsksToRemember(prompt, rules), privacy.HasMarker(prompt, rules.UserOverrides.ForceSkip)
}

// AsksToRemember reports whether a prompt has the remember marker. In the auto mode one that was pasted does not count: in a
// closed block of code, or in a line that opens with a log's time. The last word is typed in any case.
func AsksToRemember(prompt string, rules memory.CaptureRules) bool {
	marker := rules.UserOverrides.ForceRemember
	if has := privacy.HasMarker(prompt, marker); !has || rules.Mode != memory.ModeAuto {
		return has
	}
	var typed strings.Builder
	end := 0
	for _, b := range text.Blocks(prompt) {
		leftOpen := strings.TrimSpace(prompt[b.Start+len(b.Text):]) == ""
		if b.Kind == text.Code && !leftOpen || opensWithTime(b.Text) {
			typed.WriteString(prompt[end:b.Start])
			end = b.Start + len(b.Text)
		}
	}
	lastWord := prompt[strings.LastIndexAny(strings.TrimRight(prompt, " \r\n"), " \n")+1:]
	return privacy.HasMarker(typed.String()+prompt[end:], marker) || privacy.HasMarker(lastWord, marker)
}

// opensWithTime reports whether one of a line's first two words is a time to the second.
func opensWithTime(line string) bool {
	opening := strings.Fields(text.HeadBytes(line, 60))
	return slices.ContainsFunc(opening[:min(len(opening), 2)], func(word string) bool {
		return strings.Count(word, ":") >= 2 && strings.Trim(word, "0123456789:.,+-/TZ[]") == ""
	})
}

// withoutInjected removes what Tacit itself put into the conversation, and the
// lines that quote its tags. An unclosed wrapper costs only its own line.
func withoutInjected(prose string) string {
	if !strings.Contains(prose, memory.WrapperOpen[1:]) {
		return prose
	}
	var kept strings.Builder
	for line := range strings.Lines(privacy.WithoutInjected(prose)) {
		if !strings.Contains(line, memory.WrapperOpen) && !strings.Contains(line, memory.WrapperClose) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
