package gemini

import (
	"strings"

	"github.com/tacit/tacit/internal/agent"
)

// asTyped strips what the client and hooks add to a prompt. Nothing is left of a message that is all the client's own.
func asTyped(prompt string) string {
	prompt, _, _ = strings.Cut(prompt, "\n--- Content from referenced files ---")
	prompt = strings.TrimSpace(agent.WithoutAdded(prompt, "hook_context"))
	if strings.HasPrefix(prompt, steeringPreamble) {
		return strings.TrimSpace(agent.Between(prompt, "<user_input>", "</user_input>"))
	}
	if isClientsOwn(prompt) {
		return ""
	}
	return prompt
}

// steeringPreamble opens the wrapping of what the user types while the model works.
const steeringPreamble = "User steering update:"

// isClientsOwn recognises what the client tells the model in the user's name.
func isClientsOwn(prompt string) bool {
	return agent.HasAnyPrefix(prompt, "<session_context>", "<state_snapshot>", "I ran the following shell command:",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context",
		"[System: You previously", "System: Potential loop detected", "System: Please continue.", "Background execution update:")
}

// continuation is what the client says to a model that stopped too early. A user may say it too.
const continuation = "Please continue."
