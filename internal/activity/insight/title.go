package insight

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// TitleTurns is how many of a session's first turns [Title] reads.
const TitleTurns = 4

const (
	maxTitleChars = 80
	// minTopicWords is how many words, grammar aside, tell a topic. "Please fix these" has too few.
	minTopicWords = 3
	// courtesies open a request without being part of it.
	courtesies = " hey hi hello claude codex gemini ok okay oh so well now also thanks please can could would you let's hallo bitte kannst du "
)

// Title names what some turns are about, by the first sentence that tells a topic: of a request, or else of its reply.
// It is made anew from the turns whenever it is shown, so that forgetting a turn leaves nothing of it in a title.
func Title(turns []memory.Turn) string {
	fallback := ""
	for _, t := range first(turns, TitleTurns) {
		onlySetsTerms := t.Handover.Remark && t.Handover.Task == "" // as a rule does, which the task may follow
		for _, sentence := range slices.Concat(text.Sentences(t.Handover.Task), text.Sentences(t.Request), text.Sentences(t.Gist)) {
			title := withoutCourtesies(text.Plain(sentence.Text))
			if tellsTopic(title) && !onlySetsTerms {
				return asTitle(title)
			}
			if fallback == "" {
				fallback = title
			}
		}
	}
	return asTitle(fallback)
}

func withoutCourtesies(sentence string) string {
	for {
		word, rest, _ := strings.Cut(sentence, " ")
		if rest == "" || !strings.Contains(courtesies, " "+text.Fold(strings.TrimRight(word, ",!"))+" ") {
			return sentence
		}
		sentence = rest
		if strings.EqualFold(word, "you") { // "Can you fix it?" is no question once it is "fix it"
			sentence = strings.TrimSuffix(rest, "?")
		}
	}
}

// tellsTopic reports whether a sentence has enough to say, and is prose rather than something pasted.
func tellsTopic(sentence string) bool {
	opening, _ := utf8.DecodeRuneInString(sentence)
	word, _, _ := strings.Cut(sentence, " ")
	if !unicode.IsLetter(opening) && !strings.ContainsRune("`@/", opening) || strings.Contains(word, "=") {
		return false
	}
	language, words := text.Detect(sentence), 0
	for word := range strings.FieldsSeq(sentence) {
		word = strings.TrimFunc(word, unicode.IsPunct)
		switch {
		case strings.ContainsFunc(word, text.IsUnspaced):
			words += text.Length(word) / 3
		case strings.Contains(word, "://"): // an address names a topic by itself
			words += 2
		case word != "" && !language.IsStopWord(word):
			words++
		}
	}
	return words >= minTopicWords
}

func asTitle(sentence string) string {
	title := text.Clip(strings.TrimRight(strings.ReplaceAll(sentence, "`", ""), ".:!。 "), maxTitleChars)
	word, _, _ := strings.Cut(title, " ")
	if strings.ContainsFunc(word, func(r rune) bool { return (r < 'a' || r > 'z') && r != '\'' }) { // a name keeps its spelling
		return title
	}
	return capitalized(title)
}
