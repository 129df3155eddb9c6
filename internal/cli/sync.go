package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/faultlog"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/team/remote"
)

// backgroundLimit is how long a hook's sync may work, and before that wait for another. The next one goes on from there.
const backgroundLimit = time.Minute

func newSyncCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "sync [NAME...]",
		Short: "Send and receive memories now",
		Long: `Sends what the remotes do not have yet, and receives what is new. The hook does this in the
background at the start of a session and after each turn. Run by hand, it also tries at once
what has failed before. It exits 1 if a remote fails or refuses a memory.`,
		Example: `  tacit sync
  tacit sync team --json`,
	}
	asJSON := jsonFlag(command)
	background := command.Flags().Bool("background", false, "run as the hook's sync")
	probe := command.Flags().Bool("probe", false, "in the background, do not wait to try a remote that has failed")
	command.Flag("background").Hidden, command.Flag("probe").Hidden = true, true
	command.RunE = func(command *cobra.Command, names []string) error {
		if *background {
			return syncInBackground(command.Context(), a, *probe)
		}
		s, err := openSharing(command.Context(), a, remote.Lock)
		if err != nil {
			return err
		}
		results, err := s.sync(command.Context(), remote.Syncer{}, names...)
		if err != nil {
			return err
		}
		if *asJSON {
			err = a.printJSON(results)
		} else {
			printSynced(a, results)
		}
		if err == nil && slices.ContainsFunc(results, func(r remote.Result) bool { return r.Error != "" || r.Refused > 0 }) {
			return errReported
		}
		return err
	}
	return command
}

// syncInBackground has nobody to tell: a remote's failure is in the store, and any other goes to the log.
func syncInBackground(ctx context.Context, a *env, probe bool) error {
	paths, err := a.paths()
	if err == nil {
		_, err = os.Stat(paths.Database) // a data folder that was removed meanwhile must not come back
	}
	if err != nil {
		return err
	}
	waiting, stopWaiting := context.WithTimeout(ctx, backgroundLimit+time.Second)
	defer stopWaiting()
	s, err := openSharing(waiting, a, remote.LockOrLeave)
	if err == nil {
		working, stopWorking := context.WithTimeout(ctx, backgroundLimit)
		defer stopWorking()
		_, err = s.sync(working, remote.Syncer{Patient: true, Probe: probe})
	}
	if err == nil || errors.Is(err, remote.ErrQueued) || errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return nil
	}
	return errors.Join(err, faultlog.Append(paths.Log, faultlog.Entry{Level: faultlog.Fault, Event: "sync", Message: err.Error()}))
}

func printSynced(a *env, results []remote.Result) {
	if len(results) == 0 {
		a.notef("No remotes; `tacit remote add NAME URL` shares this project with one.")
	}
	for _, r := range results {
		line := fmt.Sprintf("%s: sent %d, received %d", oneLine(r.Name), r.Sent, r.Received)
		if r.Turns > 0 {
			line += ", reported " + count(r.Turns, "turn", "turns")
		}
		a.printf("%s", line)
		if r.Refused > 0 {
			a.warnf("%s refused %s; `tacit doctor` says why", r.Name, count(r.Refused, "memory", "memories"))
		}
		if r.Withheld > 0 {
			a.notef("%s", outbox.WithheldNotice(oneLine(r.Name), r.Withheld))
		}
		for _, problem := range r.Problems {
			a.warnf("%s: %s.", r.Name, oneLine(problem))
		}
		if len(r.Problems) > 0 && !r.KeyRefused {
			a.notef("What is unsent is tried again later.")
		}
	}
}

// sharing is the store with its destinations, for a command that no sync runs beside.
type sharing struct {
	env          *env
	db           *store.Store
	destinations []outbox.Destination
}

type syncLock func(ctx context.Context, dataDir string) (release func() error, err error)

func openSharing(ctx context.Context, a *env, lock syncLock) (*sharing, error) {
	paths, err := a.paths()
	if err != nil {
		return nil, err
	}
	db, err := a.openStore(ctx)
	if err != nil {
		return nil, err
	}
	release, err := lock(ctx, paths.DataDir)
	if err != nil {
		return nil, err
	}
	a.onExit(release)
	s := &sharing{env: a, db: db}
	return s, s.load(ctx)
}

// load reads the settings afresh: they may have changed while the lock was awaited, or since.
func (s *sharing) load(ctx context.Context) error {
	s.env.loaded = nil
	settings, err := s.env.settings()
	if err != nil {
		return err
	}
	s.destinations = outbox.Destinations(settings, os.Getenv)
	return outbox.Adopt(ctx, s.db, s.destinations, time.Now())
}

func (s *sharing) find(name string) (outbox.Destination, error) {
	i := slices.IndexFunc(s.destinations, func(d outbox.Destination) bool { return d.Name == name })
	if i < 0 {
		return outbox.Destination{}, fmt.Errorf("there is no remote %q; `tacit remote` lists them", name)
	}
	return s.destinations[i], nil
}

// sync works on the named destinations, or on all.
func (s *sharing) sync(ctx context.Context, syncer remote.Syncer, names ...string) ([]remote.Result, error) {
	for _, name := range names {
		if _, err := s.find(name); err != nil {
			return nil, err
		}
	}
	if syncer.Store = s.db; !syncer.Patient { // a hook's directory need not be its project's
		here, err := s.env.currentProject(ctx)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		syncer.Here = here.ID
	}
	return syncer.Sync(ctx, slices.DeleteFunc(slices.Clone(s.destinations), func(d outbox.Destination) bool {
		return len(names) > 0 && !slices.Contains(names, d.Name)
	}))
}
