package claudecode

import (
	"html"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
)

const (
	notificationTag = "<task-notification>"
	planPreamble    = "Implement the following plan:"
)

// ReadPrompt implements [agent.PromptReader].
func (Agent) ReadPrompt(text string) []agent.Observation {
	return heard(agent.Observation{}, text, true)
}

// heard returns what is to be observed of text that arrives as a prompt, typed or not.
// The first observation is base with its kind and text; only that one keeps the TurnKey.
func heard(base agent.Observation, text string, typed bool) []agent.Observation {
	if isNotification(text) {
		return notifications(base, text)
	}
	base.Kind, base.Text = agent.Prompted, asTyped(text)
	if !typed || isRelayed(base.Text) {
		base.Kind = agent.Relayed
		return []agent.Observation{base}
	}
	plan, approved := strings.CutPrefix(base.Text, planPreamble)
	if !approved {
		return []agent.Observation{base}
	}
	// Approving a plan and clearing the context makes the client send the plan as a prompt.
	plan, _, _ = strings.Cut(plan, "\nIf you need specific details from before exiting plan mode")
	planned := base
	planned.Kind, planned.TurnKey, planned.Text = agent.Planned, "", strings.TrimSpace(plan)
	base.Text = ""
	return []agent.Observation{base, planned}
}

func isNotification(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), notificationTag)
}

// isRelayed recognises a message of another agent, a channel or a schedule by its envelope,
// which is all that a hook has to go by. The client may put one line of its own before it.
func isRelayed(text string) bool {
	first, rest, _ := strings.Cut(text, "\n")
	envelopes := []string{"<teammate-message", "<cross-session-message", "<agent-message", "<channel source=", "<scheduled-task", "<tick>"}
	return agent.HasAnyPrefix(first, envelopes...) || strings.HasSuffix(strings.TrimSpace(first), ":") && agent.HasAnyPrefix(strings.TrimSpace(rest), envelopes...)
}

// asTyped strips what the client and the editor add to a prompt, and gives a slash command as it was typed.
func asTyped(text string) string {
	if agent.HasAnyPrefix(strings.TrimSpace(text), "<command-name>", "<command-message>") {
		return strings.TrimSpace(element(text, "command-name") + " " + element(text, "command-args"))
	}
	for _, name := range [...]string{"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics"} {
		text = agent.WithoutAdded(text, name)
	}
	return strings.TrimSpace(text)
}

// notifications reads the notices of finished background work; several may arrive as one prompt.
func notifications(base agent.Observation, text string) []agent.Observation {
	var observed []agent.Observation
	for _, notice := range strings.Split(text, notificationTag)[1:] {
		o := base
		o.Kind, o.Text = agent.Notified, html.UnescapeString(element(notice, "summary"))
		o.Launched, o.Call.ID = element(notice, "task-id"), element(notice, "tool-use-id")
		switch element(notice, "status") {
		case "completed":
			o.Call.Ending = memory.Succeeded
		case "failed":
			o.Call.Ending = memory.Failed
		default:
			o.Call.Ending = memory.Interrupted
		}
		o.Call.Output = html.UnescapeString(element(notice, "result"))
		observed = append(observed, o)
		base.TurnKey = ""
	}
	return observed
}
