package capture

import (
	"context"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
)

// A session is what stays the same from one transaction to the next.
type session struct {
	record   store.SessionRecord // as last seen; with no state if it is not stored yet
	place    memory.Place
	settings config.Config
	source   string
	origin   memory.Origin

	scrubber *privacy.Scrubber
	keyed    bool             // the scrubber can learn
	learned  []privacy.Digest // and has, since the last commit

	mayHaveFixed bool // a turn was closed in which a command did not fail
}

// load finds a session or prepares a new one. It writes nothing.
func (s *Service) load(ctx context.Context, journal memory.Journal, origin memory.Origin) (*session, error) {
	record, err := s.Store.SessionRecord(ctx, journal.SessionID)
	if _, err := present(err); err != nil {
		return nil, err
	}
	record.ID = journal.SessionID
	if record.Dir == "" {
		record.Dir = journal.Dir
	}
	if journal.Path != "" && !journal.Subagent && (record.Journal == "" || origin == memory.OriginLive) {
		record.Journal = journal.Path
	}
	ses := &session{record: record, place: s.Place(record.Dir), source: s.Journals.Source(), origin: origin, scrubber: &privacy.Scrubber{}}
	ses.settings = s.Settings(ses.place.Root)
	return ses, nil
}

// capturable reports whether anything of the session may be recorded now.
func (ses *session) capturable() bool {
	return ses.record.State != store.SessionOff && ses.settings.AutoCapture.Enabled &&
		ses.settings.CaptureBlocked == "" && !ses.settings.Excludes(ses.record.Dir)
}

// recallPrivate teaches the scrubber the tokens that the session must mask. A
// fork has no link to its parent, so only a session that was seen to begin
// empty is spared the private tokens of the project's other sessions.
func (s *Service) recallPrivate(ctx context.Context, ses *session) error {
	projectID, sessionID := ses.record.ProjectID, ""
	if ses.record.Fresh {
		sessionID = ses.record.ID
	}
	if projectID == 0 {
		p, err := s.Store.FindProject(ctx, memory.LocalOrg, ses.place)
		if found, err := present(err); !found {
			return err
		}
		projectID = p.ID
	}
	known, err := s.Store.PrivateTokens(ctx, projectID, sessionID)
	if err != nil || len(known) == 0 {
		return err
	}
	return s.keyScrubber(ses, known)
}

func (s *Service) keyScrubber(ses *session, known []privacy.Digest) error {
	key, err := s.Key()
	if err == nil {
		ses.scrubber, ses.keyed = privacy.NewScrubber(key, known), true
	}
	return err
}

// learn notes the distinctive tokens of a text's private spans.
func (s *Service) learn(ses *session, text string) error {
	if len(privacy.StripPrivate(text)) == len(text) {
		return nil
	}
	if !ses.keyed {
		if err := s.keyScrubber(ses, nil); err != nil {
			return err
		}
	}
	ses.scrubber.Learn(text)
	// A token that another session taught the scrubber is still this one's to record.
	key, err := s.Key()
	ses.learned = append(ses.learned, privacy.NewScrubber(key, nil).Learn(text)...)
	return err
}

// Place says which project and worktree a directory is in, and remembers it.
func (s *Service) Place(dir string) memory.Place {
	place, known := s.places[dir]
	if !known {
		if s.places == nil {
			s.places = map[string]memory.Place{}
		}
		place = project.Locate(dir)
		s.places[dir] = place
	}
	return place
}

// worktree returns the checkout of the session's project that dir is in.
func (s *Service) worktree(ses *session, dir string) memory.Place {
	if dir == "" {
		return ses.place
	}
	place := s.Place(dir)
	if slices.ContainsFunc(place.Aliases, func(alias string) bool { return slices.Contains(ses.place.Aliases, alias) }) {
		return place
	}
	return ses.place
}

// horizon returns the time before which the session's turns are not captured,
// and whether an import would reach further back.
func (r *recorder) horizon(ctx context.Context) (since time.Time, importable bool, err error) {
	if since, err = r.tx.ProjectForgottenAt(ctx, r.record.ProjectID); err != nil {
		return since, false, err
	}
	if r.record.Since.After(since) {
		since = r.record.Since
	}
	if r.origin == memory.OriginImport {
		return since, false, nil
	}
	limit := store.MetaInstalledAt
	if r.record.Fresh {
		limit = store.MetaReinstalledAt
	}
	installed, err := r.tx.MetaTime(ctx, limit)
	// Transcripts give times to the millisecond.
	if installed = installed.Truncate(time.Millisecond); installed.After(since) {
		return installed, true, err
	}
	return since, false, err
}
