package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Block is a line of Markdown with the lines that continue it, or a whole code block.
type Block struct {
	Kind     BlockKind
	Text     string // as written, without the marker that opens it or the fences around it
	Start    int    // the offset of Text
	Line     int    // on which Text starts, from 0
	Indented bool   // for an item: it is part of another
	Info     string // for code: what follows the opening fence, such as "go"
}

// End is the offset just past the block's text.
func (b Block) End() int { return b.Start + len(b.Text) }

// Cells returns the cells of a table's row.
func (b Block) Cells() []string {
	const escapedBar, placeholder = `\|`, "\x00"
	row := strings.ReplaceAll(b.Text, escapedBar, placeholder)
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), placeholder, "|")
	}
	return cells
}

// CodeSpans returns a block of code on one line, with a code span for each of its lines.
func (b Block) CodeSpans() string {
	var spans []string
	for line := range strings.Lines(strings.ReplaceAll(b.Text, "\\\n", " ")) {
		switch line = OneLine(line); {
		case strings.Contains(line, "`"):
			spans = append(spans, "`` "+line+" ``")
		case line != "":
			spans = append(spans, "`"+line+"`")
		}
	}
	return strings.Join(spans, " ")
}

// BlockKind is the part that a block plays.
type BlockKind uint8

// The kinds of block.
const (
	Paragraph BlockKind = iota
	Item
	Heading // also a short line that is all bold
	Quote
	TableHead
	TableRow
	Code
)

// Blocks splits Markdown as it is written in a chat: unlike in CommonMark, a new line
// starts a new block unless it continues a wrapped sentence. Blank lines and rules give none.
func Blocks(s string) []Block {
	var blocks []Block
	var fence, previous string
	start, number := 0, -1
	for raw := range strings.Lines(s) {
		line := strings.TrimSpace(raw)
		end := start + len(strings.TrimRightFunc(raw, unicode.IsSpace))
		var last *Block
		if len(blocks) > 0 {
			last = &blocks[len(blocks)-1]
		}
		start += len(raw)
		number++
		switch mark := fenceMark(line); {
		case fence != "" && line == mark && strings.HasPrefix(line, fence):
			fence = ""
		case fence != "":
			last.Text = s[last.Start:end]
		case mark != "":
			fence = mark
			blocks = append(blocks, Block{Kind: Code, Start: start, Line: number + 1, Info: strings.TrimSpace(line[len(mark):])})
		case strings.Trim(line, "-=*_|:> \t") == "":
			if last != nil && last.Kind == TableRow && last.Line == number-1 && strings.Contains(line, "-") {
				last.Kind = TableHead
			}
			line = ""
		default:
			kind, content := readMarker(line)
			if kind == Paragraph && previous != "" && last.Kind <= Item && wraps(previous, line) {
				last.Text = s[last.Start:end]
			} else {
				blocks = append(blocks, Block{Kind: kind, Text: content, Start: end - len(content), Line: number, Indented: raw[0] == ' ' || raw[0] == '\t'})
			}
		}
		previous = line
	}
	return blocks
}

// fenceMark returns the backticks or tildes of a line that opens or closes a code block, or "".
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

// readMarker returns the kind of block that a line starts, and the line without its marker.
func readMarker(line string) (BlockKind, string) {
	const longestHeading = 70
	marker, rest, _ := strings.Cut(line, " ")
	rest = strings.TrimSpace(rest)
	switch {
	case line[0] == '>':
		return Quote, strings.TrimLeft(line, "> ")
	case line[0] == '|':
		return TableRow, line
	case rest != "" && strings.Trim(marker, "#") == "":
		return Heading, rest
	case rest != "" && (len(marker) == 1 && strings.Contains("-*+", marker) || marker == "•" || isOrdinal(marker)):
		return Item, strings.TrimPrefix(strings.TrimPrefix(rest, "[ ] "), "[x] ")
	case len(line) < longestHeading && strings.HasPrefix(line, "**") && strings.Index(line[2:], "**") >= max(1, len(line)-5) &&
		!strings.HasSuffix(strings.TrimRight(line, "*"), "."):
		return Heading, line
	}
	return Paragraph, line
}

// isOrdinal reports whether a word numbers an item, as "1." and "12)" do.
func isOrdinal(word string) bool {
	digits := runLength(word, isDigit)
	return 0 < digits && digits <= 2 && (word[digits:] == "." || word[digits:] == ")")
}

// wraps reports whether a line was broken only for its width, and goes on in the next.
func wraps(line, next string) bool {
	const narrowest = 50
	if len(line) < narrowest || strings.HasSuffix(strings.TrimRight(line, "*"), ":") {
		return false
	}
	lastWord := line[strings.LastIndexByte(line, ' ')+1:]
	return unicode.IsLower(firstRune(next)) || strings.HasSuffix(line, ",") || English.IsStopWord(lastWord) && !strings.HasPrefix(next, "**")
}

// Plain returns Markdown on one line, without emphasis, link targets and emoji. Code spans stay as they are.
func Plain(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	var space bool
	var closers []int // where the stars are that end the emphasis begun so far
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		piece := s[at : at+size]
		switch {
		case r == '`':
			size = codeSpanLength(s[at:])
			piece = OneLine(s[at : at+size])
		case r == '*':
			size, piece = starsAt(s, at), ""
			closers = slices.DeleteFunc(closers, func(closer int) bool { return closer < at })
			if slices.Contains(closers, at) {
				break
			}
			if end := emphasisEnd(s, at, size); end > 0 {
				closers = append(closers, end)
			} else {
				piece = s[at : at+size]
			}
		case r == '[':
			if label, length := link(s[at:]); length > 0 {
				piece, size = Plain(label), length
			}
		case isBlank(r):
			piece, space = "", b.Len() > 0
		case isEmoji(r):
			piece = ""
		}
		if piece != "" && space {
			b.WriteByte(' ')
			space = false
		}
		b.WriteString(piece)
		at += size
	}
	return b.String()
}

func isEmoji(r rune) bool {
	return 0x2600 <= r && r <= 0x27bf || 0x1f300 <= r && r <= 0x1faff || r == 0xfe0f || r == 0x2b50 || r == 0xfeff
}

func starsAt(s string, at int) int { return len(s[at:]) - len(strings.TrimLeft(s[at:], "*")) }

// emphasisEnd returns where the emphasis ends that the stars at s[at] open, or 0 for those of "a * b", "*_test.go" and "src/**/x".
func emphasisEnd(s string, at, stars int) int {
	const longest, both = 1000, 3
	from := at + stars
	if at > 0 && !strings.ContainsRune(" \n(\"", rune(s[at-1])) || from == len(s) || s[from] == ' ' || s[from] == '/' || stars == 1 && strings.ContainsRune("._", rune(s[from])) {
		return 0
	}
	for i := from; i < min(len(s), from+longest); i++ {
		switch s[i] {
		case '`':
			i += codeSpanLength(s[i:]) - 1
		case '*':
			run := starsAt(s, i)
			next := firstRune(s[i+run:])
			inPattern := s[i-1] == '/' && (run == 1 || next == '/') || run == 1 && IsWordRune(next)
			if (run == stars || run == both) && s[i-1] != ' ' && !inPattern {
				return i
			}
			i += run - 1
		}
	}
	return 0
}

// link returns the label and the length of the link that opens s, if one does.
func link(s string) (label string, length int) {
	const longest = 500
	label, rest, ok := strings.Cut(s[1:min(len(s), longest)], "](")
	target, _, closed := strings.Cut(rest, ")")
	if !ok || !closed || strings.ContainsAny(label, "[]") || !strings.ContainsAny(target, "/.#") {
		return "", 0
	}
	return label, len(label) + len(target) + len("[]()")
}
