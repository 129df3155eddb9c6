package main

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// A table is rows of cells, the first being the header. It prints as Markdown.
type table [][]string

func newTable(header ...string) *table { return &table{header} }

// add appends a row. Shares (float64) get two decimals.
func (t *table) add(cells ...any) {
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

func (t *table) print(out io.Writer) {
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

// share is part over whole, and 0 of nothing.
func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
