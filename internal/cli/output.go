package cli

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/spf13/cobra"
)

// printf writes a line of the result. Pass stored text through [inert] or [oneLine] first.
func (a *env) printf(format string, args ...any) { fmt.Fprintf(a.stdout, format+"\n", args...) }

// notef writes a line that is for the person, and no part of the result.
func (a *env) notef(format string, args ...any) { fmt.Fprintf(a.stderr, format+"\n", args...) }

// warnf says that something is wrong, although the command goes on.
func (a *env) warnf(format string, args ...any) {
	a.notef("%s %s", paint(a.stderr, yellow, "warning:"), inert(fmt.Sprintf(format, args...)))
}

// jsonFlag gives a command the --json flag.
func jsonFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("json", false, "print one JSON value")
}

// printJSON writes value as the whole result. A nil slice is an empty list.
func (a *env) printJSON(value any) error {
	if v := reflect.ValueOf(value); v.Kind() == reflect.Slice && v.IsNil() {
		value = []struct{}{}
	}
	encoder := json.NewEncoder(inertJSON{a.stdout})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printTable writes rows in aligned columns under a header. Cells are made inert and put on one line;
// on a terminal the last column is cut to fit.
func (a *env) printTable(header []string, rows [][]string) {
	lines := make([][]string, 0, len(rows)+1)
	widths := make([]int, len(header))
	for _, row := range append([][]string{header}, rows...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = oneLine(cell)
			widths[i] = max(widths[i], textWidth(cells[i]))
		}
		lines = append(lines, cells)
	}
	screen := terminalWidth(a.stdout)
	for n, cells := range lines {
		var line strings.Builder
		for i, cell := range cells {
			if i < len(header)-1 {
				line.WriteString(cell + strings.Repeat(" ", widths[i]-textWidth(cell)+2))
			} else if room := screen - textWidth(line.String()); room >= minLastColumn {
				line.WriteString(shorten(cell, room))
			} else {
				line.WriteString(cell)
			}
		}
		text := strings.TrimRight(line.String(), " ")
		if n == 0 {
			text = a.paint(dim, text)
		}
		a.printf("%s", text)
	}
}

// minLastColumn is the width under which cutting a cell would leave nothing to read.
const minLastColumn = 20

// count writes a number with its noun: "1 memory", "2 memories".
func count(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return fmt.Sprintf("%d %s", n, plural)
}
