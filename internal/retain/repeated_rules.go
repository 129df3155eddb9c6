package retain

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A RepeatedRule is a rule that the user gave in several projects, and so may want in all.
type RepeatedRule struct {
	memory.Memory                 // its latest wording
	Repeats       []memory.Memory `json:"repeats"` // in the other projects
}

// Projects names the projects that have the rule, the latest first.
func (r RepeatedRule) Projects() []string {
	names := []string{r.Project}
	for _, m := range r.Repeats {
		names = append(names, m.Project)
	}
	return distinct(names)
}

// IDs returns the ids of the rule and of its repeats.
func (r RepeatedRule) IDs() []string {
	ids := []string{r.ID}
	for _, m := range r.Repeats {
		ids = append(ids, m.ID)
	}
	return ids
}

// RepeatedRules returns the user's own rules that two or more projects have and that are not personal yet, the latest first.
func (s Service) RepeatedRules(ctx context.Context) ([]RepeatedRule, error) {
	const mostRules = 1000 // a hook waits for this
	rules, err := s.Store.Browse(ctx, store.Filter{
		Types: []memory.Type{memory.TypeRule}, Statuses: []memory.Status{memory.StatusActive}, Limit: mostRules,
	})
	var groups []*RepeatedRule
	bySubject := map[string][]*RepeatedRule{} // so that few pairs are compared
	for _, m := range rules {
		probes := claim.Read(m).Probes()
		if len(probes) == 0 || m.Origin == memory.OriginSync && m.Scope != memory.ScopePersonal { // a teammate's
			continue
		}
		subject := strings.Join(probes[0], " ")
		alike := bySubject[subject]
		if i := slices.IndexFunc(alike, func(g *RepeatedRule) bool { return SameRule(g.Memory, m) }); i >= 0 {
			alike[i].Repeats = append(alike[i].Repeats, m)
			continue
		}
		group := &RepeatedRule{Memory: m}
		groups, bySubject[subject] = append(groups, group), append(alike, group)
	}
	var repeated []RepeatedRule
	for _, group := range groups {
		if projects := group.Projects(); len(projects) > 1 && !slices.Contains(projects, memory.PersonalProject) {
			repeated = append(repeated, *group)
		}
	}
	return repeated, err
}

// SameRule reports whether either of two memories says nothing that the other does not.
func SameRule(a, b memory.Memory) bool {
	a.Files, b.Files = nil, nil // each project has its own
	first, second := claim.Read(a), claim.Read(b)
	return first.Repeats(second) || second.Repeats(first)
}
