package web

import (
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
)

// move makes a memory personal, or confines a personal one to a project.
func (d *Dashboard) move(v *visit, m memory.Memory) error {
	into, err := d.destination(v, v.Field("in"))
	if err != nil {
		return err
	}
	var moved retain.Moved
	notice := "It now applies in all your projects."
	switch local := d.app(Workspace{}); {
	case into.Name == memory.PersonalProject:
		moved, err = local.MakePersonal(v.ctx, m.ID)
	case m.Scope == memory.ScopePersonal:
		moved, err = local.MoveToProject(v.ctx, m.ID, into)
		notice = "It now applies only in this project."
	default:
		err = memory.InvalidError("only a personal memory can be moved into a project")
	}
	if err != nil {
		return err
	}
	if n := len(moved.Superseded); n > 0 {
		notice += " It stands for " + count(n, "repeat", "repeats") + " of it."
	}
	if moved.Copied && m.Scope == memory.ScopeProject {
		notice += " This is a copy: the project keeps its own, which is shared."
	}
	return v.done(notice, v.Onward(memoryPath(moved.Memory.ID)))
}

// repeatedRules returns the rules given in several projects, the chosen one among them, to be offered as personal ones.
func (d *Dashboard) repeatedRules(v *visit) ([]retain.RepeatedRule, error) {
	const mostOffered = 5
	if v.Server {
		return nil, nil
	}
	rules, err := d.app(Workspace{}).RepeatedRules(v.ctx)
	rules = slices.DeleteFunc(rules, func(r retain.RepeatedRule) bool {
		return v.Project.ID != 0 && !slices.Contains(r.Projects(), v.Project.Name)
	})
	return rules[:min(len(rules), mostOffered)], err
}

// HasPersonal reports whether the chosen project is told personal memories, which its lists do not show.
func (v *visit) HasPersonal() bool {
	return v.Project.ID != 0 && v.Project.Name != memory.PersonalProject && len(v.Workplaces()) < len(v.Projects)
}
