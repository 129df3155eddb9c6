package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
)

func newSearchCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "search QUERY",
		Short: "Find memories by plain words, best first",
		Example: `  tacit search "why did we choose postgres"
  tacit search parseConfig --type error
  tacit search rm -rf --all --json`,
	}
	var flags filterFlags
	flags.add(command)
	addLimitFlag(command, &flags.limit, 10)
	asJSON := jsonFlag(command)
	runWithText(command, func(string) bool { return true }, func(words []string) error {
		if err := needArgs(1, -1)(command, words); err != nil {
			return err
		}
		if i := slices.IndexFunc(words, func(w string) bool { return strings.HasPrefix(w, "--") }); i > 0 {
			a.notef("%s is no flag of this command, so it is searched for.", oneLine(words[i]))
		}
		return search(command.Context(), a, strings.Join(words, " "), &flags, *asJSON)
	})
	return command
}

func search(ctx context.Context, a *env, text string, flags *filterFlags, asJSON bool) error {
	db, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	query := recall.Query{Text: text}
	if query.Filter, err = flags.filter(ctx, a); err != nil {
		return err
	}
	if flags.here() {
		query.Root = a.place().Root
	}
	hits, err := recall.Service{Store: db}.Search(ctx, query)
	if err != nil {
		return err
	}
	if len(hits) == 0 {
		if err := noteNoMatch(ctx, a, query, flags, asJSON); err != nil {
			return err
		}
	}
	if asJSON {
		memories := make([]memory.Memory, len(hits))
		for i, hit := range hits {
			memories[i] = hit.Memory
		}
		return a.printMemories(memories)
	}
	for i, hit := range hits {
		if i > 0 {
			a.printf("")
		}
		a.printHit(hit, text, flags.all)
	}
	return nil
}

// noteNoMatch says where a search that found nothing would find something.
func noteNoMatch(ctx context.Context, a *env, query recall.Query, flags *filterFlags, asJSON bool) (err error) {
	var projects []string
	if !flags.all {
		projects, err = recall.Service{Store: a.store}.Elsewhere(ctx, query, store.Scope{})
	}
	switch {
	case len(projects) > 0:
		a.notef("No matching memories here, but there are some in %s; --all looks in every project.", oneLine(strings.Join(projects, ", ")))
	case !asJSON:
		a.notef("No matching memories, in any project.")
	}
	return err
}

// printHit shows the gist, and the passage that matched if the gist does not have it.
func (a *env) printHit(hit recall.Hit, query string, withProject bool) {
	const indent = "  "
	a.printHeading(hit.Memory, withProject)
	a.printf("%s%s", indent, a.wrap(a.highlighted(recall.Highlight(oneLine(gistOf(hit.Memory)), query)), len(indent)))
	if hit.MatchesBeyondGist() {
		a.printf("%s%s %s", indent, a.paint(dim, ">"), a.wrap(a.highlighted(hit.Snippet), len(indent)+2))
	}
}

func (a *env) highlighted(spans []recall.Span) string {
	var text strings.Builder
	for _, span := range spans {
		if span.Match {
			text.WriteString(a.paint(bold, inert(span.Text)))
		} else {
			text.WriteString(inert(span.Text))
		}
	}
	return text.String()
}
