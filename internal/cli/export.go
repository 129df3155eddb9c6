package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

func newExportCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "export",
		Short: "Write memories as JSON Lines, which import restores, or the rules as Markdown",
		Example: `  tacit export > shop.jsonl
  tacit export --all > memories.jsonl
  tacit export --format rules >> CLAUDE.md
  tacit export --format rules --scope personal`,
		Args: needArgs(0, 0),
	}
	var flags scopeFlags
	flags.add(command)
	format := command.Flags().String("format", "jsonl", "`jsonl`: memories of every status; rules: the active rules, fit for CLAUDE.md or AGENTS.md")
	only := command.Flags().String("scope", "", "only this `scope`: project or personal (default: project, and with --all both)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		scope, err := flags.scope(ctx, a)
		if err == nil && *only != "" {
			scope, err = a.narrowScope(ctx, scope, *only)
		}
		switch {
		case err != nil:
			return err
		case *format == "jsonl":
			return exportMemories(ctx, a, &flags, scope)
		case *format == "rules":
			return exportRules(ctx, a, &flags, scope)
		}
		return usagef("unknown format %q; choose jsonl or rules", *format)
	}
	return command
}

func exportMemories(ctx context.Context, a *env, flags *scopeFlags, scope store.Scope) error {
	service, err := a.memories(ctx)
	if err != nil {
		return err
	}
	n, err := service.Export(ctx, inertJSON{a.stdout}, store.Filter{Scope: scope})
	if err == nil && n == 0 {
		flags.noteNone(a, "memories")
	} else if err == nil && isTerminal(a.stderr) {
		a.notef("Exported %s.", count(n, "memory", "memories"))
	}
	return err
}

// exportRules prints a list for each project, the oldest rule first.
func exportRules(ctx context.Context, a *env, flags *scopeFlags, scope store.Scope) error {
	db, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	rules, err := db.Memories(ctx, store.Filter{Scope: scope, Types: []memory.Type{memory.TypeRule}, Statuses: []memory.Status{memory.StatusActive}})
	if err != nil {
		return err
	}
	found := len(rules)
	// An agent obeys the file that these go in, so it gets only what the brief gives as the user's instructions.
	rules = slices.DeleteFunc(rules, func(m memory.Memory) bool { return !m.IsUsersRule() })
	if len(rules) < found {
		a.notef("Left out: %s that you did not write or approve; `tacit list --type rule` shows them.", count(found-len(rules), "rule", "rules"))
	} else if found == 0 {
		flags.noteNone(a, "rules")
	}
	slices.Reverse(rules)
	slices.SortStableFunc(rules, func(a, b memory.Memory) int { return strings.Compare(a.Project, b.Project) })
	for i, rule := range rules {
		if i == 0 || rule.Project != rules[i-1].Project {
			a.printf("\n## %s\n", rulesHeading(rule, flags.all)) // the blank line parts it from a file that it is appended to
		}
		content := rule.Content
		if strings.HasPrefix(content, memory.PromptLabel) { // a kept turn that was made a rule
			content = gistOf(rule)
		}
		a.printf("%s", asListItem(content))
	}
	return nil
}

// asListItem indents a rule's further lines, so that its steps and its code stay within its item.
func asListItem(rule string) string {
	rule = inert(strings.TrimSpace(rule))
	for _, block := range slices.Backward(text.Blocks(rule)) {
		if block.Kind != text.Code {
			rule = rule[:block.Start] + withoutImports(block.Text) + rule[block.End():]
		}
	}
	lines := strings.Split(rule, "\n")
	for i, line := range lines {
		if i > 0 && line != "" {
			lines[i] = "  " + line
		}
	}
	return "- " + strings.Join(lines, "\n")
}

func rulesHeading(rule memory.Memory, withProject bool) string {
	switch {
	case rule.Scope == memory.ScopePersonal:
		return "Personal rules"
	case withProject:
		return "Rules of " + withoutImports(oneLine(rule.Project))
	}
	return "Rules"
}

// withoutImports puts each word that starts with @ in a code span, since an agent would load the file of that name.
func withoutImports(prose string) string {
	var out strings.Builder
	ticks := 0
	for line := range strings.Lines(prose) {
		for word := range strings.SplitAfterSeq(line, " ") {
			name := strings.TrimRight(word, ".,;:!?) \n")
			if ticks%2 == 0 && len(name) > 1 && name[0] == '@' && !strings.Contains(name, "`") {
				word = "`" + name + "`" + word[len(name):]
			}
			ticks += strings.Count(word, "`")
			out.WriteString(word)
		}
	}
	return out.String()
}
