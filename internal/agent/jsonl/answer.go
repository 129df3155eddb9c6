package jsonl

import (
	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/agent"
)

// HookOutput writes an answer in the form that Claude Code began and other clients have taken over. An empty one is no output.
func HookOutput(event string, answer agent.Answer) []byte {
	type specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	if answer == (agent.Answer{}) {
		return nil
	}
	output := struct {
		Specific specific `json:"hookSpecificOutput,omitzero"`
		Notice   string   `json:"systemMessage,omitzero"`
	}{Notice: answer.Notice}
	if answer.Context != "" {
		output.Specific = specific{event, answer.Context}
	}
	encoded, _ := json.Marshal(output, Lenient()) // strings cannot fail to encode
	return append(encoded, '\n')
}
