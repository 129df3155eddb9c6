package main

import (
	"slices"
	"strings"
)

// A prompted is what somebody really typed in a project.
type prompted struct{ Source, Prompt string }

// author names whose work a project or source is. Two of the sources are one company's.
func author(project string) string {
	source, _, _ := strings.Cut(project, "/")
	if source == "git-sync" || source == "entire-cli" {
		return lexiconAuthor
	}
	return source
}

// lexiconAuthor wrote the turns from which rank's lexicon was counted.
const lexiconAuthor = "entire"

// otherAuthors returns the queries of the projects that gave nothing to the lexicon.
func otherAuthors(queries []recallRow) []recallRow {
	var others []recallRow
	for _, q := range queries {
		if author(q.Project) != lexiconAuthor {
			q.Style = "other authors only"
			others = append(others, q)
		}
	}
	return others
}

// strangers puts each long query to the projects of other authors, where nothing fits it. The set itself has almost no long negatives.
func strangers(queries []recallRow) []recallRow {
	var projects []string
	for _, q := range queries {
		if !slices.Contains(projects, q.Project) {
			projects = append(projects, q.Project)
		}
	}
	var moved []recallRow
	for _, q := range queries {
		for _, project := range projects {
			if q.Style == "long" && author(project) != author(q.Project) {
				moved = append(moved, recallRow{Project: project, Query: q.Query, Style: "long, in another author's project"})
			}
		}
	}
	return moved
}

// strayPrompts puts each real prompt to the project of a memory by another author, taking the memories in turn.
func strayPrompts(turns []prompted, memories []recallRow) []recallRow {
	var moved []recallRow
	for i, turn := range turns {
		foreign := slices.DeleteFunc(slices.Clone(memories), func(m recallRow) bool { return author(m.Project) == author(turn.Source) })
		if len(foreign) > 0 {
			moved = append(moved, recallRow{Project: foreign[i%len(foreign)].Project, Query: turn.Prompt, Style: "real, in another author's project"})
		}
	}
	return moved
}

// bury puts each short query before, after or amid three long prompts that nothing fits, in turn: about 140 words in all.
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
		q.Query, q.Style = strings.Join(slices.Insert(paragraphs, [...]int{0, 3, 2}[i%3], q.Query), "\n\n"), "buried in 140 words"
		buried = append(buried, q)
	}
	return buried
}
