package gemini

import (
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/memory"
)

// commandOutcome reads the client's account of a command, which calls every command that ran a success.
// display is what the user was shown, as JSON.
func commandOutcome(account string, display []byte) (memory.Ending, string) {
	switch {
	case strings.HasPrefix(account, "Command was cancelled by user"):
		return memory.Interrupted, account
	case strings.HasPrefix(account, "Command was automatically cancelled"):
		return memory.Failed, account
	case agent.HasAnyPrefix(account, "Command moved to background", "Command is running in background"):
		return memory.Backgrounded, ""
	case strings.HasPrefix(account, "Command injection detected"):
		return memory.Invalid, account
	}
	rest, _ := cutField(account, "Process Group PGID: ")
	rest, _ = cutField(rest, "Background PIDs: ")
	withStatus := rest
	rest, signal := cutField(rest, "Signal: ")
	rest, code := cutField(rest, "Exit Code: ")
	rest = strings.TrimSuffix(rest, "\nError: (none)")
	output := outputOf(rest)
	switch {
	case (code == "" || code == "0") && signal == "":
		return memory.Succeeded, output
	case strings.TrimSpace(jsonl.Shaped[string](display)) == outputOf(withStatus): // the command printed those lines itself
		return memory.Succeeded, outputOf(withStatus)
	case code == "":
		return memory.Failed, output + "\nKilled by signal " + signal
	}
	return memory.Failed, agent.FailedOutput(code, output)
}

// cutField takes off the last line if it has a label, and returns its value. Clients of 2025 wrote "(none)" for one that is absent.
func cutField(account, label string) (rest, value string) {
	start := strings.LastIndexByte(account, '\n')
	value, found := strings.CutPrefix(account[start+1:], label)
	if !found || start < 0 {
		return account, ""
	}
	return account[:start], strings.TrimPrefix(value, "(none)")
}

// outputOf drops the label of the output, and the command and folder that clients of 2025 put before it.
func outputOf(account string) string {
	if strings.HasPrefix(account, "Command: ") {
		_, account, _ = strings.Cut(account, "\nDirectory: ")
		_, account, _ = strings.Cut(account, "\n")
	}
	output := strings.TrimSpace(strings.TrimPrefix(account, "Output: "))
	if output == "(empty)" {
		return ""
	}
	return output
}
