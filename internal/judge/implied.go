package judge

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// What the grammar of a sentence shows, whatever its subject.
const (
	isAboutTheChat = iota // the speaker's own tools, steps and manners
	isBinding
	isDiagnosis
	isPassing // true only for the moment
	isOurs
	isChosen
	isExplained
	isUnderWay
)

var formWords = phrasebook{lists: []phraseList{
	isAboutTheChat: `^the/my/that edit/write/read/search/replacement/tool ~ failed/didn't, with your/that/this suggestion/approach/idea/plan/proposal/version/option/one $, with that/it $
	i couldn't/can't/cannot ~ access/run/see/open/read/reach/find, i could not ~ access/run/see/open/read/reach/find
	ich muss/musste/konnte, muss/musste/konnte ich`,

	isBinding: `cannot/can't, can only, works/work/runs only, need/needs two/three/#, ^keep ~ until, noetig/erforderlich/notwendig, is/are not ~ allowed/permitted, need/needs/has/have to, require/requires, is/are required
	only allowed/permitted/supported/valid/available/possible, ^don't, ^do not, no more than, maximum/minimum of, at least #, is/are read only
	muss/muessen/erfordert/erfordern/benoetigt/benoetigen/hoechstens/maximal/mindestens/begrenzt/beschraenkt, nur/nicht ~ erlaubt/zulaessig/gestattet/moeglich/unterstuetzt, setzt/setzen ~ voraus
	kann/koennen/laesst/lassen ~ nicht/nur, unterstuetzt/unterstuetzen/erlaubt/erlauben/akzeptiert/akzeptieren nur/kein/keine`,

	isDiagnosis: `^found it ;, was/is/were triggered/introduced by, it/this/that was a/an ~ race/deadlock/leak/overflow/mismatch/collision/conflict/bug/regression
	bug/leak/deadlock/crash/race/error/failure/hang/regression is/was/lies/sits in, ^gefunden ;, ausgeloest, hing/hingen/scheiterte/scheiterten ~ wegen/an
	^the slowdown/crash/failure/outage/regression/flakiness/hang/leak was a/an/the, ^what broke/caused/triggered, pointer/exception/panic/segfault/warning/timeouts/duplicates comes/came/come from
	occurs/occurred/happens/happened/crashes/panics/hangs/deadlocks/fails/breaks only/when/whenever, tritt/trat ~ auf ; wenn/sobald/als`,

	isPassing: `now/still/yet/first/next/also/just/already/currently/worry/hesitate/forget, jetzt/noch/nun/zuerst/gerade/gleich/schon`,

	isOurs: `^we/we'll/we're/wir`,

	isChosen: `by design, on purpose, deliberately/intentionally/bewusst/absichtlich, ^agreed ;, we're/we'll ~ keeping/keep/using/removing, we won't ~ support/use/add
	wir ~ ersetzt/abgeschafft/eingefuehrt/behalten/wechseln`,

	isExplained: `as the/a/an/its ~ was/were/had, ^as the/a/an/its, ^da der/die/das/es/er/sie`,

	isUnderWay: `is/are/it's ~ running/building/loading/installing, a while/moment/minute, dauert`,
}}

func (s sentence) form() cueSet { return formWords.said(s.words) }

// implies finds a decision, a cause or a constraint that is not called one: an impersonal
// claim that gives its reason or sets a limit. It is asked only of very short texts,
// where there is nothing else that the sentence could be there for.
func (s sentence) implies() (trigger memory.Trigger, what string) {
	form := s.form()
	if !s.firm() || s.substance < 2 || form.has(isAboutTheChat) || strings.HasSuffix(s.text, ":") || s.cues.has(cueNarration) && !form.has(isOurs) || s.words[0] == "now" ||
		s.cues.has(cueSelf, cueReader, cueErrand, cueTidying, cueProposal, cueStatus, cueHandover, cueOpinion, cuePending) {
		return "", ""
	}
	const claim = 3 // words of substance
	ample, broken := s.substance >= claim, s.cues.has(cueFault)
	past := s.cues.has(cueBefore) || slices.ContainsFunc(s.words, isPastTense)
	reasoned := (s.cues.has(cueBecause) || form.has(isExplained)) && (ample || broken) && !form.has(isUnderWay)
	switch {
	case form.has(isDiagnosis), broken && ample && past && s.cues.has(cueConsequence):
		return memory.TriggerError, "a root cause"
	case form.has(isBinding) && !form.has(isPassing):
		return memory.TriggerImportant, "a constraint"
	case form.has(isChosen) && !form.has(isUnderWay), ample && s.cues.has(cueContrast) && !broken && (reasoned || s.cues.has(cueFuture, cuePurpose) && !form.has(isPassing)),
		form.has(isOurs) && (reasoned || s.cues.has(cuePurpose, cueContrast)):
		return memory.TriggerDecision, "a decision"
	case reasoned && (broken || past):
		return memory.TriggerError, "a root cause"
	case reasoned:
		return memory.TriggerLearning, "a fact and its reason"
	}
	return "", ""
}

func isPastTense(word string) bool {
	return len(word) > 4 && strings.HasSuffix(word, "ed") || oneOf(word, "went/got/ran/ging/gingen/kam/kamen/blieb/blieben/lief/liefen")
}
