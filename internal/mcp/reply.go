package mcp

import (
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/text"
)

const (
	maxNameChars    = 60
	maxPassageChars = 160
	maxGistChars    = 320
)

// wrapped encloses stored text as injections do, so that capture never takes it for something new.
func wrapped(lines []string) string {
	return memory.WrapperOpen + "\n" + strings.Join(lines, "\n") + "\n" + memory.WrapperClose
}

// label makes any text one inert line of at most so many characters.
func label(s string, chars int) string { return text.Clip(recall.Inert(s), chars) }

// quoted makes text inert, and keeps its lines and their indentation.
func quoted(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		rest := strings.TrimLeft(line, " \t")
		lines[i] = line[:len(line)-len(rest)] + recall.Inert(rest)
	}
	return strings.Join(lines, "\n")
}

func shownID(m memory.Memory) string { return "[" + memory.ShortID(m.ID) + "]" }

// heading says what a reader needs in order to weigh a memory.
func heading(m memory.Memory, withProject bool) string {
	parts := []string{shownID(m) + " " + string(m.Type)}
	if m.Status == memory.StatusDraft {
		parts = append(parts, "unreviewed")
	} else if !m.Live() {
		parts = append(parts, strings.ToUpper(string(m.Status)))
	}
	parts = append(parts, recall.Age(time.Since(m.CreatedAt)))
	if m.Scope == memory.ScopePersonal {
		parts = append(parts, "for all of the user's projects")
	}
	if !withProject || m.Scope == memory.ScopePersonal {
		m.Project = ""
	}
	for _, field := range [...][2]string{{"in ", m.Project}, {"on branch ", m.Branch}, {"", m.Byline()}, {"may be stale: ", m.Stale}} {
		if field[1] != "" {
			parts = append(parts, field[0]+label(field[1], maxNameChars))
		}
	}
	return strings.Join(parts, ", ")
}
