package claudecode_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/memory"
)

func TestHowAFailedCallEnded(t *testing.T) {
	for _, tc := range []struct {
		tool, message string
		want          memory.Ending
	}{
		{"Bash", "Exit code 1\nPermission to push was denied", memory.Failed},
		{"Bash", "Command exited with non-zero status code 1", memory.Failed},
		{"Bash", "[Request interrupted by user for tool use]", memory.Interrupted},
		{"Bash", "The user doesn't want to proceed with this tool use.", memory.Refused},
		{"Bash", "Claude requested permissions to use Bash, but you haven't granted it yet.", memory.Refused},
		{"Edit", "<tool_use_error>File has not been read yet.</tool_use_error>", memory.Invalid},
		{"Edit", "String to replace not found in file.", memory.Invalid},
		{"Write", "EACCES: permission denied, open '/etc/hosts'", memory.Failed},
		{"mcp__notes__search", "query is empty", memory.Failed},
		{"Read", "File does not exist.", -1},
		{"mcp__tacit__get", "not found", -1},
	} {
		payload, _ := json.Marshal(map[string]string{"hook_event_name": "PostToolUseFailure", "session_id": "s", "tool_name": tc.tool, "error": tc.message})
		p, err := claudecode.Agent{}.ReadPayload(payload, agent.HookRun{})
		got := memory.Ending(-1)
		if len(p.Observations) > 0 {
			got = p.Observations[0].Call.Ending
		}
		if err != nil || got != tc.want {
			t.Errorf("%s %q: got %v, %v; want %v", tc.tool, tc.message, got, err, tc.want)
		}
	}
}

func TestTheClientsAdviceIsNoPartOfAToolsError(t *testing.T) {
	payload := `{"hook_event_name": "PostToolUseFailure", "session_id": "s", "tool_name": "mcp__notes__search",
		"error": "query is empty\n\nThis tool's input schema was not in your prompt when you called it.\nIf it matches, the error above has another cause."}`
	p, err := claudecode.Agent{}.ReadPayload([]byte(payload), agent.HookRun{})
	if err != nil || p.Observations[0].Call.Output != "query is empty" {
		t.Errorf("got %+v, %v", p.Observations, err)
	}
}

// FuzzPayload holds that any input is either refused in our own words, or can be answered in valid JSON.
func FuzzPayload(f *testing.F) {
	for _, content := range recordedFiles(f, "hooks.jsonl") {
		for line := range bytes.Lines(content) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		p, err := claudecode.Agent{}.ReadPayload(input, agent.HookRun{})
		if err != nil {
			if !errors.Is(err, agent.ErrPayloadInvalid) {
				t.Fatal(err)
			}
			return
		}
		answer := claudecode.Agent{}.WriteAnswer(p, agent.Answer{Context: string(input)})
		if !json.Valid(answer) || p.Transcript.SessionID == "" {
			t.Fatalf("%+v answered %q", p, answer)
		}
	})
}
