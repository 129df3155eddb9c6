package distill

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/text"
)

// openAITimeout allows for a local model that runs on a CPU.
const openAITimeout = 10 * time.Minute

// openAI asks a server that has OpenAI's Chat Completions API.
type openAI struct{ url, model, key string }

// A chatRequest has no temperature and no max_tokens, because OpenAI's reasoning models refuse both.
type chatRequest struct {
	Model     string          `json:"model"`
	Messages  []chatMessage   `json:"messages"`
	MaxTokens int             `json:"max_completion_tokens"`
	Format    json.RawMessage `json:"response_format"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Refusal string `json:"refusal,omitempty"`
}

type chatResponse struct {
	Choices []struct {
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
	} `json:"usage"`
}

func (o openAI) ask(ctx context.Context, request Request) (reply, error) {
	// A strict schema has to require every field.
	format := `{"type":"json_schema","json_schema":{"name":"notes","strict":true,"schema":` +
		schema("type", "text", "turn", "importance", "cues", "replaces") + "}}"
	body, err := o.post(ctx, chatRequest{
		Model: o.model, MaxTokens: maxAnswerTokens, Format: json.RawMessage(format),
		Messages: []chatMessage{{Role: "system", Content: Instructions}, {Role: "user", Content: request.Input}},
	})
	if err != nil {
		return reply{}, err
	}
	var response chatResponse
	if json.Unmarshal(body, &response) != nil || len(response.Choices) == 0 {
		return reply{}, errors.New("the server's answer is no chat completion; distill.url should end in /v1")
	}
	choice, usage := response.Choices[0], response.Usage
	got := reply{answer: choice.Message.Content, tokens: usage.Prompt + usage.Completion}
	switch {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		return got, errors.New("the model refused the request")
	case choice.FinishReason == "length":
		return got, errors.New("the model's answer was cut off")
	case truncated(request, usage.Prompt):
		return got, fmt.Errorf("the server read only %d of about %d tokens; give the model a longer context, or lower distill.maxTokensPerRequest",
			usage.Prompt, request.Tokens)
	}
	return got, nil
}

// truncated reports whether the server counted too few tokens to have read it all. Ollama cuts a prompt to its context without an error.
func truncated(request Request, read int) bool {
	const (
		smallestContext   = 2000 // a lower count leaves out what was cached, or is made up
		mostCharsPerToken = 6
	)
	return read >= smallestContext && read < text.Length(Instructions+request.Input)/mostCharsPerToken
}

func (o openAI) post(ctx context.Context, chat chatRequest) ([]byte, error) {
	encoded, err := json.Marshal(chat)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, openAITimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, o.url, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if o.key != "" {
		request.Header.Set("Authorization", "Bearer "+o.key)
	}
	// A redirect would take the session to a server that the user did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s: %s", response.Status, o.complaint(body))
	}
	return body, err
}

// complaint returns the message of an error's body. Some servers quote the key that they refuse.
func (o openAI) complaint(body []byte) string {
	var failure struct {
		Error struct{ Message string }
	}
	_ = json.Unmarshal(body, &failure) // any other body is shown as it is
	message := cmp.Or(failure.Error.Message, string(body))
	if o.key == "" {
		return message
	}
	return strings.ReplaceAll(message, o.key, "(the key)")
}
