package gemini

import (
	"os"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
)

// A process is what the system tells of one of a hook's ancestors.
type process struct {
	parent     int
	args       []string
	onTerminal bool
}

// hookAttendance looks at the client's process, since no payload or variable says whether the session is a `gemini -p`.
func hookAttendance(sessionID string) agent.Attendance {
	if os.Getenv("GEMINI_SESSION_ID") != sessionID { // something else has started the hook
		return ""
	}
	client, known := inspect(os.Getppid())
	for known && len(client.args) > 1 && client.args[1] == "-c" { // the shell that runs the hook's line
		client, known = inspect(client.parent)
	}
	if !known {
		return ""
	}
	return client.attendance(os.Getenv("CI") == "true" || os.Getenv("GITHUB_ACTIONS") == "true")
}

// attendance decides as the client does. It is unknown under the protocol that serves both editors and scripts.
func (p process) attendance(inCI bool) agent.Attendance {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(p.args, func(arg string) bool {
			flag, _, _ := strings.Cut(arg, "=")
			return slices.Contains(flags, flag)
		})
	}
	switch {
	case has("--acp", "--experimental-acp"):
		return ""
	case has("-p", "--prompt"), inCI, !p.onTerminal:
		return agent.Unattended
	}
	return agent.Attended
}
