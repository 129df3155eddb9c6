package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// emptyWords say nothing about a project: grammar, and the words for talking about work.
var emptyWords = phrasebook{lists: []phraseList{`
	a/an/the/this/that/that's/these/those/it/it's/its/there/there's/here/here's/i/i've/i'm/i'll/we/we've/we'll/you/you're/your/my/our/me/us/them/they
	is/are/was/were/be/been/has/have/had/do/does/did/will/would/should/can/let/let's/to/of/in/on/at/for/with/from/by/as/up/out/about/and/or/but/so/not/no
	now/all/both/also/just/still/again/already/then/what/what's/why/how/which/where/when/one/two/three/few/some/more/everything/same/other/first/next/new/very
	yes/ok/okay/good/great/perfect/excellent/right/correct/exactly/absolutely/sorry/thanks/ah/catch/point/question/clear/real/actual/actually/main/key/final/quick/full/result/results/happened/happens/note/answer/short/tldr/finding/findings/take/insight/plan/recommendation/verdict/conclusion/observation/sharp/fair
	done/complete/completed/finished/ready/successfully/clean/cleanly/green/pass/passes/passed/passing/works/working/fine/expected/correctly/properly
	see/found/find/identified/understand/confirmed/explains/look/looks/got/made/make/makes/sense/go/going/went/use/decided/chose/decision/wrong/mistake/applied/addressed
	root/cause/causes/culprit/problem/problems/issue/issues/bug/bugs/reason/analysis/fix/fixes/fixed/change/changes/changed/summary/following/updated/implemented/implementation
	test/tests/lint/linting/linter/build/builds/checks/ci/unit/integration/suite/committed/pushed/commit/files/file/modified/including/noted/always/never/remember/please
	der/die/das/den/dem/ein/eine/einen/es/ich/wir/du/uns/mir/hier/ist/sind/war/hat/habe/haben/hast/wurde/und/oder/aber/zu/mit/von/fuer/im/auf/nicht/jetzt/alle/alles/auch/noch/wieder
	ja/nein/gut/perfekt/genau/recht/erledigt/fertig/gruen/erfolgreich/laufen/laeuft/durch/gefunden/ursache/fehler/grund/behoben/entschieden/entscheidung/geht/klappt/zusammenfassung/aenderungen/bitte/immer/nie`,
}}

// substanceOf counts the words that could be about a project.
func substanceOf(tokens []string) int {
	n := len(tokens) - occurrences(tokens, pause) - occurrences(tokens, number) - occurrences(tokens, "0")
	last := -1
	for m := range emptyWords.matches(tokens) {
		if m.start != last {
			n, last = n-1, m.start
		}
	}
	return n
}

// filler reports whether the sentence only keeps the conversation going.
func (s sentence) filler() bool {
	substance := s.substance
	switch {
	case substance == 0 || s.asks():
		return true
	case substance <= 2 && (s.leansBack() && slices.Contains(s.words, "explains") || oneOf(s.words[0], "now/took") && len(s.words) <= 5 && !s.cues.has(cueMechanism, cueChange)):
		return true // "That explains the failure.", "Now implementing the fix."
	case s.cues.has(cueDecided, cueRootCause, cueReversal, cueRule, cueDiscovery, cueBecause), s.cues.has(cueChoice) && s.cues.has(cueContrast):
		return false
	case s.cues.has(cueErrand), s.cues.has(cueOffer) && s.cues.has(cueReader, cueSelf):
		return true
	case s.cues.has(cueRecap) && oneOf(s.words[0], "here's/here/hier"):
		return substance <= 8
	case s.cues.has(cueRecap, cueNarration, cueHandover):
		return substance <= 3
	case s.cues.has(cueStatus, cueAgreement, cueApproval):
		return substance <= 2 || substance <= 4 && s.cues.has(cueStatus) && s.cues.has(cueTests, cueTidying)
	}
	return false
}

// leansBack reports whether the sentence opens with a word that stands for something said before.
func (s sentence) leansBack() bool {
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
			if after == "" || !oneOf(strings.ToLower(first), "so/but/and/also/yeah/ok/okay/aber/und") || strings.HasPrefix(after, "far") || strings.HasPrefix(after, "that ") {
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

// sourcing says how the speaker came to know what follows.
var sourcing = phrasebook{lists: []phraseList{`^based on my/the/your, ^looking at the/your/this/it, ^after looking/reading/checking/reviewing, ^to answer your, ^in short/summary, ^as you ~ said/suspected/noted`}}

// afterOpeningClause returns what follows a first clause of no substance, or else text.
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
	const connectives = "no/nope/nein/so/however/also/actually/wait/well/oh/additionally/finally/meanwhile/anyway/honestly/basically/yeah/agree/confirmed"
	if len(tokens) == 1 && oneOf(tokens[0], connectives) ||
		strings.HasPrefix(text[end:], ", ") && sourcing.said(tokens) != 0 && occurrences(tokens, name) == 0 ||
		clause.cues.has(cueAgreement, cueStatus, cueRecap) && !clause.cues.has(cueRootCause, cueReversal, cueDecided) && clause.substance <= 1 && occurrences(tokens, name) == 0 {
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
	if word := tokens[0]; substanceOf(tokens) > 0 && cuesOf(tokens) == 0 && !oneOf(word, verbs) && !isPastTense(word) {
		return text
	}
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + text[size:]
}

// closed ends text like a sentence, so that another can follow it.
func closed(text string) string { return punctuated(text, ".") }

func punctuated(text, mark string) string {
	text = strings.TrimRight(text, ":;, ")
	if text == "" || endsSentence(text, len(text)) || strings.HasSuffix(text, ".") || strings.HasSuffix(text, "…") {
		return text
	}
	return text + mark
}

// clip cuts one line to limit characters, at the end of a clause if one is near.
func clip(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	head := string([]rune(text[:min(len(text), limit*utf8.UTFMax)])[:limit-1])
	if end := lastClauseEnd(head, len(head)*6/10); end > 0 {
		return head[:end] + "…"
	}
	head = wholeWords(text, len(head))
	if open := strings.LastIndexByte(head, '`'); strings.Count(head, "`")%2 == 1 && open > len(head)/2 {
		head = head[:open]
	}
	return strings.TrimRight(head, " ,;:(—-") + "…"
}

// lastClauseEnd returns the last place in text, from least on, where a clause ends outside brackets and code, or 0.
func lastClauseEnd(text string, least int) int {
	end, depth := 0, 0
	for i := 0; i < len(text); i++ {
		if i >= least && depth == 0 {
			for _, mark := range [...]string{", ", "; ", ": ", " - ", " — ", " – ", " (", " because ", " so ", " which ", " instead of ", " rather than ", " but ", "，"} {
				if strings.HasPrefix(text[i:], mark) && (end == 0 || end < i-2) {
					end = i
				}
			}
		}
		switch text[i] {
		case '`':
			i += codeSpanLength(text[i:]) - 1
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(0, depth-1)
		}
	}
	return end
}
