package testenv

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// A Reply is one message of the scripted model: text, a tool call, or both. Text alone ends the turn.
type Reply struct {
	Text  string
	Tool  string
	Input any
}

// Say is a reply that ends the turn.
func Say(text string) Reply { return Reply{Text: text} }

// Call is a reply that calls a tool with pairs of argument names and values.
func Call(tool string, arguments ...string) Reply {
	input := map[string]string{}
	for i := 0; i < len(arguments); i += 2 {
		input[arguments[i]] = arguments[i+1]
	}
	return Reply{Tool: tool, Input: input}
}

// A model answers the Messages API on loopback from a script, and records what it was sent.
type model struct {
	url string
	// skipSideRequests keeps the script from the requests that old clients make for titles, or to count tokens.
	skipSideRequests bool

	mu       sync.Mutex
	script   []Reply
	requests []string
	answered int // over all scripts, so that every id is new
}

func startModel(t testing.TB) *model {
	m := &model{}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", m.answer)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// swap starts a new script, and returns the requests that the last one got and its replies that were never asked for.
func (m *model) swap(script []Reply) (requests []string, unused []Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests, unused = m.requests, m.script
	m.requests, m.script = nil, script
	return requests, unused
}

func (m *model) answer(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string
		Messages any
		Tools    []json.RawMessage
		Stream   bool
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	reply := Say("The script has ended.")
	if request.Stream && len(request.Tools) > 0 || !m.skipSideRequests {
		m.requests = append(m.requests, allText(request.Messages))
		if len(m.script) > 0 {
			reply, m.script = m.script[0], m.script[1:]
		}
	}
	m.answered++
	stream(w, request.Model, fmt.Sprintf("%s_%d", m.url[strings.LastIndexByte(m.url, ':')+1:], m.answered), reply)
}

// allText joins every string in decoded JSON, since where injected context goes depends on the model.
func allText(value any) string {
	var text strings.Builder
	switch v := value.(type) {
	case string:
		return v + "\n"
	case []any:
		for _, item := range v {
			text.WriteString(allText(item))
		}
	case map[string]any:
		for _, item := range v {
			text.WriteString(allText(item))
		}
	}
	return text.String()
}

// stream writes a reply as server-sent events.
func stream(w http.ResponseWriter, model, id string, reply Reply) {
	type object = map[string]any
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event object) {
		event["type"] = kind
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
	}
	index := 0
	block := func(start, delta object) {
		send("content_block_start", object{"index": index, "content_block": start})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
		index++
	}
	send("message_start", object{"message": object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": model, "content": []any{},
		"stop_reason": nil, "usage": object{"input_tokens": 100, "output_tokens": 1},
	}})
	stop := "end_turn"
	if reply.Text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.Text})
	}
	if reply.Tool != "" {
		stop = "tool_use"
		input, _ := json.Marshal(reply.Input)
		block(object{"type": "tool_use", "id": "toolu_" + id, "name": reply.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": string(input)})
	}
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 20}})
	send("message_stop", object{})
}
