package cli

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
)

// printSource shows the exchange that a memory came from, and how to take its session up again.
func (a *env) printSource(m memory.Memory, source *app.Source) {
	if source == nil {
		return
	}
	if source.Gone {
		a.printf("\nThe transcript of its session is gone: %s", oneLine(source.Transcript))
		return
	}
	if x := source.Exchange; x != nil {
		a.printExchange(m, *x)
	}
	if len(source.Resume) > 0 {
		a.printf("\n%s\n  %s", a.paint(bold, "Resume the session"), inert(shellLine("cd", source.Dir)+" && "+shellLine(source.Resume...)))
	}
}

func (a *env) printExchange(m memory.Memory, x memory.Exchange) {
	var said strings.Builder
	shownAlready := true
	for _, part := range []struct {
		label string
		texts []string
	}{
		{"User", append([]string{x.Prompt}, x.Statements...)},
		{"Approved plan", []string{x.Plan}},
		{"Assistant", append(x.Earlier, x.Reply)},
		{"Commit", x.Messages},
	} {
		for _, text := range part.texts {
			if text = strings.TrimSpace(text); text != "" {
				said.WriteString("\n  " + a.paint(dim, part.label+":") + " " + strings.ReplaceAll(inert(text), "\n", "\n    "))
				shownAlready = shownAlready && strings.Contains(m.Content, text)
			}
		}
	}
	if !shownAlready {
		a.printf("\n%s%s", a.paint(bold, "The exchange in full"), said.String())
	}
}

// shellLine quotes words so that a shell takes each as it is.
func shellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i], _ = syntax.Quote(word, syntax.LangBash) // only a NUL cannot be quoted, and no path or id has one
	}
	return strings.Join(quoted, " ")
}
