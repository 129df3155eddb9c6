package capture

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// A step is an observation that has been scrubbed and classified. That work
// is done before the transaction begins, so that the write lock is held briefly.
type step struct {
	memory.Observation

	hash       string // of the raw text, whatever its spacing
	secretRule string
	allPrivate bool // nothing is left of a prompt without its private spans
	remember   bool
	skip       bool // by a marker, or because it took place in an excluded folder

	occurrence *memory.Occurrence
}

func (s *Service) prepare(ses *session, observations []memory.Observation) ([]step, error) {
	steps := make([]step, len(observations))
	excluded := map[string]bool{}
	for i, o := range observations {
		st := step{Observation: o}
		if o.Text != "" && o.Kind != memory.Notified {
			if err := s.learn(ses, o.Text); err != nil {
				return nil, err
			}
			st.scrubText(ses)
		}
		if o.Kind == memory.Called {
			st.occurrence = classify(ses.scrubber, o.Call, s.worktree(ses, o.Dir).Root, o.Dir)
			st.Call.Command, st.Call.Output = "", ""
		}
		for _, dir := range [...]string{o.Dir, o.Call.Path} {
			if _, known := excluded[dir]; !known {
				excluded[dir] = filepath.IsAbs(dir) && ses.settings.Excludes(dir)
			}
			st.skip = st.skip || excluded[dir]
		}
		steps[i] = st
	}
	return steps, nil
}

func (st *step) scrubText(ses *session) {
	raw, rules := st.Text, ses.settings.AutoCapture.CaptureRules
	result := ses.scrubber.Scrub(raw)
	st.hash, st.secretRule = memory.DeriveID(squeeze(raw)), result.Rule
	if st.Kind == memory.Prompted || st.Kind == memory.Answered {
		_, st.skip = extract.Overrides(raw, rules.UserOverrides)
		st.remember, _ = extract.Overrides(result.Text, rules.UserOverrides)
		left := strings.ReplaceAll(strings.ToLower(result.Text), strings.ToLower(rules.UserOverrides.ForceRemember), "")
		st.allPrivate = strings.TrimSpace(left) == "" && len(privacy.StripPrivate(raw)) < len(raw)
	}
	st.Text = clip(strings.TrimSpace(result.Text), textLimit(rules))
}

// textLimit is how many bytes of one text are judged: more than can be kept of it.
func textLimit(rules memory.CaptureRules) int {
	return min(max(32<<10, utf8.UTFMax*rules.MaxLength), memory.MaxContentBytes)
}

// classify scrubs a call's command and output before any excerpt is cut
// from them, since a credential cut in two would no longer be recognised.
func classify(scrubber *privacy.Scrubber, call memory.ToolCall, root, dir string) *memory.Occurrence {
	occurrence, recorded := activity.Classify(call, root, dir)
	if !recorded {
		return nil
	}
	clean := call
	clean.Command, clean.Output = scrubber.Scrub(call.Command).Text, scrubEnds(scrubber, call.Output)
	if clean != call {
		if occurrence, recorded = activity.Classify(clean, root, dir); !recorded {
			return nil
		}
	}
	return &occurrence
}

// scrubEnds leaves out the middle of a huge output. Classifying reads far less of
// either end than this keeps, so it never meets a credential that is cut in two here.
func scrubEnds(scrubber *privacy.Scrubber, output string) string {
	const end = 512 << 10
	if len(output) > 2*end {
		output = output[:end] + "\n" + output[len(output)-end:]
	}
	return scrubber.Scrub(output).Text
}

// clip cuts text to a number of bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.Clone(strings.ToValidUTF8(text[:limit], ""))
}

// squeeze makes texts comparable that hooks and transcripts space differently.
func squeeze(text string) string {
	var squeezed strings.Builder
	squeezed.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		squeezed.WriteString(word)
	}
	return squeezed.String()
}
