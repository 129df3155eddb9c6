package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

type addPage struct {
	Projects []memory.Project // that it may go to
	Chosen   string
	Problem  string
}

func (d *Dashboard) showNewMemory(v *visit) error { return renderNewMemory(v, http.StatusOK, "") }

func renderNewMemory(v *visit, status int, problem string) error {
	if !v.CanAdd() {
		return access.ErrDenied
	}
	writable := slices.DeleteFunc(v.Workplaces(), func(p memory.Project) bool { return !v.Who.CanWrite(p) })
	return v.render(status, "add", "New memory", addPage{writable, cmp.Or(v.Field("in"), v.Project.Name), problem})
}

// addMemory is `tacit remember`.
func (d *Dashboard) addMemory(v *visit) error {
	project, err := d.destination(v, v.Field("in"))
	if err != nil {
		return err
	}
	workspace := d.options.Workspace(project)
	typed := memory.Memory{Content: strings.TrimSpace(v.text("content")), Type: memory.Type(v.Field("type")), Tags: list(v.text("tags"), ",")}
	result, err := d.app(workspace).Remember(v.ctx, app.Request{
		Memory: typed, Project: project, Place: memory.Place{Root: workspace.Root, Branch: workspace.Branch},
		By: app.Caller{Person: true, Author: d.retain(v).Actor},
		MoveSecrets: func(m memory.Memory) memory.Memory {
			m.Content = d.moveSecrets(v, project, m.Content, m.SourceRef)
			return m
		},
	})
	switch {
	case statusOf(err) == http.StatusBadRequest:
		return renderNewMemory(v, http.StatusBadRequest, err.Error())
	case err != nil:
		return err
	case result.Decision == retain.Forgotten:
		return renderNewMemory(v, http.StatusBadRequest, "this text was forgotten, and does not come back")
	case result.Decision == retain.Noop:
		return v.done("That is known already. This is its memory.", v.Onward(memoryPath(result.Memory.ID)))
	}
	notice := "Remembered."
	if len(result.Superseded) > 0 {
		notice += " It replaces " + count(len(result.Superseded), "earlier memory.", "earlier memories.")
	}
	if (retain.Change{Content: &typed.Content, Tags: &typed.Tags}).Masked(result.Memory) {
		notice += maskedNotice
	}
	return v.done(notice, v.Onward(memoryPath(result.Memory.ID)))
}

// destination returns the named project, if the visitor may put a memory there. Only a user's own store has personal memories.
func (d *Dashboard) destination(v *visit, name string) (memory.Project, error) {
	if name == memory.PersonalProject && !v.Server {
		return d.app(Workspace{}).PersonalProject(v.ctx)
	}
	i := slices.IndexFunc(v.Projects, func(p memory.Project) bool { return p.Name == name })
	if i < 0 {
		return memory.Project{}, fmt.Errorf("project: %w", store.ErrNotFound)
	}
	return v.Projects[i], v.mustWrite(v.Projects[i].ID)
}
