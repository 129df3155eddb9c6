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
	lower      string
	quantities quantities
	terms      map[string]bool
}

func newSource(sent string) source {
	s := source{lower: strings.ToLower(sent), quantities: readingsOf(sent), terms: map[string]bool{}}
	for _, term := range search.Analyze(sent) {
		s.terms[term] = true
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
		token.Code = token.Code || s.standsAsCode(note[:token.Start], token.Text, note[token.End():])
		if token.Kind == text.Word && !s.holdsWord(token) {
			return "the session does not hold " + token.Text
		}
	}
	for _, m := range mentionsIn(note) {
		if !s.quantities.hold(m) {
			return "the session does not hold the number " + strings.TrimSpace(m.number+" "+m.unit)
		}
	}
	if !slices.ContainsFunc(terms, func(term string) bool { return s.terms[term] }) {
		return "it shares no word with the session"
	}
	return ""
}

// standsAsCode reports whether a word without backticks is a call or a path, going by what is around it.
func (s source) standsAsCode(before, word, after string) bool {
	const folders = "src lib libs pkg cmd internal app apps packages bin etc var usr tmp config configs conf docs scripts tools vendor dist tests assets"
	if strings.HasSuffix(before, " /") || strings.HasPrefix(after, "(") && !strings.HasPrefix(after, "(s)") {
		return true
	}
	first, rest, slashed := strings.Cut(strings.ToLower(word), "/")
	if !slashed {
		return false
	}
	// Unlike "read/write", a path opens with a folder, or is given as a place and has a piece of one of the session's.
	place := strings.Fields("and " + strings.ToLower(before))
	inPath := func(part string) bool {
		return strings.Contains(s.lower, part+"/") || strings.Contains(s.lower, "/"+part)
	}
	return text.OneOf(first, folders) || text.OneOf(place[len(place)-1], "in into under at see") && (inPath(first) || inPath(rest))
}

// holdsWord reports whether a word is plain language, or else a name that the source has.
func (s source) holdsWord(token text.Token) bool {
	word := strings.TrimSuffix(strings.TrimSuffix(token.Text, "'s"), "’s")
	switch {
	case !token.Code && !isName(word), s.has(word), isQuantity(word):
		return true
	case !token.Code && text.OneOf(word, "Node.js Next.js Nuxt.js Vue.js React.js Express.js Nest.js Three.js D3.js Ember.js"):
		return s.has(strings.TrimSuffix(word, ".js")) || s.has(strings.ReplaceAll(word, ".", ""))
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
	const longestAcronym = 5
	letters, capitals := []rune(word+"  "), 0 // in a row
	for i, r := range letters {
		if !unicode.IsUpper(r) {
			capitals = 0
			continue
		}
		capitals++
		// As in maxBody, HTTPServer and MAXBODY, but not in APIs.
		if i > 0 && unicode.IsLower(letters[i-1]) || capitals > 1 && unicode.IsLower(letters[i+1]) && unicode.IsLower(letters[i+2]) || capitals > longestAcronym {
			return true
		}
	}
	return strings.ContainsAny(word, "_./\\0123456789") || strings.HasPrefix(word, "-")
}

// isQuantity reports whether a word is a number with at most a unit, as in "25MB". Its number is checked by itself.
func isQuantity(word string) bool {
	unit := strings.TrimLeft(strings.TrimPrefix(word, "v"), "0123456789.,")
	return strings.ContainsAny(word, "0123456789") && len(unit) <= len("min") && !strings.ContainsAny(unit, "0123456789")
}
