package insight

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// SummarizeTurn counts what a turn's tools did. Tests are counted by the run.
// The summary is empty if the turn has no events.
func SummarizeTurn(occurrences []memory.Occurrence) memory.TurnSummary {
	var (
		sum                        memory.TurnSummary
		files, commits             set
		builds, migrations, errors int
		gits                       int
	)
	stashed := underStash(occurrences)
	for i, o := range occurrences {
		files.add(ProjectFiles(o.Files)...)
		commits.add(shortCommit(o.Commit))
		provoked := o.Incidental || stashed[i]
		switch o.Type {
		case memory.EventTest:
			sum.TestsRun++
			switch {
			case o.Outcome == memory.OutcomePass:
				sum.TestsPassed++
			case o.Outcome == memory.OutcomeFail && !provoked:
				sum.TestsFailed++
			}
			if !provoked {
				sum.LastTest = o.Outcome
			}
		case memory.EventBuild:
			builds++
		case memory.EventMigration:
			migrations++
		case memory.EventGit:
			if o.Commit == "" {
				gits++
			}
		case memory.EventError:
			if !provoked {
				errors++
			}
		case memory.EventEdit, memory.EventWrite:
		}
	}
	sum.FilesModified = append([]string{}, files.items...)
	sum.TestLimits = testLimits(occurrences, stashed)

	parts := work(sum)
	parts = appendCount(parts, builds, "build")
	parts = appendCount(parts, migrations, "migration")
	parts = appendCount(parts, errors, "error")
	parts = appendCount(parts, gits, "git operation")
	if len(commits.items) > 0 {
		parts = append(parts, "committed "+list(commits.items, 3))
	}
	sum.Summary = sentence(parts)
	return sum
}

// SummarizeSession adds up a session's turns. It quotes none of their text,
// so forgetting a memory leaves nothing of it here.
func SummarizeSession(turns []memory.Turn) string {
	var (
		total memory.TurnSummary
		files set
	)
	for _, t := range turns {
		files.add(ProjectFiles(t.FilesModified)...)
		total.TestsRun += t.TestsRun
		total.TestsPassed += t.TestsPassed
		total.TestsFailed += t.TestsFailed
	}
	total.FilesModified = files.items
	return sentence(append(appendCount(nil, len(turns), "turn"), work(total)...))
}

// ProjectFiles returns the files without an agent's plans, notes and scratch files.
func ProjectFiles(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isUserFile(file) })
}

func work(sum memory.TurnSummary) []string {
	var parts []string
	if n := len(sum.FilesModified); n > 0 {
		parts = append(parts, fmt.Sprintf("modified %s (%s)", count(n, "file"), list(sum.FilesModified, 3)))
	}
	if sum.TestsRun > 0 {
		tests := fmt.Sprintf("%s: %d passed, %d failed", count(sum.TestsRun, "test run"), sum.TestsPassed, sum.TestsFailed)
		if sum.TestsPassed > 0 && sum.LastTest == memory.OutcomeFail {
			tests += ", the last failing"
		}
		parts = append(parts, tests)
	}
	return parts
}

func appendCount(parts []string, n int, noun string) []string {
	if n == 0 {
		return parts
	}
	return append(parts, count(n, noun))
}

func sentence(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return capitalized(strings.Join(parts, "; ")) + "."
}
