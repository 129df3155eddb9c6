package extract

import (
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// Overrides reports which markers the user typed in a prompt. The caller lets skip win over remember.
func Overrides(prompt string, markers memory.Overrides) (remember, skip bool) {
	return privacy.HasMarker(prompt, markers.ForceRemember), privacy.HasMarker(prompt, markers.ForceSkip)
}

func withoutMarker(text, marker string) string { return privacy.WithoutMarker(text, marker) }

// withoutInjected removes what Tacit itself put into the conversation, and the
// lines that quote its tags. An unclosed wrapper costs only its own line.
func withoutInjected(text string) string {
	if !strings.Contains(text, memory.WrapperOpen[1:]) {
		return text
	}
	var kept strings.Builder
	for line := range strings.Lines(privacy.WithoutInjected(text)) {
		if !strings.Contains(line, memory.WrapperOpen) && !strings.Contains(line, memory.WrapperClose) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
