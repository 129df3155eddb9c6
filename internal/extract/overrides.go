package extract

import (
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/text"
)

// Overrides reports which markers the user typed in a prompt. The caller lets skip win over remember.
func Overrides(prompt string, rules memory.CaptureRules) (remember, skip bool) {
	return AsksToRemember(prompt, rules), privacy.HasMarker(prompt, rules.UserOverrides.ForceSkip)
}

// AsksToRemember reports whether a prompt has the remember marker. In the auto mode one that was pasted does not count:
// in a block of code, or inside a line of a log. The end of a prompt is typed, even if a fence was left open.
func AsksToRemember(prompt string, rules memory.CaptureRules) bool {
	marker := rules.UserOverrides.ForceRemember
	if has := privacy.HasMarker(prompt, marker); !has || rules.Mode != memory.ModeAuto || strings.HasSuffix(strings.TrimSpace(prompt), marker) {
		return has
	}
	var typed strings.Builder
	end := 0
	for _, b := range text.Blocks(prompt) {
		atEdge := privacy.HasMarker(text.Head(b.Text, text.Length(marker)), marker) || strings.HasSuffix(b.Text, marker)
		if b.Kind == text.Code || b.Kind == text.Paragraph && isLogLine(b.Text) && !atEdge {
			typed.WriteString(prompt[end:b.Start])
			end = b.Start + len(b.Text)
		}
	}
	return privacy.HasMarker(typed.String()+prompt[end:], marker)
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
