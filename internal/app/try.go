package app

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// A Trial is a new session of one turn that does not take place. Without a prompt or a reply, it ends before them.
type Trial struct {
	Dir       string         // where it is launched; a server has no folder
	Project   memory.Project // zero: that of Dir
	Prompt    string
	Reply     string
	UsedTools bool
	Attended  bool // a person is known to be there, so the agent is asked for Memory: lines
	// Unanswered ends the trial after the prompt, with no verdict.
	Unanswered bool
}

// A TrialResult is what the hooks would have done.
type TrialResult struct {
	Settings config.Config
	Brief    recall.Injection
	OnPrompt recall.Injection
	// Searched is the prompt as recall saw it, and Silence says why it brought nothing, if there is more to say than that nothing matches.
	Searched, Silence string

	Kept       []memory.Memory // as they would be stored
	Reason     string          // why the turn is kept or not
	SecretRule string
	CaptureOff string // why nothing at all is captured here
}

// Try plays a trial through [React], in a transaction that it then undoes.
func (a App) Try(ctx context.Context, trial Trial) (result TrialResult, err error) {
	err = a.Store.DryRun(ctx, func(view *store.Store) error {
		a.Store = view
		service := a.Capture()
		service.DryRun = true
		result = TrialResult{Settings: service.Settings(service.Place(trial.Dir).Root)}
		result.CaptureOff = whyCaptureIsOff(result.Settings, trial.Dir)
		result.Reason = result.CaptureOff
		if result.Settings.Disabled || result.Settings.Pauses.Cover(time.Now()) || result.Settings.Excludes(trial.Dir) {
			result.Silence = result.CaptureOff
			return nil
		}
		return result.play(ctx, service, trial)
	})
	return result, err
}

// trialAgent has no transcript, so capture asks it for nothing but its name.
// It loads files and reads prompts as the first of the agents does.
type trialAgent struct {
	agent.Agent
	like []agent.Agent
}

func (t trialAgent) Instructions(root, dir string) []agent.TextFile {
	for _, other := range t.like {
		if loader, ok := other.(agent.InstructionLoader); ok {
			return loader.Instructions(root, dir)
		}
	}
	return nil
}

func (t trialAgent) ReadPrompt(text string) []agent.Observation {
	for _, other := range t.like {
		if reader, ok := other.(agent.PromptReader); ok {
			return reader.ReadPrompt(text)
		}
	}
	return []agent.Observation{{Kind: agent.Prompted, Text: strings.TrimSpace(text)}}
}

func (trialAgent) Info() agent.Info { return agent.Info{SourceKind: memory.SourceClaudeCode} }

func (r *TrialResult) play(ctx context.Context, service *capture.Service, trial Trial) error {
	session, turn := agent.Transcript{SessionID: memory.NewID(), Dir: trial.Dir}, memory.NewID()
	owner := trialAgent{like: service.Agents}
	var faults error
	hook := func(moment agent.Moment, observed ...agent.Observation) Reaction {
		for i := range observed {
			observed[i].At, observed[i].Dir, observed[i].TurnAlias = time.Now(), trial.Dir, turn
		}
		p := agent.Payload{Moment: moment, Transcript: session, Dir: trial.Dir, Observations: observed}
		if trial.Attended {
			p.Attendance = agent.Attended
		}
		reaction, err := React(ctx, service, owner, p, trial.Project)
		if !errors.Is(err, capture.ErrKeyLost) {
			faults = errors.Join(faults, err)
		}
		r.note(reaction.Judgements)
		return reaction
	}
	r.Brief = hook(agent.AtStart, agent.Observation{Kind: agent.Began}).Injection
	if strings.TrimSpace(trial.Prompt) != "" {
		reaction := hook(agent.AtPrompt, owner.ReadPrompt(trial.Prompt)...)
		r.OnPrompt, r.Searched = reaction.Injection, reaction.Prompt
		faults = errors.Join(faults, r.explainSilence(ctx, service.Store, trial.Prompt, reaction.Outcome))
	}
	if trial.Unanswered {
		return faults
	}
	if trial.UsedTools {
		hook(agent.AfterCall, agent.Observation{Kind: agent.Called, Call: memory.ToolCall{ID: turn, Kind: memory.ToolShell, Command: "true"}})
	}
	hook(agent.AtStop, agent.Observation{Kind: agent.Stopped, Text: trial.Reply})
	return faults
}

func (r *TrialResult) note(judgements []capture.Judgement) {
	for _, j := range judgements {
		r.Reason, r.SecretRule = j.Reason, j.SecretRule
		switch j.Result.Decision {
		case "":
		case retain.Noop:
			r.Reason = "it is already known, as " + memory.ShortID(j.Result.Memory.ID)
		case retain.Forgotten:
			r.Reason = "it was forgotten, and does not come back"
		default:
			r.Kept = append(r.Kept, j.Result.Memory)
		}
	}
}

func (r *TrialResult) explainSilence(ctx context.Context, db *store.Store, prompt string, outcome capture.Outcome) error {
	rules := r.Settings.Recall
	if r.OnPrompt.Text != "" {
		return nil
	}
	if !rules.Enabled || !rules.Prompt.Enabled {
		r.Silence = "recall on a prompt is switched off in the settings"
		return nil
	}
	scene := sceneOf(agent.Payload{}, outcome, rules)
	scene.DryRun = true
	unbriefed, err := recall.Service{Store: db}.ForPrompt(ctx, scene, outcome.Prompt)
	switch {
	case slices.ContainsFunc(unbriefed.Hits, r.briefed):
		r.Silence = "the brief has already given what matches it"
	case len(unbriefed.Hits) > 0:
		r.Silence = "the agent's own files, such as CLAUDE.md, already say what matches it"
	case privacy.StripPrivate(prompt) != prompt:
		r.Silence = "private text is not searched, and the rest matches nothing well enough"
	}
	return err
}

func (r *TrialResult) briefed(hit recall.Hit) bool {
	return slices.ContainsFunc(r.Brief.Hits, func(given recall.Hit) bool { return given.Memory.ID == hit.Memory.ID })
}

func whyCaptureIsOff(settings config.Config, dir string) string {
	switch {
	case settings.Disabled:
		return "TACIT_DISABLE is set"
	case settings.Pauses.Cover(time.Now()):
		return "Tacit is paused until `tacit resume`"
	case settings.Excludes(dir):
		return "privacy.exclude covers this folder"
	case !settings.AutoCapture.Enabled:
		return "autoCapture.enabled is false"
	}
	return settings.CaptureBlocked
}
