package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxRead is how many bytes of a text are read for meaning: its opening and its end.
const maxRead = 12_000

// A form is the part that a line plays in Markdown.
type form string

const (
	formProse   form = "prose"
	formItem    form = "item"
	formSubitem form = "subitem"
	formHeading form = "heading"
	formRow     form = "row"
	formQuote   form = "quote"
	formFenced  form = "fenced" // prose in a code fence, such as a commit message
)

// A passage is a line of prose, with the lines that continue it.
type passage struct {
	line      int // where it starts, from 0
	form      form
	text      string // without list markers and emphasis
	labelled  bool   // it opens with bold words
	bold      bool
	ticked    bool // it has a tick, as in a list of chores done
	afterCode bool
	code      string // the block of one short line that follows it
	parent    int    // the heading or lead-in that it stands under, or -1
	sentences []sentence
	cues      cueSet
}

// A sentence knows its masked words and what it says.
type sentence struct {
	text      string
	words     []string
	cues      cueSet
	substance int // how many of its words could be about a project
}

func newSentence(text string) sentence {
	tokens := maskedWords(text)
	return sentence{text, tokens, cuesOf(tokens), substanceOf(tokens)}
}

func (s sentence) asks() bool { return strings.HasSuffix(strings.TrimRight(s.text, `)"”`), "?") }

func (p *passage) asks() bool { return p.sentences[len(p.sentences)-1].asks() }

// leadsIn reports whether the passage announces what follows it.
func (p *passage) leadsIn() bool { return p.form == formHeading || strings.HasSuffix(p.text, ":") }

// A document is a text as Markdown shows it.
type document struct {
	passages   []passage
	size       int // in characters
	codeLines  int
	statements []statement
	cues       cueSet
}

// words returns the masked words of the whole document.
func (d *document) words() []string {
	all := make([]string, 0, min(d.size, maxRead)/5)
	for i := range d.passages {
		for _, s := range d.passages[i].sentences {
			all = append(all, s.words...)
		}
	}
	return all
}

func parse(text string) document {
	d := document{size: length(text)}
	var fence string
	var block []string
	var plainFence, afterCode, continues bool
	for number, raw := range strings.Split(ends(text), "\n") {
		line := strings.TrimSpace(raw)
		if mark := fenceMark(line); mark != "" && (fence == "" || strings.HasPrefix(line, fence) && line == mark) {
			if afterCode, continues = true, false; fence == "" {
				fence, plainFence = mark, line == mark
			} else {
				d.attach(block)
				fence, block = "", block[:0]
			}
			continue
		}
		if fence != "" && (!plainFence || !isProse(line)) {
			d.codeLines, block = d.codeLines+1, append(block, line)
			continues = false
			continue
		}
		p := readLine(raw, line)
		switch {
		case !strings.ContainsFunc(p.text, unicode.IsLetter):
			if line != "" && line[0] == '|' && len(d.passages) > 0 && d.passages[len(d.passages)-1].form == formRow {
				d.passages = d.passages[:len(d.passages)-1] // the row above the rule is a table's header
			}
			continues = false
			continue
		case continues && p.form == formProse && startsLower(line):
			d.passages[len(d.passages)-1].text += " " + p.text
		default:
			if fence != "" {
				p.form = formFenced
			}
			p.line, p.afterCode, afterCode = number, afterCode, false
			d.passages = append(d.passages, p)
		}
		const wrapWidth = 50
		continues = len(line) >= wrapWidth && p.form != formHeading && p.form != formRow && !p.leadsIn()
	}
	d.analyse()
	return d
}

// attach gives a block of one short line, such as a command, to the passage that leads in to it.
func (d *document) attach(block []string) {
	const longest = 100
	if len(block) != 1 || block[0] == "" || len(block[0]) > longest || len(d.passages) == 0 || strings.Contains(block[0], "`") {
		return
	}
	if p := &d.passages[len(d.passages)-1]; p.code == "" && p.leadsIn() {
		p.code = strings.Map(printable, block[0])
	}
}

// ends returns text, less its middle if it is longer than maxRead.
func ends(text string) string {
	if len(text) <= maxRead {
		return text
	}
	head, tail := text[:maxRead*3/4], len(text)-maxRead/4
	if strings.Count(head, "```")%2 != strings.Count(text[:tail], "```")%2 {
		head += "\n```"
	}
	_, whole, _ := strings.Cut(text[tail:], "\n")
	return strings.ToValidUTF8(head, "") + paragraphBreak + whole
}

func (d *document) analyse() {
	heading, leadIn := -1, -1
	for i := range d.passages {
		p := &d.passages[i]
		p.sentences = sentences(p.text)
		for _, s := range p.sentences {
			p.cues |= s.cues
		}
		d.cues |= p.cues
		switch {
		case p.form == formHeading:
			p.parent, heading, leadIn = -1, i, -1
			continue
		case leadIn >= 0 && (p.form != formProse || leadIn == i-1 && !p.afterCode):
			p.parent = leadIn
		default:
			p.parent, leadIn = heading, -1
		}
		if p.leadsIn() && p.form != formSubitem {
			leadIn = i
		}
	}
	d.statements = d.findStatements()
}

func sentences(text string) []sentence {
	var all []sentence
	start := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == '`' {
			size = codeSpanLength(text[i:])
		}
		i += size
		if i == len(text) || (text[i] == ' ' || size > 1) && endsSentence(text, i) {
			if s := strings.TrimSpace(text[start:i]); s != "" {
				all = append(all, newSentence(s))
			}
			start = i
		}
	}
	return all
}

func fenceMark(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if strings.Contains(rest, "```") {
		return ""
	}
	return line[:len(line)-len(rest)]
}

// isProse tells a line of words from a line of code or output.
func isProse(line string) bool {
	return strings.Count(line, " ") >= 4 && !strings.ContainsAny(line, "{}=|<>$#[]\t│─→←") && !strings.Contains(line, "  ")
}

func startsLower(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(r)
}

// readLine finds the form of a line, and its text without markup.
func readLine(raw, line string) passage {
	p := passage{form: formProse}
	if rest := strings.TrimLeft(line, "#"); rest != line && strings.HasPrefix(rest, " ") {
		p.form, line = formHeading, rest[1:]
	} else if rest, ok := strings.CutPrefix(line, ">"); ok {
		p.form, line = formQuote, strings.TrimSpace(rest)
	} else if strings.HasPrefix(line, "|") {
		p.form, line = formRow, joinCells(line)
	} else if rest := withoutListMarker(line); rest != line {
		if p.form, line = formItem, rest; raw[0] == ' ' || raw[0] == '\t' {
			p.form = formSubitem
		}
	}
	p.ticked = strings.ContainsAny(line, "✅✓✔")
	p.labelled, p.bold = strings.HasPrefix(line, "**"), strings.Contains(line, "**")
	p.text = withoutListMarker(plain(line))
	const longestHeading = 70
	if p.form == formProse && p.labelled && strings.Index(line[2:], "**") >= len(line)-5 &&
		len(line) < longestHeading && !strings.HasSuffix(p.text, ".") {
		p.form = formHeading
	}
	return p
}

func withoutListMarker(line string) string {
	marker, rest, _ := strings.Cut(line, " ")
	digits := strings.TrimRight(marker, ".)")
	numbered := len(digits) == len(marker)-1 && len(digits) > 0 && len(digits) <= 2 && strings.Trim(digits, "0123456789") == ""
	if !numbered && !oneOf(marker, "-/*/+/•") {
		return line
	}
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(rest), "[ ] "), "[x] ")
}

func joinCells(row string) string {
	var cells []string
	for cell := range strings.SplitSeq(row, "|") {
		if cell = strings.TrimSpace(cell); strings.ContainsFunc(cell, unicode.IsLetter) || len(cells) > 0 && strings.ContainsFunc(cell, unicode.IsDigit) {
			cells = append(cells, cell)
		}
	}
	return strings.Join(cells, " — ")
}

// plain removes emphasis, link targets, emoji and control characters. Code spans stay as they are.
func plain(line string) string {
	var b strings.Builder
	b.Grow(len(line))
	var open bool // inside emphasis
	space := false
	for i := 0; i < len(line); {
		r, size := utf8.DecodeRuneInString(line[i:])
		piece := line[i : i+size]
		switch {
		case r == '`':
			size = codeSpanLength(line[i:])
			piece = strings.Map(printable, line[i:i+size])
		case r == '*':
			size = len(line[i:]) - len(strings.TrimLeft(line[i:], "*"))
			if piece = line[i : i+size]; open || opensEmphasis(line, i, size) {
				piece, open = "", !open
			}
		case r == '[':
			if label, n := link(line[i:]); n > 0 {
				piece, size = plain(label), n
			}
		case r == ' ' || printable(r) == ' ':
			piece, space = "", b.Len() > 0
		case isEmoji(r):
			piece = ""
		}
		if piece != "" && space {
			b.WriteByte(' ')
			space = false
		}
		b.WriteString(piece)
		i += size
	}
	return b.String()
}

func printable(r rune) rune {
	if unicode.IsControl(r) || unicode.IsSpace(r) {
		return ' '
	}
	return r
}

func isEmoji(r rune) bool {
	return 0x2600 <= r && r <= 0x27bf || 0x1f300 <= r && r <= 0x1faff || r == 0xfe0f || r == 0x2b50 || r == 0xfeff
}

// opensEmphasis tells the stars at line[at] from those of "a * b", "*.go" and "src/**/x".
func opensEmphasis(line string, at, stars int) bool {
	rest := line[at+stars:]
	if at > 0 && !strings.ContainsRune(` ("`, rune(line[at-1])) || rest == "" || strings.ContainsRune(" /", rune(rest[0])) || stars == 1 && rest[0] == '.' {
		return false
	}
	end := strings.Index(rest, line[at:at+stars])
	return end > 0 && rest[end-1] != ' '
}

// link returns the label and the size of the Markdown link that opens text, if one does.
func link(text string) (label string, size int) {
	const longest = 500
	label, rest, ok := strings.Cut(text[1:min(len(text), longest)], "](")
	target, _, closed := strings.Cut(rest, ")")
	if !ok || !closed || strings.ContainsAny(label, "[]") || !strings.ContainsAny(target, "/.#") {
		return "", 0
	}
	return label, len(label) + len(target) + len("[]()")
}
