package setup

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/store"
)

// checkRegistration looks at each agent that has Tacit in its settings, or is on this machine.
func (s *Setup) checkRegistration(ctx context.Context) []doctor.Finding {
	binary, err := locateBinary(s.Paths)
	if err != nil {
		return []doctor.Finding{{Status: doctor.Fault, Message: err.Error()}}
	}
	var findings []doctor.Finding
	detected := s.detected()
	for _, in := range s.Installers {
		check := agentCheck{s, in, binary}
		registrations, err := in.Registrations()
		switch {
		case err != nil:
			findings = append(findings, doctor.Finding{Status: doctor.Fault, Message: err.Error(), Remedy: "Mend the file; " + in.Title() + " cannot use it either."})
		case len(registrations) > 0:
			findings = append(findings, check.registered(ctx, registrations)...)
		case in.Detect() || slices.Contains(detected, in) && len(s.registrations()) == 0:
			findings = append(append(findings, check.settings(ctx)...), check.unregistered(ctx))
		}
	}
	return findings
}

// An agentCheck looks at one agent's registration.
type agentCheck struct {
	setup     *Setup
	installer agent.Installer
	binary    stableBinary
}

func (c agentCheck) registered(ctx context.Context, registrations []agent.Registration) []doctor.Finding {
	findings := c.settings(ctx)
	var places []string
	for _, r := range registrations {
		places = append(places, r.Where)
		for _, program := range r.Programs {
			findings = append(findings, c.program(ctx, program, r.Scope)...)
		}
	}
	switch {
	case len(places) > 1:
		return append(findings, doctor.Fine("registered in %s; only one acts on each event", strings.Join(places, " and ")))
	case findings == nil:
		return []doctor.Finding{doctor.Fine("registered in %s", places[0])}
	}
	return findings
}

// unregistered is a fault only if no agent has Tacit. Installing is the opt-in, so only an install that was lost is repaired.
func (c agentCheck) unregistered(ctx context.Context) doctor.Finding {
	message := "the hooks are missing from " + c.installer.Title() + "'s settings"
	if len(c.setup.registrations()) > 0 {
		return doctor.Finding{Status: doctor.Warning, Message: message, Remedy: "To use Tacit there too, run `tacit install --agent " + c.installer.Name() + "`."}
	}
	missing := doctor.Finding{Status: doctor.Fault, Message: message, Remedy: "Run `tacit install`."}
	if c.wasInstalled(ctx) {
		missing.Fix = c.reregister(agent.ScopeUser)
	}
	return missing
}

// wasInstalled reports whether the user ran install, and no uninstall since. A system package's binary is no sign of that.
func (c agentCheck) wasInstalled(ctx context.Context) bool {
	if c.binary.isPackaged() || !exists(c.binary.path) {
		return false
	}
	var watched bool
	err := doctor.WithStore(ctx, c.setup.Paths.Database, func(db *store.Store) error {
		uninstalled, err := db.Uninstalled(ctx)
		if err != nil || uninstalled {
			return err
		}
		marks, err := db.AgentMarks(ctx, c.installer.Name())
		watched = marks.Watched(c.installer == c.setup.Installers[0])
		return err
	})
	return err == nil && watched
}

// settings returns the agent's own findings.
func (c agentCheck) settings(ctx context.Context) []doctor.Finding {
	var findings []doctor.Finding
	for _, found := range c.installer.Check(ctx) {
		status := doctor.Warning
		if found.Fault {
			status = doctor.Fault
		}
		if found.Reregister != "" {
			findings = append(findings, c.mendable(status, found.Reregister, found.Message))
		} else {
			findings = append(findings, doctor.Finding{Status: status, Message: found.Message, Remedy: found.Remedy})
		}
	}
	return findings
}

// program checks that a registration runs this build of Tacit, or a newer one.
func (c agentCheck) program(ctx context.Context, program string, scope agent.Scope) []doctor.Finding {
	stale := func(status doctor.Status, format string, args ...any) []doctor.Finding {
		return []doctor.Finding{c.mendable(status, scope, "stale binary: "+fmt.Sprintf(format, args...))}
	}
	ours := c.setup.Version
	path, err := exec.LookPath(program)
	switch {
	case err != nil:
		return stale(doctor.Fault, "%s is missing, or cannot be run", program)
	case sameProgram(path, c.binary.running):
		return nil
	case path != c.binary.path && scope == agent.ScopeProject:
		return []doctor.Finding{{Status: doctor.Warning, Message: "stale binary: the project's hooks run " + path, Remedy: c.binary.pathAdvice()}}
	case path != c.binary.path: // not run to ask its version: a repository may have named it
		return stale(doctor.Warning, "%s is another build than this one (%s)", path, ours)
	}
	theirs, err := askVersion(ctx, path)
	switch {
	case err != nil:
		return stale(doctor.Fault, "%s does not run: %v", path, err)
	case semver.Compare("v"+theirs, "v"+ours) <= 0:
		return stale(doctor.Warning, "%s is version %s, another build than this one (%s)", path, theirs, ours)
	}
	return nil
}

func (c agentCheck) mendable(status doctor.Status, scope agent.Scope, message string) doctor.Finding {
	return doctor.Finding{Status: status, Message: message, Remedy: installRemedy(scope), Fix: c.reregister(scope)}
}

func (c agentCheck) reregister(scope agent.Scope) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := c.setup.register(ctx, []agent.Installer{c.installer}, c.binary, Options{Scope: scope})
		return err
	}
}

func askVersion(ctx context.Context, binary string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	out, err := exec.CommandContext(ctx, binary, "version", "--json").Output()
	if err != nil {
		return "", err
	}
	var answer struct{ Version string }
	err = json.Unmarshal(out, &answer)
	return answer.Version, err
}
