package extract

import (
	"slices"
	"strings"
)

// breaksHabit reports whether the sentence calls off a way of working, as "stop adding comments" and "you keep guessing" do.
func (s sentence) breaksHabit() bool {
	if slices.Contains(s.words, "just") && slices.Contains(s.words, "and") { // "stop reading and just fix it" steers one step
		return false
	}
	for i := 0; i+2 < len(s.words); i++ {
		opens := i == 0 || oneOf(s.words[i-1], pause+"/please/and/so")
		calls := opens && oneOf(s.words[i], "stop/quit") || i > 0 && s.words[i-1] == "you" && s.words[i] == "keep"
		if verb := s.words[i+1]; calls && strings.HasSuffix(verb, "ing") && !oneOf(verb, "everything/anything/working/waiting/looking/searching/staging/going") {
			return true
		}
	}
	return false
}

// abstains reports whether the sentence says what the team does not do, as "we don't mock the clock" does.
func (s sentence) abstains() bool {
	const states = "know/have/need/see/get/want/care/seem/understand/think/even/really/currently/actually/got/saw/had/did/ran/found/heard"
	for i := 0; i+3 < len(s.words); i++ {
		if i > 0 && s.words[i-1] != pause {
			continue
		}
		switch rest := s.words[i+1:]; s.words[i] {
		case "we":
			if oneOf(rest[0], "don't/dont/never") && !oneOf(rest[1], states) && !isPastTense(rest[1]) {
				return true
			}
		case "wir":
			if !oneOf(rest[0], "haben/hatten/sind/waren/brauchen/sehen/bekommen/kriegen/finden/wissen/koennen") && oneOf(rest[1], "kein/keine/keinen/hier") {
				return true
			}
		}
	}
	return false
}

// bans reports whether the sentence forbids something without a verb, as "no globals in handlers" does.
// With words of trouble or work, the same shape reports: "no errors in the log".
func (s sentence) bans() bool {
	const observed = "luck/output/response/data/results/difference/effect/idea/need/sign/rows/logs/entries/ahnung/ausgabe/antwort/daten/treffer/aenderung"
	w := s.words
	if len(w) < 4 || !oneOf(w[0], "no/kein/keine") || oneOf(w[1], pause+"/"+observed) || countContentWords(w[1:2]) == 0 || cuesOf(w[1:]).has(cueFault, cueBefore, cueSelf) || s.form().has(isSymptom, isPassing) {
		return false
	}
	// An article points at one place on the screen, and a rule speaks of all.
	at := slices.IndexFunc(w, func(word string) bool { return oneOf(word, "in/without/outside/ohne/ausserhalb") })
	several := at > 1 && (w[0] != "no" || w[at-1] == name || strings.HasSuffix(w[at-1], "s") || oneOf(w[at-1], "code/logic/sql/state"))
	return several && at <= ample && at+1 < len(w) && !oneOf(w[at+1], "the/my/der/dem/den/meinem/meiner")
}

// ordersInGerman reports whether an imperative has "immer" or "nie". Its verb comes first, which shows
// in what comes second: an object or an adverb, where a report has its verb.
func (s sentence) ordersInGerman() bool {
	const (
		second  = "die/den/dem/das/ein/eine/einen/alle/mir/mich/uns/dich/dir/vor/nach/bei/fuer/in/im/bitte/hier/neue/immer/nie/stets"
		reports = "hab/bin/kann/muss/will/weiss/bekomme/kriege/krieg/sehe/seh/vergesse/komme/finde/kam/ging/gab/lief/wird/wie/fast/schon/nur/sonst/wenn/weil/dass/er/sie/man/bei/in/an/nach/vor"
		neutral = "halt/wart/start/test/antwort/acht/arbeit"
	)
	w := s.words
	if len(w) < 4 || !oneOf(w[1], second) || oneOf(w[0], reports) || countContentWords(w[:1]) == 0 || w[0] == name || s.cues.has(cueFault) ||
		strings.HasSuffix(w[0], "t") && !oneOf(w[0], neutral) {
		return false
	}
	at := slices.IndexFunc(w, func(word string) bool { return oneOf(word, "immer/nie/stets") })
	// "Knopf im Menü geht nie" has its verb just before the adverb.
	return at > 0 && (at <= 2 || !oneOf(w[at-1], "ist/sind/war/geht/klappt/funktioniert/laedt/laeuft/kommt/bleibt/wird/zeigt"))
}

// opposes reports whether the sentence ends by setting one thing against another, as in "8443 not 443".
func (s sentence) opposes() bool {
	tokens := slices.DeleteFunc(slices.Clone(s.words), func(token string) bool { return token == pause })
	n := len(tokens)
	return n > 3 && oneOf(tokens[n-2], "not/nicht") && oneOf(tokens[n-1], name+"/"+number) && tokens[n-3] == tokens[n-1]
}

// leavesOpen reports whether the sentence names no choice: "let's take whatever is there".
func (s sentence) leavesOpen() bool {
	return !s.cues.has(cueContrast, cueNegation) && slices.ContainsFunc(s.words[:min(len(s.words), maxGap)], func(word string) bool {
		return oneOf(word, "something/whatever/whichever/irgendwas/irgendetwas")
	})
}

// endsInAlways reports whether the sentence is made a rule by an afterthought: "sign the tags, always".
func (s sentence) endsInAlways() bool {
	at := slices.IndexFunc(s.words, func(word string) bool { return oneOf(word, "always/immer") })
	return at > 1 && s.words[at-1] == pause && occurrences(s.words[at:], pause) == len(s.words)-at-1
}

// givesValue reports whether the last clause says what something is, by a name or a number: "the port is 5433".
func (s sentence) givesValue() bool {
	clause := s.words
	for len(clause) > 0 && clause[len(clause)-1] == pause {
		clause = clause[:len(clause)-1]
	}
	for at := slices.Index(clause, pause); at >= 0; at = slices.Index(clause, pause) {
		clause = clause[at+1:]
	}
	n := len(clause)
	verb := slices.IndexFunc(clause, func(word string) bool { return oneOf(word, "is/are/ist/sind/lautet/betraegt/heisst") })
	if verb < 1 || n-verb > 4 || countContentWords(clause[:verb]) == 0 || cuesOf(clause).has(cueFault, cueNegation) || formWords.listsIn(clause).has(isPassing) {
		return false
	}
	return slices.ContainsFunc(clause[verb+1:], func(word string) bool { return word == name || word == number })
}
