package capture

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
)

// requestLength is how much of a prompt names its turn in a timeline.
const requestLength = 160

// A Judgement says what became of a turn's text, or of a subagent's report.
type Judgement struct {
	TurnID     string
	Reason     string // why it was kept or not
	SecretRule string // the rule that found a credential in it
	// Result is the write decision, if it was worth keeping.
	Result retain.Result
}

// judgeTurn judges a turn's text, unless it is the very text that was judged before.
func (r *recorder) judgeTurn(ctx context.Context, t *turn) error {
	rules := r.settings.AutoCapture.CaptureRules
	x := t.exchange(textLimit(rules))
	x.Unattended = r.record.Unattended
	hash := memory.DeriveID(encode(x), t.Turn.Branch, t.Turn.StartedAt.UTC().Format(time.RFC3339Nano), t.SecretRule, strconv.FormatBool(t.withdrawn()))
	again := t.JudgedHash != ""
	if t.JudgedHash == hash {
		return nil
	}
	t.JudgedHash = hash
	var verdict extract.Verdict
	switch {
	case t.Withheld:
		t.Turn.Dropped, verdict.Reason = t.Objection()
	case t.withdrawn():
		verdict.Reason = "the prompt got no reply"
	default:
		verdict = extract.Judge(x, rules)
	}
	t.Turn.Request, t.Turn.Cause, t.Turn.Verdict, t.Turn.Gist = opening(x.Prompt), verdict.Cause, verdict.Reason, ""
	if verdict.Substantive {
		t.Turn.Gist = verdict.Gist
	}
	id := memory.DeriveID("memory", t.Turn.ID)
	if again && r.keyed {
		r.tx.Purge()
	}
	if verdict.Keep {
		return r.keep(ctx, verdict, memory.Memory{ID: id, Branch: t.Turn.Branch, CreatedAt: t.Turn.StartedAt}, t)
	}
	r.debugf("Not stored: %s", verdict.Reason)
	r.judgements = append(r.judgements, Judgement{TurnID: t.Turn.ID, Reason: verdict.Reason, SecretRule: t.SecretRule})
	switch {
	case again:
		return retain.Withdraw(ctx, r.tx, id)
	case t.Withheld:
		r.tally.Withheld++
	default:
		r.tally.Skipped++
	}
	return nil
}

func encode(x memory.Exchange) string {
	encoded, _ := json.Marshal(x) //nolint:errchkjson // it has only strings and booleans
	return string(encoded)
}

func opening(prompt string) string {
	line := strings.Join(strings.Fields(clip(prompt, 8*requestLength)), " ")
	if characters := []rune(line); len(characters) > requestLength {
		return string(characters[:requestLength-1]) + "…"
	}
	return line
}

// judgeReport judges a subagent's report by itself. Its id comes from its text,
// which is all that a hook and the two transcripts that hold it have in common.
func (r *recorder) judgeReport(ctx context.Context, st *step) error {
	t := r.turn
	if t.State == memory.TurnForgotten || t.State == memory.TurnRewound || t.Withheld && t.SecretRule == "" || st.Text == "" {
		return nil
	}
	if st.screened.SecretRule != "" && r.settings.Privacy.OnSecret == config.OnSecretDrop {
		if t.Turn.Dropped == "" {
			t.Turn.Dropped = st.screened.SecretRule + " (in a subagent's report)"
		}
		r.tally.Withheld++
		return nil
	}
	verdict := extract.Judge(memory.Exchange{Reply: st.Text, UsedTools: true, Subagent: true}, r.settings.AutoCapture.CaptureRules)
	if !verdict.Keep {
		r.debugf("Not stored: %s", verdict.Reason)
		r.tally.Skipped++
		return nil
	}
	if r.keyed { // a hook may have written it before it knew of a private token
		r.tx.Purge()
	}
	return r.keep(ctx, verdict, memory.Memory{ID: memory.DeriveID("report", r.record.ID, st.hash), Branch: st.Branch, CreatedAt: st.At}, t)
}

// keep completes a memory from its verdict and its turn, and makes the write decision.
func (r *recorder) keep(ctx context.Context, v extract.Verdict, m memory.Memory, t *turn) error {
	began := time.Now()
	m.Type, m.Trigger, m.Title, m.Gist, m.Content = v.Type, v.Trigger, v.Title, v.Gist, v.Content
	m.Importance, m.Reason, m.Tags = v.Importance, v.Reason, extract.Tags(v, r.record.Project)
	m.Status, m.TurnID, m.Files = memory.StatusActive, t.Turn.ID, t.Turn.FilesModified
	m.Content = clip(m.Content, memory.MaxContentBytes)
	r.witness(&m)
	result, err := retain.Retain(ctx, r.tx, r.scrubber.Memory(r.stamp(m)))
	if err != nil {
		return err
	}
	r.judgements = append(r.judgements, Judgement{TurnID: t.Turn.ID, Reason: v.Reason, SecretRule: t.SecretRule, Result: result})
	switch {
	case result.Decision == retain.Forgotten:
		t.change(memory.Forget)
		t.Turn.Request, t.Turn.Gist, t.Turn.Cause = "", "", ""
		r.tally.Withheld++
	case result.Decision != retain.Noop:
		r.tally.Kept++
	case result.Memory.ID != m.ID:
		r.tally.Known++
	}
	r.debugf("Matched pattern: %s", v.Trigger)
	r.debugf("Storing %s memory...", v.Type)
	r.debugf("Tags: %s", strings.Join(m.Tags, ", "))
	r.debugf("Stored successfully in %dms (%s)", time.Since(began).Milliseconds(), result.Decision)
	return nil
}

// witness notes which of a memory's identifiers are in its files. For a turn out of history it is too late to know.
func (r *recorder) witness(m *memory.Memory) {
	if r.origin == memory.OriginLive {
		m.Anchors = evidence.Anchors(r.place.Root, *m)
	}
}

// stamp says where a memory comes from.
func (r *recorder) stamp(m memory.Memory) memory.Memory {
	m.ProjectID, m.Project, m.Origin = r.record.ProjectID, r.record.Project, r.origin
	m.SourceKind, m.SourceRef, m.UpdatedAt = memory.SourceClaudeCode, r.record.ID, m.CreatedAt
	if r.agent != nil {
		m.SourceKind, m.Agent = r.agent.Info().SourceKind, r.agent.Info().Name
	}
	return m
}
