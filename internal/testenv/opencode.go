package testenv

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// NewOpenCode prepares the OpenCode that TACIT_TEST_OPENCODE names, or else calls [Missing].
func (h *Home) NewOpenCode() *Headless {
	h.t.Helper()
	c := h.newHeadless("TACIT_TEST_OPENCODE", func(m *model, routes *http.ServeMux) { routes.HandleFunc("POST /v1/chat/completions", m.answerChat) })
	h.WriteFile(".config/opencode/opencode.json", `{
  "model": "mock/scripted", "autoupdate": false, "share": "disabled", "snapshot": false, "enabled_providers": ["mock"],
  "provider": {"mock": {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": "`+c.model.url+`/v1", "apiKey": "dummy"},
    "models": {"scripted": {"limit": {"context": 200000, "output": 8000}}}
  }}
}
`)
	c.env = []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true"}
	c.args = func(prompt, sessionID string) []string {
		if sessionID != "" {
			return []string{"run", "--format", "json", "--session", sessionID, prompt}
		}
		return []string{"run", "--format", "json", prompt}
	}
	return c
}

// answerChat answers the Chat Completions API from the script. A request without tools asks for a title or a summary.
func (m *model) answerChat(w http.ResponseWriter, r *http.Request) {
	type object = map[string]any
	var request struct {
		Messages any
		Tools    []json.RawMessage
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply, number := Say("Summary."), 0
	if len(request.Tools) > 0 {
		reply, number = m.advance(request.Messages)
	}
	delta, finish := object{"content": reply.Text}, "stop"
	if reply.Tool != "" {
		arguments, _ := json.Marshal(reply.Input)
		function := object{"name": reply.Tool, "arguments": string(arguments)}
		delta["tool_calls"], finish = []object{{"index": 0, "id": fmt.Sprint("call_", number), "type": "function", "function": function}}, "tool_calls"
	}
	sendData(w, object{"choices": []object{{"index": 0, "delta": delta}}}, object{
		"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": 100, "completion_tokens": 20},
	})
	fmt.Fprint(w, "data: [DONE]\n\n")
}
