package activity

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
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

// headline sets the type and summary that follow from a command's activity and outcome.
func headline(o *memory.Occurrence) {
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

// clip returns a copy of s as one line of valid, printable text of at most limit characters.
func clip(s string, limit int) string {
	var b strings.Builder
	b.Grow(min(len(s), limit))
	count, gap := 0, false
	for _, r := range s {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			gap = count > 0
			continue
		}
		if gap {
			b.WriteByte(' ')
			count, gap = count+1, false
		}
		b.WriteRune(r)
		if count++; count > limit {
			text := b.String()
			for ; count >= limit; count-- {
				_, size := utf8.DecodeLastRuneInString(text)
				text = text[:len(text)-size]
			}
			return text + "…"
		}
	}
	return b.String()
}
