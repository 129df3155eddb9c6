package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"github.com/tacit/tacit/internal/text"
)

// A colour is the parameter of a terminal's "select graphic rendition" sequence.
type colour string

const (
	bold   colour = "1"
	dim    colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

// paint colours text that is going to stdout, if that is a terminal.
func (a *env) paint(c colour, text string) string { return paint(a.stdout, c, text) }

func paint(w io.Writer, c colour, text string) string {
	if os.Getenv("NO_COLOR") != "" || !takesEscapes(w) {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// isTerminal reports whether one of the standard streams is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func takesEscapes(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// terminalWidth returns the columns of w, or 0 if it is no terminal.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok {
		return 0
	}
	columns, _, _ := term.GetSize(int(file.Fd()))
	return max(columns, 0)
}

// inert makes stored text safe to print: it cannot move the cursor, retitle the window,
// write to the clipboard or reorder what is shown. Line feeds and tabs stay.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case steersTerminal(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func steersTerminal(r rune) bool {
	return unicode.IsControl(r) || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// inertJSON escapes the controls that JSON allows in a string. The value stays the same. Each write must be whole values.
type inertJSON struct{ io.Writer }

func (w inertJSON) Write(data []byte) (int, error) {
	escaped, rest := make([]byte, 0, len(data)), data
	for {
		i := bytes.IndexFunc(rest, func(r rune) bool { return r > '~' && steersTerminal(r) })
		if i < 0 {
			_, err := w.Writer.Write(append(escaped, rest...))
			return len(data), err
		}
		r, size := utf8.DecodeRune(rest[i:])
		escaped, rest = fmt.Appendf(append(escaped, rest[:i]...), `\u%04x`, r), rest[i+size:]
	}
}

// oneLine is [inert] for a place that has only one line.
func oneLine(text string) string { return inert(strings.Join(strings.Fields(text), " ")) }

// textWidth counts the columns that text takes.
func textWidth(text string) int {
	columns := 0
	for _, r := range text {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// shorten clips s to at most columns.
func shorten(s string, columns int) string {
	if textWidth(s) <= columns {
		return s
	}
	fitting := 0
	for _, r := range s {
		columns -= runeWidth(r)
		if columns < 1 {
			break
		}
		fitting++
	}
	return text.Clip(s, fitting+1)
}
