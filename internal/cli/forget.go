package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// minErasingPrefix keeps a slip of the hand from naming a memory.
const minErasingPrefix = 4

func newForgetCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "forget {ID... | FILTER... | --session ID | --project NAME}",
		Short: "Erase memories, a session or a project, for good",
		Long: `Erase memories, a session or a project. The text leaves the database file, its log, the search
index and backups, and no later import brings it back. To take a memory out of use and keep it,
use tacit edit ID --retire. What is shared with a remote is erased there too, for everybody, at the
next sync, if your key may write there. --local erases only your own copy; tacit remote add gets it back.
In a terminal, it asks before it erases a teammate's memory for everybody.

With the filters of tacit list, it counts what they select and asks first. --project alone erases
the whole project; with a filter it only says where to look. A session or project is out of use
at once. If erasing it is cut short, run the command again.`,
		Example: `  tacit forget 3f9a1c2e 77b0d4aa
  tacit forget --status retired --before 90d --dry-run
  tacit forget --session 5c0375b4
  tacit forget --project shop --local --yes`,
	}
	session := command.Flags().String("session", "", "erase all of the session with this `id`")
	e := erasure{env: a}
	command.Flags().BoolVar(&e.local, "local", false, "erase only your own copy, and nothing on a remote")
	var flags bulkFlags
	flags.add(command)
	command.Flags().Lookup("project").Usage = "erase all of the project of this `name`, or what the filters select in it"
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, ids []string) error {
		ctx, confirm := command.Context(), a.confirm
		if flags.yes {
			confirm = func(context.Context, string) error { return nil }
		}
		var (
			erased retain.Erased
			err    error
		)
		step := bulkStep{verb: "Erase", warning: " This cannot be undone.", widen: e.withNotes, announce: e.announce, asJSON: *asJSON}
		switch some := len(ids) > 0 || flags.narrows(); {
		case some && *session == "":
			if err := checkErasingPrefixes(ids); err != nil {
				return err
			}
			memories, goOn, chooseErr := flags.choose(ctx, a, step, ids)
			if !goOn {
				return chooseErr
			}
			erased, err = e.forgetMemories(ctx, memories)
		case some || flags.all || (*session == "") == (flags.project == ""):
			return usagef("give the ids of memories, or a filter, or --session, or --project")
		case flags.dryRun:
			return listWhole(ctx, a, &flags, step, *session)
		case *session != "":
			erased, err = e.forgetSession(ctx, *session, confirm)
		default:
			erased, err = e.forgetProject(ctx, flags.project, confirm)
		}
		if err != nil {
			return err
		}
		a.noteSetAside(a.store)
		if *asJSON {
			return a.printJSON(erased)
		}
		a.printf("Erased %s.", erasedInWords(erased))
		return nil
	}
	return command
}

func erasedInWords(e retain.Erased) string {
	if e.Sessions == 0 {
		return count(e.Memories, "memory", "memories")
	}
	return count(e.Memories, "memory", "memories") + " and " + count(e.Sessions, "session", "sessions")
}

func checkErasingPrefixes(prefixes []string) error {
	for _, prefix := range prefixes {
		if len(prefix) < minErasingPrefix {
			return usagef("%q is too short to erase by: give at least %d characters of the id", prefix, minErasingPrefix)
		}
	}
	return nil
}

// listWhole is the dry run of erasing a session, or without one the project of the flags.
func listWhole(ctx context.Context, a *env, flags *bulkFlags, step bulkStep, sessionID string) (err error) {
	var memories []memory.Memory
	if sessionID == "" {
		flags.statuses, flags.only = []string{"all"}, string(memory.ScopeOf(flags.project))
		memories, err = flags.selection(ctx, a)
	} else {
		var record sessionRecord
		record, err = a.recordOf(ctx, sessionID)
		memories = record.Memories
	}
	if err != nil {
		return err
	}
	a.notef("The turns, events and fixes would be erased too.")
	_, err = flags.agreed(ctx, a, step, memories)
	return err
}

func (e erasure) withNotes(ctx context.Context, memories []memory.Memory) ([]memory.Memory, error) {
	service, err := e.memories(ctx)
	if err != nil {
		return nil, err
	}
	all, err := service.WithNotes(ctx, memories)
	if len(all) > len(memories) {
		e.notef("A turn takes its notes with it: %s more.", count(len(all)-len(memories), "memory", "memories"))
	}
	return all, err
}

func (e erasure) forgetMemories(ctx context.Context, memories []memory.Memory) (retain.Erased, error) {
	service, err := e.memories(ctx)
	if err != nil {
		return retain.Erased{}, err
	}
	var (
		ids      []string
		replaced []memory.Memory
	)
	for _, m := range memories {
		earlier, err := service.Store.SupersededBy(ctx, m.ID)
		if err != nil {
			return retain.Erased{}, err
		}
		ids = append(ids, m.ID)
		replaced = append(replaced, earlier...)
	}
	service.Local = e.local
	if err := service.Forget(ctx, ids...); err != nil {
		return retain.Erased{}, err
	}
	for _, m := range replaced {
		if !slices.Contains(ids, m.ID) {
			e.notef("%s stays superseded; `tacit edit %[1]s --restore` brings it back.", memory.ShortID(m.ID))
		}
	}
	return retain.Erased{Memories: len(ids)}, nil
}

type confirmation func(ctx context.Context, question string) error

func (e erasure) forgetSession(ctx context.Context, prefix string, confirm confirmation) (retain.Erased, error) {
	service, bar, err := e.longJob(ctx, "Erasing")
	if err != nil {
		return retain.Erased{}, err
	}
	defer bar.finish()
	service.Local = e.local
	job, err := service.Store.Job(ctx)
	if err != nil {
		return retain.Erased{}, err
	}
	if job.Kind == store.JobForgetSession && strings.HasPrefix(job.Name, prefix) { // it is out of every list already
		return retain.Erased{Memories: job.Memories, Sessions: job.Sessions}, service.FinishJob(ctx, time.Time{})
	}
	session, err := service.Store.FindSessionToErase(ctx, store.Scope{}, prefix)
	if err != nil {
		return retain.Erased{}, withHint(err, sessionsHint)
	}
	memories, err := service.Store.MemoriesOfSession(ctx, session, 0)
	if err != nil {
		return retain.Erased{}, err
	}
	if _, err := e.announce(ctx, memories); err != nil {
		return retain.Erased{}, err
	}
	err = confirm(ctx, fmt.Sprintf("Erase session %s of %s, begun %s, with its %s and all its events? This cannot be undone.",
		memory.ShortSessionID(session.ID), session.Project, localTime(session.StartedAt), count(len(memories), "memory", "memories")))
	if err != nil {
		return retain.Erased{}, err
	}
	return service.ForgetSession(ctx, session.ID)
}

func (e erasure) forgetProject(ctx context.Context, name string, confirm confirmation) (retain.Erased, error) {
	service, bar, err := e.longJob(ctx, "Erasing")
	if err != nil {
		return retain.Erased{}, err
	}
	defer bar.finish()
	service.Local = e.local
	p, err := e.findProject(ctx, name)
	if err != nil {
		return retain.Erased{}, err
	}
	n, err := service.Store.CountMemories(ctx, store.Filter{Scope: store.In(p), Statuses: memory.Statuses()})
	if err != nil {
		return retain.Erased{}, err
	}
	if err := e.announceProject(ctx, p); err != nil {
		return retain.Erased{}, err
	}
	err = confirm(ctx, fmt.Sprintf("Erase all of %s: %s, and every session and event? This cannot be undone.", p.Name, count(n, "memory", "memories")))
	if err != nil {
		return retain.Erased{}, err
	}
	return service.ForgetProject(ctx, p)
}
