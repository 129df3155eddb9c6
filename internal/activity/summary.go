package activity

import (
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// Bounds on what an occurrence holds, in characters or items.
const (
	maxCommand    = 240
	maxDiagnostic = 240
	maxExcerpt    = 800
	maxPath       = 300
	maxName       = 120
	maxItems      = 10
)

// setSummary sets the type and summary that follow from a command's activity and outcome.
func setSummary(o *memory.Occurrence) {
	var passed, failed, unknown string
	switch o.Activity {
	case memory.ActivityTest:
		o.Type, passed, failed, unknown = memory.EventTest, "Tests PASSED", "Tests FAILED", "Tests run"
	case memory.ActivityBuild:
		o.Type, passed, failed, unknown = memory.EventBuild, "Build succeeded", "Build FAILED", "Build run"
	case memory.ActivityGit:
		o.Type, passed, failed, unknown = memory.EventGit, "Git", "Git FAILED", "Git"
	case memory.ActivityMigration:
		o.Type, passed, failed, unknown = memory.EventMigration, "Migration", "Migration FAILED", "Migration"
	default:
		o.Type, failed = "", "Command FAILED"
	}
	label := unknown
	switch o.Outcome {
	case memory.OutcomePass:
		label = passed
	case memory.OutcomeFail:
		label = failed
		if o.Activity != memory.ActivityTest {
			o.Type = memory.EventError
		}
	case memory.OutcomeUnknown:
	}
	o.Summary = ""
	if label != "" {
		o.Summary = label + ": " + o.Command
	}
}

// oneLine returns a copy of s as one line of valid text, of at most limit characters.
// Unlike [text.Clip] it cuts inside a word: stored signatures and hashes depend on where.
func oneLine(s string, limit int) string {
	line := text.OneLine(strings.ToValidUTF8(s, "\uFFFD"))
	if text.Length(line) > limit {
		return text.Head(line, limit-1) + "…"
	}
	return strings.Clone(line)
}
