// Package distill has a model write a session's notes.
//
// [Service.Plan] says what would be sent, and [Service.Distil] sends it, checks each note of the answer and
// has capture store those that pass. [Service.Drain] does that for the sessions that have ended, within the daily cap.
//
// Nothing is stored until a whole answer has been read, and a turn is marked as distilled in the transaction that
// stores its notes. So a run that fails or is interrupted loses nothing, and the next one carries on.
package distill

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/filelock"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// A Service distils the sessions of the user's own store. It is not safe for concurrent use.
type Service struct {
	Capture *capture.Service
	Now     func() time.Time // nil: the wall clock
}

func (s Service) now() time.Time {
	if s.Now == nil {
		return time.Now()
	}
	return s.Now()
}

// settings are the user's own, whatever repository the process is in.
func (s Service) settings() config.Distill { return s.Capture.Settings("").Distill }

// Lock keeps other processes from distilling. It returns nil if one is at it.
func (s Service) Lock() (release func() error, err error) {
	return filelock.Try(s.Capture.DataDir, "distill.lock")
}

// A Job is what is still to be sent of one session.
type Job struct {
	Session store.SessionRecord
	parts   [][]turn
	consent consent
}

// Empty reports whether there is nothing to send.
func (j Job) Empty() bool { return len(j.parts) == 0 }

// Plan reads the turns of a session that have not been distilled.
func (s Service) Plan(ctx context.Context, sessionID string) (Job, error) {
	return s.plan(ctx, sessionID, 0)
}

// plan makes the requests smaller after failures, since a slow or cut-off answer would only come again.
func (s Service) plan(ctx context.Context, sessionID string, failures int) (Job, error) {
	record, err := s.Capture.Store.SessionRecord(ctx, sessionID)
	job := Job{Session: record}
	if err != nil {
		return job, err
	}
	job.consent, err = s.consentTo(ctx, record)
	if err != nil || job.consent.refused {
		return job, err
	}
	const leastRoom = 1000
	room := max(leastRoom, s.settings().MaxTokensPerRequest>>min(failures, 2)-tokensOf(Instructions)-knownTokens)
	var turns []turn
	err = s.Capture.Undistilled(ctx, record, func(t capture.TurnText) error {
		turns = append(turns, newTurn(t, room))
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) { // the agent has deleted the transcript
		return job, nil
	}
	if slices.ContainsFunc(turns, turn.saysSomething) {
		job.parts = split(turns, room)
	}
	return job, err
}

// saysSomething reports whether a turn is more than a greeting: it has some length, answers a question, or yields a note without a model.
func (t turn) saysSomething() bool {
	const leastTyped, leastAnswer, leastInAll = 3, 3, 20 // terms
	typed := len(search.Analyze(t.sent.User))
	answered := typed > 0 && text.Sentence{Text: t.sent.User}.Asks() && len(search.Analyze(t.sent.Reply)) >= leastAnswer
	return typed >= leastTyped || answered || len(search.Analyze(t.prose())) >= leastInAll ||
		len(extract.Judge(t.Exchange, memory.DefaultCaptureRules()).Notes) > 0
}

// Requests returns a job's requests as they would be sent now.
func (s Service) Requests(ctx context.Context, job Job) ([]Request, error) {
	requests := make([]Request, len(job.parts))
	for i, turns := range job.parts {
		known, err := s.known(ctx, job.Session, turns)
		if err != nil {
			return nil, err
		}
		requests[i] = newRequest(job.Session.Session, turns, known)
	}
	return requests, nil
}

// A Result counts what came of distilling.
type Result struct {
	Notes   int
	Refused []string // why each of the others was not kept
	Tokens  int
}

// Distil plans a session and sends it, one request after another. The result holds for those that were answered, also with an error.
func (s Service) Distil(ctx context.Context, sessionID string) (Result, error) {
	job, err := s.Plan(ctx, sessionID)
	if err != nil {
		return Result{}, err
	}
	result, err := s.distil(ctx, job, false)
	if err != nil {
		return result, err
	}
	return result, s.unqueue(ctx, sessionID, job.Session.EndedAt)
}

var errCapReached = errors.New("the daily cap is reached")

func (s Service) distil(ctx context.Context, job Job, automatic bool) (result Result, err error) {
	for _, turns := range job.parts {
		turns, err := s.stillAllowed(ctx, job, turns)
		if err != nil {
			return result, err
		}
		if len(turns) == 0 {
			continue
		}
		// Looked up for each part, so that it can overturn the notes of the one before.
		known, err := s.known(ctx, job.Session, turns)
		if err != nil {
			return result, err
		}
		request := newRequest(job.Session.Session, turns, known)
		if automatic {
			if err := s.checkCap(ctx, request); err != nil {
				return result, err
			}
		}
		proposals, tokens, askErr := s.ask(ctx, request)
		result.Tokens += tokens
		// An answer that has been paid for is stored even after an interrupt.
		ctx := context.WithoutCancel(ctx)
		if err := errors.Join(askErr, s.recordUsage(ctx, tokens, automatic, askErr)); err != nil {
			return result, err
		}
		distilled, refused := request.review(proposals)
		kept, err := s.Capture.KeepDistilled(ctx, job.Session, distilled)
		if err != nil {
			return result, err
		}
		result.Notes, result.Refused = result.Notes+kept, append(result.Refused, refused...)
	}
	return result, nil
}

func (s Service) ask(ctx context.Context, request Request) (proposals []proposal, tokens int, err error) {
	model, err := newBackend(s.settings())
	if err != nil {
		return nil, 0, err
	}
	got, err := model.ask(ctx, request)
	timedOut := errors.Is(err, context.DeadlineExceeded)
	if got.tokens == 0 && (err == nil || got.answer != "" || timedOut) {
		got.tokens = request.Tokens + tokensOf(got.answer)
	}
	switch {
	case err == nil:
		proposals, err = parseAnswer(got.answer)
	case timedOut:
		err = errors.New("the model took too long to answer")
	case !errors.Is(err, context.Canceled): // it may quote a server's words
		const longest = 300
		err = errors.New(text.Clip(text.OneLine(privacy.Mask(err.Error())), longest))
	}
	return proposals, got.tokens, err
}

func (s Service) recordUsage(ctx context.Context, tokens int, automatic bool, failure error) error {
	err := s.Capture.Store.Write(ctx, func(tx *store.Tx) error {
		usage, err := tx.DistillUsage(ctx, s.now())
		if err != nil {
			return err
		}
		usage.Today, usage.Total = usage.Today+tokens, usage.Total+tokens
		if automatic {
			usage.Automatic += tokens
		}
		if failure == nil {
			usage.LastError, usage.LastErrorAt = "", time.Time{}
		} else if !errors.Is(failure, context.Canceled) {
			usage.LastError, usage.LastErrorAt = failure.Error(), s.now()
		}
		return tx.PutDistillUsage(ctx, usage)
	})
	if err != nil {
		return fmt.Errorf("record the tokens spent: %w", err)
	}
	return nil
}
