package testenv

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// NewCodex prepares the Codex that TACIT_TEST_CODEX names, or else calls [Missing]. It writes the client's settings, so it comes before an install.
// A reply's tool is one that the model calls from a script, such as exec_command, and its input is that tool's argument.
func (h *Home) NewCodex() *Headless {
	h.t.Helper()
	c := h.newHeadless("TACIT_TEST_CODEX", func(m *model, routes *http.ServeMux) { routes.HandleFunc("POST /v1/responses", m.answerResponses) })
	h.WriteFile(".codex/config.toml", `# The scripted model.
model_provider = "mock"
check_for_update_on_startup = false
allow_login_shell = false

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "`+c.model.url+`/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`)
	c.env = []string{"MOCK_API_KEY=dummy", "CODEX_HOME=" + h.Path(".codex")}
	c.args = func(prompt, sessionID string) []string {
		// The sandbox would keep the go command from its cache, which is outside the home.
		args := []string{"exec", "--json", "--sandbox", "danger-full-access"}
		if sessionID != "" {
			args = append(args, "resume", sessionID)
		}
		return append(args, prompt)
	}
	return c
}

// TrustCodexHooks does what the user does at Codex's question: it asks the client for the hooks that a session in dir has, and notes each as trusted.
func (h *Home) TrustCodexHooks(c *Headless, dir string) {
	h.t.Helper()
	server := c.Command(dir, "app-server")
	requests, inErr := server.StdinPipe()
	replies, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		h.t.Fatal(err)
	}
	defer func() { _, _ = requests.Close(), server.Wait() }()
	lines := bufio.NewScanner(replies)
	var reply struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for i, call := range []string{
		`"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}`,
		fmt.Sprintf(`"method":"hooks/list","params":{"cwds":[%q]}`, h.Path(dir)),
	} {
		fmt.Fprintf(requests, `{"id":%d,%s}`+"\n", i+1, call)
		for reply.ID != i+1 {
			if !lines.Scan() || json.Unmarshal(lines.Bytes(), &reply) != nil {
				h.t.Fatalf("the client answered %s with %q", call, lines.Text())
			}
		}
	}
	if len(reply.Result.Data) == 0 || len(reply.Result.Data[0].Hooks) == 0 {
		h.t.Fatalf("the client has no hooks: %s", lines.Text())
	}
	for _, hook := range reply.Result.Data[0].Hooks {
		h.Append(".codex/config.toml", fmt.Appendf(nil, "\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash))
	}
}

// answerResponses answers the Responses API from the script.
func (m *model) answerResponses(w http.ResponseWriter, r *http.Request) {
	type object = map[string]any
	var request struct{ Input any }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply, number := m.advance(request.Input)
	id := func(kind string) string { return fmt.Sprint(kind, "_", number) }
	item := object{"type": "message", "id": id("msg"), "role": "assistant", "phase": "final_answer", "content": []object{{"type": "output_text", "text": reply.Text}}}
	input, _ := json.Marshal(reply.Input)
	if namespace, tool, direct := strings.Cut(reply.Tool, "."); direct { // the tools for subagents are not called from a script
		item = object{"type": "function_call", "call_id": id("call"), "namespace": namespace, "name": tool, "arguments": string(input)}
	} else if reply.Tool != "" {
		item = object{"type": "custom_tool_call", "call_id": id("call"), "name": "exec", "input": fmt.Sprintf("text(await tools.%s(%s))", reply.Tool, input)}
	}
	sendData(w,
		object{"type": "response.created", "response": object{"id": id("resp")}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": object{"id": id("resp"), "usage": object{"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}}})
}
