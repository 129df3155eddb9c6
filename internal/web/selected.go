package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/team/outbox"
)

// selected finds the memories with these ids, all of which the visitor must be allowed to change.
// One that was forgotten while the page was open is left out.
func (d *Dashboard) selected(v *visit, ids []string) ([]memory.Memory, error) {
	if len(ids) > pageSize {
		return nil, memory.InvalidError(fmt.Sprintf("at most %d memories can be changed at once", pageSize))
	}
	var found []memory.Memory
	for _, id := range ids {
		m, err := d.findMemory(v, access.Write, id)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		found = append(found, m)
	}
	return found, nil
}

// changeSelected retires, restores or forgets the memories that are ticked in a list.
func (d *Dashboard) changeSelected(v *visit) error {
	memories, err := d.selected(v, v.r.PostForm["id"])
	if err != nil {
		return err
	}
	if len(memories) == 0 {
		return v.done("Nothing changed: no memory was selected.", v.Back())
	}
	switch v.Field("do") {
	case "retire":
		return changeEach(v, memories, "Retired", d.retain(v).Retire)
	case "restore":
		return changeEach(v, memories, "Restored", d.retain(v).Restore)
	case "ask":
		return d.askToForget(v, "Forget memories", memories)
	case "forget":
		ids := make([]string, len(memories))
		for i, m := range memories {
			ids[i] = m.ID
		}
		if err := d.retain(v).Forget(v.ctx, ids...); err != nil {
			return err
		}
		return v.done("Forgotten: "+count(len(ids), "memory", "memories")+". An import will not bring back what is erased.", v.Back())
	}
	return memory.InvalidError("the selected memories can be retired, restored or forgotten")
}

func changeEach(v *visit, memories []memory.Memory, verb string, change func(context.Context, string) (memory.Memory, error)) error {
	changed := 0
	for _, old := range memories {
		m, err := change(v.ctx, old.ID)
		if err != nil {
			return err
		}
		if m.Status != old.Status {
			changed++
		}
	}
	return v.done(verb+" "+count(changed, "memory.", "memories."), v.Back())
}

// A forgetPage asks before it erases some memories.
type forgetPage struct {
	Memories []memory.Memory
	Notes    []memory.Memory // which go with their turns
	Reaches  []outbox.Reach
}

// AnyLive reports whether retiring them would change anything.
func (p forgetPage) AnyLive() bool { return slices.ContainsFunc(p.Memories, memory.Memory.Live) }

func (d *Dashboard) askToForget(v *visit, title string, memories []memory.Memory) error {
	all, err := d.retain(v).WithNotes(v.ctx, memories)
	if err != nil {
		return err
	}
	reaches, err := outbox.ReachOf(v.ctx, d.store.Reader, all)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "forget", title, forgetPage{memories, all[len(memories):], reaches})
}
