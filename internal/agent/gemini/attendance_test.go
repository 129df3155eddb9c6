package gemini

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent"
)

func TestAttendance(t *testing.T) {
	for _, c := range []struct {
		args           string
		terminal, inCI bool
		want           agent.Attendance
	}{
		{"node gemini", true, false, agent.Attended},
		{"node gemini --prompt-interactive hello", true, false, agent.Attended},
		{"node gemini -p hello", true, false, agent.Unattended},
		{"node gemini --prompt=hello", true, false, agent.Unattended},
		{"node gemini", false, false, agent.Unattended},
		{"node gemini", true, true, agent.Unattended},
		{"node gemini --acp", false, false, ""},
	} {
		if got := (process{args: strings.Fields(c.args), onTerminal: c.terminal}).attendance(c.inCI); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
