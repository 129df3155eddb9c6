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
	doubtful  bool // with other words in brackets
}

// MemoryLines returns the notes that one of the agent's texts has in Memory: lines, and the text without them.
func MemoryLines(prose string) (notes []Note, rest string) {
	if !strings.Contains(prose, "Memory") && !strings.Contains(prose, "MEMORY") {
		return nil, prose
	}
	lines, blocks := strings.Split(prose, "\n"), withLinesJoined(prose, text.Blocks(prose))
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
		if !label.bracketed && !meantAsNote(blocks, i, label, written, listed) {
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

// withLinesJoined joins to each Memory: line the lines that finish its sentence, which [text.Blocks] does only for long ones.
func withLinesJoined(prose string, blocks []text.Block) []text.Block {
	var joined []text.Block
	for _, b := range blocks {
		if last := len(joined) - 1; last >= 0 && continuesLine(joined[last], b) {
			joined[last].Text = prose[joined[last].Start:b.End()]
		} else {
			joined = append(joined, b)
		}
	}
	return joined
}

func continuesLine(line, next text.Block) bool {
	if next.Kind != text.Paragraph || !adjoins(line, next) {
		return false
	}
	_, written, isLine := readMemoryLabel(line)
	if _, _, another := readMemoryLabel(next); !isLine || another || written == "" || text.EndsSentence(written) || saysNothing(written) {
		return false
	}
	// A capital opens a new sentence, unless this one cannot end where the line does.
	opening := []rune(text.Head(next.Text, 2) + " ")
	capitalised := unicode.IsUpper(opening[0]) && !unicode.IsUpper(opening[1])
	return !capitalised && !hasLabel(next.Text) || next.Indented || strings.HasSuffix(written, ",") ||
		text.English.IsStopWord(written[strings.LastIndexAny(written, " \n")+1:])
}

// adjoins reports whether no blank line parts two blocks.
func adjoins(b, next text.Block) bool { return next.Line == b.Line+strings.Count(b.Text, "\n")+1 }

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
	enclosed := strings.IndexAny(brackets, "([") == 0 && strings.LastIndexAny(brackets, ")]") == len(brackets)-1
	if brackets != "" && (!enclosed || !label.readBrackets(brackets)) {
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

// Words of a report on what a program takes to run.
const (
	memoryMeasures = "rss/heap/stack/peak/resident/virtual/ram/vram/gpu/swap/usage/footprint/consumption/max/avg/average/idle/before/after/per/total"
	otherMeasures  = "cpu/gpu/disk/storage/network/io/time/runtime/speed/latency/throughput/performance/startup/size/space/complexity/cost/bandwidth/allocations"
	sizeUnits      = "b/kb/mb/gb/tb/kib/mib/gib/tib/k/m/g/mi/gi/bytes/x"
)

// readBrackets reports whether the brackets could be those of a note, which those of "Memory (RSS):" cannot.
func (l *memoryLabel) readBrackets(brackets string) bool {
	const shortestID = 6
	naming := false
	inside := strings.FieldsFunc(strings.ToLower(brackets), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, word := range inside {
		_, typeErr := memory.ParseType(word)
		switch {
		case oneOf(word, "replaces/supersedes/updates/wrong/corrects"):
			naming, l.wrong, l.bracketed = true, l.wrong || oneOf(word, "wrong/corrects"), true
		case naming && len(word) >= shortestID && strings.Trim(word, "0123456789abcdef") == "":
			l.replaces = append(l.replaces, word)
		case typeErr == nil:
			l.typeName, l.bracketed = word, true
		case oneOf(word, "preference/instruction"):
			l.typeName, l.bracketed = string(memory.TypeRule), true
		case oneOf(word, "fact/cause/gotcha/note/trap/limit/fix/constraint/convention"):
			l.bracketed = true
		}
	}
	l.doubtful = !l.bracketed
	return l.bracketed || countOf(inside, memoryMeasures+"/"+sizeUnits) == 0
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
func meantAsNote(blocks []text.Block, at int, label memoryLabel, written string, listed []text.Block) bool {
	if len(listed) > 0 {
		written = listed[0].Text
	}
	whole := text.EndsSentence(written) && !startsLower(written) || saysNothing(written)
	if !isStatement(written) && !saysNothing(written) || label.doubtful && !whole {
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
		return !afterSibling || !adjoins(blocks[first-1], own) || whole && !endsInMeasures(blocks[:first])
	}
	return own.Kind == text.Paragraph && len(listed) == 0 && !afterSibling && !isSibling(blocks[last+1])
}

// endsInMeasures reports whether the labelled lines that end some blocks have one such as "CPU: …".
func endsInMeasures(blocks []text.Block) bool {
	for i := len(blocks) - 1; i >= 0 && hasLabel(blocks[i].Text); i-- {
		if label, _, _ := strings.Cut(blocks[i].Text, ":"); countOf(words(label), otherMeasures) > 0 {
			return true
		}
	}
	return false
}

// isStatement reports whether a text is a sentence, and not a measurement such as "O(n) in the worst case".
func isStatement(prose string) bool {
	const leastWords = 3
	said := slices.DeleteFunc(words(prose), func(word string) bool { return word == pause })
	if len(said) < leastWords || said[0] == "o" && strings.Contains(prose, "O(") || startsLower(prose) && oneOf(said[0], "usage/consumption/footprint/peak/peaks/stays") {
		return false
	}
	if strings.IndexAny(said[0], "0123456789") != 0 || prose[0] == '`' {
		return true
	}
	// "25 MB is the cap" goes on with a verb, and "512 MB at the peak" does not.
	unit := slices.IndexFunc(said[:leastWords], func(word string) bool { return oneOf(strings.TrimLeft(word, "0123456789,"), sizeUnits) })
	return text.EndsSentence(prose) && (unit < 0 && !strings.Contains(prose, "%") || countOf(said, "is/are/must/cannot/ist/sind") > 0)
}

// saysNothing reports whether the agent wrote the line only to say that it has no note.
func saysNothing(prose string) bool {
	const onNotes = "new/lasting/durable/notable/worth/fact/facts/memory/memories/note/notes/line/decision/decisions/rule/rules/update/updates/change/changes/" +
		"needed/necessary/required/add/record/recording/save/saving/store/keep/keeping/remember/remembering/noting/report/settled/decided/learned/" +
		"turn/time/reply/session/task/one/today/future/later/sessions"
	if strings.HasPrefix(strings.ToLower(strings.TrimLeft(prose, "(*_ ")), "n/a") {
		return true
	}
	said := words(prose)
	if end := slices.Index(said, pause); end >= 0 {
		said = said[:end]
	}
	if len(said) == 0 || !oneOf(said[0], "none/nothing") && (!oneOf(said[0], "no/not") || len(said) == 1) {
		return false
	}
	return !slices.ContainsFunc(said[1:], func(word string) bool { return !oneOf(word, onNotes) && !text.English.IsStopWord(word) })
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
