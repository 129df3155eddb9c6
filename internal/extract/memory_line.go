package extract

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// This file reads the lines in which the agent writes a note itself:
//
//	Memory: The proxy, not the app, caps uploads at 25 MB.
//	Memory (rule, replaces 98716ab3): Use uv, never pip.

// importanceWritten is that of a note which the agent chose to write.
const importanceWritten = 0.8

// maxMemoryLines bounds the notes that one text yields.
const maxMemoryLines = 10

// WrittenNote makes a note of a model's own words. A type that it made up is context.
func WrittenNote(prose, typeName string, by memory.Writer) Note {
	note := Note{Text: prose, Title: (&gist{text: prose}).headline(), WrittenBy: by, Importance: importanceWritten}
	note.Type, _ = memory.ParseType(typeName)
	switch note.Type {
	case memory.TypeDecision:
		note.Trigger = memory.TriggerDecision
	case memory.TypeError, memory.TypeSolution:
		note.Trigger = memory.TriggerError
	case memory.TypeLearning, memory.TypePitfall, memory.TypePattern:
		note.Trigger = memory.TriggerLearning
	case memory.TypeRule:
		note.Trigger = memory.TriggerImportant
	default:
		note.Type, note.Trigger = memory.TypeContext, memory.TriggerImportant
	}
	return note
}

// A memoryLabel is what opens a Memory: line.
type memoryLabel struct {
	typeName  string
	replaces  []string
	wrong     bool
	bracketed bool // with words that only such a line has
}

// MemoryLines returns the notes that one of the agent's texts has in Memory: lines, and the text without them.
func MemoryLines(prose string) (notes []Note, rest string) {
	if !strings.Contains(prose, "Memory") && !strings.Contains(prose, "MEMORY") {
		return nil, prose
	}
	lines, blocks := strings.Split(prose, "\n"), text.Blocks(prose)
	take := func(b text.Block, label memoryLabel, written string) {
		fits, beyond := leadingSentences(text.Plain(written), memory.MaxNoteChars)
		clear(lines[b.Line : b.Line+strings.Count(b.Text, "\n")+1])
		lines[b.Line] = beyond
		if len(notes) < maxMemoryLines && fits != "" && !saysNothing(fits) {
			note := WrittenNote(fits, label.typeName, memory.ByAgent)
			note.Reason, note.Replaces, note.Wrong = "the agent wrote it as a Memory: line", label.replaces, label.wrong
			notes = append(notes, note)
		}
	}
	changed := false
	for i := 0; i < len(blocks); i++ {
		label, written, ok := readMemoryLabel(blocks[i])
		if !ok || isIndentedCode(blocks[i], lines) {
			continue
		}
		listed := listUnder(blocks, i, written)
		if !label.bracketed && !meantAsNote(blocks, i, written, listed) {
			continue
		}
		take(blocks[i], label, written)
		for _, item := range listed {
			take(item, label, item.Text)
		}
		i, changed = i+len(listed), true
	}
	if !changed {
		return nil, prose
	}
	// A rule that set the lines off goes with them.
	rest = strings.TrimSpace(strings.Join(lines, "\n"))
	return notes, strings.TrimSpace(strings.TrimSuffix(rest, "\n---"))
}

// readMemoryLabel reads "Memory:" or "Memory (…):" at the start of a block, with any emphasis in or around it.
func readMemoryLabel(b text.Block) (label memoryLabel, written string, ok bool) {
	if b.Kind != text.Paragraph && b.Kind != text.Item && b.Kind != text.Heading {
		return label, "", false
	}
	head, written, found := strings.Cut(strings.Replace(b.Text, "：", ":", 1), ":")
	if strings.Count(head, "(") > strings.Count(head, ")") { // "(replaces: 98716ab3):"
		more, after, _ := strings.Cut(written, ":")
		head, written = head+" "+more, after
	}
	name := strings.TrimLeftFunc(head, func(r rune) bool { return r == '*' || r == '_' || r == ' ' || r == 0xfe0f || unicode.Is(unicode.So, r) })
	if !found || !strings.HasPrefix(name, "Memory") && !strings.HasPrefix(name, "MEMORY") {
		return label, "", false
	}
	brackets := strings.Trim(name[len("Memory"):], "*_ ")
	if brackets != "" && (!strings.HasPrefix(brackets, "(") || !strings.HasSuffix(brackets, ")") || !label.readBrackets(brackets)) {
		return label, "", false
	}
	// Emphasis that the label opened closes after its colon, or at the end of the line.
	for _, mark := range []string{"**", "__", "*", "_"} {
		if strings.Count(head, mark)%2 == 1 {
			head = strings.ReplaceAll(head, mark, "")
			if after, closed := strings.CutPrefix(written, mark); closed {
				written = after
			} else {
				written = strings.TrimSuffix(written, mark)
			}
		}
	}
	return label, strings.TrimSpace(written), true
}

// readBrackets reports whether the brackets have a word of the request's, which "Memory (RSS):" has not.
func (l *memoryLabel) readBrackets(brackets string) bool {
	const shortestID = 6
	naming := false
	for _, word := range strings.FieldsFunc(strings.ToLower(brackets), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		_, typeErr := memory.ParseType(word)
		switch {
		case word == "replaces" || word == "wrong":
			naming, l.wrong, l.bracketed = true, l.wrong || word == "wrong", true
		case naming && len(word) >= shortestID && strings.Trim(word, "0123456789abcdef") == "":
			l.replaces = append(l.replaces, word)
		case typeErr == nil:
			l.typeName, l.bracketed = word, true
		case oneOf(word, "fact/cause/gotcha/note/trap/limit/fix"):
			l.bracketed = true
		}
	}
	return l.bracketed
}

func isIndentedCode(b text.Block, lines []string) bool {
	return strings.HasPrefix(lines[b.Line], "    ") || strings.HasPrefix(lines[b.Line], "\t")
}

// listUnder returns the items, or the one paragraph, under a label that stands alone.
func listUnder(blocks []text.Block, at int, written string) []text.Block {
	under := blocks[at+1:]
	if written != "" || len(under) == 0 {
		return nil
	}
	if under[0].Kind == text.Paragraph {
		return under[:1]
	}
	if end := slices.IndexFunc(under, func(b text.Block) bool { return b.Kind != text.Item }); end >= 0 {
		return under[:end]
	}
	return under
}

// meantAsNote tells a note from a line on a program's memory, such as "Memory: 512 MB" among "CPU: …" and "Disk: …".
func meantAsNote(blocks []text.Block, at int, written string, listed []text.Block) bool {
	if len(listed) > 0 {
		written = listed[0].Text
	}
	if !isStatement(written) && !saysNothing(written) {
		return false
	}
	first, last := at, at+len(listed)
	isLine := func(i int) bool {
		_, _, ok := readMemoryLabel(blocks[i])
		return ok
	}
	for first > 0 && isLine(first-1) {
		first--
	}
	for last+1 < len(blocks) && isLine(last+1) {
		last++
	}
	own := blocks[first]
	isSibling := func(b text.Block) bool { return b.Kind == own.Kind && hasLabel(b.Text) }
	afterSibling := first > 0 && isSibling(blocks[first-1])
	if last == len(blocks)-1 {
		return !afterSibling || own.Line > blocks[first-1].Line+strings.Count(blocks[first-1].Text, "\n")+1
	}
	return own.Kind == text.Paragraph && len(listed) == 0 && !afterSibling && !isSibling(blocks[last+1])
}

// isStatement reports whether a text is a sentence, and not a measurement such as "O(n) in the worst case".
func isStatement(prose string) bool {
	const leastWords = 3
	words := 0
	for token := range text.Tokens(prose) {
		switch {
		case token.Kind == text.Unspaced:
			words += text.Length(token.Text) / 2
		case token.Kind == text.Word && words == 0 && (unicode.IsDigit(rune(token.Text[0])) && !token.Code || token.Text == "O"):
			return false
		case token.Kind == text.Word:
			words++
		}
	}
	return words >= leastWords
}

// saysNothing reports whether the agent wrote the line only to say that it has no note.
func saysNothing(prose string) bool {
	prose = strings.ToLower(strings.Trim(prose, "().*_ "))
	return prose == "none" || prose == "n/a" || prose == "nothing" ||
		slices.ContainsFunc([]string{"nothing to ", "nothing new", "nothing lasting", "nothing worth"}, func(s string) bool { return strings.HasPrefix(prose, s) })
}

// hasLabel reports whether a line opens with a word or two and a colon, and goes on.
func hasLabel(line string) bool {
	label, rest, _ := strings.Cut(line, ":")
	return len(strings.Fields(label)) <= 2 && strings.Trim(rest, "*_ ") != ""
}

// leadingSentences parts a text after the last sentence that ends within a limit. A first one that is too long is clipped.
func leadingSentences(prose string, limit int) (fits, beyond string) {
	if text.Length(prose) <= limit {
		return prose, ""
	}
	fits, beyond = text.Clip(prose, limit), prose
	for _, s := range (text.Block{Text: prose}).Sentences() {
		if text.Length(prose[:s.End()]) <= limit {
			fits, beyond = prose[:s.End()], strings.TrimSpace(prose[s.End():])
		}
	}
	return fits, beyond
}

// withoutMemoryLines takes the agent's own notes out of a turn, so that the rest is judged as if it had written none.
func withoutMemoryLines(x memory.Exchange) (rest memory.Exchange, written []Note) {
	x.Earlier = slices.Clone(x.Earlier)
	take := func(prose *string) {
		notes, without := MemoryLines(clean(*prose))
		if len(notes) > 0 || without != clean(*prose) {
			*prose = without
		}
		for _, note := range notes {
			if !slices.ContainsFunc(written, func(other Note) bool { return other.Text == note.Text }) {
				written = append(written, note)
			}
		}
	}
	take(&x.Reply)
	for i := range x.Earlier {
		take(&x.Earlier[i])
	}
	return x, written[:min(len(written), maxMemoryLines)]
}

// withWritten puts the agent's own notes in place of the sentences picked from its reply. Where the user
// said the same, the user's words stay. A correction is the agent's, since the user's are "no, that is wrong".
func withWritten(notes, written []Note) []Note {
	if len(written) == 0 {
		return notes
	}
	corrects := slices.ContainsFunc(written, func(n Note) bool { return len(n.Replaces) > 0 })
	var kept []Note
	for _, n := range notes {
		same := slices.IndexFunc(written, func(w Note) bool {
			return saysMuchOf(n.Text, w.Text) || n.Type == memory.TypeRule && w.Type == memory.TypeRule && Supported(w.Text, "", []string{n.Text})
		})
		asked := n.Trigger == memory.TriggerRemember
		switch {
		case n.WrittenBy == memory.ByUser && same >= 0 && (asked || len(written[same].Replaces) == 0):
			n.Replaces, n.Wrong = written[same].Replaces, written[same].Wrong
			kept, written = append(kept, n), slices.Delete(written, same, same+1)
		case n.WrittenBy == memory.ByUser && (asked || !corrects || n.Type == memory.TypeRule && same < 0):
			kept = append(kept, n)
		case asked && len(written) > 0:
			written[0].Trigger, written[0].Importance = n.Trigger, n.Importance
		case n.WrittenBy == memory.ByCommit && same < 0:
			kept = append(kept, n)
		}
	}
	return append(kept, written...)
}

// plainlySettles reports whether a picked sentence is so likely a note that the agent should have written one.
func plainlySettles(n Note) bool {
	const likely = 0.6
	return n.WrittenBy == memory.ByReply && n.Importance >= likely && (n.Type == memory.TypeDecision || n.Type == memory.TypeError)
}
