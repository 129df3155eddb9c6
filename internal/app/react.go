package app

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/recall"
)

// A Reaction is what came of one hook's payload.
type Reaction struct {
	capture.Outcome
	Injection recall.Injection
}

// React captures a payload and recalls for it. The reaction is good even if it comes with an error.
// A project, if given, takes the place of the one that the payload's folder is in.
func React(ctx context.Context, service *capture.Service, owner agent.Agent, p agent.Payload, in memory.Project) (Reaction, error) {
	outcome, captureErr := service.Observe(ctx, owner, p, in)
	if service.Tally.Lines.Oversized > 0 {
		captureErr = errors.Join(captureErr, capture.ErrLineTooLong)
	}
	reaction := Reaction{Outcome: outcome}
	settings := service.Settings(service.Place(p.Transcript.Dir).Root)
	if outcome.Off || outcome.Project.ID == 0 || settings.Excludes(p.Dir) || settings.Pauses.Cover(time.Now()) {
		return reaction, captureErr
	}
	var err error
	scene := sceneOf(p, outcome, settings.Recall)
	scene.Personal = service.DataDir != ""
	if loader, ok := owner.(agent.InstructionLoader); ok && p.Transcript.Dir != "" {
		scene.Loaded = recall.NewLoaded(func() []agent.TextFile {
			return loader.Instructions(service.Place(p.Transcript.Dir).Root, project.Resolve(p.Transcript.Dir))
		})
	}
	ask := wordsOf(outcome.Ask)
	for _, budget := range []*memory.Budget{&scene.Rules.Brief, &scene.Rules.Prompt} {
		budget.MaxChars = min(budget.MaxChars, config.MaxInjection-len(ask))
	}
	reaction.Injection, err = recallFor(ctx, recall.Service{Store: service.Store}, scene, p, outcome)
	reaction.Injection.Text = strings.TrimSpace(reaction.Injection.Text + ask)
	return reaction, errors.Join(captureErr, err)
}

func sceneOf(p agent.Payload, outcome capture.Outcome, rules memory.RecallRules) recall.Scene {
	return recall.Scene{
		SessionID: p.Transcript.SessionID, AgentID: p.SubagentID, ProjectID: outcome.Project.ID, Project: outcome.Project.Name,
		Root: outcome.Place.Root, Branch: outcome.Place.Branch, Rules: rules,
		Compacted: slices.ContainsFunc(p.Observations, func(o agent.Observation) bool { return o.Kind == agent.Compacted }),
	}
}

func recallFor(ctx context.Context, service recall.Service, scene recall.Scene, p agent.Payload, outcome capture.Outcome) (recall.Injection, error) {
	switch {
	case p.Brief != 0 || outcome.Compacted:
		return recallWithLateBrief(ctx, service, scene, p, outcome)
	case p.Moment == agent.AtStart:
		var resetErr error
		if p.Emptied {
			resetErr = service.Reset(ctx, scene.SessionID)
		}
		injection, err := service.Brief(ctx, scene)
		return injection, errors.Join(resetErr, err)
	case p.Moment == agent.AtSubagentStart:
		return service.ForSubagent(ctx, scene)
	case p.Moment == agent.AtPrompt && outcome.Prompt != "":
		return service.ForPrompt(ctx, scene, outcome.Prompt)
	case p.Moment == agent.AfterCall && outcome.Failure != nil:
		return service.ForFailure(ctx, scene, *outcome.Failure)
	case len(p.EditedPaths) > 0:
		for _, path := range p.EditedPaths {
			if !filepath.IsAbs(path) {
				path = filepath.Join(p.Dir, path)
			}
			if injection, err := service.ForEdit(ctx, scene, project.Relative(scene.Root, path)); err != nil || injection.Text != "" {
				return injection, err
			}
		}
	}
	return recall.Injection{}, nil
}
