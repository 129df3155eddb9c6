package app

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/text"
)

// noticeChars is how much of the memories' own words a notice has.
const noticeChars = 100

// Notice tells the user what a hook kept and recalled, in a line for each. It is "" if there is nothing or nobody to tell.
func (a App) Notice(ctx context.Context, p agent.Payload, reaction Reaction) (string, error) {
	inSight := slices.Contains([]agent.Moment{agent.AtStart, agent.AtPrompt, agent.BeforeEdit, agent.AfterCall, agent.AtStop}, p.Moment)
	kept, hits := worthANotice(reaction.Judgements), reaction.Injection.Hits
	unmet := unmetLine(reaction.Judgements)
	if !inSight || p.SubagentID != "" || p.Attendance == agent.Unattended || len(kept)+len(hits)+len(unmet) == 0 {
		return "", nil
	}
	if p.Attendance == "" { // its transcript may have told
		session, err := a.Store.SessionRecord(ctx, p.Transcript.SessionID)
		if err == nil && session.Unattended {
			return "", nil
		}
	}
	offer, err := a.offerPersonal(ctx, kept)
	return strings.TrimSpace(unmet + keptLine(kept) + offer + "\n" + recalledLine(hits)), err
}

// worthANotice returns the new notes, and whatever became of a turn that was to be remembered. The agent's own lines are in sight already,
// but not that one has become a draft.
func worthANotice(judgements []capture.Judgement) []retain.Result {
	var results []retain.Result
	for _, j := range judgements {
		m, isNew := j.Result.Memory, j.Result.Decision != retain.Noop
		told := func(r retain.Result) bool { return r.Memory.ID == m.ID || r.Memory.KeptTurnID == m.ID }
		switch {
		case m.ID == "" || !m.Live() || slices.ContainsFunc(results, told):
		case isNew && m.WrittenBy == memory.ByAgent && m.Status != memory.StatusDraft:
		case isNew && (m.Form == memory.FormNote || j.Asked), j.Asked && m.TurnID != j.TurnID:
			results = append(results, j.Result)
		}
	}
	return results
}

// unmetLine says why nothing was kept of a turn that was to be remembered.
func unmetLine(judgements []capture.Judgement) string {
	for _, j := range judgements {
		if j.Asked && j.Result.Decision == "" {
			return "Tacit kept nothing: " + j.Reason + ".\n"
		}
	}
	return ""
}

func keptLine(results []retain.Result) string {
	const mostNamed = 3
	if len(results) == 0 {
		return ""
	}
	if len(results) == 1 && results[0].Decision == retain.Noop {
		return "Tacit knew that already: " + mention(results[0].Memory, noticeChars)
	}
	var parts []string
	for i, r := range results {
		part := bracketed(r.Memory.ID)
		if i < mostNamed {
			part = mention(r.Memory, noticeChars/min(len(results), mostNamed))
		}
		for _, old := range r.Superseded {
			part += " (replaces " + bracketed(old.ID) + ")"
		}
		if r.Memory.Status == memory.StatusDraft {
			part += " (not in use until you approve it: tacit review)"
		}
		parts = append(parts, part)
	}
	return "Tacit kept " + strings.Join(parts, " · ")
}

// offerPersonal speaks up when a rule that was just given is one that another project has too.
func (a App) offerPersonal(ctx context.Context, kept []retain.Result) (string, error) {
	i := slices.IndexFunc(kept, func(r retain.Result) bool { return r.Memory.Type == memory.TypeRule })
	if i < 0 {
		return "", nil
	}
	m := kept[i].Memory
	rule, err := a.RepeatsOf(ctx, m.ID)
	if rule == nil {
		return "", err
	}
	others := slices.DeleteFunc(rule.Projects(), func(name string) bool { return name == m.Project })
	return "\nYou gave that rule in " + shown(others[0], noticeChars) + " too. For every project: tacit edit " +
		memory.ShortID(m.ID) + " --scope personal", nil
}

func recalledLine(hits []recall.Hit) string {
	switch {
	case len(hits) == 0:
		return ""
	case len(hits) == 1 && !hits[0].Stored():
		return "Tacit recalled a fix: " + shown(hits[0].Memory.Gist, noticeChars)
	case len(hits) == 1:
		return "Tacit recalled " + mention(hits[0].Memory, noticeChars)
	}
	line := "Tacit recalled " + text.Count(len(hits), "memory", "memories")
	for _, hit := range hits {
		if hit.Stored() {
			line += " " + bracketed(hit.Memory.ID)
		}
	}
	return line
}

// mention names a memory with at most so many characters of its words.
func mention(m memory.Memory, chars int) string {
	label, words := string(m.Type), m.Gist
	if m.Scope == memory.ScopePersonal {
		label = "personal " + label
	}
	if m.Status != memory.StatusActive {
		label += " (" + string(m.Status) + ")"
	}
	if words == "" {
		words = m.Title
	}
	return bracketed(m.ID) + " " + label + ": " + shown(words, chars)
}

func bracketed(id string) string { return "[" + memory.ShortID(id) + "]" }

// shown makes stored text one line that a terminal takes as text.
func shown(stored string, chars int) string { return text.Clip(recall.Inert(stored), chars) }
