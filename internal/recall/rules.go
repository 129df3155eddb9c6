package recall

import (
	"context"
	"errors"
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
)

// projectsOf returns the scene's project, and the user's personal one if they have any.
func (s Service) projectsOf(ctx context.Context, scene Scene) ([]int64, error) {
	if !scene.Personal {
		return []int64{scene.ProjectID}, nil
	}
	personal, err := s.Store.ProjectID(ctx, memory.LocalOrg, memory.PersonalProject)
	if errors.Is(err, store.ErrNotFound) || personal == scene.ProjectID {
		return []int64{scene.ProjectID}, nil
	}
	return []int64{scene.ProjectID, personal}, err
}

// ForSubagent returns the user's own rules, since a subagent gets no brief.
func (s Service) ForSubagent(ctx context.Context, scene Scene) (Injection, error) {
	budget := scene.Rules.Brief
	if !scene.allows(budget) {
		return Injection{}, nil
	}
	projects, err := s.projectsOf(ctx, scene)
	if err != nil {
		return Injection{}, err
	}
	rules, err := s.Store.Rules(ctx, projects, budget.MaxMemories+spare)
	if err != nil {
		return Injection{}, err
	}
	var picks []pick
	for _, rule := range rules {
		if rule.IsUsersRule() {
			picks = append(picks, s.briefPick(rule))
		}
	}
	return s.offer(ctx, scene, moment{kind: store.InjectedBrief, budget: budget}, picks)
}

// chores are the things that people ask for in a word, and have rules on. The words of one line mean the same chore.
func chores() []string {
	return []string{"commit commits committing", "push pushing", "merge merging", "rebase", "branch", "pr prs pull", "deploy deployment", "release", "publish", "changelog", "migration migrate"}
}

// rulesForChores returns the rules on the chores that a prompt names. "Commit the changes" is too short to match anything else.
func (s Service) rulesForChores(ctx context.Context, projects []int64, query *search.Query) ([]pick, error) {
	const mostRules = 50
	var asked []string
	for _, chore := range chores() {
		terms := search.Analyze(chore)
		if slices.ContainsFunc(query.Concepts, func(c search.Concept) bool { return slices.Contains(terms, c.Forms[0].Term) }) {
			asked = append(asked, terms...)
		}
	}
	if len(asked) == 0 {
		return nil, nil
	}
	rules, err := s.Store.Rules(ctx, projects, mostRules)
	var picks []pick
	for _, rule := range rules {
		if slices.ContainsFunc(slices.Collect(search.Terms(rule.Terms)), func(term string) bool { return slices.Contains(asked, term) }) {
			picks = append(picks, pick{Candidate: rule, tier: promptRule, score: rule.Importance, why: "a rule on what the prompt asks for"})
		}
	}
	return picks, err
}
