package privacy

import "strings"

// authorization finds the credential of an Authorization header whose value starts at i.
func (s *scanner) authorization(l link, i int) {
	if l == linkSpace {
		return
	}
	i = s.valueAt(i).start
	text := s.upTo(i, sampleBytes)
	schemeEnd := skip(text, i, word)
	hasScheme := is(at(text, schemeEnd), blank) &&
		listed("basic bearer token apikey api-key key bot oauth negotiate ntlm ssws jwt", strings.ToLower(text[i:schemeEnd]))
	if hasScheme {
		i = skip(text, schemeEnd, blank)
	}
	v := s.valueAt(i)
	if parameter, ok := strings.CutSuffix(v.text, "="); ok && only(parameter, small|underscore) {
		return // as in OAuth realm="…", whose parameters are judged by their own names
	}
	if isOpaqueToken(v.text) || hasScheme && isLiteral(v.text) && (isRandom(v.text) || isTooLongForAWord(v.text) || s.endsStatement(v)) {
		s.addValue(ruleAuthorization, "", v)
	}
}

// bearer finds the token at i, after the word "Bearer" outside a header.
func (s *scanner) bearer(i int) {
	if v := s.valueAt(i); isOpaqueToken(v.text) {
		s.addValue(ruleAuthorization, "", v)
	}
}

// cookies finds the values that may be sessions among the name=value pairs at i.
func (s *scanner) cookies(i int) {
	i = s.valueAt(i).start
	for {
		equals := skip(s.upTo(i, maxNameBytes), i, dotted)
		if equals == i || at(s.text, equals) != '=' {
			return
		}
		name, v := s.text[i:equals], s.valueAt(equals+1)
		if isOpaqueToken(v.text) && !listed("path domain expires", strings.ToLower(name)) {
			v = s.wholeValue(v)
			s.addByContext(ruleCookie, name, v.start, v.end)
		}
		i = v.end + len(v.closer)
		if at(s.text, i) == ']' { // of a mask
			i++
		}
		if at(s.text, i) != ';' {
			return
		}
		s.nameEnd = i
		i = skip(s.text, i+1, blank)
	}
}

func isLiteral(text string) bool {
	const least = 6
	return len(text) >= least && !has(text, blank) && !isPlaceholder(text) && !isCommonWord(text) && !isExpression(text) && !isPathOrVersion(text)
}

// isOpaqueToken reports whether text is a literal that is no word of prose.
func isOpaqueToken(text string) bool {
	return len(text) >= minTokenChars && (has(text, digit) && has(text, letter) || isRandom(text)) && isLiteral(text)
}
