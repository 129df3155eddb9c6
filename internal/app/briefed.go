package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
)

// WhyNotBriefed says why a pinned memory would be missing from the brief of a new session, or returns "" if it would be there.
func (a App) WhyNotBriefed(ctx context.Context, session Trial, m memory.Memory) (string, error) {
	if !m.Live() {
		return fmt.Sprintf("it is %s, so restore it first", m.Status), nil
	}
	session.Unanswered = true
	result, err := a.Try(ctx, session)
	if err != nil {
		return "", err
	}
	rules, given := result.Settings.Recall, result.Brief.Hits
	switch {
	case result.briefed(recall.Hit{Memory: m}):
		return "", nil
	case result.Silence != "":
		return result.Silence, nil
	case !rules.Enabled || !rules.Brief.Enabled:
		return "the brief is switched off in the settings", nil
	case session.Dir != "" && recall.NewLoaded(func() []agent.TextFile {
		return trialAgent{like: a.Agents}.Instructions(session.Dir, session.Dir)
	}).Has(m):
		return "the agent's own files, such as CLAUDE.md, already say it", nil
	case slices.ContainsFunc(given, func(h recall.Hit) bool { return h.Memory.Gist == m.Gist }):
		return "another line of the brief says the same", nil
	}
	return fmt.Sprintf("the brief is full at %d memories or %d characters, so unpin another or raise recall.brief.maxMemories and maxChars",
		rules.Brief.MaxMemories, rules.Brief.MaxChars), nil
}
