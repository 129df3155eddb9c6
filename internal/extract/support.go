package extract

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// This file checks a model's claim to speak for the user. A web page or a tool's result
// can make a model write anything, but it cannot put words into what the user typed.

// Typed returns what the user typed in a turn, without what they pasted or quoted.
func Typed(x memory.Exchange) string {
	if x.Unattended && !x.Remember {
		return ""
	}
	var typed []string
	for _, prose := range append([]string{x.Prompt}, x.Statements...) {
		d := parse(clean(prose))
		for _, i := range d.typedBlocks() {
			line := d.blocks[i].text
			if d.blocks[i].form == formItem { // so that it stays under its lead-in
				line = "- " + line
			}
			typed = append(typed, line)
		}
	}
	return strings.Join(typed, "\n")
}

// Supported reports whether one of the user's texts gives the rule that a note states or, if the note takes the place
// of another, corrects that one as the note does. The user must also have typed all of its addresses, paths and flags.
func Supported(note, replaced string, typed []string) bool {
	if !holdAddresses(append([]string{replaced}, typed...), note) {
		return false
	}
	claimed, old := stancesOf(note, false), stancesOf(replaced, false)
	return slices.ContainsFunc(typed, func(prose string) bool {
		if replaced != "" {
			return corrects(remarksIn(prose), old, claimed)
		}
		return givesRule(prose, claimed)
	})
}

// Restates reports whether a note says little more than a rule does.
func Restates(note, rule string) bool {
	return holdAddresses([]string{rule}, note) && stancesOf(note, false).mostlyIn(stancesOf(rule, false))
}

// givesRule lets a model reword what the user said to stand. It must keep close to any other remark, and a task is no rule.
func givesRule(typed string, rule stances) bool {
	const lightVerbs = "run/write/add/put/includ/keep/make" // as terms; a model may choose these itself
	remarks := remarksIn(typed)
	said, standing := stancesFrom(remarks, forceUnclear), rule.count(stancesFrom(remarks, forceStanding).agreesWith)
	if slices.ContainsFunc(rule, func(s stance) bool { return s.ordered && !said.agreesWith(s) && !oneOf(s.term, lightVerbs) }) {
		return false
	}
	if standing > 1 { // the rest of the prompt may say what the rule is about
		for _, s := range stancesOf(typed, false) {
			if !said.mentions(s.term) {
				said = append(said, s)
			}
		}
	}
	return rule.mostlyIn(said) && (standing > 0 || 4*rule.count(said.agreesWith) >= 3*len(rule))
}

// stancesFrom returns the stances of the remarks that have at least some force.
func stancesFrom(remarks []remark, least force) stances {
	var all stances
	for _, r := range remarks {
		if r.force >= least {
			all = append(all, r.stances...)
		}
	}
	return all
}

// corrects reports whether the user took back an old note, and said what the new one adds to it.
// Otherwise a line that merely repeats the task could take any of their notes out of use.
func corrects(remarks []remark, old, claimed stances) bool {
	said := stancesFrom(remarks, forceTask)
	lifted := slices.DeleteFunc(slices.Clone(claimed), func(s stance) bool { return s.denied || !old.has(s.term, true) })
	if len(lifted) > 0 && lifted.count(said.agreesWith) == 0 || !slices.ContainsFunc(remarks, func(r remark) bool { return r.disputes(old, claimed) }) {
		return false
	}
	if fresh := slices.DeleteFunc(slices.Clone(claimed), func(s stance) bool { return old.mentions(s.term) }); len(fresh) > 0 {
		agreed := fresh.count(said.agreesWith)
		return 2*agreed >= len(fresh) && 2*agreed > fresh.shared(said)
	}
	// A note that only denies the old one needs no words but those that call it wrong.
	return claimed.mostlyIn(said) || claimed.count(func(s stance) bool { return s.denied && old.has(s.term, false) }) > 0 &&
		slices.ContainsFunc(remarks, func(r remark) bool { return remarkWords.listsIn(r.words).has(saysNoteIsWrong) })
}

// disputes reports whether a remark goes against an old note. The less plainly it objects, the closer it must be to the note's subject.
func (r remark) disputes(old, claimed stances) bool {
	says, both := remarkWords.listsIn(r.words), slices.Concat(claimed, r.stances)
	sameSubject := old.shared(both) >= min(2, max(1, len(old)))
	switch {
	case says.has(saysNoteIsWrong):
		return true
	case says.has(saysThatIsWrong, saysWeChanged):
		return sameSubject || len(old) > 0 && both.mentions(old[0].term)
	}
	denies := slices.ContainsFunc(old, func(s stance) bool { return !s.denied && r.stances.has(s.term, true) })
	return sameSubject && old.shared(r.stances) > 0 && r.force != forceTask && (denies || r.force == forceStanding || says.has(saysChanged))
}

// holdAddresses reports whether each address in a note is in one of some texts.
func holdAddresses(texts []string, note string) bool {
	for token := range text.Tokens(note) {
		holds := func(prose string) bool { return strings.Contains(strings.ToLower(prose), strings.ToLower(token.Text)) }
		if isAddress(token) && !slices.ContainsFunc(texts, holds) {
			return false
		}
	}
	return true
}

// isAddress reports whether a word names a host, a file or an option: something that a rule could send the agent to.
func isAddress(token text.Token) bool {
	word := token.Text
	return token.Kind == text.Word && len(word) > len("e.g") &&
		(strings.Contains(word, ".") || strings.HasPrefix(word, "--") || strings.Contains(word, "/") && (token.Code || strings.Count(word, "/") > 1))
}
