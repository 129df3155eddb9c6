package capture

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
)

// IdleAfter is how long a session must be silent to be finalized without having ended.
const IdleAfter = 30 * time.Minute

// manyNeighbours is the number of transcripts past which a folder remembers when it was last swept.
const manyNeighbours = 20

// latestSwept is how many sessions that may still be running are looked at when another starts.
const latestSwept = 6

// noteReturn counts a session that starts after an uninstall as an install, which a plugin has no other way to announce.
func (s *Service) noteReturn(ctx context.Context, at time.Time) error {
	if off, err := s.Store.Uninstalled(ctx); err != nil || !off {
		return err
	}
	return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.MarkInstalled(ctx, at) })
}

// sweep recovers what other sessions left: first those beside this one that no
// hook may have told of, then those that were not finalized.
func (s *Service) sweep(ctx context.Context, own *session) error {
	var faults error
	if own.record.Journal != "" {
		faults = s.sweepNeighbours(ctx, own.record.Journal)
	}
	open, err := s.Store.RecoverableSessions(ctx, time.Now().Add(-IdleAfter), latestSwept)
	return errors.Join(faults, err, s.sweepOpen(ctx, open, own.record.ID))
}

func (s *Service) sweepOpen(ctx context.Context, open []store.SessionRecord, except string) (faults error) {
	for _, record := range open {
		if record.ID != except && !s.outOfTime() {
			faults = errors.Join(faults, s.recoverSession(ctx, memory.Journal{Path: record.Journal, SessionID: record.ID}))
		}
	}
	return faults
}

func (s *Service) sweepNeighbours(ctx context.Context, own string) error {
	began, paths := time.Now(), s.Journals.Neighbours(own)
	if len(paths) == 0 {
		return nil
	}
	sweptAt := "swept " + memory.DeriveID(filepath.Dir(own))
	since, err := s.Store.MetaTime(ctx, sweptAt)
	if err != nil {
		return err
	}
	pending, faults := s.Pending(ctx, paths, since)
	for _, journal := range pending {
		if journal.Path != own && !s.outOfTime() {
			faults = errors.Join(faults, s.recoverSession(ctx, journal))
		}
	}
	if faults != nil || s.outOfTime() || len(paths) < manyNeighbours {
		return faults
	}
	// The slack allows for file systems with coarse times.
	return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetMetaTime(ctx, sweptAt, began.Add(-2*time.Second)) })
}

// Pending returns those of the transcripts that have grown since the install, and
// since a time, by lines that may be captured and have not been read.
func (s *Service) Pending(ctx context.Context, paths []string, since time.Time) ([]memory.Journal, error) {
	installed, err := s.Store.MetaTime(ctx, store.MetaInstalledAt)
	if err != nil {
		return nil, err
	}
	var pending []memory.Journal
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || info.ModTime().Before(since) || info.ModTime().Before(installed.Add(-time.Second)) {
			continue
		}
		mark, err := s.Store.Bookmark(ctx, project.Resolve(path))
		if err != nil {
			return nil, err
		}
		if !unread(mark, info) {
			continue
		}
		journal, err := s.Journals.Identify(path)
		if err != nil || journal.SessionID == "" {
			continue
		}
		ses, err := s.load(ctx, journal, memory.OriginLive)
		if err != nil {
			return nil, err
		}
		if ses.capturable() && (!journal.Subagent || ses.record.State != "") {
			pending = append(pending, journal)
		}
	}
	return pending, nil
}

// Recover catches up with the given transcripts and with every session that was not finalized.
func (s *Service) Recover(ctx context.Context, pending []memory.Journal) error {
	var faults error
	for _, journal := range pending {
		faults = errors.Join(faults, s.recoverSession(ctx, journal))
	}
	open, err := s.Store.OpenSessions(ctx)
	return errors.Join(faults, err, s.sweepOpen(ctx, open, ""))
}

// recoverSession catches up with a session from outside it, and finalizes it if it has ended or is idle.
func (s *Service) recoverSession(ctx context.Context, journal memory.Journal) error {
	ses, err := s.load(ctx, journal, memory.OriginLive)
	if err != nil || !ses.capturable() {
		return err
	}
	if err := s.recallPrivate(ctx, ses); err != nil {
		return err
	}
	silent := false
	if info, err := os.Stat(journal.Path); err == nil {
		silent = time.Since(info.ModTime()) > IdleAfter
	}
	done, err := s.catchUp(ctx, ses, journal.Path, reading{finished: silent || ses.record.EndedAt != nil})
	if !done || err != nil || ses.record.State != store.SessionOpen {
		return err
	}
	ended := ses.record.EndedAt != nil
	if !ended && !silent && time.Since(ses.record.ActiveAt) < IdleAfter {
		return nil
	}
	return s.write(ctx, ses, func(r *recorder) error { return r.finalize(ctx, ended) })
}
