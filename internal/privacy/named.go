package privacy

import (
	"strings"
	"unicode/utf8"
)

// A link is what joins a name to its value. It tells how likely an unquoted value is code or prose.
type link int

const (
	linkNone    link = iota
	linkEquals       // NAME=value: shell, env, a query, a keyword argument
	linkCode         // name = value, :=, =>
	linkColon        // name: value: YAML, JSON, a header, a type, a sentence
	linkBelow        // name:, and the value on the next line
	linkElement      // <name>value</name>
	linkLoose        // "name", "value", name == "value" and name:value
	linkSpace        // --name value, and "the name is value"
)

// A binding is a name with the value that the text gives it.
type binding struct {
	name    string
	meaning meaning
	link    link
	value
}

// namedValue finds the credential that the word text[start:end] may introduce.
func (s *scanner) namedValue(start, end int) {
	b := binding{name: s.text[max(start, end-maxNameBytes):end]}
	var i int
	b.link, i = s.linkAfter(start, end)
	inSentence := b.link == linkSpace || at(s.text, end) >= utf8.RuneSelf ||
		b.link == linkNone && (endsClause(s.text, end) || contractionAt(s.text, end) > 0)
	if b.link == linkNone && !inSentence || strings.HasSuffix(s.text[:start], referenceOpen) {
		return
	}
	switch {
	case b.link == linkSpace && strings.EqualFold(b.name, "bearer"):
		s.bearer(i)
		return
	case strings.EqualFold(b.name, "identified") && hasPrefixFold(s.text[i:], "by '"):
		b.meaning, i = meansPassword, i+len("by ")
	case strings.EqualFold(b.name, "key") && s.followsWord(start, "api secret access"):
		b.meaning = meansSecret
	default:
		b.meaning = meaningOf(b.name)
	}
	switch {
	case b.meaning == meansNothing:
	case b.meaning == meansAuthorization && b.link != linkNone:
		s.authorization(b.link, i)
	case b.meaning == meansCookie && b.link != linkNone:
		s.cookies(i)
	case b.meaning <= meansPassword:
		b.value = s.valueAt(i)
		if b.link != linkNone && s.holdsCredential(b) {
			s.addValue(b.rule(), b.label(), b.value)
		} else if inSentence && !b.isFlag() {
			s.statement(clause{meaning: b.meaning, english: true}, start, end)
		}
	}
}

// listedValue finds the credential that a name of names.txt at i may introduce.
func (s *scanner) listedValue(i int) {
	m, end := s.listedNameAt(s.text, i)
	if m == meansNothing {
		return
	}
	// The name may be part of an identifier: DB_SENHA, SENHA_BANCO, --senha.
	from := max(0, i-maxNameBytes)
	start := from + skipBack(s.text[from:], i-from, word)
	if at(s.text, start-1) >= utf8.RuneSelf {
		start = i
	}
	if is(at(s.text, end), capital|underscore) {
		end = skip(s.upTo(end, maxNameBytes), end, word)
	}
	s.listedEnd = end
	if strings.HasSuffix(s.text[:start], referenceOpen) {
		return
	}
	b := binding{name: s.text[start:end], meaning: m}
	b.link, i = s.linkAfter(start, end)
	b.value = s.valueAt(i)
	// No list tells these languages' plain words from passwords, so only a shell's variable may hold a plain one.
	isVariable := b.link == linkEquals && has(b.name, capital) && !has(b.name, small)
	if b.link != linkNone && (b.link != linkSpace || b.isFlag()) && (isVariable || hasPasswordSigns(b.text)) && s.holdsCredential(b) {
		s.addValue(b.rule(), b.label(), b.value)
		return
	}
	s.statement(clause{meaning: m}, start, end)
}

// followsWord reports whether one of words, and a space, come before i.
func (s *scanner) followsWord(i int, words string) bool {
	return at(s.text, i-1) == ' ' && listed(words, strings.ToLower(s.text[skipBack(s.text, i-1, letter):i-1]))
}

func (b binding) isFlag() bool { return b.name[0] == '-' }

func (b binding) rule() string {
	switch {
	case b.isFlag():
		return ruleFlag
	case b.link == linkSpace:
		return ruleStatement
	}
	return ruleAssignment
}

func (b binding) label() string {
	if strings.EqualFold(b.name, "identified") {
		return ""
	}
	return strings.TrimLeft(b.name, "-")
}

// linkAfter reads what follows the name text[start:end], and returns where its value would start.
func (s *scanner) linkAfter(start, end int) (link, int) {
	text, before := s.upTo(end, sampleBytes), at(s.text, start-1)
	closed := end
	for closed < end+4 && strings.IndexByte("\"'`\\]*", at(text, closed)) >= 0 {
		closed++
	}
	i := skip(text, closed, blank)
	if separator, ok := valueFieldAfter(text, i); ok {
		closed, i = separator, separator
	}
	rest := text[i:]
	switch {
	case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, ":") && (before == '/' || s.isTemplate(start, rest)):
		return linkNone, 0
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "!="), strings.HasPrefix(rest, ",") && closed > end:
		return linkLoose, skip(text, len(text)-len(strings.TrimLeft(rest[1:], "=")), blank)
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "?="):
		return linkCode, skip(text, i+2, blank)
	case strings.HasPrefix(rest, "=") && i == closed && !is(at(text, i+1), blank):
		return linkEquals, i + 1
	case strings.HasPrefix(rest, "="):
		return linkCode, skip(text, i+1, blank)
	case strings.HasPrefix(rest, ":"):
		return colonLink(text, i+1)
	case strings.HasPrefix(rest, "："), strings.HasPrefix(rest, "＝"):
		return linkColon, skip(text, i+len("："), blank)
	case strings.HasPrefix(rest, ">") && before == '<':
		return linkElement, i + 1
	case i > closed:
		return linkSpace, skipCopula(text, i)
	}
	return linkNone, 0
}

// valueFieldAfter finds the colon or equals sign of a field called "value" at i, as after "name: DB_PASSWORD".
func valueFieldAfter(text string, i int) (separator int, ok bool) {
	if at(text, i) == ',' {
		i++
	}
	i = skip(text, i, space|quote)
	if !hasPrefixFold(text[i:], "value") {
		return 0, false
	}
	separator = skip(text, i+len("value"), quote)
	return separator, at(text, separator) == ':' || at(text, separator) == '='
}

// isTemplate spots the colons of ${NAME:-default} and of a reference to the vault.
func (s *scanner) isTemplate(name int, rest string) bool {
	if name > 0 && strings.HasPrefix(s.text[name-1:], referenceOpen) {
		return true
	}
	return strings.HasSuffix(s.text[:name], "${") && !is(at(rest, 1), blank)
}

func colonLink(text string, i int) (link, int) {
	if strings.HasPrefix(text[i:], "** ") {
		i += len("**")
	}
	start := skip(text, i, blank)
	afterBlockSign := len(text) - len(strings.TrimLeft(text[start:], "|>-")) // of YAML
	if end := skip(text, afterBlockSign, blank); is(at(text, end), newline) {
		return linkBelow, skip(text, end, space)
	}
	if start == i && !is(at(text, i), quote) && at(text, i) != '\\' {
		return linkLoose, i
	}
	// A typed declaration, as in password: str = "…".
	if equals := skip(text, start, letter); strings.HasPrefix(text[equals:], " = ") {
		return linkCode, equals + len(" = ")
	}
	return linkColon, start
}

func skipCopula(text string, i int) int {
	end := skip(text, i, small)
	if listed("is was ist lautet to", text[i:end]) {
		if at(text, end) == ':' {
			end++
		}
		if is(at(text, end), blank) {
			return skip(text, end, blank)
		}
	}
	return i
}

// holdsCredential reports whether a binding's value is a credential. Where it must be a literal,
// as in quotes or after NAME=, almost any will do. Elsewhere it must look like a secret.
func (s *scanner) holdsCredential(b binding) bool {
	const least, leastPassword = 6, 4
	text := b.text
	shell := b.link == linkEquals && (!has(b.name, small) || b.isFlag())
	if len(text) < least && (len(text) < leastPassword || b.meaning != meansPassword || !has(text, digit) || !shell) {
		return false
	}
	if !has(text, letter) && hasLetter(text) {
		return b.holdsOtherScript(shell)
	}
	random := len(text) >= minRandomBytes && only(text, opaque) && (isRandom(text) || shell && only(text, alnum))
	if !random && (b.meaning == meansVague || b.link == linkSpace && b.meaning != meansPassword && !b.isFlag()) {
		return false
	}
	if isPlaceholder(text) || isPathOrVersion(text) || isCommonWord(text) || isColour(text) || repeatsName(b.name, text) || s.isSealed(b.value) {
		return false
	}
	mixed := has(text, digit) && has(text, letter)
	if literal := b.quoted() || shell && mixed && only(text, opaque); !literal && isExpression(text) {
		return false
	}
	switch {
	case b.meaning == meansVague:
		// A bare "key" is mostly a map's, and then its value is a hash or an id.
		return b.link != linkSpace && b.link != linkBelow && !isJoinedWords(text) &&
			(!strings.EqualFold(b.name, "key") || has(text, small) && has(text, capital))
	case b.link == linkBelow:
		return mixed && only(text, opaque) && !isJoinedWords(text) && !b.quoted() &&
			(len(text) == sampleBytes || s.endsStatement(b.value))
	case has(text, blank):
		return isPassphrase(b, shell)
	case random:
		return true
	case b.link == linkLoose:
		return mixed && (b.quoted() || b.meaning != meansToken) && !isJoinedWords(text)
	case b.link == linkSpace && !b.isFlag():
		return b.quoted() || s.inNetrc(b) || mixed && len(text) >= minTokenChars && !isJoinedWords(text)
	case shell, b.link != linkCode && (containsSecretWord(text) || isTooLongForAWord(text)):
		return true
	case namesACredential(text):
		return false
	case b.link == linkElement:
		return strings.HasPrefix(s.text[b.end:], "</")
	case b.meaning == meansToken && b.link != linkEquals:
		return mixed
	case b.quoted() || mixed:
		return true
	}
	return s.isBareWordLiteral(b)
}

// holdsOtherScript is holdsCredential for a value without a Latin letter, which no list of words can judge.
func (b binding) holdsOtherScript(shell bool) bool {
	switch {
	case b.meaning < meansSecret || b.link == linkSpace && !b.isFlag() || isPlaceholder(b.text):
		return false
	case shell && !b.isFlag(): // after a flag it is mostly a manual's word for "file"
		return true
	}
	return hasPasswordSigns(b.text) || hasHump(b.text) && !has(b.text, blank)
}

// containsSecretWord spots the likes of "supersecretvalue", which no sentence or program has.
func containsSecretWord(text string) bool {
	return only(text, small) && (strings.Index(text, "secret") > 0 || strings.Index(text, "password") > 0)
}

// inNetrc reports whether b follows a user's name as it does in .netrc: "login NAME password VALUE".
func (s *scanner) inNetrc(b binding) bool {
	before := strings.Fields(s.text[max(0, b.start-sampleBytes):b.start])
	n := len(before)
	return n >= 5 && before[n-1] == "password" && before[n-3] == "login" && before[n-5] == "machine"
}

// isPassphrase tells several quoted words from a message and from the code between two strings.
func isPassphrase(b binding, shell bool) bool {
	if !is(b.text[0], alnum) || b.link == linkLoose || b.link == linkSpace && !b.isFlag() {
		return false
	}
	if shell || b.meaning != meansPassword {
		return shell
	}
	for w := range wordsOf(b.text) {
		if has(w, capital) || listed(credentialWords, w) || listed(commonWords, w) || listed("must is be", w) {
			return false
		}
	}
	return true
}

// isBareWordLiteral decides for an unquoted value that could as well be a variable or the start of a sentence.
func (s *scanner) isBareWordLiteral(b binding) bool {
	next := at(s.text, b.end)
	switch {
	case only(b.text, digit):
		return b.meaning == meansPassword || b.link == linkEquals
	case !only(b.text, word):
		return b.meaning == meansPassword && strings.ContainsAny(b.text, passwordSymbols) || b.link == linkEquals
	case b.link == linkCode || b.inProse || next == ',' || next == ')':
		return false
	case b.link == linkEquals:
		return true
	}
	isVariable, isSentence := has(b.text[1:], capital|underscore), next == '.' && b.meaning != meansPassword
	return !isVariable && !isSentence && s.endsStatement(b.value)
}
