package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

type rememberInput struct {
	Content string   `json:"content" jsonschema:"what to keep, in a few sentences"`
	Type    string   `json:"type,omitempty" jsonschema:"decision, error, learning or context; default: taken from the text"`
	Tags    []string `json:"tags,omitempty"`
	Files   []string `json:"files,omitempty" jsonschema:"the files that it concerns"`
	Project string   `json:"project,omitempty" jsonschema:"default: the current one"`
}

func (a Access) remember(ctx context.Context, in rememberInput) (string, error) {
	place := a.placeOf(in.Project)
	p, err := a.projectToWrite(ctx, place)
	if err != nil {
		return "", err
	}
	request := app.Request{Project: p, Place: place, By: a.caller(ctx), Memory: memory.Memory{
		Content: strings.TrimSpace(in.Content), Type: memory.Type(in.Type), Tags: in.Tags,
		SourceKind: memory.SourceMCP, Reason: "an agent asked to remember it",
	}}
	for _, file := range in.Files {
		request.Memory.Files = append(request.Memory.Files, project.Relative(place.Root, file))
	}
	if place.Root != "" { // the server outlives changes of branch
		request.Place.Branch = project.Branch(place.Root)
	}
	if a.MoveSecrets != nil {
		request.MoveSecrets = func(m memory.Memory) memory.Memory { return a.MoveSecrets(ctx, p, m) }
	}
	result, err := a.Remember(ctx, request)
	if err != nil {
		return "", err
	}
	return outcome(result, in.Content), nil
}

// projectToWrite creates only the caller's own project, or any for a caller that
// has none and may write everywhere: a name that an agent mistypes should not become one.
func (a Access) projectToWrite(ctx context.Context, place memory.Place) (memory.Project, error) {
	if place.Name == "" && len(a.Write.ProjectIDs) == 1 {
		return a.Store.Project(ctx, a.Write.ProjectIDs[0])
	}
	if place.Name == "" {
		return memory.Project{}, memory.InvalidError("name the project that the memory belongs to")
	}
	if strings.EqualFold(place.Name, memory.PersonalProject) && !strings.EqualFold(a.Place.Name, place.Name) {
		return memory.Project{}, memory.InvalidError("only the user makes a memory apply in all projects, with `tacit remember --global`")
	}
	p, err := a.project(ctx, a.Write, place)
	own := strings.EqualFold(place.Name, a.Place.Name)
	if !errors.Is(err, store.ErrNotFound) || a.Write.ProjectIDs != nil || !own && a.Place.Name != "" {
		return p, err
	}
	if own {
		place = a.Place
	}
	return a.ProjectFor(ctx, a.Write.Org(), place, "")
}

// outcome names memories by their ids alone, because a caller that may write need not be one that may read.
func outcome(result retain.Result, given string) string {
	id := shownID(result.Memory)
	switch result.Decision {
	case retain.Noop:
		return "Already known as " + id + ", which now counts for more."
	case retain.Forgotten:
		return "Not kept: the user had this erased."
	default:
	}
	text := "Remembered as " + id + " (" + string(result.Memory.Type) + ")."
	for _, old := range result.Superseded {
		text += " It supersedes " + shownID(old) + "."
	}
	if result.Memory.Content != strings.TrimSpace(given) {
		text += " Secret or private text was taken out."
	}
	return text
}

type forgetInput struct {
	ID   string `json:"id" jsonschema:"the memory's id, or its first 8 characters"`
	Text string `json:"text,omitempty" jsonschema:"its text as it was shown to you, so that the user sees what they approve"`
}

// isTextOf reports whether the words that the user approved are the memory's own.
func isTextOf(m memory.Memory, shown string) bool {
	shown = strings.TrimRight(recall.Inert(shown), ".…")
	return strings.Contains(recall.Inert(m.Title+" "+m.Gist+" "+m.Content), shown)
}

func (a Access) forget(ctx context.Context, in forgetInput) (string, error) {
	m, err := a.findWritable(ctx, in.ID)
	if err != nil {
		return "", err
	}
	if a.Read.Includes(m.ProjectID) && !isTextOf(m, in.Text) {
		return "", memory.InvalidError("that is not this memory's text: check the id, and copy the text as `get` shows it")
	}
	if !m.Live() {
		return fmt.Sprintf("%s is already %s.", shownID(m), m.Status), nil
	}
	_, err = a.service().Retire(ctx, m.ID)
	return fmt.Sprintf("Retired %s: it is no longer recalled. The user can bring it back with `tacit edit %s --restore`, "+
		"or erase it with `tacit forget %[2]s`.", shownID(m), memory.ShortID(m.ID)), err
}

type rateInput struct {
	ID      string `json:"id" jsonschema:"the memory's id, or its first 8 characters"`
	Helpful bool   `json:"helpful"`
}

func (a Access) rate(ctx context.Context, in rateInput) (string, error) {
	m, err := a.findWritable(ctx, in.ID)
	if err != nil {
		return "", err
	}
	m, err = a.service().Rate(ctx, m.ID, in.Helpful)
	return fmt.Sprintf("Rated %s: %d helpful, %d not.", shownID(m), m.Helpful, m.Unhelpful), err
}
