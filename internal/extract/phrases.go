package extract

import (
	"iter"
	"strings"
	"sync"
)

// A phraseList is phrases separated by commas or lines. A phrase is slots separated
// by spaces, and a slot is folded words separated by slashes, any of which fills it.
// The slot "~" skips up to maxGap words of one clause. A phrase that starts with "^"
// must open a clause, the slot "$" ends one, and the slot ";" goes on into the next.
type phraseList string

const maxGap = 6

// name returns the word before the colon that may open a list.
func (l phraseList) name() string { return string(l[:strings.IndexByte(string(l), ':')]) }

func (l phraseList) phrases() string { return string(l[strings.IndexByte(string(l), ':')+1:]) }

// A phraseMatcher finds the phrases of several lists in one pass over a text.
// It is indexed on first use, so that hooks which judge nothing pay nothing.
type phraseMatcher struct {
	lists   []phraseList
	once    sync.Once
	byFirst map[string]int32 // the last entry that starts with a word, counted from 1
	entries []entry
}

type entry struct {
	rest     string // the slots after the first
	list     uint8
	opens    bool
	previous int32 // the entry before it with the same first word
}

// A match is a phrase of lists[list], found at tokens[start:end].
type match struct{ list, start, end int }

func (b *phraseMatcher) index() {
	size := 0
	for _, list := range b.lists {
		size += len(list) / 12
	}
	b.byFirst, b.entries = make(map[string]int32, size), make([]entry, 0, size)
	for i, list := range b.lists {
		for line := range strings.Lines(list.phrases()) {
			for phrase := range strings.SplitSeq(line, ",") {
				b.add(uint8(i), strings.TrimSpace(phrase)) //nolint:gosec // there are a few dozen lists
			}
		}
	}
}

func (b *phraseMatcher) add(list uint8, phrase string) {
	if phrase == "" {
		return
	}
	phrase, opens := strings.CutPrefix(phrase, "^")
	first, rest, _ := strings.Cut(phrase, " ")
	for word := range strings.SplitSeq(first, "/") {
		b.entries = append(b.entries, entry{rest, list, opens, b.byFirst[word]})
		b.byFirst[word] = int32(len(b.entries)) //nolint:gosec // there are a few thousand entries
	}
}

// matches yields the phrases in tokens, in the order in which they start.
func (b *phraseMatcher) matches(tokens []string) iter.Seq[match] {
	b.once.Do(b.index)
	return func(yield func(match) bool) {
		for i, word := range tokens {
			for n := b.byFirst[word]; n > 0; n = b.entries[n-1].previous {
				e := &b.entries[n-1]
				if e.opens && i > 0 && tokens[i-1] != pause {
					continue
				}
				if end, ok := fill(e.rest, tokens, i+1); ok && !yield(match{int(e.list), i, end}) {
					return
				}
			}
		}
	}
}

// listsIn returns the lists that have a phrase in tokens.
func (b *phraseMatcher) listsIn(tokens []string) cueSet {
	var found cueSet
	for m := range b.matches(tokens) {
		found |= 1 << m.list
	}
	return found
}

// fill matches slots against tokens from at, and returns where they end.
func fill(slots string, tokens []string, at int) (end int, ok bool) {
	if slots == "" {
		return at, true
	}
	slot, rest, _ := strings.Cut(slots, " ")
	switch slot {
	case "$":
		return at, at == len(tokens) || tokens[at] == pause
	case ";":
		slot = pause
	case "~":
		for i := at; i < len(tokens) && i <= at+maxGap && (i == at || tokens[i-1] != pause); i++ {
			if end, ok := fill(rest, tokens, i); ok {
				return end, true
			}
		}
		return 0, false
	}
	if at == len(tokens) || !oneOf(tokens[at], slot) {
		return 0, false
	}
	return fill(rest, tokens, at+1)
}

// oneOf reports whether word is among the slash-separated choices.
func oneOf(word, choices string) bool {
	for choices != "" {
		var choice string
		choice, choices, _ = strings.Cut(choices, "/")
		if choice == word {
			return true
		}
	}
	return false
}

// negated reports whether the phrase at tokens[at] is denied, as in "no new errors".
func negated(tokens []string, at int) bool {
	const (
		denials = "no/not/without/zero/0/never/nothing/none/nor/cannot/" +
			"kein/keine/keinen/keinem/keiner/keines/keinerlei/nicht/nichts/nie/ohne/weder"
		between = "a/an/any/the/yet/been/be/more/new/other/further/real/really/actual/known/remaining/obvious/major/such/very/" +
			"longer/was/were/is/test/tests/lint/linting/build/type/compile/compiler/syntax/warnings/errors/issues/or/" +
			"ein/einen/mehr/weitere/weiteren/neue/neuen/grosses/echtes/so/noch/oder/warnungen/fehler"
		reach = 4
	)
	for i := at - 1; i >= max(0, at-reach); i-- {
		if oneOf(tokens[i], denials) || strings.HasSuffix(tokens[i], "n't") {
			return true
		}
		if !oneOf(tokens[i], between) {
			break
		}
	}
	return at+1 < len(tokens) && tokens[at+1] == "free"
}
