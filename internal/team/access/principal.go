package access

import (
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A Principal is who a request acts as. The zero value may do nothing.
type Principal struct {
	OrgID   int64
	Name    string
	TokenID string // empty unless it came from a stored token
	Admin   bool   // may do anything within its organisation
	Grants  []store.Grant
}

// Owner is whoever holds the database itself, as the command line does.
func Owner(orgID int64) Principal { return Principal{OrgID: orgID, Name: "owner", Admin: true} }

// Anonymous may read and write the first organisation's projects, but not administer it.
func Anonymous() Principal {
	const name = "anonymous"
	return Principal{OrgID: memory.LocalOrg, Name: name, Grants: []store.Grant{
		{Name: name, Project: store.EveryProject, ProjectID: store.EveryProjectID, Read: true, Write: true},
	}}
}

// A Right is something that a grant allows.
type Right int

// The rights. Neither implies the other.
const (
	Read Right = iota
	Write
)

func (r Right) String() string {
	if r == Write {
		return "write"
	}
	return "read"
}

func (r Right) in(g store.Grant) bool { return r == Read && g.Read || r == Write && g.Write }

// Can reports whether p has a right on a project.
func (p Principal) Can(right Right, project memory.Project) bool {
	return project.OrgID == p.OrgID && (p.Everywhere(right) || p.granted(right, project.ID))
}

// CanRead reports whether p may see a project's data.
func (p Principal) CanRead(project memory.Project) bool { return p.Can(Read, project) }

// CanWrite reports whether p may change a project's data.
func (p Principal) CanWrite(project memory.Project) bool { return p.Can(Write, project) }

// Everywhere reports whether p has a right on all its organisation's projects, those yet to be created included.
func (p Principal) Everywhere(right Right) bool {
	return p.Admin || p.granted(right, store.EveryProjectID)
}

func (p Principal) granted(right Right, projectID int64) bool {
	return slices.ContainsFunc(p.Grants, func(g store.Grant) bool { return g.ProjectID == projectID && right.in(g) })
}

// Scope returns the projects that p may read.
func (p Principal) Scope() store.Scope { return p.ScopeOf(Read) }

// ScopeOf returns the projects on which p has a right.
func (p Principal) ScopeOf(right Right) store.Scope {
	if p.Everywhere(right) {
		return store.Scope{OrgID: p.OrgID}
	}
	scope := store.Scope{OrgID: p.OrgID, ProjectIDs: []int64{}}
	for _, g := range p.Grants {
		if right.in(g) {
			scope.ProjectIDs = append(scope.ProjectIDs, g.ProjectID)
		}
	}
	return scope
}
