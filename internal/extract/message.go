package extract

import (
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// messageSpans reads the message of a commit or a pull request. Its first span is the subject with
// as many of the sentences that follow as fit, since such a text is written to be read from the top.
func messageSpans(message string) []Span {
	subject, body, _ := strings.Cut(message, "\n")
	if strings.HasPrefix(subject, "Merge ") { // it tells of conflicts that are over
		return nil
	}
	subject = text.Plain(subject)
	d := parse(unwrapped(body))
	spans := d.spans(FromMessage)
	lead := Span{Origin: FromMessage, title: subject, doc: &d, all: newSentence(subject), block: -1}
	for i := range d.blocks {
		b := &d.blocks[i]
		if b.form == formHeading && lead.block < 0 {
			continue
		}
		if !d.isOwnProse(i) || lead.block >= 0 && b.form != formItem {
			break
		}
		for j, s := range b.sentences {
			longer := lead.all.joined(s)
			if strings.HasSuffix(s.text, ":") || text.Length(longer.text) >= memory.MaxNoteChars {
				return withLead(spans, lead)
			}
			if lead.block < 0 || lead.block == i {
				lead.block, lead.to = i, j+1
			}
			lead.all = longer
		}
	}
	return withLead(spans, lead)
}

func withLead(spans []Span, lead Span) []Span {
	if lead.block < 0 {
		return spans
	}
	lead.Text = withFullStop(lead.all.text)
	return append([]Span{lead}, spans...)
}

// unwrapped joins the lines that git's custom has wrapped, and leaves out trailers such as Signed-off-by.
func unwrapped(body string) string {
	var joined strings.Builder
	previous := ""
	for line := range strings.Lines(body) {
		line = strings.TrimRight(line, " \r\n")
		if key, _, found := strings.Cut(line, ": "); found && strings.Contains(key, "-") && !strings.ContainsAny(key, " `") || strings.Contains(line, "Generated with [") {
			continue
		}
		blocks := text.Blocks(line)
		if len(blocks) == 1 && blocks[0].Kind == text.Paragraph && previous != "" && !strings.HasPrefix(previous, "#") && !strings.Contains(previous, "```") {
			joined.WriteString(" " + strings.TrimSpace(line))
		} else {
			joined.WriteString("\n" + line)
		}
		previous = line
	}
	return joined.String()
}
