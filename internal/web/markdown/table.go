package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// table writes a paragraph as a pipe table if it holds one. Lines above the header stay a paragraph.
func (w writer) table(paragraph *ast.Paragraph) bool {
	var lines []string
	for _, segment := range paragraph.Source() {
		lines = append(lines, strings.TrimSpace(string(segment.Bytes(w.source))))
	}
	rule := slices.IndexFunc(lines, isRule)
	if rule < 1 || len(cells(lines[rule])) != len(cells(lines[rule-1])) {
		return false
	}
	if rule > 1 {
		w.fragment("<p>", strings.Join(lines[:rule-1], "\n"), "</p>")
	}
	w.out.WriteString(`<div class="scroll"><table>`)
	w.row("th", lines[rule-1])
	for _, line := range lines[rule+1:] {
		w.row("td", line)
	}
	w.out.WriteString("</table></div>")
	return true
}

func isRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t") == ""
}

func cells(line string) []string {
	const escapedPipe = "\x00" // stored text holds no NUL
	line = strings.ReplaceAll(line, `\|`, escapedPipe)
	found := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range found {
		found[i] = strings.ReplaceAll(strings.TrimSpace(cell), escapedPipe, "|")
	}
	return found
}

func (w writer) row(tag, line string) {
	w.out.WriteString("<tr>")
	for _, cell := range cells(line) {
		w.fragment("<"+tag+">", cell, "</"+tag+">")
	}
	w.out.WriteString("</tr>")
}

// fragment writes text with its inline marks. What would parse as another kind of block, such as "-", stays as typed.
func (w writer) fragment(open, text, end string) {
	w.source = []byte(text)
	if strings.ContainsAny(text, "`*_[<&\\\n") {
		document := commonMark().Parse(w.source)
		if paragraph, ok := document.FirstChild().(*ast.Paragraph); ok && document.ChildCount() == 1 {
			w.wrap(open, paragraph, end)
			return
		}
	}
	w.element(open, text, end)
}
