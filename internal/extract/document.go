package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/text"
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

// A block is a [text.Block] of prose, with what its sentences say.
type block struct {
	line      int // where it starts, from 0
	form      form
	text      string // without list markers and emphasis
	labelled  bool   // it opens with bold words
	bold      bool
	ticked    bool // it has a tick, as in a list of chores done
	afterCode bool
	code      string // the block of one short line that follows it
	codeBelow string // all the code that follows it, as code spans
	parent    int    // the heading or lead-in that it stands under, or -1
	sentences []sentence
	cues      cueSet
}

// A sentence has its masked words and their cues.
type sentence struct {
	text         string
	words        []string
	cues         cueSet
	contentWords int // how many of its words could be about a project
}

func newSentence(text string) sentence {
	tokens := maskedWords(text)
	return sentence{text, tokens, cuesOf(tokens), countContentWords(tokens)}
}

func (s sentence) asks() bool { return text.Sentence{Text: s.text}.Asks() }

func (p *block) asks() bool { return p.sentences[len(p.sentences)-1].asks() }

// leadsIn reports whether the block announces what follows it.
func (p *block) leadsIn() bool { return p.form == formHeading || strings.HasSuffix(p.text, ":") }

// A document is a text as Markdown shows it.
type document struct {
	blocks     []block
	size       int // in characters
	codeLines  int
	statements []statement
	cues       cueSet
}

// words returns the masked words of the whole document.
func (d *document) words() []string {
	all := make([]string, 0, min(d.size, maxRead)/5)
	for i := range d.blocks {
		for _, s := range d.blocks[i].sentences {
			all = append(all, s.words...)
		}
	}
	return all
}

func parse(markdown string) document {
	d := document{size: text.Length(markdown)}
	afterCode := false
	add := func(b text.Block, form form) {
		if p := newBlock(b, form); strings.ContainsFunc(p.text, unicode.IsLetter) {
			p.afterCode, afterCode = afterCode, false
			d.blocks = append(d.blocks, p)
		}
	}
	for _, b := range text.Blocks(ends(markdown)) {
		if b.Kind == text.TableHead {
			continue
		}
		if b.Kind != text.Code {
			add(b, formOf(b))
			continue
		}
		afterCode = true
		d.codeLines += strings.Count(b.Text, "\n") + 1
		for _, inner := range text.Blocks(b.Text) {
			if first, _, _ := strings.Cut(inner.Text, "\n"); b.Info == "" && isProse(first) {
				inner.Line += b.Line
				d.codeLines -= strings.Count(inner.Text, "\n") + 1
				add(inner, formFenced)
			}
		}
		if afterCode {
			d.attach(strings.TrimSpace(b.Text))
		}
		if afterCode && len(d.blocks) > 0 && d.size <= MaxGist { // only so short a text is a gist as a whole
			d.blocks[len(d.blocks)-1].codeBelow += " " + b.CodeSpans()
		}
		afterCode = true
	}
	d.analyse()
	return d
}

func formOf(b text.Block) form {
	if b.Kind == text.Item && b.Indented {
		return formSubitem
	}
	return [...]form{text.Paragraph: formProse, text.Item: formItem, text.Heading: formHeading, text.Quote: formQuote, text.TableRow: formRow}[b.Kind]
}

func newBlock(b text.Block, form form) block {
	line := b.Text
	if b.Kind == text.TableRow {
		line = joinCells(line)
	}
	p := block{
		line: b.Line, form: form, text: text.Plain(line),
		labelled: strings.HasPrefix(line, "**"), bold: strings.Contains(line, "**"), ticked: strings.ContainsAny(line, "✅✓✔"),
	}
	if inner := text.Blocks(p.text); len(inner) == 1 && inner[0].Kind == text.Item { // as in "## 1. Build"
		p.text = inner[0].Text
	}
	return p
}

// attach gives code of one short line, such as a command, to the block that leads in to it.
func (d *document) attach(code string) {
	const longest = 100
	if len(code) > longest || len(d.blocks) == 0 || strings.ContainsAny(code, "`\n") {
		return
	}
	if p := &d.blocks[len(d.blocks)-1]; p.code == "" && p.leadsIn() {
		p.code = text.OneLine(code)
	}
}

// ends returns a text, less its middle if it is longer than maxRead.
func ends(s string) string {
	if len(s) <= maxRead {
		return s
	}
	head, tail := text.HeadBytes(s, maxRead*3/4), len(s)-maxRead/4
	if strings.Count(head, "```")%2 != strings.Count(s[:tail], "```")%2 {
		head += "\n```"
	}
	_, whole, _ := strings.Cut(s[tail:], "\n")
	return head + paragraphBreak + whole
}

func (d *document) analyse() {
	heading, leadIn := -1, -1
	for i := range d.blocks {
		p := &d.blocks[i]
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

// sentences splits text that has no markup left.
func sentences(plain string) []sentence {
	var all []sentence
	for _, s := range (text.Block{Text: plain}).Sentences() {
		all = append(all, newSentence(s.Text))
	}
	return all
}

// isProse tells a line of words from a line of code or output.
func isProse(line string) bool {
	return strings.Count(line, " ") >= 4 && !strings.ContainsAny(line, "{}=|<>$#[]\t│─→←") && !strings.Contains(line, "  ")
}

func startsLower(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(r)
}

func joinCells(row string) string {
	var cells []string
	for cell := range strings.SplitSeq(row, "|") {
		cell = strings.TrimSpace(cell)
		if strings.ContainsFunc(cell, unicode.IsLetter) || len(cells) > 0 && strings.ContainsFunc(cell, unicode.IsDigit) {
			cells = append(cells, cell)
		}
	}
	return strings.Join(cells, " — ")
}
