package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// Install puts the binary in place, creates the store and registers with the agents.
// An agent that refuses, or whose files cannot be written, does not hold up the others.
func (s *Setup) Install(ctx context.Context, options Options) (Result, error) {
	installers, err := s.named(options.Agents)
	if err != nil {
		return Result{}, err
	}
	if len(options.Agents) == 0 {
		installers = s.detected()
	}
	binary, err := locateBinary(s.Paths)
	if err != nil {
		return Result{}, err
	}
	options.Scope = cmp.Or(options.Scope, agent.ScopeUser)
	result, err := s.register(ctx, installers, binary, options)
	if !options.DryRun {
		result.Warnings = append(result.Warnings, remainingFindings(ctx, installers, result.Advice)...)
	}
	if err != nil {
		return result, err
	}
	var titles []string
	for _, in := range installers {
		if slices.Contains(result.Agents, in.Name()) {
			titles = append(titles, in.Title())
		}
	}
	agents := titles[len(titles)-1]
	if len(titles) > 1 {
		agents = strings.Join(titles[:len(titles)-1], ", ") + " or " + agents
	}
	result.Advice = slices.Insert(result.Advice, 0, binary.pathAdvice())
	if os.Getenv("TACIT_HOME") != "" {
		result.Advice = append(result.Advice, fmt.Sprintf("TACIT_HOME is set: start %s with it set too, or its hooks will use another store.", agents))
	}
	result.Advice = append(result.Advice,
		fmt.Sprintf("Start a new %s session and work as usual. `tacit list` shows what was kept; `tacit doctor` checks the set-up.", agents))
	if !options.DryRun {
		if err := s.rescrub(ctx); err != nil {
			result.Warnings = append(result.Warnings, fmt.Sprintf("old rows were not checked for secrets: %v. Run `tacit scrub`.", err))
		}
	}
	return result, s.carryOver(ctx, options.DryRun, &result)
}

// rescrub applies new privacy rules to the stored rows. What a large store has left is done in the background, after a session starts.
func (s *Setup) rescrub(ctx context.Context) error {
	return s.updateStore(ctx, func(db *store.Store) error {
		_, err := retain.Service{Store: db}.RescrubStep(ctx, 2*time.Second)
		return err
	})
}

// register is the part of an install that doctor also uses. All that can refuse comes before the first change.
func (s *Setup) register(ctx context.Context, installers []agent.Installer, binary stableBinary, options Options) (Result, error) {
	var plans []registration
	var result Result
	var failures []error
	for _, in := range installers {
		plan, err := in.Register(ctx, options.Scope, agent.Binary{Path: binary.path, Portable: binary.portablePath()})
		if errors.Is(err, agent.ErrNoScope) && len(options.Agents) == 0 && len(installers) > 1 {
			result.Notes = append(result.Notes, fmt.Sprintf("%s has no %s scope, and was left out.", in.Title(), options.Scope))
			continue
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%w. Nothing was changed in %s's settings", err, in.Title()))
			continue
		}
		plans, result.Agents = append(plans, registration{plan, in}), append(result.Agents, in.Name())
	}
	if len(plans) == 0 {
		return result, cmp.Or(errors.Join(failures...), errors.New("no agent on this machine has that scope; nothing was changed"))
	}
	upToDate := sameProgram(binary.path, binary.running)
	if !upToDate && s.isAnotherProgram(binary.path) {
		return result, fmt.Errorf("%s is another program; move it away, or set TACIT_HOME to install elsewhere", binary.path)
	}
	if !options.DryRun {
		if err := s.markInstalled(ctx, result.Agents); err != nil {
			return result, err
		}
	}
	if !upToDate {
		if err := s.placeBinary(binary, options.DryRun); err != nil {
			return result, err
		}
		result.Changed = true
	}
	for _, plan := range plans {
		failures = append(failures, s.applyRegistration(plan, options, &result))
	}
	return result, errors.Join(failures...)
}

// isAnotherProgram reports whether something else has Tacit's place. A file that an install here has been running is only damaged.
func (s *Setup) isAnotherProgram(path string) bool {
	wasInstalled := exists(s.Paths.Database) &&
		slices.ContainsFunc(s.registrations(), func(r agent.Registration) bool { return slices.Contains(r.Programs, path) })
	return !wasInstalled && exists(path) && !isTacit(path)
}

// markInstalled creates the store and tells it that capture begins now, in those of the agents for which this is no upgrade.
func (s *Setup) markInstalled(ctx context.Context, agents []string) error {
	absent := s.unregistered()
	return s.updateStore(ctx, func(db *store.Store) error {
		return db.Write(ctx, func(tx *store.Tx) error {
			now := time.Now()
			for _, name := range absent {
				marks, err := tx.AgentMarks(ctx, name)
				switch {
				case err != nil:
				case slices.Contains(agents, name):
					err = tx.MarkAgent(ctx, name, store.AgentInstalled, now)
				case marks == (store.AgentMarks{}): // one that has marks may have Tacit in another repository
					err = tx.MarkAgent(ctx, name, store.AgentUninstalled, now)
				}
				if err != nil {
					return err
				}
			}
			if len(absent) < len(s.Installers) {
				return nil
			}
			return tx.MarkInstalled(ctx, now)
		})
	})
}

func (s *Setup) placeBinary(binary stableBinary, dryRun bool) error {
	if !dryRun {
		if err := binary.replace(); err != nil {
			return fmt.Errorf("install the binary: %w", err)
		}
	}
	s.OnChange(Change{Action: InstalledBinary, What: "tacit " + s.Version, Path: binary.path})
	return nil
}

// remainingFindings words what an install has not mended: other scopes, and what only the user can change.
func remainingFindings(ctx context.Context, installers []agent.Installer, advice []string) []string {
	var warnings []string
	for _, in := range installers {
		for _, finding := range in.Check(ctx) {
			if !slices.Contains(advice, finding.Remedy) {
				warnings = append(warnings, finding.Message+". "+cmp.Or(finding.Remedy, installRemedy(finding.Reregister)))
			}
		}
	}
	return warnings
}

func installRemedy(scope agent.Scope) string {
	return fmt.Sprintf("Run `tacit install --scope %s`.", scope)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
