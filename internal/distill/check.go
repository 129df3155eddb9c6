package distill

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
)

// A source is the text that a model was sent, against which its notes are checked.
type source struct {
	lower   string
	numbers map[string]bool
	terms   map[string]bool
}

func newSource(sent string) source {
	s := source{lower: strings.ToLower(sent), numbers: map[string]bool{}, terms: map[string]bool{}}
	for _, number := range numbersIn(sent) {
		s.numbers[number] = true
	}
	for _, term := range search.Analyze(sent) {
		s.terms[term] = true
	}
	for i, word := range strings.Fields("zero one two three four five six seven eight nine ten eleven twelve") {
		if s.has(word) {
			s.numbers[fmt.Sprint(i)] = true
		}
	}
	return s
}

// objection says why a note cannot be kept, or nothing. The model may choose its own words, but not its own names or numbers.
func (s source) objection(note string) string {
	const leastTerms = 2
	terms := search.Analyze(note)
	switch {
	case len(terms) < leastTerms:
		return "it says too little"
	case text.Length(note) > memory.MaxNoteChars:
		return fmt.Sprintf("it is over %d characters", memory.MaxNoteChars)
	}
	for token := range text.Tokens(note) {
		token.Code = token.Code || strings.HasSuffix(note[:token.Start], " /") // a path from the root
		if token.Kind == text.Word && !s.holdsWord(token) {
			return "the session does not hold " + token.Text
		}
	}
	for _, number := range numbersIn(note) {
		if !s.numbers[number] {
			return "the session does not hold the number " + number
		}
	}
	if !slices.ContainsFunc(terms, func(term string) bool { return s.terms[term] }) {
		return "it shares no word with the session"
	}
	return ""
}

// holdsWord reports whether a word is plain language, or else a name that the source has.
func (s source) holdsWord(token text.Token) bool {
	word := strings.TrimSuffix(strings.TrimSuffix(token.Text, "'s"), "’s")
	switch {
	case !token.Code && !isName(word), s.has(word), isQuantity(word):
		return true
	case token.Code || strings.Contains(word, "."):
		return false
	}
	// In prose a slash or a hyphen may only join words, as in "read/write" and "GitHub-hosted".
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == '/' || r == '-' })
	if strings.HasPrefix(word, "-") || strings.Count(word, "/") > 1 && !s.hasAll(parts) {
		return false
	}
	return !slices.ContainsFunc(parts, func(part string) bool {
		return isName(part) && !isQuantity(part) && !s.has(strings.TrimSuffix(part, "s"))
	})
}

func (s source) hasAll(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !s.has(word) })
}

// has reports whether the source has a word in any letter case, and not just as a piece of a longer one.
func (s source) has(word string) bool {
	word = strings.ToLower(word)
	for from := 0; ; {
		i := strings.Index(s.lower[from:], word)
		if i < 0 || word == "" {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || !isNameByte(s.lower[start-1])) && (end == len(s.lower) || !isNameByte(s.lower[end])) {
			return true
		}
		from = start + 1
	}
}

func isNameByte(b byte) bool { return b == '_' || 'a' <= b && b <= 'z' || '0' <= b && b <= '9' }

// isName reports whether a word has the shape of an identifier, a path or a flag.
func isName(word string) bool {
	if slices.Contains([]string{"e.g", "i.e", "z.b", "d.h"}, strings.ToLower(word)) {
		return false
	}
	previous := ' '
	for _, r := range word {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			return true
		}
		previous = r
	}
	return strings.ContainsAny(word, "_./\\0123456789") || strings.HasPrefix(word, "-")
}

// isQuantity reports whether a word is a number with at most a unit, as in "25MB". Its number is checked by itself.
func isQuantity(word string) bool {
	unit := strings.TrimLeft(strings.TrimPrefix(word, "v"), "0123456789.,")
	return strings.ContainsAny(word, "0123456789") && len(unit) <= len("min") && !strings.ContainsAny(unit, "0123456789")
}

// numbersIn returns a text's numbers and versions, without the commas that group their digits.
func numbersIn(s string) []string {
	var numbers []string
	for _, run := range strings.FieldsFunc(s, func(r rune) bool { return !strings.ContainsRune("0123456789.,", r) }) {
		groups := strings.Split(strings.Trim(run, ".,"), ",")
		if !slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 }) {
			groups = []string{strings.Join(groups, "")}
		}
		numbers = append(numbers, slices.DeleteFunc(groups, func(group string) bool { return group == "" })...)
	}
	return numbers
}
