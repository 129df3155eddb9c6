package codex

import (
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// The prompts that the client sends when the user approves a plan: in the same session, and in a new one, where the plan follows.
const (
	planApproval = "Implement the plan."
	planPreamble = "A previous agent produced the plan below"
)

// heard returns what is to be observed of a prompt. Only the first observation keeps base's TurnKey.
func heard(base agent.Observation, text string) []agent.Observation {
	base.Kind, base.Text = agent.Prompted, asTyped(text)
	if isRelayed(base.Text) {
		base.Kind = agent.Relayed
	}
	if !strings.HasPrefix(base.Text, planPreamble) {
		return []agent.Observation{base}
	}
	planned := base
	_, plan, _ := strings.Cut(base.Text, "\n")
	planned.Kind, planned.TurnKey, planned.Text = agent.Planned, "", strings.TrimSpace(plan)
	base.Text = ""
	return []agent.Observation{base, planned}
}

// asTyped strips the open files and the selection that an editor puts before a prompt.
func asTyped(text string) string {
	text = strings.TrimSpace(text)
	if !agent.HasAnyPrefix(text, "# Context from my IDE setup:", "# Files mentioned by the user:") {
		return text
	}
	for _, heading := range [...]string{"\n## My request for Codex:", "\n## My request:"} {
		if _, typed, found := strings.Cut(text, heading); found {
			return strings.TrimSpace(typed)
		}
	}
	return text
}

// isRelayed recognises a prompt that a schedule, a hook or a subagent sent.
func isRelayed(text string) bool {
	return agent.HasAnyPrefix(text, "<subagent_notification>", "<hook_prompt", "<heartbeat>", "Automation: ")
}

// answered returns each of the model's questions with what the user chose or typed. An answer that was asked for as a secret is left out.
func answered(base agent.Observation, arguments []byte, output string) []agent.Observation {
	asked := jsonl.Shaped[struct {
		Questions []struct {
			ID       string `json:"id"`
			Question string `json:"question"`
			Secret   bool   `json:"isSecret"`
		} `json:"questions"`
	}](arguments)
	given := jsonl.Shaped[struct {
		Answers map[string]struct {
			Answers []string `json:"answers"`
		} `json:"answers"`
	}]([]byte(output))
	var observed []agent.Observation
	for _, q := range asked.Questions {
		var answers []string
		for _, answer := range given.Answers[q.ID].Answers {
			answers = append(answers, strings.TrimSuffix(strings.TrimPrefix(answer, "user_note: "), " (Recommended)"))
		}
		if len(answers) > 0 && !q.Secret {
			base.Kind, base.Text = agent.Answered, q.Question+" → "+strings.Join(answers, "; ")
			observed = append(observed, base)
		}
	}
	return observed
}
