package capture

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
)

// errOvertaken ends a transaction whose passage another process has recorded meanwhile.
var errOvertaken = errors.New("another process read the passage first")

// A reading says how a journal is to be read.
type reading struct {
	finished bool        // the session is over, so nothing need be held back
	progress func(int64) // told how many bytes of the file are behind, if set
	ahead    *rehearsal  // of the file from its start, if set
}

// catchUp reads on in the session's transcript and then in its subagents'. It
// reports whether it reached their ends before its time ran out.
func (s *Service) catchUp(ctx context.Context, ses *session, path string, how reading) (bool, error) {
	if path == "" {
		return true, nil
	}
	done, err := s.readJournal(ctx, ses, path, how)
	how.progress, how.ahead = nil, nil
	for _, subagent := range s.Journals.Subagents(path) {
		if done && err == nil {
			done, err = s.readJournal(ctx, ses, subagent, how)
		}
	}
	return done, err
}

// unread reports whether a file has changed since it was last read to its end.
func unread(mark memory.Bookmark, info fs.FileInfo) bool {
	return mark.Size != info.Size() || info.Size() > 0 && mark.Modified != info.ModTime().UnixNano()
}

func (s *Service) readJournal(ctx context.Context, ses *session, path string, how reading) (bool, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	for name := project.Resolve(path); ; {
		mark, err := s.Store.Bookmark(ctx, name)
		if err != nil {
			return false, err
		}
		from := mark
		if mark.Gaps && ses.origin == memory.OriginImport {
			from = memory.Bookmark{}
		}
		if !unread(from, info) && (!how.finished || from.Offset == from.Seen) {
			return true, nil
		}
		done, err := s.readFrom(ctx, ses, name, mark, from, how)
		if errors.Is(err, errTurnUnknown) {
			return true, nil // a subagent whose turn is not captured, or not yet
		}
		if !errors.Is(err, errOvertaken) {
			return done, err
		}
		how.ahead = nil
	}
}

// readFrom records a journal's passages, each in a transaction that also moves the stored bookmark.
func (s *Service) readFrom(ctx context.Context, ses *session, path string, stored, from memory.Bookmark, how reading) (bool, error) {
	if s.outOfTime() {
		return false, nil
	}
	read := how.ahead.next
	if how.ahead == nil || from != (memory.Bookmark{}) {
		reader, err := s.Journals.Open(path, from, how.finished)
		if err != nil {
			return false, err
		}
		defer reader.Close()
		read = func() (p passage) {
			p.Passage, p.err = reader.Next()
			return p
		}
	}
	for {
		passage := read()
		if passage.err != nil {
			return false, passage.err
		}
		next := passage.Mark
		if !passage.Restarted {
			next.TurnID, next.Gaps = from.TurnID, from.Gaps
		}
		if next != stored {
			var err error
			if next, err = s.recordPassage(ctx, ses, path, passage, stored, next); err != nil {
				return false, err
			}
		}
		stored, from = next, next
		s.Tally.Lines.Add(passage.Lines)
		if how.progress != nil {
			how.progress(next.Seen)
		}
		if passage.Last || s.outOfTime() || ctx.Err() != nil {
			return passage.Last, ctx.Err()
		}
	}
}

func (s *Service) recordPassage(ctx context.Context, ses *session, path string, p passage, stored, next memory.Bookmark) (mark memory.Bookmark, err error) {
	steps := p.steps
	if steps == nil || ses.keyed {
		if steps, err = s.prepare(ses, p.Observations); err != nil {
			return next, err
		}
	}
	err = s.write(ctx, ses, func(r *recorder) error {
		r.verdicts = p.verdicts
		current, err := r.tx.Bookmark(ctx, path)
		if err != nil {
			return err
		}
		if current != stored {
			return errOvertaken
		}
		if mark, err = r.applyJournal(ctx, steps, next); err != nil {
			return err
		}
		return r.tx.PutBookmark(ctx, path, mark)
	})
	return mark, err
}

// applyJournal applies a passage's steps, and returns the bookmark with the turn that they end in.
func (r *recorder) applyJournal(ctx context.Context, steps []step, mark memory.Bookmark) (memory.Bookmark, error) {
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
		st := &steps[i]
		if st.TurnKey != "" {
			err = r.enterJournalTurn(ctx, st)
		} else if st.Kind == memory.Briefed {
			err = r.enterSubagentTurn(ctx, st)
		}
		if err == nil {
			err = r.apply(ctx, st, byJournal)
		}
		if err != nil {
			return mark, err
		}
		if r.turn != nil {
			r.turn.justOpened = false
			r.touch(st.At)
		}
	}
	if mark.TurnID, mark.Gaps = "", mark.Gaps || r.gaps; r.turn != nil {
		mark.TurnID = r.turn.Turn.ID
	}
	return mark, nil
}

// leaveTurn makes a journal's next lines belong to no turn, until one opens.
func (r *recorder) leaveTurn(ctx context.Context, path string) error {
	path = project.Resolve(path)
	mark, err := r.tx.Bookmark(ctx, path)
	if err != nil || mark.TurnID == "" {
		return err
	}
	mark.TurnID = ""
	return r.tx.PutBookmark(ctx, path, mark)
}
