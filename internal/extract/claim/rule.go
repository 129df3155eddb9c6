package claim

import (
	"slices"
	"strings"
)

// A rule is a standing instruction, taken apart.
type rule struct {
	demand    phrase // what is to be done or left, with where and when
	forbids   bool
	proviso   termSet // of "unless I ask" or "without asking"; all words for asking are one term
	inPlaceOf bool    // it says "instead", and not of what
	changes   bool    // it says "from now on" or the like, and not "also"
	rejected  phrase  // "spaces" in "use tabs, not spaces, for Go"
	purpose   phrase  // "for Go" there
}

// ruleWords make a sentence a rule or a permission, and say nothing of its subject.
const ruleWords = "feel free fine ok okay allowed forward future like want love mind ahead go can may anything everything ever again " +
	"need needs necessary required make sure remember repos repositories projects directly darfst brauchst musst ab sofort zukunft kuenftig"

const askingWords = "ask asks asked asking permission approval approve confirmation confirm confirming tell told say fragen nachfragen rueckfrage erlaubnis"

func asking() termSet { return termSet{{plain: "ask"}} }

func ruleIn(s phrase) rule {
	before, rejected, after := s.main().aroundRejected()
	p := slices.Concat(before, after)
	r := rule{inPlaceOf: p.hasAmong("instead stattdessen"), rejected: rejected.except(ruleWords), purpose: after}
	r.changes = p.hasAmong("now forward instead future jetzt sofort stattdessen") && !s.hasAmong("also too well auch")
	if before, after, ok := p.find("unless", "without", "ohne"); ok && len(before.contentWords()) > 0 {
		p, r.proviso = before, after.terms()
		if after.hasAmong(askingWords) {
			r.proviso = asking()
		}
	}
	const prohibitions = "dont stop avoid"
	r.forbids = p.has(isNegation) || p.hasAmong(prohibitions)
	// "Ask before you commit" and "only commit when I ask" forbid it without asking.
	if before, after, ok := p.find("before"); ok && before.hasAmong(askingWords) && len(before.except(ruleWords+" "+prohibitions).terms()) == 1 {
		p, r.proviso, r.forbids = after, asking(), !r.forbids
	} else if before, after, ok := p.find("when", "if"); ok && !r.forbids && p.hasAmong("only") && after.hasAmong(askingWords) {
		p, r.proviso, r.forbids = before, asking(), true
	}
	r.demand = slices.DeleteFunc(p.except(ruleWords+" "+prohibitions+" stattdessen"), func(w word) bool { return isNegation(w.text) })
	return r
}

// aroundRejected parts "use tabs, not spaces, for Go" into "use tabs", "spaces" and "for Go".
func (p phrase) aroundRejected() (before, rejected, rest phrase) {
	before, after, ok := p.find("instead of", "rather than", "statt")
	if !ok {
		before, after, ok = p.find("not", "nicht")
		ok = ok && len(before) > 0 && before[len(before)-1].pause == ','
	}
	rejected, rest = after.leading()
	if !ok || len(rejected) == 0 || len(before.except(ruleWords).contentWords()) == 0 {
		return p, nil, nil
	}
	return before, rejected, rest
}

// Reverses reports whether one rule allows what another forbids, or the other way round, or asks for its alternative.
func (c Claim) Reverses(old Claim) bool {
	return len(c.gist) > 0 && len(old.gist) > 0 && ruleIn(c.gist[0].phrase).reverses(ruleIn(old.gist[0].phrase))
}

func (r rule) reverses(old rule) bool {
	switch {
	case r.forbids && old.forbids:
		return false
	case r.forbids:
		return r.rulesOut(old)
	case old.forbids:
		return old.rulesOut(r)
	}
	return r.isAlternativeTo(old) || r.inPlaceOf && r.variesOneName(old) || r.rejects(old) || r.changes && r.variesOneNumber(old)
}

// rejects reports whether an old rule asks for what this one turns down, and otherwise for the same. With a narrower purpose it is an exception.
func (r rule) rejects(old rule) bool {
	now, then := r.demand.terms(), old.demand.terms()
	dropped := r.rejected.terms().without(now)
	return len(dropped) > 0 && dropped.within(then) && then.without(dropped).within(now) && r.purpose.except(ruleWords).terms().within(then)
}

// variesOneNumber reports whether two rules differ in a single value: "use Node 18" and "use Node 22".
func (r rule) variesOneNumber(old rule) bool {
	now, then := r.demand.terms(), old.demand.terms()
	added, lost := now.without(then), then.without(now)
	if len(added) != 1 || len(lost) != 1 || len(now) < 2 {
		return false
	}
	unit := func(t term) (string, bool) {
		rest := strings.TrimLeft(t.plain, "0123456789.")
		return rest, rest != t.plain
	}
	newUnit, isNumber := unit(added[0])
	oldUnit, wasNumber := unit(lost[0])
	return isNumber && wasNumber && newUnit == oldUnit
}

// rulesOut reports whether a prohibition leaves no room for a rule on the same subject.
func (r rule) rulesOut(order rule) bool {
	subject := r.demand.terms()
	switch {
	case len(subject) == 0:
		return false
	case len(r.proviso) == 0:
		return r.demand.demandsSame(order.demand)
	case len(order.proviso) > 0 && r.proviso.shared(order.proviso) == 0, len(order.proviso) == 0 && !r.proviso.same(asking()):
		return false // "Never push without running the tests" and "Always push" can both be followed
	}
	// What is done at every turn is done without being asked for.
	routine, _, _ := order.demand.find("after every", "after each", "nach jeder", "nach jedem")
	return r.demand.demandsSame(order.demand) || r.proviso.same(asking()) && subject.same(routine.terms())
}

// demandsSame minds the order too: to test before committing is not to commit before testing.
func (p phrase) demandsSame(other phrase) bool {
	for _, joint := range [...]string{"before", "after", "into"} {
		_, object, _ := p.find(joint)
		_, otherObject, _ := other.find(joint)
		if !object.terms().same(otherObject.terms()) {
			return false
		}
	}
	return p.terms().same(other.terms())
}

// alternatives has a line for each matter in which one choice excludes the others: the choices, and after
// the colon the words that only name the matter. Two rules that differ in any other word can both hold.
const alternatives = `tabs tab | spaces leerzeichen : indent indents indentation indenting einrueckung einruecken
british uk britische | american us amerikanische : english spelling schreibweise
short shorter brief concise terse kurz kurze knappe | long longer detailed verbose thorough lang lange ausfuehrlich ausfuehrliche : keep write give
small | large big : keep
single einfache | double doppelte :
lowercase | uppercase :
camelcase | snake_case | kebab-case | pascalcase :
relative | absolute :
english englisch | german deutsch | french | spanish : write
npm | pnpm | yarn | bun : package manager
pip | uv | poetry : package manager
jest | vitest | mocha :
pytest | unittest :`

func (r rule) isAlternativeTo(old rule) bool {
	for line := range strings.SplitSeq(alternatives, "\n") {
		choices, matter, _ := strings.Cut(line, ":")
		now, then := r.demand.choiceAmong(choices), old.demand.choiceAmong(choices)
		if now == "" || then == "" || now == then {
			continue
		}
		rest, oldRest := r.demand.beyond(now+matter), old.demand.beyond(then+matter)
		if rest.same(oldRest) {
			return true
		}
	}
	return false
}

// choiceAmong returns the words of the one choice that p names, in backticks or not.
func (p phrase) choiceAmong(choices string) (named string) {
	for choice := range strings.SplitSeq(choices, "|") {
		if p.plain().hasAmong(choice) {
			if named != "" {
				return ""
			}
			named = choice
		}
	}
	return named
}

func (p phrase) beyond(list string) termSet { return p.plain().except(list).terms() }

func (p phrase) plain() phrase {
	p = slices.Clone(p)
	for i := range p {
		p[i].code = false
	}
	return p
}

// variesOneName reports whether two rules give different things for one purpose: "use A for the logs" and "use B for the logs".
func (r rule) variesOneName(old rule) bool {
	split := func(p phrase) (thing, purpose termSet) {
		before, after, _ := p.find("for", "as", "in", "before", "after", "when", "fuer")
		return before.terms(), after.terms()
	}
	thing, purpose := split(r.demand)
	oldThing, oldPurpose := split(old.demand)
	// The tests may be run, named and written in many ways, so the two must share their verb too.
	sameVerb := thing.shared(oldThing) > 0 || r.demand.has(isChoice) && old.demand.has(isChoice)
	return len(purpose) > 0 && purpose.same(oldPurpose) && sameVerb && len(thing.without(oldThing)) == 1 && len(oldThing.without(thing)) == 1
}
