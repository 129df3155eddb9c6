package capture

import (
	"context"
	"errors"
	"io/fs"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
)

// errOvertaken ends a transaction whose batch another process has recorded meanwhile.
var errOvertaken = errors.New("another process read the batch first")

type readOptions struct {
	finished bool        // the session is over, so nothing need be held back
	progress func(int64) // told how much of the transcript is behind, if set
}

// catchUp reads on in the session's transcript and then in its subagents'. It
// reports whether it reached their ends before its time ran out.
func (s *Service) catchUp(ctx context.Context, ses *session, path string, options readOptions) (bool, error) {
	if path == "" {
		return true, nil
	}
	for _, earlier := range earlierTranscripts(ses.agent, path) {
		if done, err := s.readTranscript(ctx, ses, earlier, readOptions{finished: true}); !done || err != nil {
			return done, err
		}
	}
	done, err := s.readTranscript(ctx, ses, path, options)
	options.progress = nil
	for _, subagent := range ses.agent.Subagents(path) {
		if done && err == nil {
			done, err = s.readTranscript(ctx, ses, subagent, options)
		}
	}
	return done, err
}

func earlierTranscripts(owner agent.Agent, path string) []string {
	if continuer, ok := owner.(agent.Continuer); ok {
		return continuer.Earlier(path)
	}
	return nil
}

// unread reports whether a transcript has changed since it was last read to its end.
func unread(mark store.Bookmark, stamp agent.Stamp) bool {
	return mark.Size != stamp.Size || stamp.Size > 0 && mark.Modified != stamp.Modified.UnixNano()
}

// A reading is one pass over a transcript.
type reading struct {
	readOptions
	path   string // with its links resolved
	stamp  agent.Stamp
	stored store.Bookmark // as the store has it
	from   store.Bookmark
}

func (s *Service) readTranscript(ctx context.Context, ses *session, path string, options readOptions) (bool, error) {
	stamp, err := ses.agent.Stat(path)
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			return true, nil
		}
		return false, err
	}
	for resolved := project.Resolve(path); ; {
		mark, err := s.Store.Bookmark(ctx, resolved)
		if err != nil {
			return false, err
		}
		pass := reading{readOptions: options, path: resolved, stamp: stamp, stored: mark, from: mark}
		if mark.Gaps && ses.origin == memory.OriginImport {
			pass.from = store.Bookmark{}
		}
		if !unread(pass.from, stamp) && (!options.finished || !pass.from.HoldsBack) {
			return true, nil
		}
		if s.outOfTime() || s.isSetAside(resolved) {
			return false, nil
		}
		done, err := s.readBatches(ctx, ses, pass)
		if errors.Is(err, errTurnUnknown) {
			return true, nil // a subagent whose turn is not captured, or not yet
		}
		if !errors.Is(err, errOvertaken) {
			return done, err
		}
	}
}

// readBatches records a transcript's batches, each in a transaction that also moves the stored bookmark.
func (s *Service) readBatches(ctx context.Context, ses *session, pass reading) (bool, error) {
	s.reading.Store(&Source{Agent: ses.agent, Transcript: agent.Transcript{Path: pass.path, SessionID: ses.record.ID}})
	defer s.reading.Store(nil)
	reader, err := ses.agent.Open(pass.path, pass.from.Position, pass.finished)
	if err != nil {
		return false, err
	}
	defer reader.Close()
	for {
		batch, err := reader.Next()
		if err != nil {
			return false, err
		}
		next := pass.from
		if batch.Restarted {
			next = store.Bookmark{}
		}
		next.Position, next.HoldsBack = batch.Bookmark, batch.HoldsBack
		if batch.Last {
			next.Size, next.Modified = pass.stamp.Size, pass.stamp.Modified.UnixNano()
		}
		if next != pass.stored {
			if next, err = s.recordBatch(ctx, ses, pass, batch, next); err != nil {
				return false, err
			}
		}
		pass.stored, pass.from = next, next
		s.Tally.Lines.Add(batch.Lines)
		if pass.progress != nil {
			pass.progress(batch.Done)
		}
		if batch.Last || s.outOfTime() || ctx.Err() != nil {
			return batch.Last, ctx.Err()
		}
	}
}

func (s *Service) recordBatch(ctx context.Context, ses *session, pass reading, batch agent.Batch, next store.Bookmark) (mark store.Bookmark, err error) {
	steps := s.prepare(ctx, ses, batch.Observations)
	err = s.write(ctx, ses, func(r *recorder) error {
		current, err := r.tx.Bookmark(ctx, pass.path)
		if err != nil {
			return err
		}
		if current != pass.stored {
			return errOvertaken
		}
		if mark, err = r.applyBatch(ctx, steps, next); err != nil {
			return err
		}
		return r.tx.PutBookmark(ctx, pass.path, mark)
	})
	return mark, err
}

// applyBatch applies a transcript's steps, and returns the bookmark with the turn that they end in.
func (r *recorder) applyBatch(ctx context.Context, steps []step, mark store.Bookmark) (store.Bookmark, error) {
	var err error
	if len(steps) == 0 {
		return mark, nil
	}
	if mark.TurnID != "" {
		if r.turn, err = loaded(r.tx.TurnRecord(ctx, mark.TurnID)); err != nil {
			return mark, err
		}
	}
	for i := range steps {
		if err := r.applyFromTranscript(ctx, &steps[i]); err != nil {
			return mark, err
		}
	}
	mark.TurnID, mark.Gaps = "", mark.Gaps || r.gaps
	if r.turn != nil {
		mark.TurnID = r.turn.Turn.ID
	}
	return mark, nil
}

func (r *recorder) applyFromTranscript(ctx context.Context, st *step) (err error) {
	switch {
	case st.Kind == agent.Compacted:
		r.compacted, r.record.Asked = true, false
		return nil
	case st.Kind == agent.Rewound:
		return r.rewind(ctx, st)
	case st.Late:
		return r.applyLate(ctx, st)
	case st.TurnKey != "":
		err = r.enterTranscriptTurn(ctx, st)
	case st.Kind == agent.Briefed:
		err = r.enterSubagentTurn(ctx, st)
	}
	if err != nil || r.turn == nil {
		return err
	}
	r.touch(st.At)
	return r.apply(ctx, st, fromTranscript)
}

// leaveTurn makes a transcript's next lines belong to no turn, until one opens.
func (r *recorder) leaveTurn(ctx context.Context, path string) error {
	path = project.Resolve(path)
	mark, err := r.tx.Bookmark(ctx, path)
	if err != nil || mark.TurnID == "" {
		return err
	}
	mark.TurnID = ""
	return r.tx.PutBookmark(ctx, path, mark)
}
