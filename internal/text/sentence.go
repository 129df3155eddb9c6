package text

import (
	_ "embed"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Sentence is a sentence as it was written, with its markup. It may lack a full stop.
type Sentence struct {
	Text  string
	Start int
	Block Block // that it is part of
}

// End is the offset just past the sentence.
func (s Sentence) End() int { return s.Start + len(s.Text) }

// Asks reports whether the sentence is a question.
func (s Sentence) Asks() bool {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s.Text, closers))
	return r == '?' || r == '？' || r == '؟'
}

// closers may follow the mark that ends a sentence.
const closers = `*_")]'”“’»」』）`

// Sentences returns the sentences of Markdown in order. A code block has none, and a table's row is one.
func Sentences(s string) []Sentence {
	var all []Sentence
	for _, b := range Blocks(s) {
		all = append(all, b.Sentences()...)
	}
	return all
}

// Sentences splits the block. No sentence ends inside a code span, a quotation or brackets,
// or at the dot of an abbreviation, a file name, a version or an ellipsis.
func (b Block) Sentences() []Sentence {
	var all []Sentence
	s, start := b.Text, 0
	add := func(end int) {
		rest := strings.TrimLeftFunc(s[start:end], unicode.IsSpace)
		if rest != "" {
			all = append(all, Sentence{strings.TrimSpace(rest), b.Start + end - len(rest), b})
		}
		start = end
	}
	switch b.Kind {
	case Code:
		return nil
	case Paragraph, Item, Heading, Quote:
		for at := 0; at < len(s); {
			r, size := utf8.DecodeRuneInString(s[at:])
			at += max(size, enclosed(s, at, r))
			if isTerminal(r) {
				at += runLength(s[at:], func(r rune) bool { return isTerminal(r) || strings.ContainsRune(closers, r) })
				if endsBefore(s[start:at], s[at:]) {
					add(at)
				}
			}
		}
	case TableHead, TableRow:
	}
	add(len(s))
	return all
}

// EndsSentence reports whether s ends as a sentence does.
func EndsSentence(s string) bool { return endsBefore(s, "") }

func isTerminal(r rune) bool {
	return r == '.' || r == '!' || r == '?' || r >= utf8.RuneSelf && unicode.Is(unicode.Sentence_Terminal, r)
}

// enclosed measures the code span, quotation or brackets that r opens at s[at], up to the marks
// that may end a sentence together with it. It returns 0 if r opens none, or nothing near closes it.
func enclosed(s string, at int, r rune) int {
	const longest = 200
	var closer string
	switch r {
	case '`':
		return codeSpanLength(s[at:])
	case '(':
		closer = ")"
	case '“':
		closer = "”"
	case '„':
		closer = "“"
	case '«':
		closer = "»"
	case '「':
		closer = "」"
	case '"':
		if at > 0 && s[at-1] != ' ' {
			return 0
		}
		closer = `"`
	default:
		return 0
	}
	from := at + utf8.RuneLen(r)
	inside, _, closed := strings.Cut(s[from:min(len(s), from+longest)], closer)
	if !closed || strings.Count(inside, "`")%2 == 1 {
		return 0
	}
	return from - at + len(strings.TrimRightFunc(inside, isTerminal))
}

//go:embed words/abbreviations.txt
var abbreviations string

// endsBefore reports whether a sentence ends between head and rest.
func endsBefore(head, rest string) bool {
	bare := strings.TrimRight(head, closers)
	mark, size := utf8.DecodeLastRuneInString(bare)
	if !isTerminal(mark) {
		return false
	}
	next := strings.TrimLeftFunc(rest, unicode.IsSpace)
	if next == rest && rest != "" { // only Chinese and Japanese go on without a space, and not after a quotation
		return mark >= utf8.RuneSelf && bare == head
	}
	quoted, goesOn := strings.Trim(head[len(bare):], "*_") != "", unicode.IsLower(firstRune(next))
	bare = bare[:len(bare)-size]
	if goesOn && (quoted || mark != '.' && strings.HasSuffix(bare, " ")) { // as in "why?" he asked, or a ? b : c
		return false
	}
	if mark != '.' {
		return true
	}
	wordStart := strings.LastIndexAny(bare, " (\n") + 1
	before, word := strings.TrimSpace(bare[:wordStart]), strings.ToLower(strings.TrimLeft(bare[wordStart:], "*"))
	switch {
	case strings.HasSuffix(word, "."):
		return false
	case isOrdinal(word + "."): // it numbers a step
		return rest == "" || before != "" && !strings.HasSuffix(before, ":")
	case len(word) == 1 && len(before) >= 2 && before[len(before)-1] == '.': // the second half of "z. B."
		return false
	case len(word) > len("approx"):
		return true
	case strings.Contains(abbreviations, "\n"+word+"?\n"):
		return !goesOn
	}
	return word == "" || !strings.Contains(abbreviations, "\n"+word+"\n")
}
