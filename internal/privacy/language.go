package privacy

import (
	"cmp"
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var (
	//go:embed names.txt
	nameList string
	//go:embed grammar.txt
	grammarList string
)

// listEntries yields the label and each word of a list's "label: word, word" lines.
func listEntries(list string) iter.Seq2[string, string] {
	return func(yield func(label, word string) bool) {
		for line := range strings.SplitSeq(list, "\n") {
			label, words, ok := strings.Cut(strings.TrimSpace(line), ": ")
			if !ok || line[0] == '#' {
				continue
			}
			for w := range strings.SplitSeq(words, ", ") {
				if !yield(label, w) {
					return
				}
			}
		}
	}
}

// A listedName is an entry of names.txt.
type listedName struct {
	text     string
	meaning  meaning
	inflects bool
}

// nameKey is the first four bytes of text, with ASCII letters in lower case.
func nameKey(text string) uint32 {
	return trigram(text)<<8 | uint32(text[3]) | 0x20202020
}

// indexNames files each name under its [spellingKeys].
func indexNames() map[uint32][]listedName {
	names := make(map[uint32][]listedName, 256)
	for label, w := range listEntries(nameList) {
		name := listedName{meaning: meansVague}
		name.text, name.inflects = strings.CutSuffix(w, "*")
		switch label {
		case "password":
			name.meaning = meansPassword
		case "secret":
			name.meaning = meansSecret
		}
		for _, key := range spellingKeys(name.text) {
			names[key] = append(names[key], name)
		}
	}
	return names
}

// spellingKeys returns the keys of a name as it is listed, and with its first letters in capitals.
func spellingKeys(name string) []uint32 {
	keys := []uint32{nameKey(name)}
	var buffer [2 * utf8.UTFMax]byte
	head := buffer[:copy(buffer[:], name)]
	for i, r := range name {
		if i >= 4 {
			break
		}
		if utf8.RuneLen(r) == 2 { // a key ignores the case of ASCII, and the longer letters have none
			utf8.EncodeRune(head[i:], unicode.ToUpper(r))
			keys = append(keys, nameKey(string(head)))
		}
	}
	return slices.Compact(keys)
}

// listedNameAt returns the meaning and the end of the longest listed name at i.
func (x *index) listedNameAt(text string, i int) (m meaning, end int) {
	if i+4 > len(text) {
		return meansNothing, 0
	}
	key := nameKey(text[i:])
	if text[i+3] == '_' || text[i+3] == '-' {
		key = key&^0xFF | ' '
	}
	for _, name := range x.names[key] {
		if e := name.endFrom(text, i); e > end {
			m, end = name.meaning, e
		}
	}
	return m, end
}

// endFrom returns where the name ends if text has it at i as a word, and else 0.
func (n listedName) endFrom(text string, i int) int {
	const longestEnding = 3
	end := i
	for part := range strings.SplitSeq(n.text, " ") {
		if end > i {
			if c := at(text, end); c != ' ' && !is(c, underscore|dash) {
				return 0
			}
			end++
		}
		if !hasPrefixFold(text[end:], part) {
			return 0
		}
		end += len(part)
	}
	if last, _ := utf8.DecodeLastRuneInString(n.text); isUnspaced(last) {
		return end
	}
	if splitsWord(text, i) {
		return 0
	}
	for range longestEnding {
		if n.inflects && splitsWord(text, end) {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
		}
	}
	if splitsWord(text, end) {
		return 0
	}
	return end
}

// splitsWord reports whether i lies between two letters of one word. A hump of camelCase starts another.
func splitsWord(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	return unicode.IsLetter(before) && unicode.IsLetter(after) && !isUnspaced(before) && !isUnspaced(after) &&
		(!unicode.IsLower(before) || !unicode.IsUpper(after)) && !isEscapedSpace(text, i-2)
}

// isTranslatedPlaceholder spots "your_password_here" in any language: a listed name, with at most a short word on either side.
func isTranslatedPlaceholder(text string) bool {
	const shortWord = len("votre_")
	if has(text, digit) || strings.ContainsAny(text, passwordSymbols) || hasHump(text) {
		return false
	}
	chars := 0
	for i := range text {
		if chars > shortWord {
			break
		}
		if m, end := ruleIndex().listedNameAt(text, i); m != meansNothing && utf8.RuneCountInString(text[end:]) <= shortWord {
			return true
		}
		chars++
	}
	return false
}

// isUnspaced reports whether r is of a script that joins its words to a Latin one without a space.
func isUnspaced(r rune) bool {
	const firstThai = 0x0E00
	return r >= firstThai && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// A role is a set of the labels of grammar.txt.
type role uint8

const (
	roleIs role = 1 << iota
	roleOf
	roleWhich
	roleAlso
	roleAnd
	roleSet
	roleTo
)

// roles are what a word is in English, and in all the other languages together.
type roles struct{ english, other role }

var grammar = sync.OnceValue(func() map[string]roles {
	labels := map[string]role{"is": roleIs, "of": roleOf, "which": roleWhich, "also": roleAlso, "and": roleAnd, "set": roleSet, "to": roleTo}
	words := make(map[string]roles, 400)
	english, others, _ := strings.Cut(grammarList, "# Any language")
	for label, w := range listEntries(english) {
		words[w] = roles{english: words[w].english | labels[label]}
	}
	for label, w := range listEntries(others) {
		words[w] = roles{english: words[w].english, other: words[w].other | labels[label]}
	}
	return words
})

// roleOfWord looks a word up for a sentence whose name for the credential is English, or is not.
func roleOfWord(w string, english bool) role {
	words := grammar()
	if first, _ := utf8.DecodeRuneInString(w); isUnspaced(first) {
		return roleOfUnspaced(w, words)
	}
	r := words[strings.ToLower(w)]
	if english {
		return cmp.Or(r.english, r.other)
	}
	return cmp.Or(r.other, r.english)
}

// roleOfUnspaced judges a run of letters, which may be several words, by its two ends.
func roleOfUnspaced(run string, words map[string]roles) role {
	const longestPhrase = 8 * 3 // every letter of these scripts has 3 bytes
	var opens, closes role
	for n := 3; n <= len(run) && len(run) <= longestPhrase; n += 3 {
		opens |= words[run[:n]].other
		closes |= words[run[len(run)-n:]].other
	}
	if opens == 0 {
		return 0
	}
	return roleOf | closes&roleIs
}
