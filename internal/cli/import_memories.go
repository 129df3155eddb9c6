package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
)

// maxSameProblem is how many lines are named for one fault, so that a wrong file does not flood the terminal.
const maxSameProblem = 10

// importExport restores a file of memories, into the named project if there is one, and adds to the counts.
func importExport(ctx context.Context, a *env, name, project string, total *retain.Imported) error {
	input := a.stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		input = file
	}
	problems, unnamed := map[string]int{}, 0
	options := retain.ImportOptions{Place: a.place(), Report: func(line int, problem error) {
		if problems[problem.Error()]++; problems[problem.Error()] > maxSameProblem {
			unnamed++
		} else {
			a.warnf("%s:%d: %v", name, line, problem)
		}
	}}
	if project != "" {
		options.Place, options.Force = memory.Place{Name: project, Named: true}, true
	}
	got, err := retain.Service{Store: a.store}.Import(ctx, input, options)
	if unnamed > 0 {
		a.warnf("%s: and %s with the same faults", name, count(unnamed, "more line", "more lines"))
	}
	total.Added += got.Added
	total.Updated += got.Updated
	total.Present += got.Present
	total.Forgotten += got.Forgotten
	total.Refused += got.Refused
	if err != nil {
		return fmt.Errorf("import %s: %w", name, err)
	}
	return nil
}

func printImported(a *env, r retain.Imported) {
	a.printf("Restored %s.", count(r.Added+r.Updated, "memory", "memories"))
	a.printf("  skipped     %s", tallied(
		share{r.Present, "already stored", "already stored"}, share{r.Forgotten, "forgotten earlier", "forgotten earlier"}))
	a.printf("  unreadable  %s", tallied(share{r.Refused, "row", "rows"}))
}
