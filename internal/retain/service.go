package retain

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/judge"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// Refusals of a memory's fields.
const (
	ErrEmpty      = memory.InvalidError("the memory has no text to keep")
	ErrEncoding   = memory.InvalidError("the text is not UTF-8: save it as UTF-8, or as UTF-16 with a byte order mark")
	ErrImportance = memory.InvalidError("importance must be between 0 and 1")
)

// A Service does what people and agents ask of the memories, each request in one transaction.
// It takes whole ids and checks no access: callers first find the memory in their scope.
// Refused input is a [memory.InvalidError].
type Service struct {
	Store *store.Store
	Actor string           // who is asking, for the history
	Now   func() time.Time // nil: the clock
}

func (s Service) now() time.Time {
	if s.Now == nil {
		return time.Now().UTC().Truncate(time.Microsecond)
	}
	return s.Now().UTC().Truncate(time.Microsecond)
}

// revision starts the history entries of one request.
func (s Service) revision(action store.Action) store.Revision {
	return store.Revision{At: s.now(), Action: action, Actor: s.Actor, Step: memory.NewID()}
}

func (s Service) withMemory(ctx context.Context, id string, change func(*store.Tx, memory.Memory) (memory.Memory, error)) (memory.Memory, error) {
	var changed memory.Memory
	err := s.Store.Write(ctx, func(tx *store.Tx) error {
		m, err := lockedMemory(ctx, tx, id)
		if err != nil {
			return fmt.Errorf("memory %q: %w", id, err)
		}
		changed, err = change(tx, m)
		return err
	})
	return changed, err
}

// Remember completes a memory with [Prepare] and makes the write decision for it.
// The caller sets Vouched if a person wrote it.
func (s Service) Remember(ctx context.Context, m memory.Memory) (Result, error) {
	clean, err := Prepare(m, s.now())
	if err != nil {
		return Result{}, err
	}
	var result Result
	err = s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if result, err = Retain(ctx, tx, clean); err != nil || result.Decision == Forgotten {
			return err
		}
		result.Memory, err = tx.Memory(ctx, result.Memory.ID)
		return err
	})
	return result, err
}

// Prepare scrubs a memory and fills in what it lacks. It needs only its content and its project's id.
func Prepare(m memory.Memory, now time.Time) (privacy.Clean[memory.Memory], error) {
	m, err := complete(m, now)
	if err != nil {
		return privacy.Clean[memory.Memory]{}, err
	}
	return scrubbed(m), nil
}

// complete scrubs before it describes, so that no title ends halfway through a secret.
func complete(m memory.Memory, now time.Time) (memory.Memory, error) {
	if err := checkSize(m); err != nil {
		return m, err
	}
	if m = scrubbed(m).Value(); strings.TrimSpace(m.Content) == "" {
		return m, ErrEmpty
	}
	d := judge.Describe(m.Content)
	if m.ID == "" {
		m.ID = memory.NewID()
	}
	m.Title, m.Gist = cmp.Or(m.Title, d.Title), cmp.Or(m.Gist, d.Gist)
	m.Type, m.Importance = cmp.Or(m.Type, d.Type), cmp.Or(m.Importance, d.Importance)
	m.Trigger, m.Status = cmp.Or(m.Trigger, memory.TriggerManual), cmp.Or(m.Status, memory.StatusActive)
	m.SourceKind, m.Origin = cmp.Or(m.SourceKind, memory.SourceManual), cmp.Or(m.Origin, memory.OriginLive)
	m.Tags, m.Files = distinct(m.Tags), distinct(m.Files)
	if m.CreatedAt.IsZero() {
		m.CreatedAt = now
	}
	if m.UpdatedAt.IsZero() {
		m.UpdatedAt = m.CreatedAt
	}
	return checkFields(m)
}

// checkSize holds the content to the limit, and all the rest together to the same.
func checkSize(m memory.Memory) error {
	rest := len(m.Title) + len(m.Gist) + len(m.Reason) + len(m.Metadata) + len(strings.Join(m.Tags, ",")) + len(strings.Join(m.Files, ","))
	if max(len(m.Content), rest) > memory.MaxContentBytes {
		return memory.ErrTooLarge
	}
	return nil
}

// checkFields refuses values outside the vocabulary, and spells those inside it the one way.
func checkFields(m memory.Memory) (_ memory.Memory, err error) {
	if !(m.Importance >= 0 && m.Importance <= 1) {
		return m, ErrImportance
	}
	if len(m.Metadata) > 0 && !json.Valid(m.Metadata) {
		return m, memory.InvalidError("the metadata is not JSON")
	}
	if m.Type, err = memory.ParseType(string(m.Type)); err != nil {
		return m, err
	}
	if m.Trigger, err = memory.ParseTrigger(string(m.Trigger)); err != nil {
		return m, err
	}
	m.Status, err = memory.ParseStatus(string(m.Status))
	return m, err
}

// distinct returns the labels without blanks and repeats, and never nil.
func distinct(labels []string) []string {
	kept, seen := []string{}, map[string]bool{"": true}
	for _, label := range labels {
		if label = strings.TrimSpace(label); !seen[label] {
			kept, seen[label] = append(kept, label), true
		}
	}
	return kept
}

// History returns what has been done to a memory, oldest first.
func (s Service) History(ctx context.Context, id string) ([]store.Revision, error) {
	return s.Store.Revisions(ctx, id)
}
