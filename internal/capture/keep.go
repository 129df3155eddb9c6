package capture

import (
	"cmp"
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
	"github.com/tacit/tacit/internal/text"
)

// requestLength is how much of a prompt names its turn in a timeline.
const requestLength = 160

// A Judgement says what became of a turn's text or a subagent's report. There is one for each memory that it made.
type Judgement struct {
	TurnID     string
	Reason     string // why it was kept or not
	SecretRule string // the rule that found a credential in it
	Asked      bool   // the user asked for it to be kept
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
	t.JudgedHash, t.Distilled = hash, false
	var verdict extract.Verdict
	switch {
	case t.Withheld:
		t.Turn.Dropped, verdict.Reason = t.Objection()
	case t.withdrawn():
		verdict.Reason = "the prompt got no reply"
	default:
		verdict = extract.Judge(x, rules)
	}
	request := text.Head(x.Prompt, 8*requestLength)
	for _, note := range verdict.Notes {
		if r.isPersonal(note) {
			request, verdict = retain.WithoutSentences(request, note.Text, ""), withoutNote(verdict, note)
		}
	}
	t.Turn.Request, t.Turn.Cause, t.Turn.Verdict = text.Clip(text.OneLine(request), requestLength), verdict.Cause, verdict.Reason
	t.Turn.Gist, t.Turn.Handover = verdict.Gist, verdict.Handover
	r.record.LineMissed = r.record.Asked && verdict.LineMissed && (!again || r.record.LineMissed)
	if again && r.keyed {
		r.tx.Purge()
	}
	if err := r.discountRoutine(ctx, t, verdict.Notes); err != nil {
		return err
	}
	source := r.asMemory(t)
	made, err := r.memoriesOf(ctx, verdict, source)
	if err != nil {
		return err
	}
	if err := r.vet(ctx, made, verdict.Notes, x); err != nil {
		return err
	}
	if err := r.withdrawOthers(ctx, t, made, source.ID, again); err != nil {
		return err
	}
	if verdict.MeansEarlier {
		return r.rememberAnswerBefore(ctx, t, again)
	}
	if len(made) > 0 {
		return r.keep(ctx, made, t)
	}
	r.debugf("Not stored: %s", verdict.Reason)
	r.judgements = append(r.judgements, Judgement{TurnID: t.Turn.ID, Reason: verdict.Reason, SecretRule: t.SecretRule})
	switch {
	case again:
	case t.Withheld:
		r.tally.Withheld++
	default:
		r.tally.Skipped++
	}
	return nil
}

// asMemory returns all that a turn gives to each of its memories.
func (r *recorder) asMemory(t *turn) memory.Memory {
	return r.stamp(memory.Memory{
		ID: memory.DeriveID("memory", t.Turn.ID), TurnID: t.Turn.ID, Branch: t.Turn.Branch, Files: t.Turn.FilesModified, CreatedAt: t.Turn.StartedAt,
		CapturedAt: cmp.Or(t.WatchedAt, t.Turn.StartedAt),
	})
}

// memoriesOf returns what a verdict keeps. The notes come first, so that they and not their turn succeed what it outdates.
func (r *recorder) memoriesOf(ctx context.Context, v extract.Verdict, source memory.Memory) ([]memory.Memory, error) {
	alone := r.storedAsNotes(v)
	made, err := r.notesOf(ctx, v.Notes, source, alone)
	if err != nil || alone || !v.Keep {
		return made, err
	}
	m := source
	m.Type, m.Trigger, m.Title, m.Gist, m.Content = v.Type, v.Trigger, v.Title, v.Gist, clip(v.Content, memory.MaxContentBytes)
	m.Importance, m.Reason, m.Tags = v.Importance, v.Reason, extract.Tags(v.Type, v.Trigger, m.Project)
	m.Status, m.Form, m.WrittenBy = memory.StatusActive, memory.FormTurn, memory.ByReply
	m.Unnoted = len(made) == 0 && r.settings.AutoCapture.Mode != memory.ModeAuto
	return append(made, m), nil
}

func encode(x memory.Exchange) string {
	encoded, _ := json.Marshal(x) //nolint:errchkjson // it has only strings and booleans
	return string(encoded)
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
	verdict.Notes = nil // a subagent's findings count once the agent has passed them on
	if !verdict.Keep {
		r.debugf("Not stored: %s", verdict.Reason)
		r.tally.Skipped++
		return nil
	}
	if r.keyed { // a hook may have written it before it knew of a private token
		r.tx.Purge()
	}
	source := r.asMemory(t)
	source.ID, source.Branch, source.CreatedAt, source.UpdatedAt = memory.DeriveID("report", r.record.ID, st.hash), st.Branch, st.At, st.At
	source.CapturedAt = cmp.Or(t.WatchedAt, st.At)
	made, err := r.memoriesOf(ctx, verdict, source)
	if err != nil {
		return err
	}
	return r.keep(ctx, made, t)
}

// keep makes the write decision for each of a turn's memories.
func (r *recorder) keep(ctx context.Context, made []memory.Memory, t *turn) error {
	if id := made[0].KeptTurnID; id != "" { // the turn may have been forgotten under that id before it had these notes
		if forgotten, err := r.tx.Forgotten(ctx, id); err != nil || forgotten {
			r.forgotten(t, made[0].Reason)
			return err
		}
	}
	for _, m := range made {
		began := time.Now()
		r.witness(&m)
		result, err := retain.Retain(ctx, r.tx, r.scrubber.Memory(m))
		if err != nil {
			return err
		}
		switch {
		case result.Decision == retain.Forgotten:
			r.forgotten(t, m.Reason)
			return nil // the turn itself still has those words
		case result.Decision != retain.Noop:
			r.tally.Kept++
		case result.Memory.ID != m.ID:
			r.tally.Known++
		}
		r.judgements = append(r.judgements, Judgement{TurnID: t.Turn.ID, Reason: m.Reason, SecretRule: t.SecretRule, Asked: m.Trigger == memory.TriggerRemember, Result: result})
		r.debugf("Matched pattern: %s", m.Trigger)
		r.debugf("Storing %s memory...", m.Type)
		r.debugf("Tags: %s", strings.Join(m.Tags, ", "))
		r.debugf("Stored successfully in %dms (%s)", time.Since(began).Milliseconds(), result.Decision)
	}
	return nil
}

func (r *recorder) forgotten(t *turn, reason string) {
	t.change(memory.Forget)
	t.Turn = t.Turn.WithoutText()
	r.tally.Withheld++
	r.judgements = append(r.judgements, Judgement{TurnID: t.Turn.ID, Reason: reason, Result: retain.Result{Decision: retain.Forgotten}})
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
