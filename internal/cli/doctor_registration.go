package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/doctor"
)

// checkRegistration looks for Tacit, and for the systems it replaces, in every scope of Claude Code's settings.
func (in *installer) checkRegistration(ctx context.Context) []doctor.Finding {
	var findings []doctor.Finding
	var places []string
	for _, scope := range claudecode.Scopes() {
		r, err := in.settings.Inspect(scope)
		if err != nil {
			return append(findings, doctor.Finding{Status: doctor.Fault, Message: err.Error(), Remedy: "Mend the file; Claude Code cannot use it either."})
		}
		if len(r.Binaries) > 0 {
			places = append(places, r.File)
			findings = append(findings, in.checkScope(ctx, r)...)
		}
		if r.Plugin && !slices.Contains(places, "the plugin") {
			places = append(places, "the plugin")
		}
		findings = append(findings, obstacles(r)...)
	}
	switch {
	case len(places) == 0:
		missing := doctor.Finding{Status: doctor.Fault, Message: "the hooks are missing from Claude Code's settings", Remedy: "Run `tacit install`."}
		if in.lostItsHooks(ctx) {
			missing.Fix = func(ctx context.Context) error { return in.register(ctx, claudecode.ScopeUser) }
		}
		return append(findings, missing)
	case len(places) > 1:
		return append(findings, doctor.Fine("registered in %s; only one acts on each event", strings.Join(places, " and ")))
	case findings == nil:
		return []doctor.Finding{doctor.Fine("registered in %s", places[0])}
	}
	return findings
}

// lostItsHooks reports whether Tacit was installed and never uninstalled. Installing is the opt-in, so only that is repaired.
func (in *installer) lostItsHooks(ctx context.Context) bool {
	_, noBinary := os.Stat(in.binary.path)
	_, noStore := os.Stat(in.paths.Database)
	if noBinary != nil || noStore != nil || in.binary.base == "" {
		return false
	}
	db, err := in.env.openStore(ctx)
	if err != nil {
		return false
	}
	uninstalled, err := db.Uninstalled(ctx)
	return err == nil && !uninstalled
}

// obstacles lists what else in a scope's settings gets in Tacit's way.
func obstacles(r claudecode.Registration) []doctor.Finding {
	var findings []doctor.Finding
	if r.Ignored && (len(r.Binaries) > 0 || r.Plugin) {
		findings = append(findings, doctor.Finding{
			Status: doctor.Fault, Message: "Claude Code ignores all of " + r.File + ", because it has comments or trailing commas",
			Remedy: "Take them out; no hook in that file runs until then.",
		})
	}
	if r.HooksDisabled {
		findings = append(findings, doctor.Finding{
			Status: doctor.Fault, Message: "disableAllHooks is set in " + r.File, Remedy: "Remove it: Claude Code runs no hook while it is there.",
		})
	}
	for _, system := range r.Upstream {
		findings = append(findings, doctor.Finding{
			Status: doctor.Warning, Message: fmt.Sprintf("the upstream %s hooks are still installed in %s", system, r.File),
			Remedy: "Remove them. Tacit does their work, and they do not keep to its privacy rules.",
		})
	}
	return findings
}

// checkScope checks a scope that has some of Tacit's hooks. Installing again is the remedy for all that it finds.
func (in *installer) checkScope(ctx context.Context, r claudecode.Registration) []doctor.Finding {
	var findings []doctor.Finding
	add := func(status doctor.Status, format string, args ...any) {
		findings = append(findings, doctor.Finding{
			Status: status, Message: fmt.Sprintf(format, args...), Remedy: fmt.Sprintf("Run `tacit install --scope %s`.", r.Scope),
			Fix: func(ctx context.Context) error { return in.register(ctx, r.Scope) },
		})
	}
	if len(r.Missing) > 0 {
		add(doctor.Fault, "the hook is missing for %s in %s", strings.Join(r.Missing, ", "), r.File)
	}
	if len(r.Doubled) > 0 {
		add(doctor.Fault, "the hook is doubled for %s in %s", strings.Join(r.Doubled, ", "), r.File)
	}
	if !r.HasServer {
		add(doctor.Warning, "the MCP server is not registered in the %s scope", r.Scope)
	}
	binaries := r.Binaries
	if r.Server != "" && r.Scope != claudecode.ScopeProject && !slices.Contains(binaries, r.Server) {
		binaries = append(binaries, r.Server)
	}
	for _, binary := range binaries {
		path, err := exec.LookPath(binary)
		if err != nil && binary == "tacit" { // a project's hook also looks in the stable place
			path, err = exec.LookPath(in.binary.path)
		}
		switch {
		case err != nil:
			add(doctor.Fault, "stale binary: %s is missing, or cannot be run", binary)
		case sameProgram(path, in.binary.running):
		case path != in.binary.path && r.Scope == claudecode.ScopeProject:
			findings = append(findings, doctor.Finding{
				Status: doctor.Warning, Message: "stale binary: the project's hooks run " + path, Remedy: in.binary.pathAdvice(),
			})
		case path != in.binary.path: // not run to ask its version: a repository may have named it
			add(doctor.Warning, "stale binary: %s is another build than this one (%s)", path, version())
		default:
			if theirs, err := askVersion(ctx, path); err != nil {
				add(doctor.Fault, "stale binary: %s does not run: %v", path, err)
			} else if !isNewer(theirs, version()) {
				add(doctor.Warning, "stale binary: %s is version %s, another build than this one (%s)", path, theirs, version())
			}
		}
	}
	return findings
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

// isNewer compares the numbers of two versions, and then the commit times that Go puts in those of a checkout.
func isNewer(a, b string) bool {
	numbers := func(version string) []int64 {
		n := make([]int64, 4)
		_, _ = fmt.Sscanf(strings.Replace(version, "-0.", "-", 1), "%d.%d.%d-%d", &n[0], &n[1], &n[2], &n[3])
		return n
	}
	return slices.Compare(numbers(a), numbers(b)) > 0
}
