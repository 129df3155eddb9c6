package extract

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// claims says what a sentence states or, in a very short text, implies.
// There is nothing else that a sentence of such a text could be there for.
func (s sentence) claims(said cueSet, short, veryShort bool) (trigger memory.Trigger, what string) {
	trigger, what = s.states(said, short)
	// "Turns out" and "note that" say only that something was learned. What follows may be a cause or a constraint.
	vague := trigger == memory.TriggerLearning && !said.has(cueReversal)
	if !veryShort || trigger != "" && !vague {
		return trigger, what
	}
	if implied, as := s.implies(); implied != "" && (!vague || implied != memory.TriggerLearning) {
		return implied, as
	}
	return trigger, what
}

// ample is how many content words make a claim.
const ample = 3

// implies finds a decision, a cause or a constraint that is not called one.
func (s sentence) implies() (trigger memory.Trigger, what string) {
	form := s.form()
	if !s.firm() || s.contentWords < 2 || form.has(isAboutTheChat, isOpen) || strings.HasSuffix(s.text, ":") || s.words[0] == "now" ||
		s.cues.has(cueNarration) && !form.has(isOurs) || s.cues.has(cueReader, cueErrand) || cuesOf(s.mainClause()).has(cueProposal) {
		return "", ""
	}
	// Words of chores, progress and opinion mark talk, unless the sentence is built as a statement throughout.
	plain := !s.cues.has(cueSelf, cueTidying, cueStatus, cueHandover, cueOpinion, cuePending)
	broken := s.cues.has(cueFault)
	past := s.cues.has(cueBefore) || slices.ContainsFunc(s.words, isPastTense)
	reasoned := (s.cues.has(cueBecause) || form.has(isExplained)) && (s.contentWords >= ample || broken) && !form.has(isUnderWay)
	switch {
	case s.diagnoses(form), plain && past && s.explainsSymptom(), plain && broken && s.contentWords >= ample && past && s.cues.has(cueConsequence):
		return memory.TriggerError, "a root cause"
	case s.chooses(form, reasoned, plain):
		return memory.TriggerDecision, "a decision"
	case s.binds(form, plain):
		return memory.TriggerImportant, "a constraint"
	case form.has(isWarning) && s.contentWords > ample && !s.cues.has(cueSelf, cueStatus, cueHandover):
		return memory.TriggerLearning, "a pitfall"
	case plain && reasoned && (broken || past || form.has(isSymptom)):
		return memory.TriggerError, "a root cause"
	case plain && reasoned:
		return memory.TriggerLearning, "a fact and its reason"
	}
	return "", ""
}

// diagnoses reports whether the sentence ties a symptom to its origin.
func (s sentence) diagnoses(form cueSet) bool {
	troubled := s.cues.has(cueFault) || form.has(isSymptom)
	return !s.cues.has(cueStatus, cuePending) && (form.has(isDiagnosis) || troubled && form.has(isTraced) && s.contentWords >= ample)
}

// explainsSymptom reports whether a colon stands for "because", as in "The job ran twice: both replicas were scheduling it".
func (s sentence) explainsSymptom() bool {
	head, tail, ok := strings.Cut(s.text, ": ")
	if !ok {
		return false
	}
	effect := newSentence(head)
	return len(effect.words) >= ample && (effect.cues.has(cueFault) || effect.form().has(isSymptom)) && !effect.cues.has(cueFix, cueChange) &&
		!slices.Contains(effect.words, "error") && countContentWords(maskedWords(tail)) >= ample
}

// chooses reports whether the sentence settles on something: in so many words, or by naming its grounds or what lost.
func (s sentence) chooses(form cueSet, reasoned, plain bool) bool {
	if form.has(isUnderWay) {
		return false
	}
	main := formWords.listsIn(s.mainClause())
	aimed := s.cues.has(cuePurpose) || form.has(isAimed)
	chore := s.cues.has(cueStatus, cueHandover, cuePending) || s.cues.has(cueTidying) && s.contentWords <= ample+1
	switch {
	case main.has(isChosen), s.concludes():
		return !chore
	case main.has(isSelecting) && (reasoned || aimed || form.has(isWeighed)):
		return !chore && !s.cues.has(cueTidying) && s.contentWords > ample
	case form.has(isWeighed) && reasoned && s.cues.has(cueChange):
		return !chore && !s.cues.has(cueTidying, cueFault)
	case form.has(isOurs):
		return plain && (reasoned || aimed || s.cues.has(cueContrast)) && (!form.has(isBinding) || s.cues.has(cueContrast))
	}
	return plain && s.contentWords >= ample && s.cues.has(cueContrast) && !s.cues.has(cueFault) && !form.has(isBinding) &&
		(reasoned || (aimed || s.cues.has(cueFuture)) && !form.has(isPassing))
}

// mainClause returns the words before a reason or a relative clause, in which a verb chooses and proposes nothing.
func (s sentence) mainClause() []string {
	for i := 1; i < len(s.words); i++ {
		if oneOf(s.words[i], "because/since/where/which/weil/denn") || oneOf(s.words[i], "as/da") && s.words[i-1] == pause {
			return s.words[:i]
		}
	}
	return s.words
}

// concludes reports whether the sentence opens by naming the winner, as "Postgres it is" does.
func (s sentence) concludes() bool {
	clause := s.words
	if end := slices.Index(clause, pause); end >= 0 {
		clause = clause[:end]
	}
	n := len(clause)
	return n > 2 && n < maxGap && clause[n-2] == "it" && clause[n-1] == "is" && countContentWords(clause) == n-2
}

// binds reports whether the sentence sets a lasting requirement or limit.
func (s sentence) binds(form cueSet, plain bool) bool {
	bounded := form.has(isBounding) && slices.Contains(s.words, number) && s.contentWords >= ample && !s.cues.has(cueSelf, cueStatus, cueHandover, cueOpinion)
	return !form.has(isPassing) && (plain && form.has(isBinding) || bounded)
}

func isPastTense(word string) bool {
	return len(word) > 4 && strings.HasSuffix(word, "ed") || oneOf(word, "went/got/ran/ging/gingen/kam/kamen/blieb/blieben/lief/liefen")
}
