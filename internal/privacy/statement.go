package privacy

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// statementWords is how far from its name a sentence may give a credential.
const statementWords = 12

// statement finds the credential that a sentence gives to the name text[start:end], with words between them.
func (s *scanner) statement(c clause, start, end int) {
	if c.meaning == meansPassword {
		s.valueBeforeName(start, c.english)
	}
	if length := contractionAt(s.text, end); length > 0 {
		c.stated, c.contracted = true, true
		end += length
	}
	s.readPastAside(c, start, end)
	s.readClause(c, start, end)
}

// contractionAt returns the length of the 's at i, or 0 if there is none.
func contractionAt(text string, i int) int {
	for _, spelling := range [...]string{"'s ", "’s "} {
		if strings.HasPrefix(text[i:], spelling) {
			return len(spelling) - 1
		}
	}
	return 0
}

// readClause reads on from i, for the name that starts at name.
func (s *scanner) readClause(c clause, name, i int) {
	for ; c.words < statementWords; c.words++ {
		w := s.sentenceWord(i, c.colon)
		if w.text == "" {
			return
		}
		if c.gives(w) {
			s.addValue(ruleStatement, "", w.value)
			return
		}
		r := roleOfWord(w.text, c.english)
		if r&roleTo != 0 && (c.stated || s.followsVerbOfSetting(name, c.english)) {
			r = roleIs
		}
		if !c.advance(r) {
			return
		}
		i, c.colon = w.next, w.text == ":"
		s.readPastAside(c, name, i)
		if w.last {
			return
		}
	}
}

// readPastAside reads on after a remark at i in brackets, or between commas if an "is" follows it.
// It passes one aside only, which bounds the work for a name.
func (s *scanner) readPastAside(c clause, name, i int) {
	if c.pastAside || c.stated && !c.tentative {
		return
	}
	text := s.upTo(i, sampleBytes)
	rest := strings.TrimLeft(text[i:], " ")
	for _, marks := range [...][2]string{{"(", ")"}, {"（", "）"}, {", ", ","}} {
		inside, opened := strings.CutPrefix(rest, marks[0])
		if !opened {
			continue
		}
		aside, after, closed := strings.Cut(inside, marks[1])
		if !closed || strings.Contains(aside, "\n") || strings.Contains(aside, ". ") {
			return
		}
		i = len(text) - len(after)
		if marks[1] != "," || roleOfWord(s.sentenceWord(i, false).text, c.english) == roleIs {
			c.pastAside, c.stated, c.tentative, c.relative = true, false, false, false
			s.readClause(c, name, i)
		}
		return
	}
}

// A clause is what has been read since a credential's name.
type clause struct {
	meaning meaning
	english bool // the name is, though many languages borrow it

	words      int
	stated     bool // an "is" or a colon awaits the value
	colon      bool // the last word was one
	contracted bool // it was 's, which may as well be a possessive
	tentative  bool // it may be the verb of a phrase such as "I set yesterday", with the real one to come
	qualified  bool // a phrase such as "for the staging database" is open
	relative   bool // the last word was one like "which"
	pastAside  bool
}

// gives reports whether w is the credential. Without an "is" before it, it must look generated.
func (c *clause) gives(w sentenceWord) bool {
	const least, leastDigitsAtEnd = 6, 2
	text := w.text
	if len(text) < least || has(text, blank) {
		return false
	}
	stated := c.stated && !w.below && (!c.contracted || w.last)
	isLongRandom := len(text) >= minRandomBytes && only(text, opaque) && isRandom(text) && !isJoinedWords(text)
	var likely bool
	switch {
	case c.meaning == meansVague:
		likely = c.stated && isLongRandom && isGenerated(text)
	case c.meaning != meansPassword:
		likely = isLongRandom && (c.stated || c.words == 0 || isGenerated(text))
	case !stated:
		likely = isGenerated(text) || isWordAndYear(text) && (c.words == 0 || w.last && !c.english)
	case w.quoted() && c.english && !c.colon:
		likely = !namesACredential(text)
	case only(text, digit), isJoinedWords(text):
		likely = w.last && digitsAtEnd(text) >= leastDigitsAtEnd
	default:
		likely = hasPasswordSigns(text) && !isCamelCase(text) && (len(text) >= minTokenChars || digitsAtEnd(text) >= leastDigitsAtEnd)
	}
	return likely && isLiteral(text)
}

// advance reads a word that is not the credential, and reports whether that may yet follow.
// It may not in "the password field is…", nor in "the password is wrong and the user is…".
func (c *clause) advance(r role) bool {
	switch {
	case r&roleIs != 0:
		c.tentative = c.relative || r&roleSet != 0 && (c.tentative || !c.stated)
		c.stated, c.contracted = true, false
	case r&roleAlso != 0:
		return true
	case r&(roleOf|roleWhich) != 0, c.tentative && r&roleAnd == 0:
		c.stated, c.tentative, c.qualified = false, false, true
	case r&roleAnd != 0, c.stated, !c.qualified:
		return false
	}
	c.relative = r&roleWhich != 0
	return true
}

// A sentenceWord is a word, a quotation or a colon.
type sentenceWord struct {
	value
	next  int  // where to read on
	last  bool // its clause ends with it
	below bool // it stands on a later line
}

// sentenceWord reads the word after i. It has no text at the end of a clause.
func (s *scanner) sentenceWord(i int, afterColon bool) (w sentenceWord) {
	text := s.upTo(i, sampleBytes)
	i = skipDecoration(text, i)
	if afterColon && is(at(text, i), newline) {
		w.below = true
		i = len(text) - len(strings.TrimLeft(text[i:], "\r\n\t `"))
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case endsClause(text, i):
		return w
	case r == ':' || r == '：':
		w.text, w.next = ":", i+size
		return w
	case r == '–' || r == '—':
		w.text, w.next = "-", i+size
		return w
	case isUnspaced(r):
		w.next = len(text) - len(strings.TrimLeftFunc(text[i:], isUnspaced))
		w.text = text[i:w.next]
		return w
	}
	w.value = s.valueAt(i)
	if cut := strings.IndexFunc(w.text, isUnspaced); cut > 0 && !w.quoted() {
		w.text, w.end = w.text[:cut], w.start+cut
	}
	w.next = min(w.end+len(w.closer), len(s.text))
	text = s.upTo(w.next, sampleBytes)
	w.last = endsClause(text, skipDecoration(text, w.next)) || strings.HasSuffix(w.text, "?") || strings.HasSuffix(w.text, "!")
	return w
}

// skipDecoration passes over spaces, emphasis, brackets, and any quote but an ASCII one that opens.
func skipDecoration(text string, i int) int {
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		before := at(text, i-1)
		closes := is(text[i], quote) && !is(before, space) && before != ':' && before != '(' && before < utf8.RuneSelf
		if !closes && !is(text[i], blank) && !strings.ContainsRune("*()（）`\u00a0\u202f\u3000"+openingQuotes+closingQuotes, r) {
			break
		}
		i += size
	}
	return i
}

func endsClause(text string, i int) bool {
	r, _ := utf8.DecodeRuneInString(text[i:])
	return i == len(text) || unicode.IsControl(r) || isEscapedSpace(text, i) || strings.ContainsRune(".,;!?。，、；！？،।", r)
}

// wordsBefore visits the few words before i on its line, the nearest first, until visit returns false.
func (s *scanner) wordsBefore(i int, visit func(start, end int) bool) {
	const most = 4
	from := max(0, i-sampleBytes)
	for range most {
		end := i
		for end > from && is(s.text[end-1], blank) {
			end--
		}
		start := end
		for start > from && !is(s.text[start-1], space) {
			start--
		}
		if end == i || start == end || !visit(start, end) {
			return
		}
		i = start
	}
}

func (s *scanner) followsVerbOfSetting(name int, english bool) (found bool) {
	s.wordsBefore(name, func(start, end int) bool {
		found = roleOfWord(s.text[start:end], english)&roleSet != 0
		return !found
	})
	return found
}

// valueBeforeName finds the X of "X is the staging password" and of "use X as the password".
func (s *scanner) valueBeforeName(name int, english bool) {
	stated := false
	s.wordsBefore(name, func(start, end int) bool {
		if !stated {
			stated = is(s.text[start], letter) && roleOfWord(s.text[start:end], english)&roleIs != 0
			return !endsClause(s.text, end-1)
		}
		v := s.valueAt(start)
		if (isGenerated(v.text) || isWordAndYear(v.text)) && isLiteral(v.text) {
			s.addValue(ruleStatement, "", v)
		}
		return false
	})
}
