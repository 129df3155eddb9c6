package extract

import (
	"slices"
	"strings"
)

// GroupPair names the features that are words, or their shapes, in a row.
const GroupPair = "pair"

// describeTyped gives a span of the user's its features for [Model.User].
func (s Span) describeTyped(around cueSet, part, refusing bool) []Feature {
	words, reach := s.all.words, reachWords.listsIn(s.all.words)
	f := features{{"is", "span", 1}}
	for c := range reach.all() {
		f.add("reach", reachWords.lists[c].name(), 1)
	}
	for c := range (around &^ reach).all() {
		f.add("around", reachWords.lists[c].name(), 1)
	}
	f.flag("part", part)
	f.flag("pair", s.to-s.from > 1)
	f.flag("has-parts", !part && len(clauses(s.all.text)) > 0)
	f.flag("refusing", refusing)
	f.flag("commands", commands(words))
	f.flag("question", s.all.asks())
	f.flag("past", slices.ContainsFunc(words, isPastTense))
	f.flag("item", s.doc.blocks[s.block].form == formItem)
	f.count("prompt", s.doc.size/100)
	f.count("content", s.all.contentWords)
	f.count("names", occurrences(words, name))
	f.count("numbers", occurrences(words, number))
	f.count("pointers", countOf(words, "this/that/these/those/it/them/there/das/diese/diesen"))
	f.count("articles", countOf(words, "the/der/den/dem"))
	plurals := 0
	for i, word := range words {
		if len(word) > 3 && strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && countContentWords(words[i:i+1]) > 0 {
			plurals++
		}
		if i > 0 {
			f.add(GroupPair, words[i-1]+"+"+word, 0.5)
		}
	}
	f.count("plurals", plurals)
	// "I like short names" is of all names, and "I like the short name" of one.
	general := countOf(words, "the/this/that/these/those/it/them/how/where") == 0
	if general {
		f.flag("general", true)
		f.flag("general-plural", plurals > 0 && len(words) < 12)
		f.flag("general-should", countOf(words, "should/must/need/needs") > 0 && len(words) < 12 && plurals > 0)
		f.flag("general-how", countOf(words[:2], "use/keep/write/prefix/put/name/answer/reply") > 0 && len(words) < 10 && countOf(words, "a/an") == 0)
	}
	// "Commit messages should…" is of all of them, whatever follows.
	if at := slices.IndexFunc(words, func(word string) bool { return oneOf(word, "should/must") }); at > 0 && at <= 3 {
		f.flag("plural-subject", strings.HasSuffix(words[at-1], "s") && countOf(words[:at], "the/this/these/those") == 0)
	}
	for c := range reach.all() {
		if general {
			f.add("general", reachWords.lists[c].name(), 1)
		}
	}
	f.grammar(words)
	f.cues("cue", s.all.cues)
	f.add(GroupOpener, words[0], 1)
	f.words(GroupWord, slices.Clone(words))
	return f
}

// grammar adds how a sentence is built, whatever it is about: "-s are -ed" opens a convention, and "the X should" a request.
func (f *features) grammar(words []string) {
	const opening = 4
	shapes := make([]string, len(words))
	for i, word := range words {
		shapes[i] = shapeOf(word)
		if i < opening {
			f.add(GroupPair, "^"+strings.Join(shapes[:i+1], "+"), 1)
		}
		if i > 0 && (shapes[i] != word || shapes[i-1] != words[i-1]) {
			f.add(GroupPair, shapes[i-1]+"+"+shapes[i], 0.5)
		}
	}
}

// shapeOf keeps a word of grammar, and of any other only the ending.
func shapeOf(word string) string {
	if countContentWords([]string{word}) == 0 || word == name {
		return word
	}
	for _, ending := range [...]string{"ss", "s", "ed", "ing", "ly"} {
		if strings.HasSuffix(word, ending) && len(word) > len(ending)+2 {
			return "X" + strings.TrimPrefix(ending, "ss")
		}
	}
	return "X"
}
