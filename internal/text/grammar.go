package text

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"
)

var (
	//go:embed words/light.txt
	lightList string
	//go:embed words/unspaced.txt
	unspacedList string
)

// LightWords returns the folded words of l that are no stop words, but say as little of a text's subject.
func (l Language) LightWords() []string {
	var words []string
	readList(lightList, func(of Language, word string) {
		if of == l {
			words = append(words, word)
		}
	})
	return words
}

// UnspacedGrammar says of each byte of s whether it is in a word or ending of grammar, in a script without spaces.
func UnspacedGrammar(s string) []bool {
	grammar := make([]bool, len(s))
	for line := range strings.Lines(unspacedList) {
		if line[0] == '#' {
			continue
		}
		_, words, _ := strings.Cut(line, " ")
		for word := range strings.FieldsSeq(words) {
			for end := 0; ; {
				at := strings.Index(s[end:], word)
				if at < 0 {
					break
				}
				end += at + len(word)
				if !isMark(firstRune(s[end:])) { // a Thai vowel would make it another syllable
					copy(grammar[end-len(word):], slices.Repeat([]bool{true}, len(word)))
				}
			}
		}
	}
	return grammar
}

// MayBeAcronym reports whether a word is an English stop word in capitals that could be a name, as CAN, US and IT are.
// Longer ones are written so for stress, as are words of logic.
func MayBeAcronym(word string) bool {
	const longest, stressed = 3, "ALL AND ANY BUT NO NOR NOT OFF OR THE YOU"
	return len(word) <= longest && isAcronym(word) && English.IsStopWord(word) && !OneOf(word, stressed)
}

// Shouted reports whether a token in capitals stands next to another word in capitals that is no short name, as in
// "please DO IT" but not in "the CAN FD bus". In a line without small letters, no neighbour is taken for a name.
func Shouted(line string, t Token) bool {
	const longestName, reach = 3, 80
	near := line[max(0, t.Start-reach):min(len(line), t.End()+reach)]
	before, after := strings.TrimRight(line[:t.Start], " ,*"), strings.TrimLeft(line[t.End():], " ,*")
	inWord := func(r rune) bool { return IsWordRune(r) || r == '\'' || r == '’' }
	for _, word := range [...]string{before[len(strings.TrimRightFunc(before, inWord)):], after[:runLength(after, inWord)]} {
		if len(word) > 1 && HasCapitalsOnly(word) && (len(word) > longestName || English.IsStopWord(word) || HasCapitalsOnly(near)) {
			return true
		}
	}
	return false
}

// HasCapitalsOnly reports whether s has capitals and no small letters.
func HasCapitalsOnly(s string) bool {
	return !strings.ContainsFunc(s, unicode.IsLower) && strings.ContainsFunc(s, unicode.IsUpper)
}
