package extract

import (
	"slices"
	"strings"
)

// This file tells in what spirit the user said each sentence of a prompt.

// A remark is a sentence of the user's that is no question, and is not confined to one task.
type remark struct {
	words   []string
	stances stances
	force   force
}

// force is how far a remark can support a rule.
type force uint8

const (
	forceTask     force = iota // it asks for a piece of work
	forceUnclear               // as is most that is said in other languages
	forceStanding              // it is a rule, a preference or a complaint
)

// Kinds of phrase in a remark.
const (
	saysManner = iota
	saysComplaint
	saysEnough
	saysNoteIsWrong
	saysThatIsWrong
	saysWeChanged
	saysChanged
)

var remarkWords = phraseMatcher{lists: []phraseList{
	saysManner: `manner: should/must/only/instead/rather/always/never/remember/rules/conventions, i'd/we'd like/prefer, ^use/keep/prefix/name/answer/reply/follow/stick
	^ne/non/nao/не, siempre/nunca/toujours/jamais/sempre/altijd/nooit/всегда/никогда`,
	saysComplaint: `complaint: ^you keep/kept, and/but/why/do you keep, ^why ~ you ~ always/never, you always/never ~ forget, you forgot`,
	saysEnough: `enough: don't/dont/stop/quit $, do not $, don't/dont/not/never/stop/quit do/doing that/this/it/so, stop/quit it/that $, never again, cut it/that out
	annoying/annoys/irritating/frustrating/unacceptable, not ok/okay/acceptable`,
	saysNoteIsWrong: `note: that/this/your memory/note/rule ~ wrong/incorrect/false/outdated/obsolete/stale/anymore, the memory/note/rule is/was wrong/incorrect/false/outdated/obsolete/stale
	that/this/your memory/note/rule ~ no longer, that/this/your memory/note/rule ~ out of date, forget that/this/the memory/note/rule, notiz/erinnerung/regel ~ falsch/veraltet`,
	saysThatIsWrong: `wrong: ^no/nope/nah/wrong/incorrect/correction/nein/nee/falsch/non/nao $, ^nope/nah, that's/thats/that/this/it's/you're ~ wrong/incorrect/false/outdated/obsolete/stale/mistaken $
	not/isn't true/right/correct $, no longer true, not/isn't true anymore, ^not anymore, stimmt nicht, das ~ falsch/veraltet, es/est/c'est/esta incorrecto/faux/errado`,
	saysWeChanged: `we: we/we've/i/i've ~ switched/moved/changed/migrated/dropped, ^we/wir ~ now/anymore/jetzt/inzwischen, we no longer, from now on, going forward, ^actually, instead $, ab jetzt/sofort`,
	saysChanged: `changed: now/anymore/actually/instead/moved/switch/switched/changed/forget/jetzt/inzwischen, no longer, ^we/our/wir, you can/may, is/it's fine/ok/okay/allowed
	wrong/incorrect/outdated/obsolete/falsch/veraltet/incorrecto/faux/errado`,
}}

func remarksIn(typed string) []remark {
	d := parse(typed)
	var remarks []remark
	for i := range d.blocks {
		b := &d.blocks[i]
		if _, chosen := answer(b.text); chosen {
			remarks = append(remarks, remark{words(b.text), stancesOf(b.text, false), forceStanding})
			continue
		}
		underRules := b.parent >= 0 && slices.ContainsFunc(d.blocks[b.parent].sentences, func(s sentence) bool { return stands(s.words) })
		for j, s := range b.sentences {
			var next []string
			if j+1 < len(b.sentences) {
				next = b.sentences[j+1].words
			}
			complaint := complains(s.words, next)
			if !complaint && s.wonders() || (Span{Text: s.text, doc: &d, block: i, from: j, to: j + 1, all: s}).forOneTask() {
				continue
			}
			// "Do that every time" makes a rule of the sentence before it.
			if complaint || underRules || stands(next) && countOf(next, "that/this/so") > 0 {
				remarks = append(remarks, remark{s.words, stancesOf(s.text, complaint), forceStanding})
				continue
			}
			remarks = append(remarks, s.remarks()...)
		}
	}
	return remarks
}

// remarks parts a task from a rule that follows it, as in "fix the tests, and never force-push".
func (s sentence) remarks() []remark {
	parts := []string{s.text}
	if later := clauses(s.text); len(later) > 0 && isTask(s.words) {
		parts = []string{strings.TrimSuffix(s.text, later[0]), later[0]}
	}
	var remarks []remark
	for _, part := range parts {
		r := remark{maskedWords(part), stancesOf(part, false), forceUnclear}
		if stands(r.words) || standsUnspaced(part) {
			r.force = forceStanding
		} else if isTask(r.words) {
			r.force = forceTask
		}
		remarks = append(remarks, r)
	}
	return remarks
}

// wonders reports whether a sentence is a question, and no request in the form of one.
func (s sentence) wonders() bool {
	if len(s.words) > 1 && (oneOf(s.words[0], "should/shall/do") && oneOf(s.words[1], "we/i") || oneOf(s.words[0], "does/did/is/are/why")) {
		return true
	}
	requests := len(s.words) > 1 && oneOf(s.words[0], "can/could/would/will") && s.words[1] == "you"
	return s.asks() && !requests && !commands(s.words)
}

// complains reports whether a sentence blames the agent for what it does, by itself or with the next.
func complains(said, next []string) bool {
	own := remarkWords.listsIn(said)
	return own.has(saysComplaint) || countOf(said, "you/you're") > 0 && (own|remarkWords.listsIn(next)).has(saysEnough) &&
		countOf(said, "should/must/can/could/if/when") == 0
}

// stands reports whether words say how to work, and not just what to do now.
func stands(said []string) bool {
	said = withoutCourtesy(said)
	for m := range reachWords.matches(said) {
		// The tests of "fix all tests" are those at hand.
		if m.list == saysWhenever && oneOf(said[m.start], "all/any") && m.end == m.start+1 && isTask(said) {
			continue
		}
		if cueSet(1<<m.list).has(saysStanding, saysPreference, saysObjection, saysProhibition, saysWhenever, saysEverywhere) ||
			m.list == saysHabit && !isTask(said) {
			return true
		}
	}
	return remarkWords.listsIn(said).has(saysManner)
}

// standsUnspaced looks for "always", "never" and "from now on" in Japanese, Chinese and Korean, where phrases cannot be matched by word.
func standsUnspaced(prose string) bool {
	const marks = "必ず 常に いつも 絶対 今後 禁止 ないで 总是 始终 永远 必须 以后 不要 只能 항상 절대 앞으로 마세요"
	return slices.ContainsFunc(strings.Fields(marks), func(mark string) bool { return strings.Contains(prose, mark) })
}

// isTask reports whether words open with a verb of work, or with any word before a particular thing.
func isTask(said []string) bool {
	const verbs = "push/commit/merge/deploy/drop/reset/open/read/try/let's" // each may also open a statement
	said = withoutCourtesy(said)
	return len(said) > 1 && (oneOf(said[0], verbs) || oneOf(said[1], "the/this/that/these/those/it/them/my") || sentence{words: said}.ordersWork())
}

func withoutCourtesy(said []string) []string {
	for len(said) > 0 && oneOf(said[0], "please/pls/can/could/would/you/ok/okay/yes/now/then/and/also/just/,") {
		said = said[1:]
	}
	return said
}
