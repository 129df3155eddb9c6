package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/tools/internal/dataset"
	"github.com/tacit/tacit/tools/internal/fit"
	"github.com/tacit/tacit/tools/internal/table"
)

// evalRules scores how the user's rules are found, on prompts that the model was not fitted to.
func evalRules(dir string, out io.Writer) error {
	turns, err := dataset.Read[dataset.Turn](dir, dataset.TrainingTurns)
	if err != nil {
		return err
	}
	if err := dataset.AddMarks(turns); err != nil {
		return err
	}
	var invented, typed ruleCounts
	invented.add(extract.Shipped(), dataset.InventedDevPrompts())
	for fold := range fit.Folds {
		seen, unseen := splitByFold(turns, fold)
		model := extract.Shipped()
		model.User = fit.User(model, fit.NoteLabels{Turns: seen, Prompts: dataset.InventedPrompts()})
		typed.add(model, unseen)
	}
	t := table.New("Prompts", "With a rule: found", "Without: one is made")
	t.Add("Invented", invented.withRule.String(), invented.without.String())
	t.Add("Real, in folds by session", typed.withRule.String(), typed.without.String())
	t.Print(out)
	return nil
}

type ruleCounts struct{ withRule, without ruleCount }

// A ruleCount says how many of some prompts gave a rule.
type ruleCount struct{ found, all int }

func (c ruleCount) String() string { return fmt.Sprintf("%d of %d", c.found, c.all) }

func (c *ruleCounts) add(model extract.Model, turns []dataset.Turn) {
	for _, turn := range turns {
		count := &c.without
		if slices.ContainsFunc(turn.Marks, func(m dataset.Mark) bool { return m.InPrompt && m.Kind == extract.UserRule }) {
			count = &c.withRule
		}
		count.all++
		verdict := model.Judge(memory.Exchange{Prompt: turn.Prompt, Reply: "Done."}, memory.DefaultCaptureRules())
		if slices.ContainsFunc(verdict.Notes, func(n extract.Note) bool { return n.Type == memory.TypeRule }) {
			count.found++
		}
	}
}
