package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/tools/internal/dataset"
	"github.com/tacit/tacit/tools/internal/table"
)

// A labelledCommand is a shell call, and what it was for and how it went.
type labelledCommand struct {
	ID      string          `json:"id"`
	Command string          `json:"command"`
	Output  string          `json:"output"`
	IsError bool            `json:"is_error"`
	Kind    memory.Activity `json:"kind"`
	Outcome memory.Outcome  `json:"outcome"`

	call memory.ToolCall
}

func (c labelledCommand) invented() bool { return strings.HasPrefix(c.ID, "model-written") }

func evalCommands(dir string, out io.Writer) error {
	rows, err := dataset.Read[labelledCommand](dir, "commands-dev.jsonl")
	if err != nil {
		return err
	}
	for i := range rows {
		if rows[i].call, err = asHookSees(rows[i]); err != nil {
			return err
		}
	}
	scores := table.New("System", "Rows", "Count", "Kind", "Outcome", "Outcome without `other`")
	for _, system := range []struct {
		name     string
		classify func(labelledCommand) (memory.Activity, memory.Outcome)
	}{{"substrings and exit status", classifyBySubstring}, {"Tacit", classifyShipped}} {
		for _, part := range []string{"real", "invented", "all"} {
			var n, kinds, outcomes, named, namedOutcomes int
			for _, row := range rows {
				if part != "all" && row.invented() != (part == "invented") {
					continue
				}
				kind, outcome := system.classify(row)
				n++
				kinds += oneIf(kind == row.Kind)
				outcomes += oneIf(outcome == row.Outcome)
				named += oneIf(row.Kind != memory.ActivityOther)
				namedOutcomes += oneIf(row.Kind != memory.ActivityOther && outcome == row.Outcome)
			}
			scores.Add(system.name, part, n, share(kinds, n), share(outcomes, n), share(namedOutcomes, named))
		}
	}
	scores.Print(out)

	misses := table.New("Missed", "Label", "Tacit")
	for _, row := range rows {
		if kind, outcome := classifyShipped(row); kind != row.Kind || outcome != row.Outcome {
			misses.Add(row.ID[strings.LastIndexByte(row.ID, '#')+1:], fmt.Sprint(row.Kind, " ", row.Outcome), fmt.Sprint(kind, " ", outcome))
		}
	}
	misses.Print(out)
	return nil
}

func oneIf(ok bool) int {
	if ok {
		return 1
	}
	return 0
}

// asHookSees returns the call that a hook makes of a row, so that refusals and background
// commands are told by the shipped reader and not by the evaluation.
func asHookSees(c labelledCommand) (memory.ToolCall, error) {
	payload := map[string]any{
		"hook_event_name": "PostToolUse", "session_id": "eval", "tool_name": "Bash",
		"tool_input": map[string]string{"command": c.Command}, "tool_response": c.Output,
	}
	if c.IsError {
		payload["hook_event_name"], payload["error"] = "PostToolUseFailure", c.Output
	}
	encoded, err := json.Marshal(payload)
	if err != nil {
		return memory.ToolCall{}, err
	}
	p, err := claudecode.Agent{}.ReadPayload(encoded, agent.HookRun{})
	if err != nil {
		return memory.ToolCall{}, fmt.Errorf("row %s: %w", c.ID, err)
	}
	return p.Observations[len(p.Observations)-1].Call, nil
}

// classifyShipped counts a command that leaves no trace as one of no kind that passed.
func classifyShipped(c labelledCommand) (memory.Activity, memory.Outcome) {
	o, ok := activity.Classify(c.call, "", "")
	if !ok {
		return memory.ActivityOther, memory.OutcomePass
	}
	return o.Activity, o.Outcome
}

func classifyBySubstring(c labelledCommand) (memory.Activity, memory.Outcome) {
	outcome := memory.OutcomePass
	if c.IsError {
		outcome = memory.OutcomeFail
	}
	command := strings.ToLower(c.Command)
	for _, group := range []struct {
		kind  memory.Activity
		words string
	}{
		{memory.ActivityTest, "test,rspec,jest,phpunit"},
		{memory.ActivityBuild, "build,lint,tsc,compile,make,check,vet,pyright,mypy,clippy"},
		{memory.ActivityMigration, "migrat,alembic,db push"},
		{memory.ActivityGit, "git commit,git merge,git rebase,git cherry-pick"},
	} {
		for word := range strings.SplitSeq(group.words, ",") {
			if strings.Contains(command, word) {
				return group.kind, outcome
			}
		}
	}
	return memory.ActivityOther, outcome
}
