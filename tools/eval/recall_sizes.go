package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// evalRecallSizes scores the coding set in stores far smaller and far larger than its own.
func evalRecallSizes(dir string, out io.Writer) error {
	ctx := context.Background()
	memories, queries, err := readRecallSet(dir, "recall-coding-dev.jsonl")
	if err != nil {
		return err
	}
	prose, err := goComments(ctx)
	if err != nil {
		return err
	}
	for _, size := range []int{10, 1000, 100_000} {
		var rows, asked, extra []recallRow
		if size < len(memories) {
			rows, asked = shrink(memories, queries, size)
		} else {
			rows, asked, extra = pad(memories, prose, size), inOneProject(queries), inOneProject(longNegatives(queries))
		}
		if err := printRecall(ctx, out, fmt.Sprint(size, " memories"), rows, asked, extra); err != nil {
			return err
		}
	}
	return nil
}

// shrink gives each query a project of its own, with one memory that answers it, if any does, among others of its project.
func shrink(memories, queries []recallRow, size int) (rows, asked []recallRow) {
	random := rand.New(rand.NewPCG(1, 1))
	for i, q := range queries {
		var kept, others []recallRow
		for _, m := range memories {
			switch {
			case m.Project != q.Project:
			case evidenceShare(q, []recallRow{m}) == 0:
				others = append(others, m)
			case len(kept) == 0:
				kept = append(kept, m)
			}
		}
		random.Shuffle(len(others), func(a, b int) { others[a], others[b] = others[b], others[a] })
		q.Project = fmt.Sprint("query", i)
		for _, m := range append(kept, others[:min(len(others), size-len(kept))]...) {
			m.Project = q.Project
			rows = append(rows, m)
		}
		asked = append(asked, q)
	}
	return rows, asked
}

// pad scatters the memories through one project that is filled up to size with passages of prose.
func pad(memories []recallRow, prose string, size int) []recallRow {
	const shortest, longest = 300, 2000
	random := rand.New(rand.NewPCG(1, 2))
	rows := slices.Clone(memories)
	for len(rows) < size {
		passage := prose[random.IntN(len(prose)-longest):][:shortest+random.IntN(longest-shortest)]
		words := strings.Fields(passage)
		rows = append(rows, recallRow{Content: strings.Join(words[1:max(1, len(words)-1)], " ") + "."})
	}
	random.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
	return inOneProject(rows)
}

func inOneProject(rows []recallRow) []recallRow {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].Project = "padded"
	}
	return rows
}

// longNegatives joins queries that nothing fits into prompts of about 45 words.
func longNegatives(queries []recallRow) []recallRow {
	var joined []recallRow
	text := ""
	for _, q := range queries {
		if q.Style != "unrelated" && q.Style != "low-content" {
			continue
		}
		text += q.Query + " "
		if len(strings.Fields(text)) >= 40 {
			joined, text = append(joined, recallRow{Query: text, Style: "negatives, joined"}), ""
		}
	}
	return joined
}

// goComments returns the comments of Go's own source: real technical prose that every machine with Go has.
func goComments(ctx context.Context) (string, error) {
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return "", fmt.Errorf("find Go's source: %w", err)
	}
	var prose strings.Builder
	seen := map[string]bool{}
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	err = fs.WalkDir(source, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(file, ".go") {
			return err
		}
		text, err := fs.ReadFile(source, file)
		for line := range strings.Lines(string(text)) {
			if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// "); ok && strings.Count(comment, " ") > 4 && !seen[comment] {
				seen[comment] = true
				prose.WriteString(comment + " ")
			}
		}
		return err
	})
	if err == nil && prose.Len() < 1<<20 {
		err = errors.New("this installation of Go comes without its source")
	}
	return prose.String(), err
}
