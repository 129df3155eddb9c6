package claim

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tacit/tacit/internal/terms"
)

// A word is a run of text between spaces, without the punctuation around it.
type word struct {
	text  string // in lower case, with umlauts spelt out
	raw   string
	code  bool // in backticks
	pause byte // the comma, colon or semicolon after it; a dash or a bracket counts as a semicolon
}

// A phrase is a run of words.
type phrase []word

type sentence struct {
	phrase
	asks bool
}

// sentences splits prose, and leaves out blocks of code and quoted lines.
func sentences(text string) []sentence {
	var all []sentence
	fenced := false
	for line := range strings.Lines(norm.NFC.String(text)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
		} else if !fenced && !strings.HasPrefix(line, ">") {
			all = append(all, sentencesOfLine(line)...)
		}
	}
	return all
}

func sentencesOfLine(line string) []sentence {
	var (
		all  []sentence
		open phrase
	)
	for field := range strings.FieldsSeq(line) {
		isDash := field == "—" || field == "–" || field == "-"
		if len(open) > 0 && (isDash || field[0] == '(') {
			open[len(open)-1].pause = ';'
		}
		inner := strings.TrimRight(field, "*\"')]”“’,;:.!?…")
		tail := field[len(inner):]
		inner = strings.TrimLeft(inner, "*\"'([„“‘")
		if raw := strings.Trim(inner, "`"); raw != "" && !isDash {
			open = append(open, word{text: fold(raw), raw: raw, code: raw != inner})
		}
		if len(open) == 0 {
			continue
		}
		if i := strings.IndexAny(tail, ",;:"); i >= 0 {
			open[len(open)-1].pause = tail[i]
		}
		if strings.ContainsAny(tail, ".!?") {
			all, open = append(all, sentence{open, strings.Contains(tail, "?")}), nil
		}
	}
	if len(open) > 0 {
		all = append(all, sentence{phrase: open})
	}
	return all
}

func fold(text string) string {
	text = strings.ToLower(text)
	if utf8.RuneCountInString(text) < len(text) {
		for _, pair := range [...][2]string{{"ä", "ae"}, {"ö", "oe"}, {"ü", "ue"}, {"ß", "ss"}, {"’", "'"}} {
			text = strings.ReplaceAll(text, pair[0], pair[1])
		}
	}
	return text
}

func (s sentence) equal(other sentence) bool {
	return slices.EqualFunc(s.phrase, other.phrase, func(a, b word) bool { return a.text == b.text })
}

// main returns what a sentence states, without its reasons and asides.
func (p phrase) main() phrase {
	for i, w := range p {
		if i > 0 && isReason(w.text) {
			return p[:i]
		}
		if w.pause == ';' {
			return p[:i+1]
		}
	}
	return p
}

func (p phrase) index(is func(string) bool) int {
	return slices.IndexFunc(p, func(w word) bool { return !w.code && is(w.text) })
}

func (p phrase) has(is func(string) bool) bool { return p.index(is) >= 0 }

// find returns the words before and after the first of the cues, each of one or more words, that p holds.
func (p phrase) find(cues ...string) (before, after phrase, found bool) {
	for _, cue := range cues {
		for i := range p {
			rest, end := cue, i
			for ; end < len(p) && !p[end].code && strings.HasPrefix(rest, p[end].text); end++ {
				if rest = rest[len(p[end].text):]; rest == "" {
					return p[:i], p[end+1:], true
				}
				var parted bool
				if rest, parted = strings.CutPrefix(rest, " "); !parted {
					break
				}
			}
		}
	}
	return nil, nil, false
}

// leading splits off the name that p starts with, such as "the Redis list".
func (p phrase) leading() (name, rest phrase) {
	for len(p) > 0 && !p[0].hasSubstance() && (isArticle(p[0].text) || isLight(p[0].text)) {
		p = p[1:]
	}
	end := 0
	for end < len(p) && p[end].hasSubstance() && (end == 0 || p[end-1].pause == 0) {
		end++
	}
	return p[:end], p[end:]
}

// trailing splits off the last name in p.
func (p phrase) trailing() (rest, name phrase) {
	for len(p) > 0 && !p[len(p)-1].hasSubstance() {
		p = p[:len(p)-1]
	}
	start := len(p)
	for start > 0 && p[start-1].hasSubstance() && (start == len(p) || p[start-1].pause == 0) {
		start--
	}
	return p[:start], p[start:]
}

// substance returns a copy of the words that say what p is about.
func (p phrase) substance() phrase {
	return slices.DeleteFunc(slices.Clone(p), func(w word) bool { return !w.hasSubstance() })
}

func (w word) hasSubstance() bool { return (w.code || !isLight(w.text)) && w.term() != "" }

func (w word) isNumber() bool { return '0' <= w.text[0] && w.text[0] <= '9' }

// isCode reports whether a word is an identifier, a path or a flag.
func (w word) isCode() bool {
	return w.code || strings.HasPrefix(w.raw, "--") || strings.ContainsAny(w.raw, "_/") || len(terms.Identifiers(w.raw)) > 0
}

func (w word) indexTerms() []string {
	var whole []string
	for token := range terms.Tokens(w.raw) {
		if token.Role != terms.Part {
			whole = append(whole, token.Term)
		}
	}
	return whole
}

// term is the same for all forms of a word, and empty for grammar. Numbers stay as written: 1.2 is not 12.
func (w word) term() string {
	if strings.ContainsFunc(w.text, unicode.IsDigit) {
		return w.text
	}
	return strings.Join(w.indexTerms(), " ")
}

// A termSet is a few distinct terms, in the order of their words.
type termSet []string

func (p phrase) terms() termSet {
	var set termSet
	for _, w := range p {
		if !w.code && isLight(w.text) {
			continue
		}
		if term := w.term(); term != "" && !slices.Contains(set, term) {
			set = append(set, term)
		}
	}
	return set
}

func termsOfAll(all []sentence) termSet {
	var words phrase
	for _, s := range all {
		words = append(words, s.phrase...)
	}
	return words.terms()
}

func (s termSet) without(other termSet) termSet {
	return slices.DeleteFunc(slices.Clone(s), func(term string) bool { return slices.Contains(other, term) })
}

func (s termSet) shared(other termSet) int { return len(s) - len(s.without(other)) }

func (s termSet) within(other termSet) bool { return s.shared(other) == len(s) }
