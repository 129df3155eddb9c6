package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
)

// A PinCheck says what the brief of a new session makes of a pinned memory.
type PinCheck struct {
	WhyNot  string // why it is missing, or "" if it is there
	Crowded string // if it is there: which other pins have no room, or ""
}

// CheckPin tries the next brief.
func (a App) CheckPin(ctx context.Context, session Trial, m memory.Memory) (PinCheck, error) {
	if !m.Live() {
		return PinCheck{WhyNot: fmt.Sprintf("it is %s, so restore it first", m.Status)}, nil
	}
	session.Unanswered = true
	result, err := a.Try(ctx, session)
	if err != nil {
		return PinCheck{}, err
	}
	loaded := recall.NewLoaded(func() []agent.TextFile {
		if session.Dir == "" {
			return nil
		}
		return trialAgent{like: a.Agents}.Instructions(session.Dir, session.Dir)
	})
	if why, _ := result.whyNotBriefed(m, loaded); why != "" {
		return PinCheck{WhyNot: why}, nil
	}
	const mostNamed = 5
	pins, err := a.Store.Memories(ctx, store.Filter{Scope: store.Scope{ProjectIDs: []int64{m.ProjectID}}, Pinned: true})
	var crowded []string
	for _, pin := range pins {
		if _, full := result.whyNotBriefed(pin, loaded); full {
			crowded = append(crowded, memory.ShortID(pin.ID))
		}
	}
	if len(crowded) == 0 {
		return PinCheck{}, err
	}
	if len(crowded) > mostNamed {
		crowded = append(crowded[:mostNamed], "and more")
	}
	return PinCheck{Crowded: "pins that have no room in the brief: " + strings.Join(crowded, ", ")}, err
}

// whyNotBriefed also reports whether the reason is want of room.
func (r TrialResult) whyNotBriefed(m memory.Memory, loaded *recall.Loaded) (why string, full bool) {
	rules := r.Settings.Recall
	switch {
	case r.briefed(recall.Hit{Memory: m}):
		return "", false
	case r.Silence != "":
		return r.Silence, false
	case !rules.Enabled || !rules.Brief.Enabled:
		return "the brief is switched off in the settings", false
	case loaded.Has(m):
		return "the agent's own files, such as CLAUDE.md, already say it", false
	case slices.ContainsFunc(r.Brief.Hits, func(h recall.Hit) bool { return h.Memory.Gist == m.Gist }):
		return "another line of the brief says the same", false
	}
	return fmt.Sprintf("the brief is full at %d memories or %d characters, so unpin another or raise recall.brief.maxMemories and maxChars",
		rules.Brief.MaxMemories, rules.Brief.MaxChars), true
}
