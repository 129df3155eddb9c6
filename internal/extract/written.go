package extract

import (
	"slices"

	"github.com/tacit/tacit/internal/memory"
)

// This file weighs the notes that the agent wrote against those picked from the same turn.

// withoutMemoryLines takes the agent's own notes out of a turn, so that the rest is judged as if it had written none.
func withoutMemoryLines(x memory.Exchange) (rest memory.Exchange, written []Note) {
	x.Earlier = slices.Clone(x.Earlier)
	take := func(prose *string) {
		notes, without := MemoryLines(clean(*prose))
		if len(notes) > 0 || without != clean(*prose) {
			*prose = without
		}
		for _, note := range notes {
			if !slices.ContainsFunc(written, func(other Note) bool { return other.Text == note.Text }) {
				written = append(written, note)
			}
		}
	}
	take(&x.Reply)
	for i := range x.Earlier {
		take(&x.Earlier[i])
	}
	return x, written[:min(len(written), maxMemoryLines)]
}

// withWritten puts the agent's own notes in place of the sentences picked from its reply. Where the user
// said the same, the user's words stay. A correction is the agent's, since the user's are "no, that is wrong".
func withWritten(notes, written []Note, x memory.Exchange) []Note {
	if len(written) == 0 {
		return notes
	}
	notes, fuller := withoutFragments(notes, written, x)
	corrects := slices.ContainsFunc(written, func(n Note) bool { return len(n.Replaces) > 0 })
	var kept []Note
	for _, n := range notes {
		same := slices.IndexFunc(written, func(w Note) bool {
			bothRules := n.Type == memory.TypeRule && w.Type == memory.TypeRule
			return (saysMuchOf(n.Text, w.Text) || bothRules && Restates(w.Text, n.Text)) && (n.WrittenBy != memory.ByUser || !slices.Contains(fuller, w.Text))
		})
		asked := n.Trigger == memory.TriggerRemember
		switch {
		case n.WrittenBy == memory.ByUser && same >= 0 && (asked || len(written[same].Replaces) == 0):
			n.Replaces, n.Wrong = written[same].Replaces, written[same].Wrong
			kept, written = append(kept, n), slices.Delete(written, same, same+1)
		case n.WrittenBy == memory.ByUser && (asked || !corrects || n.Type == memory.TypeRule && same < 0):
			kept = append(kept, n)
		case asked && len(written) > 0:
			written[0].Trigger, written[0].Importance = n.Trigger, n.Importance
		case n.WrittenBy == memory.ByCommit && same < 0:
			kept = append(kept, n)
		}
	}
	return append(kept, written...)
}

// withoutFragments finds the agent's rules that have more of what the user typed than the notes in the user's words have.
// It drops those of the user's notes that are only a piece of such a rule, as "No pip here." is of "Use uv, never pip."
func withoutFragments(notes, written []Note, x memory.Exchange) (rest []Note, fuller []string) {
	var noted stances
	for _, n := range notes {
		if n.WrittenBy == memory.ByUser {
			noted = append(noted, stancesOf(n.Text, false)...)
		}
	}
	for _, w := range written {
		if w.Type != memory.TypeRule || len(w.Replaces) > 0 || len(noted) == 0 {
			continue
		}
		typed, rule := Typed(x), stancesOf(w.Text, false)
		if !Supported(w.Text, "", []string{typed}) || rule.count(stancesFrom(remarksIn(typed), forceUnclear).agreesWith) <= rule.count(noted.agreesWith) {
			continue
		}
		fuller = append(fuller, w.Text)
		notes = slices.DeleteFunc(notes, func(n Note) bool {
			own := stancesOf(n.Text, false)
			return n.WrittenBy == memory.ByUser && n.Trigger != memory.TriggerRemember && own.shared(rule) == len(own)
		})
	}
	return notes, fuller
}

// plainlySettles reports whether a picked sentence is so likely a note that the agent should have written one.
func plainlySettles(n Note) bool {
	const likely = 0.6
	return n.WrittenBy == memory.ByReply && n.Importance >= likely && (n.Type == memory.TypeDecision || n.Type == memory.TypeError)
}
