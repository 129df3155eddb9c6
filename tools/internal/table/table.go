// Package table prints the tools' results as Markdown.
package table

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// A Table is rows of cells, the first being the header.
type Table [][]string

// New starts a table.
func New(header ...string) *Table { return &Table{header} }

// Add appends a row. Shares (float64) get two decimals.
func (t *Table) Add(cells ...any) {
	row := make([]string, len((*t)[0]))
	for i, cell := range cells {
		if value, ok := cell.(float64); ok {
			row[i] = fmt.Sprintf("%.2f", value)
		} else {
			row[i] = fmt.Sprint(cell)
		}
	}
	*t = append(*t, row)
}

// Print writes the table with its columns lined up.
func (t *Table) Print(out io.Writer) {
	widths := make([]int, len((*t)[0]))
	for _, row := range *t {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for n, row := range *t {
		for i, cell := range row {
			fmt.Fprintf(out, "| %-*s ", widths[i], cell)
		}
		fmt.Fprintln(out, "|")
		if n == 0 {
			for _, width := range widths {
				fmt.Fprint(out, "|", strings.Repeat("-", width+2))
			}
			fmt.Fprintln(out, "|")
		}
	}
	fmt.Fprintln(out)
}
