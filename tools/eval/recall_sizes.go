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

	"github.com/tacit/tacit/internal/text"
	"github.com/tacit/tacit/tools/internal/dataset"
)

// evalRecallSizes scores the coding set in stores far smaller and far larger than its own.
func evalRecallSizes(dir string, out io.Writer) error {
	ctx := context.Background()
	memories, queries, err := readRecallSet(dir, "recall-coding-dev.jsonl")
	if err != nil {
		return err
	}
	rows, asked := shrink(memories, queries, 10)
	if err := printRecall(ctx, out, "10 memories", rows, asked, nil); err != nil {
		return err
	}
	paddings, err := readPaddings(ctx, dir)
	if err != nil {
		return err
	}
	for _, size := range []int{1000, 100_000} {
		for _, p := range paddings {
			set := fmt.Sprint(size, " memories, padded with ", p.name)
			if err := printRecall(ctx, out, set, pad(memories, p, size), inOneProject(queries), inOneProject(longNegatives(queries))); err != nil {
				return err
			}
		}
	}
	return nil
}

// A padding makes up memories that answer no query.
type padding struct {
	name string
	next func(*rand.Rand) string
}

// The bytes of a made-up memory.
const shortestPadding, longestPadding = 300, 2000

func readPaddings(ctx context.Context, dir string) ([]padding, error) {
	comments, err := goComments(ctx)
	if err != nil {
		return nil, err
	}
	turns, err := dataset.Read[dataset.Turn](dir, dataset.TrainingTurns)
	var sentences []string
	for _, turn := range turns {
		for _, s := range text.Sentences(turn.Reply) {
			sentences = append(sentences, s.Text)
		}
	}
	return []padding{
		{"Go's comments", func(random *rand.Rand) string {
			words := strings.Fields(comments[random.IntN(len(comments)-longestPadding):][:shortestPadding+random.IntN(longestPadding-shortestPadding)])
			return strings.Join(words[1:max(1, len(words)-1)], " ") + "."
		}},
		{"sentences of real sessions", func(random *rand.Rand) string {
			var passage strings.Builder
			for size := shortestPadding + random.IntN(longestPadding-shortestPadding); passage.Len() < size; {
				passage.WriteString(sentences[random.IntN(len(sentences))] + "\n")
			}
			return passage.String()
		}},
	}, err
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

// pad scatters the memories through one project that is filled up to size.
func pad(memories []recallRow, with padding, size int) []recallRow {
	random := rand.New(rand.NewPCG(1, 2))
	rows := slices.Clone(memories)
	for len(rows) < size {
		rows = append(rows, recallRow{Content: with.next(random)})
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
	prompt := ""
	for _, q := range queries {
		if q.Style != "unrelated" && q.Style != "low-content" {
			continue
		}
		prompt += q.Query + " "
		if len(strings.Fields(prompt)) >= 40 {
			joined, prompt = append(joined, recallRow{Query: prompt, Style: "negatives, joined"}), ""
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
		code, err := fs.ReadFile(source, file)
		for line := range strings.Lines(string(code)) {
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
