package capture

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
)

// A session is what stays the same from one transaction to the next.
type session struct {
	agent    agent.Agent         // nil for a [Feed]
	record   store.SessionRecord // as last seen; with no state if it is not stored yet
	place    memory.Place
	settings config.Config
	origin   memory.Origin
	// attendance is what this run's hook was told, which overrules the transcript.
	attendance agent.Attendance
	briefsLate bool // its prompt stands in for a start that the agent did not report
	ask        Ask  // what this run's hook is to say about Memory: lines
	// stop is the end of a turn that this run's hook reports, if it does.
	stop *agent.Observation

	scrubber *privacy.Scrubber
	keyed    bool             // the scrubber can learn
	learned  []privacy.Digest // and has, since the last commit

	mayHaveFixed bool // a turn was closed in which a command did not fail
	compacted    bool // the transcript told of a compaction
	judgements   []Judgement
}

// load finds a session or prepares a new one. It writes nothing.
func (s *Service) load(ctx context.Context, from Source, origin memory.Origin) (*session, error) {
	record, err := s.Store.SessionRecord(ctx, from.SessionID)
	if _, err := present(err); err != nil {
		return nil, err
	}
	record.ID, record.Agent, record.Dir = from.SessionID, from.Agent.Info().Name, cmp.Or(record.Dir, from.Dir)
	record.SourceKind = from.Agent.Info().SourceKind
	if from.Path != "" && !from.Subagent && (record.Transcript == "" || origin == memory.OriginLive) {
		record.Transcript = from.Path
	}
	ses := &session{agent: from.Agent, record: record, place: s.Place(record.Dir), origin: origin, scrubber: &privacy.Scrubber{}}
	ses.settings = s.Settings(ses.place.Root)
	return ses, nil
}

// storedSession prepares a session that is in the store for work on its earlier turns.
func (s *Service) storedSession(record store.SessionRecord) *session {
	ses := &session{agent: s.agentNamed(record.Agent), record: record, place: s.Place(record.Dir), origin: memory.OriginImport, scrubber: &privacy.Scrubber{}}
	if record.Fresh {
		ses.origin = memory.OriginLive
	}
	ses.settings = s.Settings(ses.place.Root)
	return ses
}

// capturable reports whether anything of the session may be recorded now.
func (ses *session) capturable() bool {
	return ses.record.State != store.SessionOff && ses.settings.AutoCapture.Enabled &&
		ses.settings.CaptureBlocked == "" && !ses.settings.Excludes(ses.record.Dir)
}

// Place says which project and worktree a directory is in, and remembers it.
func (s *Service) Place(dir string) memory.Place {
	place, known := s.places[dir]
	if !known {
		if s.places == nil {
			s.places = map[string]memory.Place{}
		}
		if dir != "" { // a server's project has no folder
			place = project.Find(dir)
		}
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
	if err == nil && !r.record.Fresh {
		var inAgent time.Time
		inAgent, err = r.tx.AgentMark(ctx, r.record.Agent, store.AgentInstalled)
		installed = later(installed, inAgent)
	}
	installed = installed.Truncate(time.Millisecond) // as exact as transcripts are
	if installed.After(since) {
		return installed, true, err
	}
	return since, false, err
}
