package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
)

func ago(at time.Time) string { return recall.Age(time.Since(at)) }

func localTime(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }

// standing lists what sets a memory apart from an ordinary, active one.
func standing(m memory.Memory) []string {
	var marks []string
	if m.Status != memory.StatusActive {
		marks = append(marks, string(m.Status))
	}
	if m.Scope == memory.ScopePersonal {
		marks = append(marks, "personal")
	}
	if m.Pinned {
		marks = append(marks, "pinned")
	}
	if m.Stale != "" {
		marks = append(marks, "stale")
	}
	return marks
}

func markedTitle(m memory.Memory) string {
	marks := standing(m)
	if m.Form == memory.FormTurn && !m.Type.Promoted() { // it may well have the title of one of its notes
		marks = append(marks, "turn")
	}
	if len(marks) > 0 {
		return "(" + strings.Join(marks, ", ") + ") " + m.Title
	}
	return m.Title
}

// mention names a memory within a sentence or a field.
func mention(m memory.Memory) string { return memory.ShortID(m.ID) + "  " + oneLine(m.Title) }

// printMemories writes a list as JSON. How each reached this store is left to `show`, so that two copies list alike.
func (a *env) printMemories(memories []memory.Memory) error {
	for i := range memories {
		memories[i].Origin = ""
	}
	return a.printJSON(memories)
}

// checkStaleness marks those of the working directory's project that its files no longer bear out.
func (a *env) checkStaleness(ctx context.Context, memories []memory.Memory) {
	here, err := a.currentProject(ctx)
	if err != nil {
		return
	}
	root := a.place().Root
	for i, m := range memories {
		if m.ProjectID == here.ID {
			memories[i].Stale = evidence.Stale(root, m)
		}
	}
}

// printField writes a labelled line, unless it has no value.
func (a *env) printField(label, value string) {
	const labelWidth = 13
	if value != "" {
		a.printf("%s%s", a.paint(dim, label+strings.Repeat(" ", max(labelWidth-len(label), 1))), a.wrap(oneLine(value), labelWidth))
	}
}

// wrap breaks one line of text at spaces to fit the terminal, for printing at a column. Elsewhere it stays one line.
func (a *env) wrap(text string, column int) string {
	const widest = 110
	room := min(terminalWidth(a.stdout), widest) - column
	if room < minLastColumn {
		return text
	}
	var wrapped strings.Builder
	used := 0
	for word := range strings.FieldsSeq(text) {
		width := textWidth(word) - colourWidth(word)
		if used > 0 && used+1+width > room {
			wrapped.WriteString("\n" + strings.Repeat(" ", column))
			used = 0
		} else if used > 0 {
			wrapped.WriteByte(' ')
			used++
		}
		wrapped.WriteString(word)
		used += width
	}
	return wrapped.String()
}

// colourWidth counts the bytes of the sequences that paint has put in text.
func colourWidth(text string) int {
	width := 0
	for _, sequence := range strings.Split(text, "\x1b")[1:] {
		width += strings.IndexByte(sequence, 'm') + 2
	}
	return width
}

// printHeading writes the line that opens a memory in a longer listing.
func (a *env) printHeading(m memory.Memory, withProject bool) {
	facts := append([]string{string(m.Type), ago(m.CreatedAt)}, standing(m)...)
	if withProject && m.Scope != memory.ScopePersonal {
		facts = append(facts, "in "+m.Project)
	}
	if m.Author != "" {
		facts = append(facts, m.Byline())
	}
	a.printf("%s  %s", a.paint(yellow, memory.ShortID(m.ID)), a.paint(dim, oneLine(strings.Join(facts, ", "))))
}

func gistOf(m memory.Memory) string { return cmp.Or(m.Gist, m.Title) }
