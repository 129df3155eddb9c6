package activity

import (
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

func classifyShell(call memory.ToolCall, at place) (memory.Occurrence, bool) {
	text, _, _ := strings.Cut(call.Command, "<<")
	text = clip(text, maxCommand)
	if call.Ending > memory.Backgrounded {
		return mishap(call, text), true
	}
	o := memory.Occurrence{Activity: memory.ActivityOther, Outcome: memory.OutcomePass}
	o.Command = text
	switch words := " " + text + " "; {
	case strings.Contains(words, " test "), strings.Contains(words, " pytest "):
		o.Activity = memory.ActivityTest
	case strings.Contains(words, " build "):
		o.Activity = memory.ActivityBuild
	case strings.Contains(words, " git commit "):
		o.Activity, o.Commit = memory.ActivityGit, call.Commit
	}
	switch {
	case call.Ending == memory.Backgrounded:
		o.Outcome, o.Background = memory.OutcomeUnknown, true
	case call.Ending == memory.Failed || o.Activity == memory.ActivityTest && strings.Contains(call.Output, "FAIL"):
		o.Outcome = memory.OutcomeFail
		o.Diagnostic = extensionDiagnostic(call.Output, at)
		o.Signature = signature(o.Diagnostic)
	}
	o.Checks = []memory.Check{{Runner: text, Activity: o.Activity, Outcome: o.Outcome}}
	headline(&o)
	return o, o.Type != "" || o.Background
}

func extensionDiagnostic(output string, at place) string {
	for line := range strings.Lines(output) {
		if strings.Contains(line, ": ") && !strings.HasPrefix(line, "---") {
			return clip(at.shorten(line), maxDiagnostic)
		}
	}
	return ""
}

func signature(diagnostic string) string {
	if diagnostic == "" {
		return ""
	}
	return memory.ContentHash(diagnostic)[:16]
}
