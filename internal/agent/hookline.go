package agent

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The parts of the shell lines that start the hook. Settings files travel, in repositories, dotfiles and containers,
// so no line names a home folder, and each does nothing where Tacit is not installed. Even then it reads
// the payload, because older clients report a hook that does not as an error.
// The binary that `install` copied comes before the PATH, where npm puts a launcher that starts Node.js.
const (
	ownLineStart     = `for t in "`
	ownLineFallbacks = `" "${TACIT_HOME:-$HOME/.local}/bin/tacit" tacit; do command -v "$t" >/dev/null && exec "$t" hook`
	ownLineEnd       = `; done; cat >/dev/null`

	// To a POSIX shell, all from the second quote to the last is one unused argument of set.
	// To PowerShell, the first two quotes are an empty string, and all after # is a comment.
	sharedLineStart = `set \''; $env:PATH = $(if ($env:TACIT_HOME) {$env:TACIT_HOME} else {"$HOME/.local"}) + "/bin" + [IO.Path]::PathSeparator + $env:PATH; ` +
		`if (Get-Command tacit -Type Application -ErrorAction Ignore) {tacit hook`
	// It looks wherever a plugin's launcher does, or the plugin could yield to a hook that finds nothing.
	sharedLinePOSIX = `}; exit 0 # '; PATH="${TACIT_HOME:-$HOME/.local}/bin:$PATH:${GOBIN:-$HOME/go/bin}"; ` +
		`command -v tacit >/dev/null || exec cat >/dev/null; exec tacit hook`
)

// HookLine returns a line for a POSIX shell that runs `tacit hook` with flags, which must need no quoting.
// It runs this binary, and in a home that lacks it the Tacit that is installed there.
func (b Binary) HookLine(flags ...string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace
	path := escape(b.Path)
	home, _ := os.UserHomeDir()
	if below, err := filepath.Rel(home, b.Path); err == nil && filepath.IsLocal(below) {
		path = "$HOME/" + escape(below)
	}
	return ownLineStart + path + ownLineFallbacks + joinFlags(flags) + ownLineEnd
}

// SharedHookLine is [Binary.HookLine] for whichever Tacit is installed, and works in PowerShell too.
func SharedHookLine(flags ...string) string {
	return sharedLineStart + joinFlags(flags) + sharedLinePOSIX + joinFlags(flags)
}

func joinFlags(flags []string) string { return strings.Join(append([]string{""}, flags...), " ") }

// HookLineProgram recognises the lines of [Binary.HookLine] and [SharedHookLine], and returns the
// binary that one runs here, or else the first that it looks for.
func HookLineProgram(line string) (program string, ok bool) {
	line = unquiet(line)
	if strings.HasPrefix(line, sharedLineStart) {
		return FindShared(), true
	}
	rest, starts := strings.CutPrefix(line, ownLineStart)
	path, _, found := strings.Cut(rest, ownLineFallbacks)
	if !starts || !found || !strings.HasSuffix(line, ownLineEnd) {
		return "", false
	}
	home, _ := os.UserHomeDir()
	path = filepath.Clean(strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`", "$HOME", home).Replace(path))
	return cmp.Or(firstRunnable(path, installedBinary(home), "tacit"), path), true
}

// FindShared returns the binary that [SharedHookLine] runs here, or else "tacit".
func FindShared() string {
	home, _ := os.UserHomeDir()
	goBin := cmp.Or(os.Getenv("GOBIN"), filepath.Join(home, "go", "bin"))
	return cmp.Or(firstRunnable(installedBinary(home), "tacit", filepath.Join(goBin, "tacit")), "tacit")
}

func installedBinary(home string) string {
	return filepath.Join(cmp.Or(os.Getenv("TACIT_HOME"), filepath.Join(home, ".local")), "bin", "tacit")
}

func firstRunnable(candidates ...string) string {
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}
