package main

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"github.com/tacit/tacit/tools/internal/dataset"
	"github.com/tacit/tacit/tools/internal/table"
)

// A recallRow is a memory if it has content, and otherwise a query. A memory answers the queries whose evidence it shares.
type recallRow struct {
	Project   string    `json:"project"`
	Content   string    `json:"content"`
	Session   string    `json:"session"`
	CreatedAt time.Time `json:"created_at"`
	Query     string    `json:"query"`
	Style     string    `json:"style"`
	Evidence  []string  `json:"evidence"`
}

// notesDir holds a set of short memories such as people write by hand, which the coding set lacks.
const notesDir = "tools/eval/testdata"

func readRecallSet(dir, name string) (memories, queries []recallRow, err error) {
	rows, err := dataset.Read[recallRow](dir, name)
	for _, row := range rows {
		if row.Content != "" {
			memories = append(memories, row)
		} else {
			queries = append(queries, row)
		}
	}
	return memories, queries, err
}

// A recaller is a system under test. Both methods return the memories they found, the best first.
type recaller interface {
	search(ctx context.Context, query recallRow, limit int) ([]recallRow, error)
	inject(ctx context.Context, prompt recallRow) ([]recallRow, error)
}

func evalRecall(dir string, out io.Writer) error {
	ctx := context.Background()
	memories, queries, err := readRecallSet(dir, "recall-coding-dev.jsonl")
	if err != nil {
		return err
	}
	notes, noteQueries, err := readRecallSet(notesDir, "recall-notes.jsonl")
	if err != nil {
		return err
	}
	turns, err := dataset.Read[prompted](dir, "capture-dev.jsonl")
	if err != nil {
		return err
	}
	extra := slices.Concat(otherAuthors(queries), bury(queries, noteQueries), strangers(queries), strayPrompts(turns, memories))
	if err := printRecall(ctx, out, "coding", memories, queries, extra); err != nil {
		return err
	}
	if err := printRecall(ctx, out, "notes", notes, noteQueries, bury(noteQueries, noteQueries)); err != nil {
		return err
	}
	return evalLoCoMo(ctx, dir, out)
}

// printRecall prints the table of both systems on one set.
func printRecall(ctx context.Context, out io.Writer, set string, memories, queries, extra []recallRow) error {
	t := table.New("System", "Queries of "+set, "Count", "hit@1", "hit@3", "Right memory injected", "Left silent")
	defer t.Print(out)
	return withRecallers(ctx, memories, func(name string, r recaller) error { return scoreRecall(ctx, t, name, r, queries, extra) })
}

func evalLoCoMo(ctx context.Context, dir string, out io.Writer) error {
	memories, queries, err := readRecallSet(dir, "recall-locomo-dev.jsonl")
	if err != nil {
		return err
	}
	t := table.New("LoCoMo", "Questions", "recall@5")
	defer t.Print(out)
	return withRecallers(ctx, memories, func(name string, r recaller) error {
		sum := 0.0
		for _, q := range queries {
			found, err := r.search(ctx, q, 5)
			if err != nil {
				return err
			}
			sum += evidenceShare(q, found)
		}
		t.Add(name, len(queries), sum/float64(len(queries)))
		return nil
	})
}

type recallTally struct{ positives, negatives, first, topThree, injected, silent int }

// scoreRecall adds a row for each style of query and one for them all, and then rows for the extra queries.
func scoreRecall(ctx context.Context, t *table.Table, name string, r recaller, queries, extra []recallRow) error {
	tallies := map[string]*recallTally{}
	var styles []string
	for i, q := range slices.Concat(queries, extra) {
		groups := []string{q.Style}
		if i < len(queries) {
			groups = append(groups, "all")
		}
		injected, err := r.inject(ctx, q)
		if err != nil {
			return err
		}
		var found []recallRow
		if len(q.Evidence) > 0 {
			if found, err = r.search(ctx, q, 3); err != nil {
				return err
			}
		}
		for _, group := range groups {
			if tallies[group] == nil {
				tallies[group], styles = &recallTally{}, append(styles, group)
			}
			tallies[group].count(q, found, injected)
		}
	}
	slices.SortFunc(styles, func(a, b string) int {
		return cmp.Or(cmp.Compare(tallies[a].negatives, tallies[b].negatives), cmp.Compare(a, b))
	})
	for _, style := range styles {
		c := tallies[style]
		t.Add(name, style, c.positives+c.negatives, shareOrBlank(c.first, c.positives), shareOrBlank(c.topThree, c.positives),
			shareOrBlank(c.injected, c.positives), shareOrBlank(c.silent, c.negatives))
	}
	return nil
}

func (c *recallTally) count(q recallRow, found, injected []recallRow) {
	if len(q.Evidence) == 0 {
		c.negatives++
		if len(injected) == 0 {
			c.silent++
		}
		return
	}
	c.positives++
	if evidenceShare(q, found[:min(1, len(found))]) > 0 {
		c.first++
	}
	if evidenceShare(q, found) > 0 {
		c.topThree++
	}
	if evidenceShare(q, injected) > 0 {
		c.injected++
	}
}

func shareOrBlank(part, whole int) any {
	if whole == 0 {
		return ""
	}
	return share(part, whole)
}

// evidenceShare is how much of a query's evidence the memories carry.
func evidenceShare(q recallRow, memories []recallRow) float64 {
	wanted, carried := slices.Compact(slices.Sorted(slices.Values(q.Evidence))), 0
	for _, id := range wanted {
		if slices.ContainsFunc(memories, func(m recallRow) bool { return slices.Contains(m.Evidence, id) }) {
			carried++
		}
	}
	return share(carried, len(wanted))
}
