package testenv

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"sync"
)

// Lend makes the client the home's own `claude`, for Tacit to call, with a model that gives the replies of script.
// The function returns the text of each request that the model has had.
func (c *Client) Lend(script ...Reply) (requests func() []string) {
	c.home.AddToPath(filepath.Dir(c.path))
	c.home.Env = append(c.home.Env, "ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL="+c.model.url,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	c.model.swap(script)
	return func() []string {
		c.model.mu.Lock()
		defer c.model.mu.Unlock()
		return slices.Clone(c.model.requests)
	}
}

// A ChatServer answers OpenAI's Chat Completions API on loopback from a script. Past its end it finds no notes.
type ChatServer struct {
	mu       sync.Mutex
	script   []http.HandlerFunc
	requests []ChatRequest
}

// A ChatRequest is one request that a [ChatServer] has had.
type ChatRequest struct {
	Authorization string
	Body          []byte
	Input         string // its last message
}

// NewChatServer starts a server and makes it the home's distiller.
func (h *Home) NewChatServer() *ChatServer {
	h.t.Helper()
	s := &ChatServer{}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", s.answer)
	server := httptest.NewServer(routes)
	h.t.Cleanup(server.Close)
	h.WriteFile(filepath.Join(h.TacitDir, "config.json"), `{"distill": {"backend": "openai", "model": "scripted", "url": "`+server.URL+`/v1/"}}`)
	return s
}

// Script adds answers.
func (s *ChatServer) Script(answers ...http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, answers...)
}

// Requests returns all that the server has had.
func (s *ChatServer) Requests() []ChatRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *ChatServer) answer(w http.ResponseWriter, r *http.Request) {
	var chat struct{ Messages []struct{ Content string } }
	body, _ := io.ReadAll(r.Body)
	if json.Unmarshal(body, &chat) != nil || len(chat.Messages) == 0 {
		http.Error(w, "no messages", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, ChatRequest{r.Header.Get("Authorization"), body, chat.Messages[len(chat.Messages)-1].Content})
	next := Completion(`{"notes": []}`, "stop")
	if len(s.script) > 0 {
		next, s.script = s.script[0], s.script[1:]
	}
	s.mu.Unlock()
	next(w, r)
}

// CompletionTokens is what each [Completion] says that it cost.
const CompletionTokens = 1100

// Completion answers with a message and the reason for which it ended.
func Completion(content, finishReason string) http.HandlerFunc {
	type object = map[string]any
	return func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(object{ //nolint:errchkjson // a client that has gone needs no answer
			"choices": []object{{"message": object{"role": "assistant", "content": content, "refusal": nil}, "finish_reason": finishReason}},
			"usage":   object{"prompt_tokens": CompletionTokens - 100, "completion_tokens": 100},
		})
	}
}
