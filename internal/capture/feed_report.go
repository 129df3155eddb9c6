package capture

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// This file has what a client tells a server of its session: the bodies of the
// three capture routes. Surchin has not published its own, so these follow its manual.

// A SessionRef says which session a report is about.
type SessionRef struct {
	SessionID string    `json:"session_id"`
	RepoID    string    `json:"repo_id,omitempty" jsonschema:"the project; by default the token's only one"`
	At        time.Time `json:"timestamp,omitzero" jsonschema:"when it happened; by default now"`
}

// A TurnRef says which turn a report is about.
type TurnRef struct {
	SessionRef
	TurnID string `json:"turn_id,omitempty" jsonschema:"without one, a turn lasts until the next turn-summary"`
	Branch string `json:"branch,omitempty"`
}

// A TurnReport ends a turn.
type TurnReport struct {
	TurnRef
	Cause string `json:"cause,omitempty" jsonschema:"a root cause that the assistant stated, for the drafts"`
}

// An EndReport ends a session.
type EndReport struct {
	SessionRef
	Promoted bool `json:"promoted,omitempty" jsonschema:"the client has made the session's drafts itself, so the server makes none"`
}

// An EventReport tells of one tool call: by its type and summary, or by its command and output.
type EventReport struct {
	TurnRef
	Tool    string `json:"tool_name"`
	CallID  string `json:"tool_use_id,omitempty" jsonschema:"a call counts once, however often it is sent"`
	Replace bool   `json:"replace,omitempty" jsonschema:"this corrects what was sent under the same tool_use_id"`
	Order   int64  `json:"order,omitempty" jsonschema:"breaks ties in timestamp"`

	Type    memory.EventType `json:"event_type,omitempty" jsonschema:"edit, write, test, build, git, migration or error"`
	Summary string           `json:"summary,omitempty" jsonschema:"such as 'Tests FAILED: go test ./...'; required with event_type"`
	Files   []string         `json:"file_paths,omitempty" jsonschema:"the files that it changed"`
	Outcome memory.Outcome   `json:"outcome,omitempty" jsonschema:"pass, fail or unknown; by default read from the summary or the output"`

	Command string `json:"command,omitempty" jsonschema:"a shell command; without event_type the server classifies it"`
	Output  string `json:"output,omitempty" jsonschema:"what it printed; only an excerpt of an error is kept"`

	Analysis *Analysis `json:"analysis,omitempty" jsonschema:"what Tacit's own hook made of the call; the server then derives nothing"`
}

// An Analysis is the rest of an occurrence that a hook has classified.
type Analysis struct {
	Activity  memory.Activity `json:"activity"`
	Signature string          `json:"error_signature,omitempty"`
	memory.Detail
}

// ReportOf tells of a stored occurrence, in place of any earlier report of its call.
func ReportOf(turn TurnRef, o memory.Occurrence) EventReport {
	turn.At = o.At
	return EventReport{
		TurnRef: turn, Tool: o.Tool, CallID: o.CallID, Replace: true, Order: o.Order, Type: o.Type, Summary: o.Summary, Outcome: o.Outcome,
		Analysis: &Analysis{Activity: o.Activity, Signature: o.Signature, Detail: o.Detail},
	}
}

// maxEventBytes is several times what a hook's own occurrence can reach.
const maxEventBytes = 64 << 10

// Occurrence returns what the report tells of, or false for a command that is not worth recording.
func (r EventReport) Occurrence() (o memory.Occurrence, recorded bool, err error) {
	if err := r.check(); err != nil {
		return o, false, err
	}
	switch a := r.Analysis; {
	case a != nil:
		o = memory.Occurrence{Type: r.Type, Summary: r.Summary, Outcome: r.Outcome, Activity: a.Activity, Signature: a.Signature, Detail: a.Detail}
	case r.Type != "":
		o = r.described()
	default:
		if o, recorded = r.ran(r.Command, r.Outcome); !recorded {
			return o, false, nil
		}
	}
	o.Tool, o.At, o.Order = r.Tool, r.At, r.Order
	o.Activity, o.Outcome = cmp.Or(o.Activity, memory.ActivityOther), cmp.Or(o.Outcome, memory.OutcomeUnknown)
	if encoded, err := json.Marshal(o); err != nil || len(encoded) > maxEventBytes {
		return o, false, memory.InvalidError("the event is over the limit of 64 KiB, not counting its output")
	}
	// A client's ids are hashed, since identifiers are stored without scrubbing.
	o.CallID = memory.DeriveID("call", cmp.Or(r.CallID, memory.NewID()))
	return o, true, nil
}

func (r EventReport) check() error {
	types := []memory.EventType{
		"", memory.EventEdit, memory.EventWrite, memory.EventTest, memory.EventBuild, memory.EventGit, memory.EventMigration, memory.EventError,
	}
	switch a := r.Analysis; {
	case strings.TrimSpace(r.Tool) == "":
		return memory.InvalidError("tool_name is required")
	case !slices.Contains(types, r.Type):
		return memory.InvalidError("event_type must be edit, write, test, build, git, migration or error")
	case r.Type != "" && strings.TrimSpace(r.Summary) == "", r.Type == "" && r.Command == "" && a == nil:
		return memory.InvalidError("an event needs event_type and summary, or else command")
	case !knownOutcome(r.Outcome):
		return memory.InvalidError("outcome must be pass, fail or unknown")
	case a != nil && !a.valid():
		return memory.InvalidError("the analysis is not one that Tacit's hook makes; leave it out")
	}
	return nil
}

func knownOutcome(o memory.Outcome) bool {
	return slices.Contains([]memory.Outcome{"", memory.OutcomePass, memory.OutcomeFail, memory.OutcomeUnknown}, o)
}

func knownActivity(a memory.Activity) bool {
	return slices.Contains([]memory.Activity{
		"", memory.ActivityTest, memory.ActivityBuild, memory.ActivityGit, memory.ActivityMigration, memory.ActivityOther,
	}, a)
}

// valid holds the enumerations to their values, because the privacy step passes over them.
// It also bounds the numbers, since summing up a turn does work for each stash.
func (a *Analysis) valid() bool {
	const longestSignature, mostStashes = 64, 100
	purposes := []memory.Purpose{"", memory.PurposeCompile, memory.PurposeTypes, memory.PurposeLint}
	effects := []memory.Effect{memory.EffectEnvironment, memory.EffectSource, memory.EffectFiles, memory.EffectFormat}
	return knownActivity(a.Activity) && len(a.Signature) <= longestSignature &&
		max(a.StashBefore, a.StashAfter) <= mostStashes && min(a.StashBefore, a.StashAfter) >= -mostStashes &&
		!slices.ContainsFunc(a.Checks, func(c memory.Check) bool {
			return !knownActivity(c.Activity) || !knownOutcome(c.Outcome) || !slices.Contains(purposes, c.Purpose)
		}) &&
		!slices.ContainsFunc(a.Remedies, func(r memory.Remedy) bool { return !slices.Contains(effects, r.Effect) })
}

// ran is what a hook makes of a shell command.
func (r EventReport) ran(command string, outcome memory.Outcome) (memory.Occurrence, bool) {
	call := memory.ToolCall{Tool: r.Tool, Kind: memory.ToolShell, Command: command, Output: r.Output}
	if outcome == memory.OutcomeFail {
		call.Ending = memory.Failed
	}
	return Classify(call, "")
}

// described takes the client's word for an event, and reads from its summary what promotion needs to know.
func (r EventReport) described() memory.Occurrence {
	summary := privacy.Mask(r.Summary)
	if r.Type == memory.EventEdit || r.Type == memory.EventWrite {
		o := memory.Occurrence{Type: r.Type, Summary: summary, Outcome: cmp.Or(r.Outcome, memory.OutcomePass)}
		if o.Files = r.Files; len(o.Files) == 0 {
			o.Files = fileIn(summary)
		}
		return o
	}
	label, command, labelled := strings.Cut(summary, ": ")
	if !labelled {
		command = summary
	}
	command = cmp.Or(r.Command, command)
	outcome := cmp.Or(r.Outcome, outcomeOf(r.Type, label))
	o, _ := r.ran(command, outcome)
	o.Type, o.Summary, o.Outcome, o.Incidental = r.Type, summary, outcome, false
	if r.Type != memory.EventError && o.Activity != memory.Activity(r.Type) { // a runner that the client knows and we do not
		o.Activity, o.Command = memory.Activity(r.Type), command
		o.Checks = []memory.Check{{Runner: command, Activity: o.Activity}}
	}
	for i := range o.Checks {
		if r.Output == "" || o.Checks[i].Outcome == "" {
			o.Checks[i].Outcome = outcome
		}
	}
	if outcome == memory.OutcomeFail && o.Diagnostic == "" {
		o.Diagnostic = summary // it is all that is known of the failure
	}
	if r.Type == memory.EventError && o.Signature == "" {
		o.Signature = activity.Signature(summary)
	}
	return o
}

// outcomeOf reads the label of a summary such as "Tests PASSED: go test".
func outcomeOf(kind memory.EventType, label string) memory.Outcome {
	switch label = strings.ToLower(label); {
	case kind == memory.EventError, strings.Contains(label, "fail"):
		return memory.OutcomeFail
	case strings.Contains(label, "pass"), strings.Contains(label, "succeed"):
		return memory.OutcomePass
	}
	return memory.OutcomeUnknown
}

// fileIn returns the path in a summary such as "Edited cart/total.go (120→145 chars)".
func fileIn(summary string) []string {
	verb, rest, _ := strings.Cut(summary, " ")
	if end := strings.LastIndex(rest, " ("); end > 0 && (verb == "Edited" || verb == "Created/wrote") {
		return []string{rest[:end]}
	}
	return nil
}
