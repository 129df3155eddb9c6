package privacy

import (
	"strings"
	"sync"
)

// The rules that know a credential by its context. Those that know a token's
// format are named in the table of providers.
const (
	ruleAssignment    = "assignment"
	ruleAuthorization = "authorization"
	ruleCard          = "card_number"
	ruleIBAN          = "iban"
	ruleKubernetes    = "kubernetes_secret"
	rulePasswordFile  = "password_file"
	ruleStdin         = "stdin"
	ruleCookie        = "cookie"
	ruleFlag          = "flag"
	rulePrivateKey    = "private_key"
	ruleStatement     = "statement"
	ruleURLPassword   = "url_password"
)

// A cue says which rules three bytes of text may start.
type cue uint8

const (
	cueName cue = 1 << iota
	cueProvider
	cueCommand
	cuePunctuation
	cueListedName
	cuePasswordFile
	cueStdin
)

const cueBits = 14

// An index is what a scan needs to pass quickly over text that starts no rule.
type index struct {
	cues  [1 << cueBits]cue         // by the hash of a trigram: a collision costs only time
	marks map[uint32][]providerMark // by [trigram]
	names map[uint32][]listedName   // by [nameKey]
}

func trigram(text string) uint32 { return uint32(text[0])<<16 | uint32(text[1])<<8 | uint32(text[2]) }

// cueIndex hashes the last three bytes of window, whatever their letter case.
func cueIndex(window uint32) uint32 { return ((window | 0x202020) << 8) * 0x9E3779B1 >> (32 - cueBits) }

var ruleIndex = sync.OnceValue(func() *index {
	x := &index{marks: indexProviderMarks(), names: indexNames()}
	mark := func(c cue, words string) {
		for w := range strings.FieldsSeq(words) {
			x.cues[cueIndex(trigram(w))] |= c
		}
	}
	mark(cueName, nameStems)
	mark(cuePunctuation, urlMark+" "+dsnMark+" "+armorBegin+" "+armorEnd+" "+puttyMark+" "+anyPortMark)
	mark(cuePasswordFile, passwordFiles)
	mark(cueStdin, stdinMarks)
	for key := range x.names {
		x.cues[cueIndex(key>>8)] |= cueListedName
	}
	for key := range x.marks {
		x.cues[cueIndex(key)] |= cueProvider
	}
	for i := range commands {
		mark(cueCommand, commands[i].name)
	}
	return x
})

// A scanner finds the credentials of one text. To stay linear, a rule either reads
// a bounded stretch, or notes in one of the End fields how far it has read and does not start again before that.
type scanner struct {
	*index
	text                string
	byFormat, byContext []finding

	formatEnd, contextEnd, nameEnd, listedEnd, commandEnd, pipeEnd int

	passwordFile    string // the last one named
	passwordFileEnd int
	readManifests   bool
	encryptedData   int // just past the first mention of a SealedSecret's key, or 0 until it is looked for
}

// findCredentials returns the credentials of text, which may overlap.
// Those known by their format come first, so that their rule names a stretch that both kinds find.
func findCredentials(text string) []finding {
	s := scanner{index: ruleIndex(), text: text}
	cues := &s.cues
	var window uint32
	numberEnd := 0
	for i := range len(text) {
		window = window<<8 | uint32(text[i])
		if c := cues[cueIndex(window)]; c != 0 && i >= 2 {
			s.follow(c, i-2)
		}
		// The high bits that digits share rule out most pairs of bytes in one test.
		if window&0xF0F0 == 0x3030 && i >= max(numberEnd, s.formatEnd) && is(text[i], digit) {
			numberEnd = skip(text, i, digit)
			s.number(skipBack(text, numberEnd, digit), numberEnd)
		}
	}
	s.hereDocuments()
	return append(s.byFormat, s.byContext...)
}

func (s *scanner) follow(c cue, i int) {
	if i < s.formatEnd {
		return
	}
	if c&cueProvider != 0 {
		s.providerToken(i)
	}
	if c&cuePunctuation != 0 {
		s.keyBlock(i)
		s.urlPassword(i)
		if strings.HasPrefix(s.text[i:], anyPortMark) {
			s.pgpassLine(i+1, i+2)
		}
	}
	if c&cuePasswordFile != 0 {
		s.passwordFileAt(i)
	}
	if c&cueStdin != 0 && i >= s.pipeEnd {
		s.pipedSecret(i)
	}
	if c&cueListedName != 0 && i >= s.listedEnd && i >= s.contextEnd {
		s.listedValue(i)
	}
	if c&cueName != 0 {
		s.secretKind(i)
	}
	if c&cueCommand != 0 && i >= s.commandEnd {
		s.commandLine(i)
	}
	if c&cueName != 0 && i >= s.nameEnd && i >= s.contextEnd && is(s.text[i], word) {
		start := skipBack(s.text, i, word)
		if s.afterEscape(start + 1) {
			start++
		}
		s.nameEnd = skip(s.text, i, word)
		s.namedValue(start, s.nameEnd)
	}
}

func (s *scanner) addByFormat(rule string, start, end int) {
	s.byFormat, s.formatEnd = append(s.byFormat, finding{start: start, end: end, rule: rule}), end
}

func (s *scanner) addByContext(rule, label string, start, end int) {
	s.byContext = append(s.byContext, finding{start: start, end: end, rule: rule, label: label})
	s.contextEnd = max(s.contextEnd, end)
}

// addValue masks the whole of a value, of which only the opening has been read.
func (s *scanner) addValue(rule, label string, v value) {
	v = s.wholeValue(v)
	s.addByContext(rule, label, v.start, v.end)
}

// startsWord reports whether no letter or digit comes before i, other than one
// that ends an escape: \n in JSON, %3D in a URL, or a terminal's colour.
func (s *scanner) startsWord(i int) bool {
	before := at(s.text, i-1)
	return !is(before, alnum) || s.afterEscape(i) || at(s.text, i-3) == '%' ||
		before == 'm' && strings.Contains(s.text[max(0, i-12):i], "\x1b[")
}

func (s *scanner) afterEscape(i int) bool { return isEscapedSpace(s.text, i-2) }

// isEscapedSpace reports whether text has \n, \r or \t at i.
func isEscapedSpace(text string, i int) bool {
	return at(text, i) == '\\' && strings.IndexByte("nrt", at(text, i+1)) >= 0
}

// upTo returns the text as far as n bytes past i.
func (s *scanner) upTo(i, n int) string { return s.text[:min(len(s.text), i+n)] }
