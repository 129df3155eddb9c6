package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/text"
)

// chatWords are the words for talking about work. Like stop words, they say nothing about a project.
var chatWords = phraseMatcher{lists: []phraseList{`
	that's/it's/there's/here's/i've/i'm/i'll/we've/we'll/you're/let/let's/still/already/what's/one/two/three/everything/first/next/new
	yes/ok/okay/good/great/perfect/excellent/right/correct/exactly/absolutely/sorry/thanks/ah/catch/point/question/clear/real/actual
	actually/main/key/final/quick/full/result/results/happened/happens/note/answer/short/tldr/finding/findings/take/insight/plan
	recommendation/verdict/conclusion/observation/sharp/fair/complete/completed/finished/ready/successfully/clean/cleanly/green/pass
	passes/passed/passing/works/working/fine/expected/correctly/properly/see/found/find/identified/understand/confirmed/explains/look
	looks/got/made/make/makes/sense/go/going/went/use/decided/chose/decision/wrong/mistake/applied/addressed/root/cause/causes/culprit
	problem/problems/issue/issues/bug/bugs/reason/analysis/fix/fixes/fixed/change/changes/changed/summary/following/updated
	implemented/implementation/test/tests/lint/linting/linter/build/builds/checks/ci/unit/integration/suite/committed/pushed/commit
	files/file/modified/including/noted/always/never/remember/ja/nein/gut/perfekt/genau/recht/erledigt/fertig/gruen/erfolgreich/laufen
	laeuft/gefunden/ursache/fehler/grund/behoben/entschieden/entscheidung/geht/klappt/zusammenfassung/aenderungen/immer/nie`,
}}

// countContentWords counts the words that could be about a project.
func countContentWords(tokens []string) int {
	n := 0
	for i, word := range tokens {
		if word != pause && word != number && word != "0" && !text.German.IsStopWord(word) && chatWords.listsIn(tokens[i:i+1]) == 0 {
			n++
		}
	}
	return n
}

// filler reports whether the sentence only keeps the conversation going.
func (s sentence) filler() bool {
	contentWords := s.contentWords
	switch {
	case contentWords == 0 || s.asks():
		return true
	case contentWords <= 2 && (s.refersBack() && slices.Contains(s.words, "explains") || oneOf(s.words[0], "now/took") && len(s.words) <= 5 && !s.cues.has(cueMechanism, cueChange)):
		return true // "That explains the failure.", "Now implementing the fix."
	case s.cues.has(cueDecided, cueRootCause, cueReversal, cueRule, cueDiscovery, cueBecause), s.cues.has(cueChoice) && s.cues.has(cueContrast):
		return false
	case s.cues.has(cueErrand), s.cues.has(cueOffer) && s.cues.has(cueReader, cueSelf):
		return true
	case s.cues.has(cueRecap) && oneOf(s.words[0], "here's/here/hier"):
		return contentWords <= 8
	case s.cues.has(cueRecap, cueNarration, cueHandover):
		return contentWords <= 3
	case s.cues.has(cueStatus, cueAgreement, cueApproval):
		return contentWords <= 2 || contentWords <= 4 && s.cues.has(cueStatus) && s.cues.has(cueTests, cueTidying)
	}
	return false
}

// refersBack reports whether the sentence opens with a word that stands for something said before.
func (s sentence) refersBack() bool {
	return len(s.words) > 0 && oneOf(s.words[0], "this/that/that's/these/those/it/it's/they/they're/both/same/otherwise/instead/dies/dadurch/deshalb/daher/damit/sonst") &&
		(len(s.words) < 3 || !oneOf(s.words[1], "turns/turned/project/repo/repository/codebase"))
}

// withoutPreamble removes the words that tie a sentence to the conversation, such as "You're right - " and "So ".
func withoutPreamble(text string) string {
	whole := text
	if rest := strings.TrimLeft(text, ".…"); len(text)-len(rest) == len("...") && rest != "" && !strings.HasPrefix(rest, "/") {
		text = strings.TrimSpace(rest)
	}
	for {
		rest := afterOpeningClause(text)
		if rest == text {
			first, after, _ := strings.Cut(text, " ")
			if after == "" || !oneOf(strings.ToLower(first), "so/but/and/also/yeah/ok/okay/btw/actually/aber/und") || strings.HasPrefix(after, "far") || strings.HasPrefix(after, "that ") {
				break
			}
			rest = after
		}
		text = rest
	}
	if text == whole {
		return text
	}
	return capitalized(text)
}

// sourcePhrases says how the speaker came to know what follows.
var sourcePhrases = phraseMatcher{lists: []phraseList{`^based on my/the/your, ^looking at the/your/this/it, ^after looking/reading/checking/reviewing, ^to answer your, ^in short/summary, ^as you ~ said/suspected/noted`}}

// afterOpeningClause returns what follows a first clause without content words, or else text.
func afterOpeningClause(text string) string {
	const longest = 48
	end, width := len(text), 0
	for _, mark := range [...]string{", ", " - ", " — ", "—", " – ", ": ", "; "} {
		if i := strings.Index(text[:min(len(text), longest)], mark); i > 0 && i < end {
			end, width = i, len(mark)
		}
	}
	if width == 0 || end+width == len(text) {
		return text
	}
	clause := newSentence(text[:end])
	tokens := clause.words
	const connectives = "no/nope/nein/so/however/also/actually/wait/well/oh/additionally/finally/meanwhile/anyway/honestly/basically/yeah/agree/confirmed/first/second/third"
	if len(tokens) == 1 && oneOf(tokens[0], connectives) ||
		strings.HasPrefix(text[end:], ", ") && sourcePhrases.listsIn(tokens) != 0 && occurrences(tokens, name) == 0 ||
		len(tokens) > 2 && tokens[0] == "i" && oneOf(tokens[1], "see/found/understand") && clause.contentWords == 0 ||
		clause.cues.has(cueAgreement, cueStatus, cueRecap) && !clause.cues.has(cueRootCause, cueReversal, cueDecided) && clause.contentWords <= 1 && occurrences(tokens, name) == 0 {
		return text[end+width:]
	}
	return text
}

// capitalized gives text a capital, unless it opens with what may be a name in code.
func capitalized(text string) string {
	first, _, _ := strings.Cut(text, " ")
	tokens := maskedWords(first)
	const verbs = "built/wrote/split/set/keep/run/add/prefer/avoid/don't/stop/only/each/every/if/after/before/without/since/because/removed/added/uses/nimm/nutze/verwende"
	if len(tokens) != 1 || !startsLower(first) || first == "go" {
		return text
	}
	if word := tokens[0]; countContentWords(tokens) > 0 && cuesOf(tokens) == 0 && !oneOf(word, verbs) && !isPastTense(word) {
		return text
	}
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + text[size:]
}

// withFullStop ends text like a sentence, so that another can follow it.
func withFullStop(text string) string { return punctuated(text, ".") }

func punctuated(prose, mark string) string {
	prose = strings.TrimRight(prose, ":;, ")
	if prose == "" || text.EndsSentence(prose) || strings.HasSuffix(prose, ".") || strings.HasSuffix(prose, "…") {
		return prose
	}
	return prose + mark
}
