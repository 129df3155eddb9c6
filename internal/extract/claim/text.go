package claim

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
)

// A word is a token of a sentence that is no punctuation.
type word struct {
	text  string // folded
	raw   string
	terms []search.Token // without the parts of a name; none for a stop word
	code  bool           // in backticks
	opens bool           // its sentence
	pause byte           // the comma, colon or semicolon after it; a dash or a bracket counts as a semicolon
}

// A phrase is a run of words.
type phrase []word

type sentence struct {
	phrase
	asks bool
}

// sentences splits prose, and leaves out blocks of code and quoted lines.
func sentences(prose string) []sentence {
	language := text.Detect(prose)
	if language == text.Unknown { // a terse claim may be in either language that the rules know
		language = text.German
	}
	var all []sentence
	for _, s := range text.Sentences(prose) {
		if words := wordsOf(s.Text, language); len(words) > 0 && s.Block.Kind != text.Quote {
			all = append(all, sentence{words, s.Asks()})
		}
	}
	return all
}

func wordsOf(s string, language text.Language) phrase {
	var words phrase
	for t := range text.Tokens(s) {
		isPunctuation := t.Kind == text.Symbol && (t.Text[0] == '`' || !t.Code && strings.Contains("*\"'()[]„“”‘’,;:.!?…—–-。，", t.Text))
		switch {
		case !isPunctuation:
			terms := slices.DeleteFunc(search.WordTokens(t, language), func(token search.Token) bool { return token.Role == search.Part })
			words = append(words, word{text: text.Fold(t.Text), raw: t.Text, terms: terms, code: t.Code, opens: len(words) == 0})
		case len(words) == 0:
		case strings.Contains(",;:", t.Text) && !strings.HasPrefix(s[t.End():], "/"):
			words[len(words)-1].pause = t.Text[0]
		case strings.Contains("(—–-", t.Text) && s[t.Start-1] == ' ':
			words[len(words)-1].pause = ';'
		}
	}
	return words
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

// among reports whether a word is in a list that spaces separate.
func (w word) among(list string) bool { return !w.code && text.OneOf(w.text, list) }

func (p phrase) hasAmong(list string) bool {
	return slices.ContainsFunc(p, func(w word) bool { return w.among(list) })
}

func (p phrase) except(list string) phrase {
	return slices.DeleteFunc(slices.Clone(p), func(w word) bool { return w.among(list) })
}

// find returns the words before and after the first of the cues, each of one or more words, that p holds.
func (p phrase) find(cues ...string) (before, after phrase, found bool) {
	for _, cue := range cues {
		for i := range p {
			rest, end := cue, i
			for ; end < len(p) && !p[end].code && strings.HasPrefix(rest, p[end].text); end++ {
				rest = rest[len(p[end].text):]
				if rest == "" {
					return p[:i], p[end+1:], true
				}
				var parted bool
				rest, parted = strings.CutPrefix(rest, " ")
				if !parted {
					break
				}
			}
		}
	}
	return nil, nil, false
}

// leading splits off the name that p starts with, such as "the Redis list".
func (p phrase) leading() (name, rest phrase) {
	for len(p) > 0 && !p[0].isContentWord() && (isArticle(p[0].text) || isLight(p[0].text)) {
		p = p[1:]
	}
	end := 0
	for end < len(p) && p[end].isContentWord() && (end == 0 || p[end-1].pause == 0) {
		end++
	}
	return p[:end], p[end:]
}

// trailing splits off the last name in p.
func (p phrase) trailing() (rest, name phrase) {
	for len(p) > 0 && !p[len(p)-1].isContentWord() {
		p = p[:len(p)-1]
	}
	start := len(p)
	for start > 0 && p[start-1].isContentWord() && (start == len(p) || p[start-1].pause == 0) {
		start--
	}
	return p[:start], p[start:]
}

// contentWords returns a copy of the words that say what p is about.
func (p phrase) contentWords() phrase {
	return slices.DeleteFunc(slices.Clone(p), func(w word) bool { return !w.isContentWord() })
}

func (w word) isContentWord() bool { return (w.code || !isLight(w.text)) && len(w.terms) > 0 }

func (w word) isNumber() bool { return '0' <= w.text[0] && w.text[0] <= '9' }

// isCode reports whether a word is an identifier, a path or a flag.
func (w word) isCode() bool {
	return w.code || strings.HasPrefix(w.raw, "--") || strings.ContainsAny(w.raw, "_/") || len(search.Identifiers(w.raw)) > 0
}

// A term is the same for all forms of a word. Numbers stay as written: 1.2 is not 12.
type term struct{ plain, stem string }

func (w word) term() term {
	if strings.ContainsFunc(w.text, unicode.IsDigit) {
		return term{plain: w.text}
	}
	var t term
	for _, token := range w.terms {
		t.plain += token.Term + " "
		t.stem += cmp.Or(token.Stem, token.Term) + " "
	}
	return t
}

// A termSet is a few distinct terms, in the order of their words.
type termSet []term

func (s termSet) has(t term) bool {
	return slices.ContainsFunc(s, func(other term) bool { return other.plain == t.plain || t.stem != "" && other.stem == t.stem })
}

func (p phrase) terms() termSet {
	var set termSet
	for _, w := range p {
		if w.isContentWord() && !set.has(w.term()) {
			set = append(set, w.term())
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
	return slices.DeleteFunc(slices.Clone(s), other.has)
}

func (s termSet) shared(other termSet) int { return len(s) - len(s.without(other)) }

func (s termSet) within(other termSet) bool { return s.shared(other) == len(s) }

func (s termSet) same(other termSet) bool { return s.within(other) && other.within(s) }
