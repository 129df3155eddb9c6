package privacy

import "strings"

// secretKind finds the data of the text's Kubernetes Secrets, if "kind: Secret" has its value at i.
// Keys come in any order, so it reads the whole text, once.
func (s *scanner) secretKind(i int) {
	const kind, punctuation = "Secret", "\\\"' "
	if s.readManifests || !strings.HasPrefix(s.text[i:], kind) || is(at(s.text, i+len(kind)), alnum) {
		return
	}
	before, hasColon := strings.CutSuffix(strings.TrimRight(s.text[max(0, i-maxNameBytes):i], punctuation), ":")
	if !hasColon || !strings.HasSuffix(strings.TrimRight(before, punctuation), "kind") {
		return
	}
	s.readManifests = true
	find := func(text string) []finding { return append(secretsInYAML(text), secretsInJSON(text)...) }
	s.byContext = append(s.byContext, find(s.text)...)
	// A manifest may be a string in another, as in the annotation that kubectl apply leaves.
	if strings.Contains(s.text, `\"kind\"`) || strings.Contains(s.text, `\nkind:`) {
		s.byContext = append(s.byContext, unquoted(s.text).find(find)...)
	}
}

// A mapping is a level of YAML or JSON that is being read.
type mapping struct {
	indent   int
	key      string // the latest
	isSecret bool
	data     []finding // to be masked if it turns out to be a Secret
}

// A manifest is the mappings that are open, the innermost last.
type manifest struct {
	open  []mapping
	found []finding
}

func (m *manifest) innermost() *mapping { return &m.open[len(m.open)-1] }

func (m *manifest) close() {
	if m.innermost().isSecret {
		m.found = append(m.found, m.innermost().data...)
	}
	m.open = m.open[:len(m.open)-1]
}

func (m *manifest) closeAll() []finding {
	for len(m.open) > 0 {
		m.close()
	}
	return m.found
}

func (m *mapping) inData() bool { return m.key == "data" || m.key == "stringData" }

func (m *mapping) addData(key string, v value) {
	if !isNoPassword(v.text) && !listed("true false null", v.text) {
		if !only(key, dotted) {
			key = ""
		}
		m.data = append(m.data, finding{start: v.start, end: v.end, rule: ruleKubernetes, label: key})
	}
}

func secretsInYAML(text string) []finding {
	var m manifest
	entryIndent := 0 // of the keys under data; deeper lines continue a value
	for start := 0; start < len(text); {
		end := skipUntil(text, start, newline)
		l := readYAMLLine(text, start, end)
		start = end + 1
		if l.isBlank {
			continue
		}
		if len(m.open) > 0 && m.innermost().inData() && l.indent > m.innermost().indent {
			if entryIndent == 0 {
				entryIndent = l.indent
			}
			if l.indent > entryIndent || l.key == "" {
				l.key, l.value = "", l.whole
			}
			m.innermost().addData(l.key, l.value)
			continue
		}
		entryIndent = 0
		// A new item of a list, or a line that is no YAML, ends the mapping at its own level too.
		for len(m.open) > 0 && (m.innermost().indent > l.indent || m.innermost().indent == l.indent && (l.isItem || l.key == "")) {
			m.close()
		}
		if l.key == "" {
			continue
		}
		if len(m.open) == 0 || m.innermost().indent < l.indent {
			m.open = append(m.open, mapping{indent: l.indent})
		}
		level := m.innermost()
		level.key = l.key
		if l.key == "kind" {
			if level.isSecret { // a second manifest, without a separator
				m.close()
				m.open = append(m.open, mapping{indent: l.indent})
			}
			m.innermost().isSecret = l.value.text == "Secret"
		} else if level.inData() {
			level.addFlowEntries(text, l.value)
		}
	}
	return m.closeAll()
}

// addFlowEntries adds the values of {key: value, key: value}.
func (m *mapping) addFlowEntries(text string, flow value) {
	if !strings.HasPrefix(flow.text, "{") || strings.HasPrefix(flow.text, "{{") {
		return
	}
	start := flow.start + 1
	for entry := range strings.SplitSeq(strings.TrimSuffix(flow.text[1:], "}"), ",") {
		l := readYAMLLine(text, start, start+len(entry))
		m.addData(l.key, l.value)
		start += len(entry) + 1
	}
}

type yamlLine struct {
	indent       int
	key          string
	value, whole value
	isItem       bool
	isBlank      bool // or a comment, or a template's directive
}

// readYAMLLine reads text[start:end]. The number of a line, the sign of a diff and the marks of a quotation count as indentation.
func readYAMLLine(text string, start, end int) (l yamlLine) {
	text = text[:end]
	i := skip(text, start, blank)
	if number := skip(text, i, digit); number > i && strings.HasPrefix(text[number:], "→") {
		i = number + len("→")
	} else if number > i && at(text, number) == '\t' {
		i = number
	}
	if i == start && at(text, i) == '+' {
		i++
	}
	i = len(text) - len(strings.TrimLeft(text[i:], " \t>"))
	if strings.HasPrefix(text[i:], "- ") {
		l.isItem = true
		i = skip(text, i+1, blank)
	}
	l.indent, l.whole = i-start, yamlScalar(text, i)
	l.isBlank = i == end || text[i] == '#' || strings.HasPrefix(text[i:], "{{")
	if strings.HasPrefix(text[i:], "---") && only(text[i:], dash|blank) {
		return l
	}
	keyEnd := skip(text, i, dotted|quote|base64Sign)
	if at(text, keyEnd) == ':' && (keyEnd+1 == end || is(text[keyEnd+1], blank)) {
		l.key, l.value = strings.Trim(text[i:keyEnd], `"'`), yamlScalar(text, skip(text, keyEnd+1, blank))
	}
	return l
}

// yamlScalar reads from i to the end of text, without a comment or quotes.
func yamlScalar(text string, i int) value {
	scalar := strings.TrimRight(text[i:], " \t")
	if is(at(scalar, 0), quote) {
		if n := strings.LastIndexByte(scalar, scalar[0]); n > 0 {
			return value{text: scalar[1:n], start: i + 1, end: i + n}
		}
	}
	scalar, _, _ = strings.Cut(scalar, " #")
	scalar = strings.TrimRight(scalar, " \t")
	return value{text: scalar, start: i, end: i + len(scalar)}
}

// secretsInJSON follows braces and strings only, so that JSON may be cut short or stand in prose.
func secretsInJSON(text string) []finding {
	var m manifest
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '{':
			m.open = append(m.open, mapping{})
		case len(m.open) == 0:
		case c == '}':
			m.close()
		case c == '\\':
			i++
		case c == '"':
			v := value{start: i + 1, closer: `"`}.readFrom(text)
			i = v.end
			m.addString(v, at(text, skip(text, i+1, space)) == ':')
		}
	}
	return m.closeAll()
}

func (m *manifest) addString(v value, isKey bool) {
	level := m.innermost()
	switch {
	case isKey:
		level.key = v.text
	case len(m.open) > 1 && m.open[len(m.open)-2].inData():
		m.open[len(m.open)-2].addData(level.key, v)
	case level.key == "kind":
		level.isSecret = v.text == "Secret"
	}
}
