package agent

import (
	"slices"
	"strings"
)

// What makes a hook line quiet. A shared line can only be added to at its end, which is a comment to PowerShell.
const (
	quietOwnStart  = "("
	quietOwnEnd    = ") 2>/dev/null || true"
	quietSharedEnd = " 2>/dev/null | cat"
)

// Quiet rewrites a line of [Binary.HookLine] or [SharedHookLine] for a client that blocks the prompt when a hook fails, and
// that replaces $VARIABLES in its settings before the shell sees them. Whatever becomes of Tacit, the line succeeds and prints no error.
func Quiet(line string) string {
	shared := strings.HasPrefix(line, sharedLineStart)
	line = strings.NewReplacer(shellVariables()...).Replace(line)
	if shared {
		return line + quietSharedEnd
	}
	return quietOwnStart + line + quietOwnEnd
}

// unquiet undoes [Quiet], and leaves other lines as they are.
func unquiet(line string) string {
	plain, own := strings.CutSuffix(line, quietOwnEnd)
	plain, shared := strings.CutSuffix(plain, quietSharedEnd)
	if !own && !shared {
		return line
	}
	pairs := shellVariables()
	slices.Reverse(pairs)
	return strings.NewReplacer(pairs...).Replace(strings.TrimPrefix(plain, quietOwnStart))
}

// shellVariables pairs each variable that only the shell may expand with a spelling that names no environment variable.
func shellVariables() []string {
	return []string{
		`"$t"`, `"${t-}"`,
		`$env:PATH`, `${env:PATH}`,
		`$env:TACIT_HOME`, `${env:TACIT_HOME}`,
		`{"$HOME/.local"}`, `{"${global:HOME}/.local"}`,
	}
}

// IsQuiet reports whether a line is one of [Quiet].
func IsQuiet(line string) bool { return unquiet(line) != line }
