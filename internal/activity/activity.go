// Package activity turns an agent's tool calls into occurrences of events.
//
// [Classify] is the way in. It reads a command as shell to learn what it was
// for, and reads its output to learn how it went, since an exit status is often
// that of a pipe's last program. It does no I/O and runs in every tool hook, so
// its tables are static data and it uses no regular expressions.
package activity

import (
	"fmt"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// Classify describes a tool call, or reports false if nothing of it is worth recording.
// It fills Tool, Type, Activity, Outcome, Summary, Signature and Detail.
// Paths are resolved against cwd, and made relative to root when they lie inside it.
func Classify(call memory.ToolCall, root, cwd string) (memory.Occurrence, bool) {
	var (
		o  memory.Occurrence
		ok bool
	)
	at := newWorkdir(root, cwd)
	switch call.Kind {
	case memory.ToolEdit, memory.ToolWrite:
		o, ok = classifyChange(call, at), true
	case memory.ToolShell:
		o, ok = classifyShell(call, at)
	case memory.ToolOther:
		o, ok = classifyExtension(call, at)
	case memory.ToolReadOnly:
	}
	if !ok {
		return memory.Occurrence{}, false
	}
	o.Tool = oneLine(call.Tool, maxName)
	return o, true
}

func classifyChange(call memory.ToolCall, at workdir) memory.Occurrence {
	file := oneLine(at.resolve(call.Path), maxPath)
	if call.Ending != memory.Succeeded {
		// The tool's message quotes the text that it could not find, so none of it is kept.
		o := errorEvent(call, file)
		o.Incidental = true
		return o
	}
	o := memory.Occurrence{Activity: memory.ActivityOther, Outcome: memory.OutcomePass}
	if file != "" {
		o.Files = []string{file}
	}
	if call.Kind == memory.ToolEdit {
		o.Type, o.Summary = memory.EventEdit, fmt.Sprintf("Edited %s (%d→%d chars)", file, call.OldChars, call.NewChars)
	} else {
		o.Type, o.Summary = memory.EventWrite, fmt.Sprintf("Created/wrote %s (%d chars)", file, call.NewChars)
	}
	return o
}

func classifyExtension(call memory.ToolCall, at workdir) (memory.Occurrence, bool) {
	if call.Ending == memory.Succeeded || call.Ending == memory.Backgrounded || strings.Contains(call.Tool, "tacit__") {
		return memory.Occurrence{}, false
	}
	if call.Ending != memory.Failed {
		return errorEvent(call, ""), true
	}
	diagnostic := extensionDiagnostic(call.Output, at)
	o := errorEvent(call, diagnostic)
	o.Diagnostic, o.Signature = diagnostic, Signature(diagnostic)
	return o, true
}

// errorEvent is the error event of a call that did not do its work.
func errorEvent(call memory.ToolCall, subject string) memory.Occurrence {
	o := memory.Occurrence{Type: memory.EventError, Activity: memory.ActivityOther, Outcome: memory.OutcomeUnknown}
	verb := "FAILED"
	switch call.Ending {
	case memory.Refused:
		verb, o.Incidental = "refused", true
	case memory.Interrupted:
		verb, o.Incidental = "interrupted", true
	case memory.Invalid:
		o.Outcome, o.Incidental = memory.OutcomeFail, true
	default:
		o.Outcome = memory.OutcomeFail
	}
	o.Summary = oneLine(call.Tool, maxName) + " " + verb
	if subject != "" {
		o.Summary += ": " + subject
	}
	return o
}
