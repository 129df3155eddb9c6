package main

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/tools/internal/dataset"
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
	t := newRecallTable()
	err = withRecallers(ctx, memories, func(name string, r recaller) error {
		return scoreRecall(ctx, t, name, r, queries, strangers(queries))
	})
	if err != nil {
		return err
	}
	t.print(out)

	if memories, queries, err = readRecallSet(dir, "recall-locomo-dev.jsonl"); err != nil {
		return err
	}
	t = newTable("LoCoMo", "Questions", "recall@5")
	defer t.print(out)
	return withRecallers(ctx, memories, func(name string, r recaller) error {
		sum := 0.0
		for _, q := range queries {
			found, err := r.search(ctx, q, 5)
			if err != nil {
				return err
			}
			sum += evidenceShare(q, found)
		}
		t.add(name, len(queries), sum/float64(len(queries)))
		return nil
	})
}

// strangers puts each long query to the projects of other sources, where nothing fits it. The set itself has almost no long negatives.
func strangers(queries []recallRow) []recallRow {
	source := func(project string) string { return strings.SplitN(project, "/", 2)[0] }
	var projects []string
	for _, q := range queries {
		if !slices.Contains(projects, q.Project) {
			projects = append(projects, q.Project)
		}
	}
	var moved []recallRow
	for _, q := range queries {
		for _, project := range projects {
			if q.Style == "long" && source(project) != source(q.Project) {
				moved = append(moved, recallRow{Project: project, Query: q.Query, Style: "long, in other projects"})
			}
		}
	}
	return moved
}

// bury puts each short query before, after or amid three long prompts that nothing fits, in turn: about 150 words in all.
func bury(queries, notes []recallRow) []recallRow {
	filler := slices.DeleteFunc(slices.Clone(notes), func(q recallRow) bool { return q.Style != "long, nothing fits" })
	var buried []recallRow
	for i, q := range queries {
		if strings.HasPrefix(q.Style, "long") {
			continue
		}
		var paragraphs []string
		for j := range 3 {
			paragraphs = append(paragraphs, filler[(i+j)%len(filler)].Query)
		}
		q.Query, q.Style = strings.Join(slices.Insert(paragraphs, [...]int{0, 3, 2}[i%3], q.Query), "\n\n"), "buried in 150 words"
		buried = append(buried, q)
	}
	return buried
}

func newRecallTable() *table {
	return newTable("System", "Queries", "Count", "hit@1", "hit@3", "Right memory injected", "Left silent")
}

type recallTally struct{ positives, negatives, first, topThree, injected, silent int }

// scoreRecall adds a row for each style of query and one for them all, and then rows for the extra queries.
func scoreRecall(ctx context.Context, t *table, name string, r recaller, queries, extra []recallRow) error {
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
		t.add(name, style, c.positives+c.negatives, shareOrBlank(c.first, c.positives), shareOrBlank(c.topThree, c.positives),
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
