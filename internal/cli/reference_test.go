package cli

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/syntax"

	"github.com/tacit/tacit/internal/config"
)

var updateReferences = flag.Bool("update", false, "rewrite the generated parts of the command and settings references")

// checkGenerated compares what stands between a page's markers with want.
func checkGenerated(t *testing.T, page, want string) {
	t.Helper()
	const begin, end = "<!-- generated: go test ./internal/cli -run Reference -update -->\n", "<!-- end generated -->\n"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(text), begin)
	got, after, found := strings.Cut(rest, end)
	switch {
	case !found:
		t.Fatalf("%s has lost its markers", page)
	case got == want:
	case *updateReferences:
		if err := os.WriteFile(page, []byte(before+begin+want+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s is out of date; run: go test ./internal/cli -run Reference -update", page)
	}
}

func markdownRow(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func TestSettingsReference(t *testing.T) {
	table := "\n| Setting | Default | Meaning | In `.tacit.json` |\n|---|---|---|---|\n"
	for _, entry := range config.Default().Entries() {
		table += markdownRow("`"+entry.Key+"`", "`"+strings.ReplaceAll(string(entry.Value), ",", ", ")+"`", entry.Doc, entry.InRepo)
	}
	checkGenerated(t, "../../docs/settings.md", table+"\n")
}

// family returns a command and all below it.
func family(command *cobra.Command) []*cobra.Command {
	commands := []*cobra.Command{command}
	for _, child := range command.Commands() {
		commands = append(commands, family(child)...)
	}
	return commands
}

func TestCommandReference(t *testing.T) {
	root := newRootCommand(&env{})
	var page strings.Builder
	for _, group := range slices.Concat(root.Groups(), []*cobra.Group{{Title: "Others"}}) {
		fmt.Fprintf(&page, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, top := range root.Commands() {
			if top.GroupID == group.ID {
				for _, command := range family(top) {
					describeCommand(&page, command)
				}
			}
		}
	}
	checkGenerated(t, "../../docs/commands.md", page.String()+"\n")
}

func describeCommand(page *strings.Builder, command *cobra.Command) {
	fmt.Fprintf(page, "\n### `%s`\n\n%s.\n", strings.TrimSuffix(command.UseLine(), " [flags]"), command.Short)
	if command.HasAvailableLocalFlags() {
		page.WriteString("\n| Flag | Meaning |\n|---|---|\n")
	}
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, f.DefValue) {
			usage += " (default `" + f.DefValue + "`)"
		}
		if !f.Hidden {
			page.WriteString(markdownRow("`"+strings.TrimSpace("--"+f.Name+" "+value)+"`", usage))
		}
	})
	fmt.Fprintf(page, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+command.Example, "\n  ", "\n"))
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for _, command := range family(newRootCommand(&env{})) {
		script, err := syntax.NewParser().Parse(strings.NewReader(command.Example), command.CommandPath())
		if err != nil || command.Short == "" || !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s needs a summary and an example of itself (%v)", command.CommandPath(), err)
			continue
		}
		syntax.Walk(script, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "tacit" {
				if err := parseExample(call.Args[1:]); err != nil {
					t.Errorf("an example of %s: %v", command.CommandPath(), err)
				}
			}
			return true
		})
	}
}

func parseExample(words []*syntax.Word) error {
	var args []string
	for _, word := range words {
		if literal := word.Lit(); literal != "" {
			args = append(args, literal)
		} else {
			args = append(args, "quoted")
		}
	}
	command, args, err := newRootCommand(&env{}).Find(args)
	if err != nil {
		return err
	}
	if err := command.ParseFlags(args); err != nil {
		return err
	}
	return command.ValidateArgs(command.Flags().Args())
}
