package testenv

import (
	"encoding/json"
	"net/http"
	"strings"
)

// NewGemini prepares the Gemini CLI that TACIT_TEST_GEMINI names, or else calls [Missing]. It writes the client's settings, so it comes before an install.
func (h *Home) NewGemini() *Headless {
	h.t.Helper()
	c := h.newHeadless("TACIT_TEST_GEMINI", func(m *model, routes *http.ServeMux) { routes.HandleFunc("POST /v1beta/models/", m.answerGemini) })
	h.WriteFile(".gemini/settings.json", `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`)
	trusted, _ := json.Marshal(map[string]string{h.Dir: "TRUST_FOLDER"})
	h.WriteFile(".gemini/trustedFolders.json", string(trusted))
	c.env = []string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + c.model.url}
	c.args = func(prompt, sessionID string) []string {
		args := []string{"--allowed-tools", "run_shell_command,replace,write_file", "--output-format", "stream-json", "--prompt", prompt}
		if sessionID != "" {
			args = append(args, "--resume", sessionID)
		}
		return args
	}
	return c
}

// answerGemini answers the conversation from the script. The requests that are not streamed choose a model, or compress the history.
func (m *model) answerGemini(w http.ResponseWriter, r *http.Request) {
	type object = map[string]any
	var request struct {
		Contents         any
		GenerationConfig struct{ ResponseMimeType string }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	response := func(parts ...object) object {
		return object{
			"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
			"usageMetadata": object{"promptTokenCount": 5000, "candidatesTokenCount": 20, "totalTokenCount": 5020},
		}
	}
	if !strings.HasSuffix(r.URL.Path, ":streamGenerateContent") {
		text := `{"reasoning":"-","model_choice":"flash","complexity_reasoning":"-","complexity_score":1}`
		if request.GenerationConfig.ResponseMimeType != "application/json" {
			text = "<state_snapshot>Summary.</state_snapshot>"
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(response(object{"text": text}))
		return
	}
	reply, _ := m.advance(request.Contents)
	var parts []object
	if reply.Text != "" {
		parts = append(parts, object{"text": reply.Text})
	}
	if reply.Tool != "" {
		parts = append(parts, object{"functionCall": object{"name": reply.Tool, "args": reply.Input}, "thoughtSignature": "bW9jaw=="})
	}
	sendData(w, response(parts...))
}
