package claim

import "slices"

// A change is a report that something is no longer used: "We moved from Redis to Postgres for the queue".
type change struct {
	dropped  phrase // Redis
	adopted  phrase // Postgres; it may be empty
	topic    phrase // the rest of the clause
	explicit bool   // it has a verb of change
	denial   bool   // it only says that the thing is used no longer
}

func changeIn(clause phrase) (change, bool) {
	clause = withoutException(clause)
	if clause.has(isHedge) {
		return change{}, false
	}
	readers := []func(phrase) (change, bool){moved, replaced, preferred, abandoned}
	if clause.has(isNegation) {
		readers = []func(phrase) (change, bool){discontinued, contrasted}
	}
	for _, read := range readers {
		if ch, ok := read(clause); ok && len(ch.dropped) > 0 {
			return ch, true
		}
	}
	return change{}, false
}

// withoutException cuts off what stays as it was: "… and kept Redis for the cache".
func withoutException(clause phrase) phrase {
	for i := clause.index(isException); i > 0; i-- {
		if clause[i-1].pause != 0 || isConjunction(clause[i].text) || clause[i].text == "except" || clause[i].text == "ausser" {
			return clause[:i]
		}
	}
	return clause
}

// moved reads "moved from A to B", "switched to B from A" and "von A auf B umgestellt".
func moved(clause phrase) (ch change, ok bool) {
	before, after, ok := clause.find("from", "off", "von", "vom")
	if !ok || !clause.has(isMove) {
		return ch, false
	}
	ch.dropped, after = after.leading()
	ch.topic, ch.explicit = slices.Concat(before, after), true
	if between, rest, ok := after.find("to", "auf", "zu", "zum", "zur", "nach"); ok {
		ch.adopted, rest = rest.leading()
		ch.topic = slices.Concat(before, between, rest)
	} else if start, rest, ok := before.find("to"); ok {
		ch.adopted, rest = rest.leading()
		ch.topic = slices.Concat(start, rest, after)
	}
	return ch, true
}

// replaced reads "replaced A with B", "A was replaced by B", "B replaces A" and "A durch B ersetzt".
func replaced(clause phrase) (ch change, ok bool) {
	ch.explicit = true
	before, after, ok := clause.find("replaced by", "replaced with")
	if _, _, german := clause.find("ersetzt", "ersetzen", "abgeloest"); german {
		before, after, ok = clause.find("durch")
	}
	if ok {
		// In "Redis für die Queue durch Postgres" the topic stands between the two.
		subject, topic, hasTopic := before.find("for", "fuer", "als")
		if !hasTopic || len(subject.contentWords()) == 0 {
			subject, topic = before, nil
		}
		before, ch.dropped = subject.trailing()
		ch.adopted, after = after.leading()
		ch.topic = slices.Concat(before, topic, after)
		return ch, true
	}
	before, after, ok = clause.find("replaces", "ersetzt")
	if ok {
		before, ch.adopted = before.trailing()
		ch.dropped, after = after.leading()
		ch.topic = slices.Concat(before, after)
		return ch, true
	}
	before, after, _ = clause.find("replaced", "swapped", "renamed")
	ch.dropped, after = after.leading()
	between, after, ok := after.find("with", "by", "to", "for")
	ch.adopted, after = after.leading()
	if len(after) > 0 && isConjunction(after[0].text) { // what else was done says nothing of the purpose
		after = nil
	}
	ch.topic = slices.Concat(before, between, after)
	return ch, ok
}

// preferred reads "use B instead of A", "B statt A" and "chose B over A for the queue".
func preferred(clause phrase) (change, bool) {
	if before, after, ok := clause.find("instead of", "rather than", "anstelle von", "anstelle", "anstatt", "statt"); ok {
		return chosenAgainst(before, after)
	}
	before, after, _ := clause.find("over")
	ch, ok := chosenAgainst(before, after)
	return ch, ok && before.has(isPick) && len(ch.topic.contentWords()) > 0
}

// contrasted reads "use B, not A" and "wir nutzen B, nicht A".
func contrasted(clause phrase) (change, bool) {
	before, after, _ := clause.find("not", "nicht")
	if len(before) == 0 || before[len(before)-1].pause != ',' || before.has(isNegation) || after.has(isNegation) {
		return change{}, false
	}
	ch, ok := chosenAgainst(before, after)
	return ch, ok && len(ch.adopted) > 0
}

// chosenAgainst reads a choice, and what is turned down for it.
func chosenAgainst(before, after phrase) (ch change, ok bool) {
	verb := before.index(isChoice)
	if verb < 0 {
		return ch, false
	}
	ch.dropped, after = after.leading()
	var between phrase
	ch.adopted, between = before[verb+1:].leading()
	if len(ch.adopted) == 0 {
		between, ch.adopted = between.trailing()
	}
	ch.topic = slices.Concat(before[:verb], between, after)
	return ch, true
}

// abandoned reads "stopped using A" and "we dropped A".
func abandoned(clause phrase) (ch change, ok bool) {
	before, after, ok := clause.find("stopped using", "we dropped", "we abandoned")
	ch.dropped, after = after.leading()
	ch.topic = slices.Concat(before, after)
	return ch, ok
}

// discontinued reads "no longer use A", "A is no longer used", "don't use A anymore" and "A nicht mehr".
func discontinued(clause phrase) (ch change, ok bool) {
	verb := clause.index(isChoice)
	ch.denial = clause.has(isNoLonger)
	if !ch.denial || verb < 0 {
		return ch, false
	}
	before, after := clause[:verb], clause[verb+1:]
	if between, rest, ok := after.find("kein", "keine", "keinen"); ok {
		before, after = slices.Concat(before, between), rest
	}
	ch.dropped, after = after.leading()
	if len(ch.dropped) == 0 {
		ch.dropped, before = before.leading()
	}
	ch.topic = slices.Concat(before, after)
	return ch, true
}

// affirmed returns what a clause says is so, without what it turns down, and whether it states a choice.
func affirmed(clause phrase) (kept phrase, chosen bool) {
	if ch, ok := changeIn(clause); ok {
		if len(ch.adopted) == 0 {
			return nil, false
		}
		return slices.Concat(ch.adopted, ch.topic), true
	}
	if before, after, ok := clause.find("over", "not", "gegenueber", "nicht"); ok && len(before.contentWords()) > 0 && before.has(isChoice) {
		if rejected, rest := after.leading(); len(rejected) > 0 {
			clause = slices.Concat(before, rest)
		}
	}
	if clause.has(isNegation) {
		return nil, false
	}
	return clause, clause.has(isChoice)
}

// A fit is how well an earlier memory matches a change.
type fit int

const (
	unrelated fit = iota
	possible      // it chose the dropped thing, and the change does not say for what it was dropped
	certain
)

// outdates returns the earlier memories that chose what the change drops, for the same purpose.
func (ch change) outdates(by Claim, earlier []Claim) []Claim {
	found, dropped := map[fit][]Claim{}, ch.dropped.terms()
	ct := changeTerms{dropped, ch.adopted.terms().without(dropped), ch.topic.terms().without(dropped), by.terms()}
	for _, old := range earlier {
		f := ct.fitOf(old)
		found[f] = append(found[f], old)
	}
	// A bare "We switched from npm to pnpm" means the one use of npm that is known, if there is only one.
	if len(found[certain]) == 0 && len(found[possible]) == 1 && ct.whole.within(slices.Concat(ct.dropped, ct.adopted)) {
		return found[possible]
	}
	return found[certain]
}

// changeTerms are those of a change's parts, and of the whole gist that reports it.
type changeTerms struct{ dropped, adopted, topic, whole termSet }

func (ct changeTerms) fitOf(old Claim) fit {
	best := unrelated
	for _, s := range old.gist {
		clause, chosen := affirmed(s.main())
		said := clause.terms()
		switch {
		case s.asks:
		case len(ct.adopted) > 0 && ct.adopted.within(said) && (chosen || ct.dropped.within(said)): // it knows of the change
			return unrelated
		case chosen && said.within(ct.dropped) && ct.dropped.within(said) && len(ct.adopted) > 0 && ct.adopted.within(s.main().terms()):
			return certain // it chose between the same two
		case ct.dropped.within(said):
			best = max(best, ct.fitOfPurpose(old, said.without(ct.dropped).without(ct.adopted), chosen && !clause.has(isConjunction)))
		case chosen && clause.has(isPick): // it holds another decision, which would be lost with it
			return unrelated
		}
	}
	return best
}

// fitOfPurpose compares the change's topic with what the dropped thing was there for.
func (ct changeTerms) fitOfPurpose(old Claim, purpose termSet, soleChoice bool) fit {
	const mostExtra = 2 // "the queue" may mean "the background jobs queue"
	topic := ct.topic
	narrower := soleChoice && len(purpose.without(topic)) <= mostExtra
	switch {
	case len(purpose) == 0 && (!soleChoice && len(ct.dropped) == 1 || !topic.within(old.terms())):
		return unrelated
	case purpose.within(topic):
		return certain
	case len(topic) > 0 && topic.within(purpose) && narrower:
		return certain
	case len(topic) > 0 || !soleChoice:
		return unrelated
	case purpose.within(ct.whole), narrower && len(ct.dropped) > 1:
		return certain
	}
	return possible
}
