package distill

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const claudeTimeout = 3 * time.Minute

// claude asks through the user's own Claude Code, and so with their login.
type claude struct{ program, model string }

func newClaude(model string) (backend, error) {
	program, err := exec.LookPath("claude")
	if err != nil {
		return nil, errors.New("the claude backend needs `claude` on the PATH")
	}
	return claude{program, claudeModel(model)}, nil
}

func claudeModel(chosen string) string { return cmp.Or(chosen, "haiku") }

type claudeResult struct {
	IsError bool            `json:"is_error"`
	Result  string          `json:"result"`
	Subtype string          `json:"subtype"`
	Output  json.RawMessage `json:"structured_output"`
	Usage   struct {
		Input        int `json:"input_tokens"`
		CacheWritten int `json:"cache_creation_input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		Output       int `json:"output_tokens"`
	} `json:"usage"`
}

func (c claude) ask(ctx context.Context, request Request) (reply, error) {
	dir, err := os.MkdirTemp("", "tacit-") // the client tells the model of its folder
	if err != nil {
		return reply{}, err
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeout(ctx, claudeTimeout)
	defer cancel()

	// --safe-mode keeps out hooks, MCP servers and CLAUDE.md. --bare would too, but it ignores a subscription's login.
	command := exec.CommandContext(ctx, c.program, "-p", "--safe-mode", "--model", c.model, "--effort", "low", "--tools", "",
		"--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence", "--max-turns", "3", "--max-budget-usd", "0.50",
		"--system-prompt", Instructions, "--json-schema", schema("type", "text"), "--output-format", "json")
	var stdout, stderr bytes.Buffer
	command.Dir, command.Env, command.WaitDelay = dir, claudeEnviron(), time.Second
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(request.Input), &stdout, &stderr
	hideWindow(command)
	runErr := command.Run()
	if ctx.Err() != nil {
		return reply{}, ctx.Err()
	}

	var result claudeResult
	if json.Unmarshal(stdout.Bytes(), &result) != nil {
		return reply{}, fmt.Errorf("claude gave no result: %s", cmp.Or(strings.TrimSpace(stderr.String()), command.ProcessState.String()))
	}
	usage := result.Usage
	got := reply{answer: string(result.Output), tokens: usage.Input + usage.CacheWritten + usage.CacheRead + usage.Output}
	switch {
	case result.IsError || runErr != nil:
		return got, fmt.Errorf("claude failed: %s", cmp.Or(result.Result, result.Subtype))
	case got.answer == "":
		return got, errors.New("the model answered without notes")
	}
	return got, nil
}

// claudeEnviron is this process's environment without the marks of the session whose hook started it.
// With an editor's entry point among them, the client would not find its login.
func claudeEnviron() []string {
	inherited := []string{"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE"}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(inherited, name)
	})
	// An organisation's managed hooks run even in safe mode, and Tacit's must not capture this call.
	return append(env, "TACIT_DISABLE=1", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_MAX_RETRIES=1",
		"CLAUDE_CODE_MAX_OUTPUT_TOKENS="+strconv.Itoa(maxAnswerTokens))
}
