package capture

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// A prompt that asks for privacy leaves a file until it is recorded. If its hook then finds
// the store locked, or is killed, the session's later hooks still know what was asked.
const unrecordedDir = "unrecorded"

// A guard stands for such a prompt. It holds none of its text.
type guard struct {
	SessionID  string    `json:"session"`
	TurnAlias  string    `json:"turn"`
	At         time.Time `json:"at"`
	Skip       bool      `json:"skip"`
	Private    bool      `json:"private"`
	AllPrivate bool      `json:"all_private"`
}

// Guard must be called before the store is opened for a payload. [Service.Observe] removes what it leaves.
func (s *Service) Guard(p agent.Payload) error {
	markers := s.Settings(s.Place(p.Transcript.Dir).Root).AutoCapture.UserOverrides
	for _, o := range p.Observations {
		if !takesMarkers(o.Kind) {
			continue
		}
		public := privacy.StripPrivate(o.Text)
		g := guard{SessionID: p.Transcript.SessionID, TurnAlias: o.TurnAlias, At: o.At, Skip: privacy.HasMarker(o.Text, markers.ForceSkip)}
		g.Private = len(public) < len(o.Text)
		g.AllPrivate = g.Private && strings.TrimSpace(public) == ""
		if g.Skip || g.Private {
			return writeNotice(s.guardFile(g.SessionID, g.At), g)
		}
	}
	return nil
}

func (s *Service) guardFile(sessionID string, at time.Time) string {
	return filepath.Join(s.DataDir, unrecordedDir, memory.DeriveID(sessionID, at.UTC().Format(time.RFC3339Nano)))
}

// Guarded returns the sessions that have a prompt whose privacy the store does not know of yet, each with the time of the latest.
func (s *Service) Guarded() map[string]time.Time {
	sessions := map[string]time.Time{}
	for _, n := range readNotices[guard](filepath.Join(s.DataDir, unrecordedDir)) {
		sessions[n.value.SessionID] = later(sessions[n.value.SessionID], n.value.At)
	}
	return sessions
}

// honourGuards records what the session's hooks before a time could not.
func (s *Service) honourGuards(ctx context.Context, ses *session, before time.Time) error {
	if s.DryRun {
		return nil
	}
	guards := slices.DeleteFunc(readNotices[guard](filepath.Join(s.DataDir, unrecordedDir)), func(n notice[guard]) bool {
		return n.value.SessionID != ses.record.ID || !n.value.At.Before(before)
	})
	slices.SortFunc(guards, func(a, b notice[guard]) int { return a.value.At.Compare(b.value.At) })
	for _, n := range guards {
		done, err := s.honourGuard(ctx, ses, n.value)
		if err != nil {
			return err
		}
		if done {
			_ = os.Remove(n.path) // honouring it again does no harm
		}
	}
	return nil
}

func (s *Service) honourGuard(ctx context.Context, ses *session, g guard) (done bool, err error) {
	done = true
	if g.Private {
		// Only the transcript can still tell which tokens are private. Until it has, any word may be one.
		_, statErr := ses.agent.Stat(ses.record.Transcript)
		done, err = s.catchUp(ctx, ses, ses.record.Transcript, readOptions{})
		if err != nil {
			return false, err
		}
		if statErr != nil {
			ses.learned = append(ses.learned, privacy.Overflow)
		}
		if statErr != nil || !done {
			s.keyScrubber(ctx, ses, []privacy.Digest{privacy.Overflow})
		}
	}
	lost := step{Observation: agent.Observation{Kind: agent.Prompted, At: g.At, TurnAlias: g.TurnAlias}}
	lost.screened.Skip, lost.screened.AllPrivate = g.Skip, g.AllPrivate
	return done, s.write(ctx, ses, func(r *recorder) error {
		if !g.Skip && !g.AllPrivate {
			return nil
		}
		return r.applyFromHook(ctx, []step{lost}, true)
	})
}

// dropOldGuards removes those of sessions that never ran another hook.
func (s *Service) dropOldGuards() {
	const keptFor = 30 * 24 * time.Hour // as long as agents keep transcripts
	for _, n := range readNotices[guard](filepath.Join(s.DataDir, unrecordedDir)) {
		if time.Since(n.value.At) > keptFor {
			_ = os.Remove(n.path) // the next sweep tries again
		}
	}
}

// dropGuard removes a hook's own guard, once its prompt is recorded.
func (s *Service) dropGuard(sessionID string, at time.Time) error {
	if err := os.Remove(s.guardFile(sessionID, at)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}
