// Package capture turns what happens in sessions into events, summaries and memories.
//
// Hooks call [Service.Observe], history comes through [Service.Import], and a
// server's routes use a [Feed]. All three hand the same observations to the same code.
//
// # The transcript wins
//
// What a hook says is provisional: it is recorded at once, and corrected when
// the same stretch of the transcript is read. Every id derives from what it
// names, so telling of something twice changes nothing, and a bookmark moves
// only in the transaction that records what it passes. That is why hooks may
// be killed, dropped or repeated with no effect on the end result.
//
// # The life of a turn
//
// [memory.TurnState] has the states, and state.go what is done on each change.
package capture

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A Service captures into one store. It is not safe for concurrent use.
type Service struct {
	Store  *store.Store
	Agents []agent.Agent
	// Settings returns the settings in force in a repository.
	Settings func(root string) config.Config
	// ReloadSettings has Settings read the files again. It is for a job that runs for minutes.
	ReloadSettings func()
	// DataDir holds the key of private tokens, and what hooks must tell each other when the store cannot be written.
	DataDir string

	// Until is when catching up must stop, leaving the rest for later. Zero is never.
	Until time.Time
	// Debug, if set, is told of each judgement. Its lines quote no text.
	Debug func(format string, args ...any)
	// DryRun keeps the service from writing files, for a store that is itself a dry run.
	DryRun bool

	// Tally adds up all that the service has done.
	Tally Tally
	// Postponed says that a session was left for [Service.FinalizeLong].
	Postponed bool

	key     privateKey
	places  map[string]memory.Place
	reading atomic.Pointer[Source] // the transcript being read, for [Service.SetAside]
	writing time.Duration          // since an import last gave way
}

// A Source is a transcript with the agent that wrote it.
type Source struct {
	Agent agent.Agent
	agent.Transcript
}

// A Tally counts what became of what was read.
type Tally struct {
	Sessions   int `json:"sessions"`
	Kept       int `json:"kept"`     // turns and reports that became memories
	Known      int `json:"known"`    // worth keeping, but known already
	Skipped    int `json:"skipped"`  // not worth keeping
	Withheld   int `json:"withheld"` // kept out by a marker or by privacy
	Drafts     int `json:"drafts"`
	EditCounts int `json:"-"` // among the drafts
	Events     int `json:"events"`

	Lines agent.LineCount `json:"lines"`
}

func (t *Tally) add(other Tally) {
	t.Kept += other.Kept
	t.Known += other.Known
	t.Skipped += other.Skipped
	t.Withheld += other.Withheld
	t.Drafts += other.Drafts
	t.EditCounts += other.EditCounts
	t.Events += other.Events
}

// agentNamed returns nil for an agent that this build does not know.
func (s *Service) agentNamed(name string) agent.Agent {
	if i := slices.IndexFunc(s.Agents, func(a agent.Agent) bool { return a.Info().Name == name }); i >= 0 {
		return s.Agents[i]
	}
	return nil
}

func (s *Service) outOfTime() bool { return !s.Until.IsZero() && time.Now().After(s.Until) }

// write runs record in a transaction, and counts what it did once that is committed.
func (s *Service) write(ctx context.Context, ses *session, record func(*recorder) error) error {
	if ses.origin == memory.OriginImport {
		defer s.giveWay(time.Now())
	}
	var r *recorder
	err := s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		r, err = newRecorder(ctx, tx, ses)
		if err != nil || r.record.State == store.SessionOff {
			return err
		}
		if err := record(r); err != nil {
			return err
		}
		if err := s.key.noteUse(ctx, tx, ses.learned); err != nil {
			return err
		}
		return r.finish(ctx)
	})
	if err != nil {
		return err
	}
	ses.record, ses.learned = r.record, nil
	if ses.origin == memory.OriginLive {
		ses.judgements = append(ses.judgements, r.judgements...)
	}
	s.Tally.add(r.tally)
	for _, line := range r.debug {
		if s.Debug != nil {
			s.Debug("%s", line)
		}
	}
	return nil
}

// present turns "not found" into false.
func present(err error) (bool, error) {
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}
