package replica

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// ErrTaken refuses an id that belongs to another project.
const ErrTaken = memory.InvalidError("the id is in use outside this project")

// A Receiver stores changes that have passed [Admit] in one project, inside the caller's transaction.
type Receiver struct {
	Tx        *store.Tx
	ProjectID int64
	Actor     string // who they come from, for the history of a change that names nobody
	Self      string // on a client, the name of its token, if the server has told it
	Personal  bool   // the project holds the user's personal memories
	Now       time.Time
}

// Last returns what last became of an id here, or [ErrTaken].
func (r Receiver) Last(ctx context.Context, id string) (store.Change, error) {
	last, err := r.Tx.ChangeOf(ctx, id)
	if err == nil && last.Kind != "" && last.ProjectID != r.ProjectID {
		return last, ErrTaken
	}
	return last, err
}

// Erase erases a memory for good, also one that has not arrived yet.
func (r Receiver) Erase(ctx context.Context, id string) error {
	return retain.Erase(ctx, r.Tx, store.Tombstone{ID: id, ProjectID: r.ProjectID, At: r.Now})
}

// find returns the stored memory that an arriving one is to be merged with, and whether there is one.
func (r Receiver) find(ctx context.Context, in memory.Memory) (store.Versioned, bool, error) {
	if in.SupersededBy != "" {
		if _, err := r.Last(ctx, in.SupersededBy); err != nil {
			return store.Versioned{}, false, err
		}
	}
	old, err := r.Tx.Versioned(ctx, in.ID)
	if errors.Is(err, store.ErrNotFound) {
		return old, false, nil
	}
	return old, err == nil, err
}

// put stores a memory with its versions. The id must not have been erased.
func (r Receiver) put(ctx context.Context, m store.Versioned) error {
	m.ProjectID = r.ProjectID
	if _, err := retain.Put(ctx, r.Tx, new(privacy.Scrubber).Memory(m.Memory)); err != nil {
		return err
	}
	return r.Tx.SetVersions(ctx, m.ID, m.Versions)
}

// update replaces a memory with the result of a merge, if that has changed anything. author is who the server says wrote it.
func (r Receiver) update(ctx context.Context, old, m store.Versioned, author string) error {
	m.ProjectID, m.Origin, m.Author = r.ProjectID, old.Origin, old.Author
	for _, file := range old.Files {
		if onThisMachine(file) && !slices.Contains(m.Files, file) {
			m.Files = append(m.Files, file)
		}
	}
	changed := sharedValues(old.Memory).Changed(sharedValues(m.Memory))
	if r.madeRuleByAnother(old.Memory, m, changed) {
		m.Origin = memory.OriginSync
	}
	if m.Origin == memory.OriginSync {
		m.Author = author
	}
	if len(changed) == 0 && m.Author == old.Author && len(m.Versions.Ahead(old.Versions)) == 0 {
		return nil
	}
	if len(changed) > 0 && !m.UpdatedAt.After(old.UpdatedAt) {
		m.UpdatedAt = old.UpdatedAt.Add(time.Microsecond)
	}
	if err := r.record(ctx, old.Memory, m, changed); err != nil {
		return err
	}
	if m.Author != old.Author || m.Origin != old.Origin || slices.ContainsFunc(changed, func(f memory.Field) bool { return !isState(f, m.Memory) }) {
		return r.put(ctx, m)
	}
	if err := r.Tx.SetMemoryState(ctx, m.Memory); err != nil {
		return err
	}
	return r.Tx.SetVersions(ctx, m.ID, m.Versions)
}

func sharedValues(m memory.Memory) memory.Values {
	m.Files = SharedFiles(m.Files)
	return m.Values()
}

// isState reports whether a change of a field touches no text. The form of what a person stands behind follows from that.
func isState(f memory.Field, m memory.Memory) bool {
	return slices.Contains(memory.StateFields(), f) || f == memory.FieldForm && (m.Vouched || m.Pinned)
}

// madeRuleByAnother reports whether somebody else has put words in a rule, or has made a rule of something.
// It then no longer counts as this user's own instruction.
func (r Receiver) madeRuleByAnother(old memory.Memory, m store.Versioned, changed []memory.Field) bool {
	return m.Type == memory.TypeRule && slices.ContainsFunc(changed, func(f memory.Field) bool {
		approved := f == memory.FieldStatus && old.Status == memory.StatusDraft && m.Status == memory.StatusActive ||
			f == memory.FieldVouched && m.Vouched && old.WrittenBy != memory.ByUser
		return (approved || slices.Contains(ruleFields(), f)) && (r.Self == "" || m.Versions[f].By != r.Self)
	})
}

// ruleFields lists what makes up an instruction.
func ruleFields() []memory.Field {
	return []memory.Field{memory.FieldContent, memory.FieldTitle, memory.FieldGist, memory.FieldType}
}

// record enters a change in the memory's history, in the name of whoever made it.
func (r Receiver) record(ctx context.Context, old memory.Memory, m store.Versioned, changed []memory.Field) error {
	edited := slices.DeleteFunc(slices.Clone(changed), func(f memory.Field) bool {
		return slices.Contains(memory.StateFields(), f) || slices.Contains(noteFields(), f)
	})
	if len(edited) > 0 {
		if slices.Contains(edited, memory.FieldContent) { // one entry names one person
			edited = []memory.Field{memory.FieldContent}
		}
		if err := retain.NoteRewording(ctx, r.Tx, old, m.Memory, r.actorOf(m.Versions, edited...), r.Now); err != nil {
			return err
		}
	}
	action, field := actionBetween(old, m.Memory), memory.FieldStatus
	if action == "" {
		return nil
	}
	if m.Status == old.Status {
		field = memory.FieldPinned
	}
	return retain.NoteState(ctx, r.Tx, old, store.Revision{At: r.Now, Action: action, Actor: r.actorOf(m.Versions, field), Step: memory.NewID()})
}

// actorOf names who made the latest change of some fields.
func (r Receiver) actorOf(versions memory.Versions, fields ...memory.Field) string {
	latest := slices.MaxFunc(fields, func(a, b memory.Field) int { return cmp.Compare(versions[a].Number, versions[b].Number) })
	return cmp.Or(versions[latest].By, r.Actor)
}

func actionBetween(old, m memory.Memory) store.Action {
	switch {
	case m.Status == old.Status && m.Pinned == old.Pinned:
		return ""
	case m.Status == old.Status && m.Pinned:
		return store.ActionPin
	case m.Status == old.Status:
		return store.ActionUnpin
	case m.Status == memory.StatusSuperseded:
		return store.ActionSupersede
	case m.Status == memory.StatusRejected:
		return store.ActionReject
	case m.Status == memory.StatusRetired:
		return store.ActionRetire
	case m.Status == memory.StatusDraft:
		return store.ActionUndo
	case old.Status == memory.StatusDraft:
		return store.ActionApprove
	}
	return store.ActionRestore
}
