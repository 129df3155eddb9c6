package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
)

// recallFor returns the context that is due at a hook's moment. It may come with an error.
func recallFor(ctx context.Context, db *store.Store, p claudecode.Payload, seen capture.Outcome, rules memory.RecallRules) (string, error) {
	if seen.Project.ID == 0 {
		return "", nil
	}
	service := recall.Service{Store: db}
	scene := recall.Scene{
		SessionID: p.Journal.SessionID, AgentID: p.AgentID, ProjectID: seen.Project.ID, Project: seen.Project.Name,
		Root: seen.Place.Root, Branch: seen.Place.Branch, Rules: rules,
	}
	var injection recall.Injection
	var resetErr, err error
	switch {
	case p.Moment == claudecode.AtStart:
		if p.Emptied {
			resetErr = service.Reset(ctx, scene.SessionID)
		}
		injection, err = service.Brief(ctx, scene)
	case p.Moment == claudecode.AtPrompt && seen.Prompt != "":
		injection, err = service.ForPrompt(ctx, scene, seen.Prompt)
	case p.Moment == claudecode.AfterCall && seen.Failure != nil:
		injection, err = service.ForFailure(ctx, scene, *seen.Failure)
	case p.Moment == claudecode.BeforeEdit:
		injection, err = service.ForEdit(ctx, scene, inRepository(scene.Root, p.Dir, p.EditedPath))
	}
	return injection.Text, errors.Join(resetErr, err)
}

// inRepository names a file as memories do.
func inRepository(root, dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	for _, spelling := range []string{path, project.Resolve(path)} {
		if relative, err := filepath.Rel(root, spelling); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return filepath.ToSlash(path)
}
