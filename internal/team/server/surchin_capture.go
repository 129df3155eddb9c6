package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

// sessionID is the id under which a client's session is stored. Clients choose their ids, so each
// project has its own set. The client's id stays in front, where a search by prefix finds it.
func sessionID(project memory.Project, id string) string {
	return strings.TrimSpace(id) + projectMark + strconv.FormatInt(project.ID, 10)
}

const projectMark = "@"

// maxCauseBytes is ample for the sentence or two that a cause is.
const maxCauseBytes = 4 << 10

func (s *Server) feed(ctx context.Context, c *call, ref capture.TurnRef) (capture.Feed, error) {
	_, err := access.CheckName("session_id", ref.SessionID)
	if err := cmp.Or(err, plausible("timestamp", ref.At), within("the length of branch", len(ref.Branch), 0, retain.MaxLabelBytes)); err != nil {
		return capture.Feed{}, err
	}
	project, err := s.projectToWrite(ctx, c, repoName(ref.RepoID))
	feed := capture.Feed{Project: project, SessionID: sessionID(project, ref.SessionID), At: ref.At, Branch: ref.Branch}
	if feed.At.IsZero() {
		feed.At = time.Now()
	}
	feed.At = feed.At.UTC().Truncate(time.Microsecond)
	if ref.TurnID != "" {
		feed.Turn = memory.DeriveID("alias", ref.TurnID) // an alias is stored without scrubbing
	}
	return feed, err
}

// explainFeed says what a feed's not finding its session means.
func explainFeed(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return refusal{http.StatusGone, "this session was erased, and takes no more"}
	}
	return err
}

type captureResponse struct {
	Captured     bool             `json:"captured" jsonschema:"false for a command that is no event, such as ls"`
	EventID      string           `json:"event_id,omitempty"`
	ContentHash  string           `json:"content_hash,omitempty" jsonschema:"of the session, the tool's name and the summary"`
	Deduplicated bool             `json:"deduplicated" jsonschema:"the session had this event already"`
	Type         memory.EventType `json:"event_type,omitempty"`
}

func (s *Server) surchinCapture(ctx context.Context, c *call, in capture.EventReport) (captureResponse, error) {
	feed, err := s.feed(ctx, c, in.TurnRef)
	if err != nil {
		return captureResponse{}, err
	}
	occurrence, worthRecording, err := in.Occurrence()
	if err != nil || !worthRecording {
		return captureResponse{}, err
	}
	recorded, err := commit(ctx, s.events, feed.SessionID, func(ctx context.Context, tx *store.Tx) (store.Recorded, error) {
		return feed.Record(ctx, tx, occurrence, in.Replace)
	})
	captured := recorded.EventID != ""
	return captureResponse{
		Captured: captured, EventID: recorded.EventID, ContentHash: recorded.ContentHash,
		Deduplicated: captured && !recorded.NewEvent, Type: occurrence.Type,
	}, explainFeed(err)
}

type turnResponse struct {
	SessionID  string `json:"session_id"`
	TurnNumber int    `json:"turn_number"`
	EventCount int    `json:"event_count" jsonschema:"repeats included"`
	TestsRan   bool   `json:"tests_ran"`
	memory.TurnSummary
}

func (s *Server) surchinTurnSummary(ctx context.Context, c *call, in capture.TurnReport) (turnResponse, error) {
	feed, err := s.feed(ctx, c, in.TurnRef)
	if err := cmp.Or(err, within("the length of cause", len(in.Cause), 0, maxCauseBytes)); err != nil {
		return turnResponse{}, err
	}
	out, err := commit(ctx, s.events, feed.SessionID, func(ctx context.Context, tx *store.Tx) (turnResponse, error) {
		out := turnResponse{SessionID: in.SessionID, TurnSummary: memory.TurnSummary{FilesModified: []string{}}}
		turn, err := feed.SummarizeTurn(ctx, tx, in.Cause)
		if err != nil || !c.CanRead(feed.Project) {
			return out, err
		}
		out.TurnNumber, out.TestsRan, out.TurnSummary = turn.Number, turn.TestsRun > 0, turn.TurnSummary
		occurrences, err := tx.TurnOccurrences(ctx, turn.ID)
		for _, o := range occurrences {
			if o.Type != "" {
				out.EventCount++
			}
		}
		return out, err
	})
	return out, explainFeed(err)
}

type promoted struct {
	insight
	Heuristic memory.Trigger `json:"heuristic" jsonschema:"test_fix, recurring_error or iterative_edits"`
}

type finalizeResponse struct {
	SessionID       string     `json:"session_id"`
	RepoID          string     `json:"repo_id"`
	Summary         string     `json:"summary"`
	DurationSeconds float64    `json:"duration_seconds"`
	EventCount      int        `json:"event_count" jsonschema:"repeats included"`
	Promoted        []promoted `json:"promoted_insights" jsonschema:"its drafts that nobody has reviewed yet"`
}

// surchinFinalize has a transaction of its own: it may be long, and it locks the project as well as the session.
func (s *Server) surchinFinalize(ctx context.Context, c *call, in capture.EndReport) (finalizeResponse, error) {
	feed, err := s.feed(ctx, c, capture.TurnRef{SessionRef: in.SessionRef})
	out := finalizeResponse{SessionID: in.SessionID, RepoID: feed.Project.Name, Promoted: []promoted{}}
	if err != nil {
		return out, err
	}
	thresholds, err := s.access.Thresholds(ctx, c.Principal)
	if err != nil {
		return out, err
	}
	if in.Promoted {
		thresholds.MaxPerSession = 0
	}
	var session memory.Session
	var drafts []memory.Memory
	err = s.store.Write(ctx, func(tx *store.Tx) (err error) {
		session, drafts, err = feed.Finalize(ctx, tx, thresholds)
		return err
	})
	if err != nil || !c.CanRead(feed.Project) {
		return out, explainFeed(err)
	}
	out.Summary, out.DurationSeconds = session.Summary, feed.At.Sub(session.StartedAt).Seconds()
	for _, draft := range drafts {
		out.Promoted = append(out.Promoted, promoted{toInsight(draft), draft.Trigger})
	}
	events, err := s.store.Events(ctx, feed.SessionID)
	for _, event := range events {
		out.EventCount += event.Count
	}
	return out, err
}
