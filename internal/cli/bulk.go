package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// bulkFlags let a command take the filters of `list` in place of ids.
type bulkFlags struct {
	filterFlags
	dryRun, yes bool
	byID        bool // the memories were named one by one
}

func (f *bulkFlags) add(command *cobra.Command) {
	f.filterFlags.add(command)
	command.Flags().BoolVar(&f.dryRun, "dry-run", false, "list what would change, and change nothing")
	command.Flags().BoolVarP(&f.yes, "yes", "y", false, "do not ask for confirmation")
}

// selection returns the memories that the filters select. Personal ones apply in other
// projects too, so unlike `list` it takes them only if they are asked for.
func (f *bulkFlags) selection(ctx context.Context, a *env) ([]memory.Memory, error) {
	db, err := a.openStore(ctx)
	if err != nil {
		return nil, err
	}
	if err := f.refuseEmpty(); err != nil {
		return nil, err
	}
	filter, err := f.filter(ctx, a)
	if err != nil {
		return nil, err
	}
	found, err := db.Memories(ctx, filter)
	if err != nil || f.all || f.only != "" || f.project == memory.PersonalProject {
		return found, err
	}
	listed := len(found)
	found = slices.DeleteFunc(found, func(m memory.Memory) bool { return m.Scope == memory.ScopePersonal })
	if len(found) < listed {
		a.notef("Left out: %s; --scope personal selects those.", count(listed-len(found), "personal memory", "personal memories"))
	}
	return found, nil
}

// A bulkStep is what a command is about to do to several memories.
type bulkStep struct {
	verb    string // as a question opens: "Erase"
	warning string
	asJSON  bool
	// widen, if set, adds the memories that the step takes along.
	widen func(context.Context, []memory.Memory) ([]memory.Memory, error)
	// announce, if set, says what else the step does. If that is grave, a person is asked even though they have typed ids.
	announce func(context.Context, []memory.Memory) (grave bool, err error)
}

// agreed reports whether to go on with a step. In a dry run it lists the memories instead.
func (f *bulkFlags) agreed(ctx context.Context, a *env, step bulkStep, memories []memory.Memory) (bool, error) {
	counted, grave := count(len(memories), "memory", "memories"), false
	if step.announce != nil {
		var err error
		grave, err = step.announce(ctx, memories)
		if err != nil {
			return false, err
		}
	}
	switch {
	case f.dryRun && step.asJSON:
		return false, a.printMemories(memories)
	case len(memories) == 0:
		f.noteNone(a, "matching memories")
		return step.asJSON, nil // a script still gets its value
	case f.dryRun:
		f.printList(a, memories)
		a.printf("%s selected. This was a dry run; nothing changed.", counted)
		return false, nil
	case f.yes, f.byID && (!grave || !isTerminal(a.stdin)):
		return true, nil
	}
	const shown = 10
	for _, m := range memories[:min(len(memories), shown)] {
		a.notef("  %s", mention(m))
	}
	if len(memories) > shown {
		a.notef("  and %d more; --dry-run lists all", len(memories)-shown)
	}
	err := a.confirm(ctx, fmt.Sprintf("%s %s?%s", step.verb, counted, step.warning))
	return err == nil, err
}

// named returns the memories that ids name, each once.
func (a *env) named(ctx context.Context, prefixes []string) ([]memory.Memory, error) {
	var memories []memory.Memory
	seen := map[string]bool{}
	for _, prefix := range prefixes {
		m, _, err := a.findMemory(ctx, prefix)
		if err != nil {
			return nil, err
		}
		if !seen[m.ID] {
			memories, seen[m.ID] = append(memories, m), true
		}
	}
	return memories, nil
}

// choose returns the memories that the ids or else the filters select, and whether to go on with them.
// Whoever types ids is usually not asked again.
func (f *bulkFlags) choose(ctx context.Context, a *env, step bulkStep, prefixes []string) (memories []memory.Memory, goOn bool, err error) {
	switch {
	case len(prefixes) > 0 && (f.narrows() || !f.here()):
		return nil, false, usagef("give ids or filters, not both")
	case len(prefixes) > 0:
		f.byID = true
		memories, err = a.named(ctx, prefixes)
	default:
		memories, err = f.selection(ctx, a)
	}
	if err == nil && step.widen != nil {
		memories, err = step.widen(ctx, memories)
	}
	if err != nil {
		return nil, false, err
	}
	goOn, err = f.agreed(ctx, a, step, memories)
	return memories, goOn, err
}

func idsOf(memories []memory.Memory) []string {
	ids := make([]string, len(memories))
	for i, m := range memories {
		ids[i] = m.ID
	}
	return ids
}

// retireMany is `tacit edit --retire` with filters or several ids.
func retireMany(ctx context.Context, a *env, flags *bulkFlags, prefixes []string, asJSON bool) error {
	memories, goOn, err := flags.choose(ctx, a, bulkStep{verb: "Retire", asJSON: asJSON}, prefixes)
	if !goOn {
		return err
	}
	service, err := a.memories(ctx)
	if err != nil {
		return err
	}
	var retired []memory.Memory
	for _, m := range slices.DeleteFunc(memories, func(m memory.Memory) bool { return !m.Live() }) {
		m, err := service.Retire(ctx, m.ID)
		if err != nil {
			return err
		}
		retired = append(retired, m)
	}
	if asJSON {
		return a.printMemories(retired)
	}
	a.printf("Retired %s. `tacit list --status retired` shows them, and `tacit edit ID --restore` brings one back.",
		count(len(retired), "memory", "memories"))
	return nil
}

// idSet returns the ids of what a filter selects.
func idSet(ctx context.Context, db *store.Store, filter store.Filter) (map[string]bool, error) {
	ids, err := db.MemoryIDs(ctx, filter)
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set, err
}
