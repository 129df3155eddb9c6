package capture

import (
	"context"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// Import reads a transcript, and those of its subagents, through the same steps
// as the hooks, however old it is. It resumes where an earlier reading stopped,
// and tells progress how many of the file's bytes are behind it. It reports false
// for one that may not be captured, as a subagent's may not without its parent,
// which alone could show that the user skipped the turn.
func (s *Service) Import(ctx context.Context, journal memory.Journal, progress func(int64)) (bool, error) {
	ses, err := s.load(ctx, journal, memory.OriginImport)
	if err != nil || !ses.capturable() || journal.Subagent && ses.record.State == "" {
		return false, err
	}
	if err := s.recallPrivate(ctx, ses); err != nil {
		return false, err
	}
	known := ses.record.State != ""
	if _, err := s.catchUp(ctx, ses, journal.Path, reading{finished: true, progress: progress}); err != nil {
		return true, err
	}
	if ses.record.State != store.SessionOpen {
		return true, nil
	}
	if !known && !ses.record.StartedAt.IsZero() {
		s.Tally.Sessions++
	}
	return true, s.write(ctx, ses, func(r *recorder) error { return r.finalize(ctx, false) })
}
