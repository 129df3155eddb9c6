package text

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"
	"golang.org/x/text/unicode/norm"
)

// A Language has stop words and a stemmer. One that is [Unknown] has those of English.
type Language uint8

// The languages that callers name. [Languages] has the rest.
const (
	Unknown Language = iota
	English
	German
)

// languages is indexed by Language. In a tie, [Detect] picks the earlier one.
var languages = [...]struct {
	code    string
	letters string // that point to it
	endings string // that do, in a long word without those letters
	stem    func(*snowballstem.Env) bool
}{
	{"", "", "", english.Stem},
	{"en", "", "", english.Stem},
	{"de", "äöüß", "ungen keit keiten", german.Stem},
	{"es", "ñáíóú", "ciones miento mientos idad", spanish.Stem},
	{"fr", "çàèêùœîô", "aux eurs", french.Stem},
	{"pt", "ãõçáíóúêô", "coes", portuguese.Stem},
	{"it", "àèìòù", "zione zioni menti", italian.Stem},
	{"nl", "", "lijk lijke heden", dutch.Stem},
	{"sv", "åäö", "arna erna orna ningar", swedish.Stem},
	{"da", "åæø", "erne", danish.Stem},
	{"no", "åæø", "ingene sjon sjonen", norwegian.Stem},
	{"fi", "äö", "assa issa ossa taan", finnish.Stem},
	{"hu", "őűáíóöúü", "ekben okban", hungarian.Stem},
	{"ro", "ășțşţîâ", "ului ilor", romanian.Stem},
	{"tr", "ğışçöü", "iyor", turkish.Stem},
	{"ru", "аеёиоуыэюяйв", "", russian.Stem},
	{"ar", "اأإلمنويةرب", "", arabic.Stem},
}

// Languages returns all that [Detect] can name, English first.
func Languages() []Language {
	var all []Language
	for l := English; int(l) < len(languages); l++ {
		all = append(all, l)
	}
	return all
}

// String returns the language's ISO 639-1 code.
func (l Language) String() string { return languages[l].code }

// Detect names the language of s by its stop words, letters and endings, outside code spans. A few words are often too few.
func Detect(s string) Language {
	const sure, ambiguous, enough = 3, 1, 2
	var scores [len(languages)]int
	for t := range Tokens(s) {
		if t.Kind != Word || t.Code || isAcronym(t.Text) {
			continue
		}
		word := Fold(t.Text)
		if apostrophe := strings.IndexByte(word, '\''); apostrophe > 0 && stopWord(word).in == 0 {
			word = word[:apostrophe+1] // as in l'application
		}
		entry, plain := stopWord(word), isASCII(t.Text)
		if plain && entry.in == 0 {
			if scores[English] < sure { // English text is spared the search
				scores[byEnding(word)] += enough
			}
			continue
		}
		written := strings.ToLower(norm.NFC.String(t.Text))
		for l := range Language(len(languages)) {
			switch {
			case entry.ambiguous.has(l):
				scores[l] += ambiguous
			case entry.in.has(l):
				scores[l] += sure
			}
			if !plain && strings.ContainsAny(written, languages[l].letters) {
				scores[l] += enough
			}
		}
	}
	scores[Unknown] = 0
	if best := slices.Max(scores[:]); best >= enough {
		return Language(slices.Index(scores[:], best)) //nolint:gosec // there are few languages
	}
	return Unknown
}

// byEnding returns the language that a folded word's ending points to, if any.
func byEnding(word string) Language {
	const shortest = 8
	if len(word) < shortest || strings.ContainsAny(word, "_./") {
		return Unknown
	}
	for l := German; int(l) < len(languages); l++ {
		for ending := range strings.FieldsSeq(languages[l].endings) {
			if strings.HasSuffix(word, ending) {
				return l
			}
		}
	}
	return Unknown
}

// IsStopWord reports whether a word, as written, is grammar in English or in l, and so says nothing of a text's subject.
// An acronym is no grammar of l: MIT is a licence in German too.
func (l Language) IsStopWord(word string) bool {
	in := stopWord(Fold(word)).in
	return in.has(English) || in.has(l) && !isAcronym(word)
}

func isAcronym(word string) bool {
	return len(word) > 1 && runLength(word, func(r rune) bool { return 'A' <= r && r <= 'Z' }) == len(word)
}

// Stem returns a word folded and without its ending, so that its forms meet. Only stems of one language compare.
func (l Language) Stem(word string) string {
	const longestCached = 32
	if l > English || len(word) > longestCached {
		return l.stem(word)
	}
	hash := uint32(0)
	for i := range len(word) {
		hash = 31*hash + uint32(word[i])
	}
	slot := &stemCache[hash%uint32(len(stemCache))]
	entry := slot.Load()
	if entry == nil || entry.word != word {
		word = strings.Clone(word) // or the whole text would stay in memory
		entry = &cachedStem{word, l.stem(word)}
		slot.Store(entry)
	}
	return entry.stem
}

type cachedStem struct{ word, stem string }

// stemCache has the last English word for each hash value. Stemming is the slow step, and words repeat.
var stemCache [4096]atomic.Pointer[cachedStem]

func (l Language) stem(word string) string {
	const shortest = 3
	folded := Fold(word)
	switch {
	case len(folded) < shortest:
		return folded
	case l == German:
		return germanStem(regular(German, folded))
	case l > German: // these stemmers go by accents
		return fold(l.root(strings.ReplaceAll(strings.ToLower(norm.NFKC.String(word)), "ё", "е")), "")
	case strings.Trim(folded, "abcdefghijklmnopqrstuvwxyz") != "":
		return folded
	}
	return l.snowball(regular(English, folded))
}

// root mends the stemmers that part a bare noun from its other forms.
func (l Language) root(word string) string {
	const shortest = 3
	switch l.String() {
	case "ar": // only the article tells Snowball that a word is a noun, so every word goes without
		for _, article := range [...]string{"وال", "بال", "كال", "فال", "لل", "ال"} {
			if rest, ok := strings.CutPrefix(word, article); ok && Length(rest) >= shortest {
				word = rest
			}
		}
		if rest, ok := strings.CutSuffix(word, "ات"); ok && Length(rest) >= shortest { // or a plural is read as a verb
			word = rest
		}
	case "ru", "sv", "da", "no", "tr": // журналы gives журнал, which itself looks like a verb and gives журна
		for word = l.snowball(word); ; {
			shorter := l.snowball(word)
			if Length(shorter) >= Length(word) || Length(shorter) < shortest {
				return word
			}
			word = shorter
		}
	}
	return l.snowball(word)
}

func (l Language) snowball(word string) string {
	env := snowballstem.NewEnv(word)
	languages[l].stem(env)
	return env.Current()
}

// germanStem adds verbs to Snowball's German, which leaves the ge- and -t of gespeichert.
func germanStem(word string) string {
	const shortest = 4
	if rest, ok := strings.CutPrefix(word, "ge"); ok && len(rest) > shortest && (strings.HasSuffix(rest, "t") || strings.HasSuffix(rest, "en")) {
		word = rest
	}
	for i := len(word) - 1; i > 0; i-- { // waehlen meets Wahl, but neue and Dauer have no umlaut
		if word[i] == 'e' && strings.Contains("aou", word[i-1:i]) && (i == 1 || !strings.Contains("aeq", word[i-2:i-1])) {
			word = word[:i] + word[i+1:]
		}
	}
	word = German.snowball(word)
	if rest, ok := strings.CutSuffix(word, "t"); ok && len(rest) >= shortest {
		if last := rest[len(rest)-1:]; strings.Contains("bfghklmrz", last) || strings.HasSuffix(rest, "te") || strings.HasSuffix(rest, "de") {
			word = rest
		}
	}
	return German.snowball(word)
}

var (
	//go:embed words/stop.txt
	stopList string
	//go:embed words/irregular.txt
	irregularList string
)

// A languageSet has a bit for each language.
type languageSet uint32

func (s languageSet) has(l Language) bool { return s&(1<<l) != 0 }

type stopEntry struct{ in, ambiguous languageSet }

type irregularForm struct {
	language Language
	word     string
}

// The lists are indexed on first use, since most hooks need neither.
var (
	indexLists sync.Once
	stopWords  map[string]stopEntry
	irregular  map[irregularForm]string
)

func stopWord(folded string) stopEntry {
	indexLists.Do(readLists)
	return stopWords[folded]
}

// regular returns the plain form of a folded word whose ending no rule removes.
func regular(l Language, word string) string {
	indexLists.Do(readLists)
	if plain, ok := irregular[irregularForm{l, word}]; ok {
		return plain
	}
	return word
}

func readLists() {
	stopWords, irregular = make(map[string]stopEntry, len(stopList)/6), make(map[irregularForm]string, len(irregularList)/10)
	readList(stopList, func(l Language, word string) {
		word, ambiguous := strings.CutSuffix(word, "?")
		entry := stopWords[word]
		entry.in |= 1 << l
		if ambiguous {
			entry.ambiguous |= 1 << l
		}
		stopWords[word] = entry
	})
	readList(irregularList, func(l Language, pair string) {
		form, plain, _ := strings.Cut(pair, "=")
		irregular[irregularForm{l, form}] = plain
	})
}

// readList reads lines of a language's code and its words, and skips comments.
func readList(list string, add func(Language, string)) {
	for line := range strings.Lines(list) {
		code, words, _ := strings.Cut(strings.TrimSpace(line), " ")
		for l := English; int(l) < len(languages); l++ {
			if l.String() == code {
				for word := range strings.SplitSeq(words, " ") {
					add(l, word)
				}
			}
		}
	}
}
