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
	input, size := a.stdin, int64(0)
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		input = file
		if info, err := file.Stat(); err == nil {
			size = info.Size()
		}
	}
	bar := a.newProgress("Importing")
	problems, unnamed := map[string]int{}, 0
	options := retain.ImportOptions{Place: a.place(), Report: func(line int, problem error) {
		problems[problem.Error()]++
		if problems[problem.Error()] > maxSameProblem {
			unnamed++
		} else {
			bar.finish()
			a.warnf("%s:%d: %v", name, line, problem)
		}
	}}
	if project != "" {
		options.Place, options.Force = memory.Place{Name: project, Named: true}, true
	}
	options.Size = size
	local, by, err := a.writer(ctx)
	if err == nil && by.InSession {
		options.Mask, err = local.ImportMasker(ctx, by)
	}
	if err != nil {
		return err
	}
	got, err := retain.Service{Store: a.store, ByAgent: by.InSession, Progress: bar.update}.Import(ctx, input, options)
	bar.finish()
	if unnamed > 0 {
		a.warnf("%s: and %s with the same faults", name, count(unnamed, "more line", "more lines"))
	}
	total.Added += got.Added
	total.Updated += got.Updated
	total.Present += got.Present
	total.Forgotten += got.Forgotten
	total.Refused += got.Refused
	total.Unplaced += got.Unplaced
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
	if r.Unplaced > 0 {
		a.printf("%s named no project, and went to this one.", count(r.Unplaced, "memory", "memories"))
	}
}
