package capture

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
)

// IdleAfter is how long a session must be silent to be finalized without having ended.
const IdleAfter = 30 * time.Minute

// hookLifetime is how long after its start a hook is surely over.
const hookLifetime = 5 * time.Second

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

// Sweep recovers what other sessions left, when one starts: first those beside it that
// no hook may have told of, then those that were not finalized.
func (s *Service) Sweep(ctx context.Context, own Source) error {
	s.dropOldGuards()
	var faults error
	if own.Path != "" {
		faults = s.sweepNeighbours(ctx, own)
	}
	open, err := s.Store.RecoverableSessions(ctx, time.Now().Add(-IdleAfter), latestSwept)
	return errors.Join(faults, err, s.sweepOpen(ctx, open, own.SessionID), s.Store.FinishPurge(ctx))
}

func (s *Service) sweepOpen(ctx context.Context, open []store.SessionRecord, except string) (faults error) {
	for _, record := range open {
		owner := cmp.Or(s.agentNamed(record.Agent), s.Agents[0]) // without a transcript, any will do
		if record.ID != except && !s.outOfTime() {
			faults = errors.Join(faults, s.recoverSession(ctx, Source{owner, agent.Transcript{Path: record.Transcript, SessionID: record.ID}}))
		}
	}
	return faults
}

func (s *Service) sweepNeighbours(ctx context.Context, own Source) error {
	began, paths := time.Now(), own.Agent.Neighbours(own.Path)
	if len(paths) == 0 {
		return nil
	}
	sweptAt := "swept " + memory.DeriveID(filepath.Dir(own.Path))
	since, err := s.Store.MetaTime(ctx, sweptAt)
	if err != nil {
		return err
	}
	pending, faults := s.pending(ctx, own.Agent, paths, since)
	for _, other := range pending {
		if other.Path != own.Path && !s.outOfTime() {
			faults = errors.Join(faults, s.recoverSession(ctx, other))
		}
	}
	if faults != nil || s.outOfTime() || len(paths) < manyNeighbours {
		return faults
	}
	// The slack allows for file systems with coarse times.
	return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetMetaTime(ctx, sweptAt, began.Add(-2*time.Second)) })
}

// Pending returns all of the user's transcripts that have grown since the install by lines that may be captured and have not been read.
func (s *Service) Pending(ctx context.Context) ([]Source, error) {
	open, err := s.Store.OpenSessions(ctx)
	if err != nil {
		return nil, err
	}
	var all []Source
	for _, owner := range s.Agents {
		paths, _ := owner.Find("") // an import reports what cannot be read
		for _, session := range open {
			if session.Agent == owner.Info().Name && !slices.Contains(paths, session.Transcript) {
				paths = append(paths, session.Transcript)
			}
		}
		pending, err := s.pending(ctx, owner, paths, time.Time{})
		if err != nil {
			return nil, err
		}
		all = append(all, pending...)
	}
	return all, nil
}

// pending is [Service.Pending] for some of an agent's transcripts, and leaves out those that have not changed since a time.
func (s *Service) pending(ctx context.Context, owner agent.Agent, paths []string, since time.Time) ([]Source, error) {
	installed, watched, err := s.watchedSince(ctx, owner)
	if !watched {
		return nil, err
	}
	var pending []Source
	for _, path := range paths {
		stamp, err := owner.Stat(path)
		if err != nil || stamp.Modified.Before(since) || stamp.Modified.Before(installed.Add(-time.Second)) {
			continue
		}
		mark, err := s.Store.Bookmark(ctx, project.Resolve(path))
		if err != nil {
			return nil, err
		}
		if !unread(mark, stamp) {
			continue
		}
		transcript, err := owner.Identify(path)
		if err != nil || transcript.SessionID == "" {
			continue
		}
		ses, err := s.load(ctx, Source{owner, transcript}, memory.OriginLive)
		if err != nil {
			return nil, err
		}
		if ses.capturable() && (!transcript.Subagent || ses.record.State != "") {
			pending = append(pending, Source{owner, transcript})
		}
	}
	return pending, nil
}

// Recover catches up with every transcript that is behind, and with every session that was not finalized.
func (s *Service) Recover(ctx context.Context) error {
	faults := s.ReadSetAside(ctx)
	pending, err := s.Pending(ctx)
	if err != nil {
		return errors.Join(faults, err)
	}
	for _, from := range pending {
		faults = errors.Join(faults, s.recoverSession(ctx, from))
	}
	open, err := s.Store.OpenSessions(ctx)
	return errors.Join(faults, err, s.sweepOpen(ctx, open, ""))
}

// recoverSession catches up with a session from outside it, and finalizes it if it has ended or is idle.
func (s *Service) recoverSession(ctx context.Context, from Source) error {
	ses, err := s.load(ctx, from, memory.OriginLive)
	if err != nil || !ses.capturable() {
		return err
	}
	if err := s.loadPrivate(ctx, ses); err != nil {
		return err
	}
	if err := s.honourGuards(ctx, ses, time.Now().Add(-hookLifetime)); err != nil {
		return err
	}
	silent := false
	if stamp, err := from.Agent.Stat(from.Path); err == nil {
		silent = time.Since(stamp.Modified) > IdleAfter
	}
	done, err := s.catchUp(ctx, ses, from.Path, readOptions{finished: silent || ses.record.EndedAt != nil})
	if !done || err != nil || ses.record.State != store.SessionOpen {
		return err
	}
	ended := ses.record.EndedAt != nil
	if !ended && !silent && time.Since(ses.record.ActiveAt) < IdleAfter {
		return nil
	}
	return s.write(ctx, ses, func(r *recorder) error { return s.finalizeOrPostpone(ctx, r, ended) })
}
