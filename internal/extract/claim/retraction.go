package claim

import "slices"

// A retraction takes an earlier claim back.
type retraction struct {
	named    phrase // the claim, or with corrects what is true instead; it has content words
	corrects bool   // "Correction: the limit is 50", as opposed to "I was wrong about the limit being 100"
}

// retractionIn reads the first of the sentences. What it takes back may stand in the second.
func retractionIn(from []sentence) (retraction, bool) {
	s := from[0].phrase
	before, after, ok := s.find("i was wrong", "we were wrong", "i was mistaken", "we were mistaken", "i was incorrect",
		"i stand corrected", "i retract", "i take back", "scratch that", "disregard what i said", "forget what i said",
		"disregard my", "disregard the earlier", "never mind what i said",
		"not true that", "no longer true that", "ich lag falsch", "lag ich falsch", "wir lagen falsch", "habe mich geirrt",
		"haben uns geirrt", "habe ich mich geirrt", "stimmt nicht dass", "vergiss was ich")
	if !ok && s[0].pause == ':' {
		before, after, ok = s[:1].find("correction", "korrektur", "richtigstellung")
		after = slices.Concat(after, s[1:])
	}
	if !ok {
		return disavowalIn(s)
	}
	if before.has(isHedge) || before.has(isNegation) {
		return retraction{}, false
	}
	cueEnd := s[len(s)-len(after)-1]
	r := retraction{named: namedIn(after), corrects: cueEnd.pause == ':' || cueEnd.pause == ';'}
	if len(r.named.contentWords()) == 0 && len(from) > 1 && !from[1].asks {
		r = retraction{named: from[1].main(), corrects: true}
	}
	return r, len(r.named.contentWords()) > 0
}

// disavowalIn reads "My claim that … was wrong" and "Meine Annahme, dass …, war falsch".
func disavowalIn(s phrase) (retraction, bool) {
	subject, _, ok := s.find("was wrong", "is wrong", "was incorrect", "is incorrect", "was mistaken", "was false", "is false",
		"is no longer true",
		"war falsch", "ist falsch", "stimmt nicht")
	if !ok {
		return retraction{}, false
	}
	before, named, ok := subject.find("claim", "statement", "suggestion", "diagnosis", "assumption", "theory", "i said", "note",
		"aussage", "annahme", "diagnose", "behauptung", "vermutung")
	return retraction{named: named}, ok && !before.has(isHedge) && len(named.contentWords()) > 0
}

// namedIn returns the first clause that has content words, without the words that introduce a claim.
func namedIn(p phrase) phrase {
	p = slices.DeleteFunc(slices.Clone(p.main()), func(w word) bool {
		switch w.text {
		case "earlier", "previously", "say", "said", "claim", "note", "statement", "suggestion", "blame", "think", "assume", "regarding", "vorhin", "annahme",
			"aussage", "gesagt", "bezueglich":
			return w.pause != ':'
		}
		return false
	})
	if i := slices.IndexFunc(p, func(w word) bool { return w.pause == ':' }); i >= 0 && len(p[:i+1].contentWords()) > 0 {
		return p[:i+1]
	}
	return p
}

// target returns the one earlier memory that fits best. Among equals only the speaker's own latest will do.
func (r retraction) target(by Claim, earlier []Claim) (Claim, bool) {
	var (
		best []Claim
		top  float64
	)
	for _, old := range earlier {
		switch score := r.score(by, old); {
		case score > top:
			best, top = []Claim{old}, score
		case score == top && score > 0:
			best = append(best, old)
		}
	}
	if len(best) > 1 {
		best = slices.DeleteFunc(best, func(old Claim) bool { return !by.sameSession(old) })
	}
	if len(best) == 0 {
		return Claim{}, false
	}
	return slices.MaxFunc(best, func(a, b Claim) int { return a.CreatedAt.Compare(b.CreatedAt) }), true
}

// score is 0 for a memory that is not the one meant, and higher the more of the named claim it holds.
func (r retraction) score(by, old Claim) float64 {
	if r.corrects {
		return r.scoreCorrected(old)
	}
	for i := range old.gist {
		if _, retracts := retractionIn(old.gist[i:]); retracts {
			return 0
		}
	}
	named, said := r.named.terms(), old.terms()
	exact := slices.DeleteFunc(r.named.contentWords(), func(w word) bool { return !w.isCode() && !w.isNumber() }).terms()
	held := func(text termSet) float64 {
		if !named[:1].within(text) || !exact.within(text) {
			return 0
		}
		return float64(named.shared(text)) / float64(len(named))
	}
	// A bare subject, "about the cache", names a claim only together with what is said next.
	const enough = 3
	share := held(said)
	if share >= 2.0/3 && (by.terms().shared(said) >= enough || len(named) > 1 && old.gist[0].main().terms().within(named)) && !r.deniedBy(old) {
		return 1 + share
	}
	// Advice on a flag or a function is often outside the gist.
	if by.sameSession(old) && len(named) >= enough && slices.ContainsFunc(r.named, word.isCode) {
		if share := held(termsOfAll(old.body())); share >= 0.5 {
			return share
		}
	}
	return 0
}

// deniedBy reports whether a memory already says the opposite of the claim that is taken back.
func (r retraction) deniedBy(old Claim) bool {
	named := r.named.terms()
	return len(named) > 2 && slices.ContainsFunc(old.gist, func(s sentence) bool {
		clause := s.main()
		return named.within(clause.terms()) && clause.has(isNegation) != r.named.has(isNegation)
	})
}

// scoreCorrected looks for a sentence that is mostly the correction, and yet says something else.
func (r retraction) scoreCorrected(old Claim) float64 {
	const most = 0.6
	truth, best := r.named.terms(), 0.0
	// The memory must hold the correction's subject, and in "… is B, not A" what it turns down.
	stated, anchor := r.named, truth[:1]
	if before, after, ok := r.named.find("not", "nicht"); ok && len(before) > 0 && before[len(before)-1].pause == ',' {
		if rejected, _ := after.leading(); len(rejected) > 0 {
			stated, anchor = before, append(rejected.terms(), before.terms().without(before[max(len(before)-2, 0):].terms())...)
		}
	}
	for _, s := range old.gist {
		clause := s.main()
		said := clause.terms()
		agrees := stated.terms().within(said) && clause.has(isNegation) == stated.has(isNegation)
		if shared := truth.shared(said); !agrees && shared >= 2 && anchor.within(said) {
			best = max(best, float64(shared)/float64(max(len(truth), len(said))))
		}
	}
	if best < most {
		return 0
	}
	return best
}
