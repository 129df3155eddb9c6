package capture

import (
	"context"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
)

// rememberAnswerBefore keeps the answer that a "#remember this" points to. The notes stay those of
// the turn that gave it, so that they go if that turn is skipped or forgotten.
func (r *recorder) rememberAnswerBefore(ctx context.Context, t *turn, again bool) error {
	made, err := r.answerBefore(ctx, t)
	if err != nil {
		return err
	}
	told := len(r.judgements)
	if len(made) == 0 {
		t.Turn.Verdict = "there is no earlier answer to remember"
		r.judgements = append(r.judgements, Judgement{TurnID: t.Turn.ID, Reason: t.Turn.Verdict, Asked: true})
	} else {
		err = r.keep(ctx, made, t)
	}
	if again { // the user has been told
		r.judgements = r.judgements[:told]
	}
	return err
}

// answerBefore returns the notes of the turn before, as remembered, or else a note of its gist.
func (r *recorder) answerBefore(ctx context.Context, t *turn) ([]memory.Memory, error) {
	before, err := r.turnBefore(ctx, t)
	if before == nil || before.Withheld || before.State == memory.TurnSkipped || before.State == memory.TurnForgotten {
		return nil, err
	}
	own, err := r.tx.MemoriesOfTurn(ctx, r.record.ID, before.Turn.ID)
	if err != nil {
		return nil, err
	}
	notes := slices.DeleteFunc(own, func(m memory.Memory) bool { return m.Form != memory.FormNote || m.Type.Promoted() })
	var made []memory.Memory
	for _, m := range notes {
		if m.Status == memory.StatusActive {
			made = append(made, extract.Remembered(m))
		}
	}
	unanswered := before.Turn.Handover.Question && !slices.ContainsFunc(notes, func(m memory.Memory) bool { return m.WrittenBy != memory.ByUser })
	answer, said := extract.AnswerOf(before.Turn)
	if !said || len(notes) > 0 && !unanswered {
		return made, nil
	}
	added, err := r.notesOf(ctx, []extract.Note{answer}, r.asMemory(before), false)
	return append(added, made...), err
}

// turnBefore returns the turn that precedes one in the conversation, or nil.
func (r *recorder) turnBefore(ctx context.Context, t *turn) (*turn, error) {
	for {
		before, err := loaded(r.tx.TurnAt(ctx, r.record.ID, t.Turn.StartedAt.Add(-time.Microsecond)))
		if before == nil || before.State != memory.TurnRewound && before.Turn.ID != t.Turn.ID {
			return before, err
		}
		t = before
	}
}
