package capture

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// BackfillDue reports whether the store has turns from before notes. It is cheap enough for a hook.
func (s *Service) BackfillDue(ctx context.Context) (bool, error) {
	due, err := s.Store.Meta(ctx, store.MetaNotesDue)
	return due != "", err
}

// Backfill makes the notes of earlier sessions: from their transcripts where those remain, and else from the
// kept turns. It rewrites no memory, works in short transactions, and does nothing twice if it is run again.
func (s *Service) Backfill(ctx context.Context) error {
	if due, err := s.BackfillDue(ctx); err != nil || !due {
		return err
	}
	sessions, err := s.Store.Sessions(ctx, store.Scope{}, 0, 0)
	if err != nil {
		return err
	}
	for i := len(sessions) - 1; i >= 0; i-- { // oldest first, as they were said
		if err := s.backfillSession(ctx, sessions[i].ID); err != nil {
			return err
		}
	}
	const batch = 100
	for after := ""; ; {
		turns, err := s.Store.UnnotedTurns(ctx, after, batch)
		if err != nil {
			return err
		}
		if len(turns) == 0 {
			return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetMeta(ctx, store.MetaNotesDue, "") })
		}
		for _, m := range turns {
			if err := s.backfillKeptTurn(ctx, m); err != nil {
				return err
			}
			after = m.ID
		}
	}
}

// sessionToBackfill returns nil for a session whose settings allow no notes.
func (s *Service) sessionToBackfill(ctx context.Context, record store.SessionRecord) (*session, error) {
	ses := s.storedSession(record)
	if !ses.capturable() || ses.settings.AutoCapture.Mode != memory.ModeAuto {
		return nil, nil //nolint:nilnil // there is nothing to do
	}
	return ses, s.loadPrivate(ctx, ses)
}

func (s *Service) backfillSession(ctx context.Context, id string) error {
	record, err := s.Store.SessionRecord(ctx, id)
	if found, err := present(err); !found {
		return err
	}
	ses, err := s.sessionToBackfill(ctx, record)
	if ses == nil || err != nil {
		return err
	}
	err = s.Reread(ctx, record, func(told TurnText) error {
		verdict := extract.Judge(told.Exchange, ses.settings.AutoCapture.CaptureRules)
		return s.Store.Write(ctx, func(tx *store.Tx) error {
			r := &recorder{session: ses, tx: tx, record: record}
			return r.backfillTurn(ctx, told.Turn.ID, verdict)
		})
	})
	if _, ofFile := errors.AsType[*fs.PathError](err); err != nil && !ofFile && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return s.Store.Write(ctx, func(tx *store.Tx) error {
		turns, err := tx.Turns(ctx, id)
		if err != nil {
			return err
		}
		return retain.Settle(ctx, tx, id, turns)
	})
}

func (r *recorder) backfillTurn(ctx context.Context, id string, verdict extract.Verdict) error {
	t, err := loaded(r.tx.TurnRecord(ctx, id))
	if t == nil || t.Notes != "" || t.State != memory.TurnSettled {
		return err
	}
	t.Turn.Handover, t.Notes = verdict.Handover, noNotes
	if err := r.tx.PutTurn(ctx, t.TurnMarks, r.scrubber.Turn(t.Turn), store.PendingText{}); err != nil {
		return err
	}
	kept, err := r.tx.Memory(ctx, memory.DeriveID("memory", id))
	found, err := present(err)
	if err != nil {
		return err
	}
	if !found {
		return r.addNotes(ctx, verdict.Notes, r.asMemory(t))
	}
	return r.noteKeptTurn(ctx, kept, verdict.Notes)
}

func (s *Service) backfillKeptTurn(ctx context.Context, m memory.Memory) error {
	record, err := s.Store.SessionRecord(ctx, m.SourceRef)
	if _, err := present(err); err != nil {
		return err
	}
	record.ProjectID, record.Project = m.ProjectID, m.Project
	ses, err := s.sessionToBackfill(ctx, record)
	if ses == nil || err != nil {
		return err
	}
	x := memory.Exchange{Reply: m.Reply(), UsedTools: len(m.Files) > 0, Remember: m.Trigger == memory.TriggerRemember, Unattended: record.Unattended}
	if prompt, ok := strings.CutPrefix(m.Content, memory.PromptLabel); ok {
		x.Prompt, _, _ = strings.Cut(prompt, "\n\n"+memory.ReplyLabel)
	}
	if s.isRelayed(record.Agent, x.Prompt) {
		x.Prompt, x.Remember = "", false
	}
	notes := extract.Judge(x, ses.settings.AutoCapture.CaptureRules).Notes
	return s.Store.Write(ctx, func(tx *store.Tx) error {
		kept, err := tx.Memory(ctx, m.ID)
		if found, err := present(err); !found {
			return err
		}
		return (&recorder{session: ses, tx: tx, record: record}).noteKeptTurn(ctx, kept, notes)
	})
}

// isRelayed reports whether a stored prompt shows by its text that it came from somebody else.
func (s *Service) isRelayed(agentName, prompt string) bool {
	reader, ok := s.agentNamed(agentName).(agent.PromptReader)
	return ok && !slices.ContainsFunc(reader.ReadPrompt(prompt), func(o agent.Observation) bool { return o.Kind == agent.Prompted })
}

// noteKeptTurn adds a kept turn's notes, unless it is out of use or a person has made it a note itself.
func (r *recorder) noteKeptTurn(ctx context.Context, kept memory.Memory, notes []extract.Note) error {
	if kept.Unnoted && kept.Live() {
		source := memory.Memory{
			ID: kept.ID, ProjectID: kept.ProjectID, Project: kept.Project, TurnID: kept.TurnID, Branch: kept.Branch, Files: kept.Files, Anchors: kept.Anchors,
			SourceKind: kept.SourceKind, SourceRef: kept.SourceRef, Agent: kept.Agent, Author: kept.Author, Origin: kept.Origin,
			CreatedAt: kept.CreatedAt, UpdatedAt: kept.CreatedAt, CapturedAt: kept.CreatedAt,
		}
		if err := r.addNotes(ctx, notes, source); err != nil {
			return err
		}
	}
	return retain.MarkNoted(ctx, r.tx, kept.ID)
}

func (r *recorder) addNotes(ctx context.Context, notes []extract.Note, source memory.Memory) error {
	made, err := r.notesOf(ctx, notes, source, false)
	if err == nil {
		err = r.vet(ctx, made, notes)
	}
	for _, m := range made {
		if err == nil {
			_, err = retain.Retain(ctx, r.tx, r.scrubber.Memory(m))
		}
	}
	return err
}
