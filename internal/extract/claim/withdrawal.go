package claim

import "slices"

// A Withdrawal takes a rule back, and need not be a rule itself.
type Withdrawal struct {
	named  termSet // "Forget the rule about mocks."
	lifted rule    // "You can push to main now."
}

// Withdrawals reads what the user typed. A prompt that speaks of one occasion has none.
func Withdrawals(prose string) []Withdrawal {
	all := sentences(prose)
	if slices.ContainsFunc(all, func(s sentence) bool { return s.isForOnce() }) {
		return nil
	}
	var found []Withdrawal
	for _, s := range all {
		if s.asks || s.hasAmong("but if when except aber wenn falls") {
			continue
		}
		if w, ok := withdrawalIn(s.phrase); ok {
			found = append(found, w)
		} else if clause, ok := s.givesUp(); ok {
			found = append(found, Withdrawal{lifted: ruleIn(clause)})
		}
	}
	return found
}

// givesUp returns the clause, if any, that ends a habit: "we no longer use pnpm". The other clauses may
// only name what takes its place, since anything else could confine it or put it off.
func (p phrase) givesUp() (found phrase, ok bool) {
	for len(p) > 0 {
		end := 1 + slices.IndexFunc(p, func(w word) bool { return w.pause == ',' || w.pause == ';' })
		if end == 0 {
			end = len(p)
		}
		clause := p[:end]
		p = p[end:]
		_, denies := clause.opensWith("we don't", "we dont", "we do not", "don't", "dont", "do not")
		_, ends := clause.opensWith("we no longer", "stop using")
		if ends || denies && clause.hasAmong("anymore") {
			found = clause
		} else if _, replaces := clause.opensWith("we switched", "we moved", "we use", "use"); !replaces && len(clause.except(openingWords)) > 0 {
			return nil, false
		}
	}
	return found, found != nil
}

// openingWords may come before a withdrawal, and change nothing.
const openingWords = "ok okay actually btw also and oh please just from now on going forward bitte ab jetzt"

func (p phrase) isForOnce() bool {
	_, _, found := p.find("for now", "right now", "this time", "for this", "in this pr", "this one", "this task", "this session", "for the moment", "fuer diese", "fuer diesen")
	return found || p.hasAmong("once today tonight until temporarily exception diesmal heute vorerst ausnahmsweise")
}

// opensWith returns what follows one of the cues, if only words such as "ok" come before it.
func (p phrase) opensWith(cues ...string) (rest phrase, ok bool) {
	before, rest, ok := p.find(cues...)
	return rest, ok && len(before.except(openingWords)) == 0
}

func withdrawalIn(s phrase) (Withdrawal, bool) {
	if rest, ok := s.main().opensWith("you can forget", "forget", "scrap", "disregard", "vergiss"); ok {
		if _, _, cited := rest.find("rule", "what i said", "what i told you", "regel"); cited {
			named := rest.except(ruleWords + " rule said told regel earlier regarding").terms()
			return Withdrawal{named: named}, len(named) > 0
		}
	}
	_, _, lasting := s.find("from now on", "going forward", "anymore", "any more", "no longer", "ab jetzt", "nicht mehr")
	if rest, ok := s.opensWith("i changed my mind", "i've changed my mind"); ok && !rest.hasAmong("this that these it") {
		s, lasting = rest, true
	}
	if _, ok := s.opensWith("you don't need to", "you don't have to", "you do not need to", "you no longer need to", "you no longer have to",
		"you dont need to", "no need to", "du brauchst", "du musst"); ok && lasting && ruleIn(s).forbids {
		return Withdrawal{lifted: ruleIn(s)}, true
	}
	rest, ok := s.opensWith("you can", "you may", "you're allowed to", "you are allowed to", "you are now allowed to", "feel free to",
		"it's ok to", "it's okay to", "it's fine to", "it is fine to", "du darfst")
	lifted := ruleIn(rest)
	// "You can commit now" is the go-ahead that a rule waits for, and leaves it standing.
	changed := s.hasAmong("now again jetzt wieder") && len(lifted.demand.terms()) > 1
	return Withdrawal{lifted: lifted}, ok && !lifted.forbids && (lasting || changed)
}

// NamesRule reports whether the user spoke of the rule itself, as opposed to allowing what it forbids.
func (w Withdrawal) NamesRule() bool { return len(w.named) > 0 }

// Targets returns the rules that are taken back. A rule that is named must be the only one that fits.
func (w Withdrawal) Targets(rules []Claim) []Claim {
	meant := slices.DeleteFunc(slices.Clone(rules), func(c Claim) bool {
		if w.NamesRule() {
			return !w.named.within(c.terms())
		}
		if len(c.gist) != 1 {
			return true
		}
		old := ruleIn(c.gist[0].phrase)
		waitsForLeave := old.forbids && len(old.proviso) > 0 && len(w.lifted.proviso) == 0
		return waitsForLeave || w.lifted.forbids == old.forbids || !w.lifted.reverses(old)
	})
	if w.NamesRule() && len(meant) > 1 {
		return nil
	}
	return meant
}
