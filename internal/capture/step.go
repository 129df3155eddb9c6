package capture

import (
	"context"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/text"
)

// A step is an observation that has been scrubbed and classified. That work
// is done before the transaction begins, so that the write lock is held briefly.
type step struct {
	agent.Observation

	hash       string           // of the raw text, whatever its spacing
	screened   privacy.Screened // its Skip is also set for what took place in an excluded folder, or in a pause
	opens      bool             // it is the first that is known of its turn
	messages   []string         // of the commits and pull requests that the call made
	commit     string           // the subject of its last commit
	occurrence *memory.Occurrence
}

func (s *Service) prepare(ctx context.Context, ses *session, observations []agent.Observation) []step {
	steps := make([]step, len(observations))
	excluded := map[string]bool{}
	for i, o := range observations {
		st := step{Observation: o}
		if o.Text != "" && o.Kind != agent.Notified {
			s.learn(ctx, ses, o.Text)
			st.screen(ses)
			if st.screened.SecretRule != "" { // the same text may repeat it
				s.learnCredentials(ctx, ses, o.Text)
				st.Text = ses.scrubber.Scrub(st.Text).Text
			}
		}
		if o.Kind == agent.Called {
			if ses.scrubber.Scrub(privacy.Ends(o.Call.Command)).Rule != "" {
				s.learnCredentials(ctx, ses, o.Call.Command)
			}
			st.occurrence = classify(ses.scrubber, o.Call, s.worktree(ses, o.Dir).Root, o.Dir)
			st.messages, st.commit = committed(ses.scrubber, o.Call)
			st.Call.Command, st.Call.Output = "", ""
		}
		for _, dir := range [...]string{o.Dir, o.Call.Path} {
			if _, known := excluded[dir]; !known {
				excluded[dir] = filepath.IsAbs(dir) && ses.settings.Excludes(dir)
			}
			st.screened.Skip = st.screened.Skip || excluded[dir]
		}
		st.screened.Skip = st.screened.Skip || o.Kind == agent.Garbled || ses.agent != nil && ses.settings.Pauses.Cover(o.At)
		steps[i] = st
	}
	return steps
}

func committed(scrubber *privacy.Scrubber, call memory.ToolCall) (messages []string, subject string) {
	messages, subject = activity.Committed(call)
	for i, message := range messages {
		messages[i] = clip(scrubber.Scrub(message).Text, maxPieceBytes)
	}
	return messages, clip(scrubber.Scrub(subject).Text, maxPieceBytes)
}

// takesMarkers reports whether a skip marker counts in a text of this kind.
func takesMarkers(kind agent.Kind) bool {
	return kind == agent.Prompted || kind == agent.Answered || kind == agent.Relayed
}

func (st *step) screen(ses *session) {
	rules := ses.settings.AutoCapture.CaptureRules
	var markers memory.Overrides
	if takesMarkers(st.Kind) {
		markers = rules.UserOverrides
	}
	if st.Kind == agent.Relayed { // anybody may keep a turn out, but only the user can have one kept
		markers.ForceRemember = ""
	}
	st.hash = memory.DeriveID(squeeze(privacy.Ends(strings.TrimSpace(st.Text))))
	st.screened = ses.scrubber.Screen(st.Text, markers)
	st.screened.Remember = st.screened.Remember && extract.AsksToRemember(st.screened.Text, rules)
	st.Text, st.screened.Text = clip(st.screened.Text, textLimit(rules)), ""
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
	clean.Command, clean.Output = scrubber.Scrub(call.Command).Text, scrubber.Scrub(privacy.Ends(call.Output)).Text
	if clean != call {
		if occurrence, recorded = activity.Classify(clean, root, dir); !recorded {
			return nil
		}
	}
	return &occurrence
}

// clip cuts a text to a number of bytes. It copies, so that the rest of a huge one can be freed.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.Clone(text.HeadBytes(s, limit))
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
