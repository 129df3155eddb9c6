package terms

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// minGermanStem keeps German endings on short words, most of which are English: user, open, shift.
const minGermanStem = 4

type stemmed struct{ word, term string }

// recent has the term of the last word to fall on each slot: stemming is the dear step, and words repeat.
var recent [4096]atomic.Pointer[stemmed]

func recentTerm(word string) string {
	if len(word) > maxTermBytes {
		return termOf(word)
	}
	hash := uint32(0)
	for i := range len(word) {
		hash = 31*hash + uint32(word[i])
	}
	slot := &recent[hash%uint32(len(recent))]
	entry := slot.Load()
	if entry == nil || entry.word != word {
		word = strings.Clone(word) // or the whole text would stay alive
		entry = &stemmed{word, termOf(word)}
		slot.Store(entry)
	}
	return entry.term
}

// termOf returns the term of one word, or "" for a stop word.
//
// A query is too short to tell its language, and German developers mix both
// anyway, so every word loses its English ending and then its German one.
func termOf(word string) string {
	word = fold(word)
	if isStopWord(word) {
		return ""
	}
	if len(word) < 3 || !isPlain(word) {
		return word
	}
	env := snowballstem.NewEnv(withoutParticiple(regular(word)))
	english.Stem(env)
	return germanStem(withoutUmlautE(env.Current()))
}

// fold removes case and accents, and cuts a word to the longest term.
func fold(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(cut(word))
	}
	var folded strings.Builder
	for _, r := range norm.NFKD.String(word) {
		switch r = unicode.ToLower(r); r {
		case 'ß':
			folded.WriteString("ss")
		case 'æ':
			folded.WriteString("ae")
		case 'œ', 'ø':
			folded.WriteByte('o')
		case 'ł':
			folded.WriteByte('l')
		case 'ı':
			folded.WriteByte('i')
		case 'ς':
			folded.WriteRune('σ')
		default:
			if accent := 0x300 <= r && r <= 0x36f; !accent && classOf(r) != other {
				folded.WriteRune(r)
			}
		}
	}
	return cut(folded.String())
}

// compose gives characters of an unspaced script their one usual encoding.
func compose(characters string) string {
	return cut(strings.Map(func(r rune) rune {
		if classOf(r) == other {
			return -1
		}
		return r
	}, norm.NFKC.String(characters)))
}

func cut(term string) string {
	if len(term) <= maxTermBytes {
		return term
	}
	return strings.ToValidUTF8(term[:maxTermBytes], "")
}

// withoutParticiple turns gespeichert into speichert, and geladen into laden.
func withoutParticiple(word string) string {
	if len(word) > minGermanStem+2 && strings.HasPrefix(word, "ge") && !strings.HasPrefix(word, "get") &&
		(strings.HasSuffix(word, "t") || strings.HasSuffix(word, "en")) {
		return word[2:]
	}
	return word
}

// withoutUmlautE makes waehlen meet wählen, which folding has made wahlen.
func withoutUmlautE(word string) string {
	for i := 2; i < len(word)-1; i++ {
		if word[i] == 'e' && strings.IndexByte("aou", word[i-1]) >= 0 && strings.IndexByte("aeq", word[i-2]) < 0 {
			word = word[:i] + word[i+1:]
		}
	}
	if len(word) > minGermanStem && word[1] == 'e' && strings.IndexByte("aou", word[0]) >= 0 {
		return word[:1] + word[2:]
	}
	return word
}

func germanStem(word string) string {
	for {
		ending := germanEnding(word)
		if ending == 0 || len(word)-ending < minGermanStem || isOwnStem(word) {
			return word
		}
		word = word[:len(word)-ending]
	}
}

// germanEnding returns the length of the last ending of a word.
func germanEnding(word string) int {
	for _, ending := range [...]string{"iert", "ier", "ung", "en", "er", "em", "et", "e"} {
		if strings.HasSuffix(word, ending) && len(word)-len(ending) >= minGermanStem {
			return len(ending)
		}
	}
	if strings.HasSuffix(word, "ern") || strings.HasSuffix(word, "ert") {
		return 1
	}
	if n := len(word); n > 1 && word[n-1] == 't' && strings.IndexByte("bfghklmz", word[n-2]) >= 0 {
		return 1
	}
	return 0
}
