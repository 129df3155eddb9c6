package recall

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// handoverTurns is how far back the hand-over looks.
const handoverTurns = 24

// HandoverLabel opens the line of a brief that says where work stands.
const HandoverLabel = "Where work last stopped"

// A Handover is that line's text, and the last turn of the work.
type Handover struct {
	Turn memory.Turn
	Text string
}

// addHandover says what was last worked on and how it stood: on the scene's branch, or else on any.
func (s Service) addHandover(ctx context.Context, page *page, held held) error {
	for _, branch := range slices.Compact([]string{page.scene.Branch, ""}) {
		// Masking only the line that is shown, and not each turn, saves a twentieth of the hook.
		turns, err := s.Store.AsStored().LastTurns(ctx, page.scene.ProjectID, branch, handoverTurns)
		if err != nil {
			return err
		}
		work := lastWork(turns)
		if len(work) == 0 {
			continue
		}
		last := work[0]
		said := cmp.Or(last.Correction.Text, standing(work))
		if said != "" && !last.Correction.LeftOut && !held.has(last.ID, last.SessionID, last.StartedAt) {
			label := HandoverLabel + ", " + Age(page.now.Sub(last.StartedAt))
			if last.Branch != "" && last.Branch != "HEAD" {
				label += ", on branch " + asLabel(privacy.Mask(last.Branch))
			}
			if page.add(handoverSection, last.ID, label, privacy.Mask(said)) {
				page.handover = Handover{Turn: last.Turn, Text: said}
			}
		}
		return nil
	}
	return nil
}

// lastWork returns the turns of the last piece of work, newest first: back to the one that began it, or the session's first.
// Questions and answers are no work, and a script's runs count only if no person has done any.
func lastWork(turns []store.ProjectTurn) []store.ProjectTurn {
	start := slices.IndexFunc(turns, func(t store.ProjectTurn) bool { return isWork(t) && !t.Unattended })
	if start < 0 {
		start = slices.IndexFunc(turns, isWork)
	}
	if start < 0 {
		return nil
	}
	var work []store.ProjectTurn
	for _, t := range turns[start:] {
		if t.SessionID != turns[start].SessionID {
			continue
		}
		work = append(work, t)
		if t.Handover.Begins {
			break
		}
	}
	return work
}

func isWork(t store.ProjectTurn) bool {
	return len(t.FilesModified) > 0 || t.TestsRun > 0 || t.Handover.Commit != "" || t.Handover.Open != "" || taskOf(t) != "" && !t.Handover.Question
}

func taskOf(t store.ProjectTurn) string {
	const shortest = 25
	if t.Notes == "" && len(t.Request) >= shortest && t.Request[0] != '<' { // it was stored before tasks were, and is in no envelope
		return t.Request
	}
	return t.Handover.Task
}

// standing puts the turns of a piece of work into words.
func standing(work []store.ProjectTurn) string {
	var task, commit string
	var files []string
	uncommitted := false
	for i, t := range work {
		inPassing := t.Handover.Remark && i < len(work)-1
		if !inPassing && (!t.Handover.Question || len(t.FilesModified) > 0 || task == "") { // the earliest leans least on the conversation
			task = cmp.Or(taskOf(t), task)
		}
		uncommitted = uncommitted || commit == "" && t.Handover.Commit == "" && len(t.FilesModified) > 0
		commit = cmp.Or(commit, t.Handover.Commit)
		for _, file := range insight.ProjectFiles(t.FilesModified) {
			if name := path.Base(file); !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	if task == "" && commit == "" && work[0].Handover.Open == "" && len(files) == 0 {
		return ""
	}
	var parts []string
	add := func(present bool, part string) {
		if present {
			parts = append(parts, part)
		}
	}
	add(task != "", "The task was “"+task+"”")
	add(len(files) > 0, "Changed "+nameSome(files)+".")
	tests := testsOf(work)
	add(tests != "", tests)
	add(commit != "" && !uncommitted, "Last commit: “"+commit+"”.")
	add(commit != "" && uncommitted, "Edits followed the last commit, “"+commit+"”.")
	add(commit == "" && len(files) > 0, "No commit was seen.")
	add(work[0].Handover.Open != "", "Still to do: "+work[0].Handover.Open)
	if task != "" && !text.EndsSentence(task) {
		parts[0] += "."
	}
	return strings.Join(parts, " ")
}

// testsOf says how the last test run of a piece of work ended, and claims no more than that run showed.
func testsOf(work []store.ProjectTurn) string {
	i := slices.IndexFunc(work, func(t store.ProjectTurn) bool { return t.TestsPassed+t.TestsFailed > 0 })
	if i < 0 {
		return ""
	}
	last, said := work[i], "Tests passed"
	switch {
	case endedFailing(last):
		said = "Tests were failing"
	case last.TestLimits.Unrepeated:
		return "Some tests passed, but others had failed and were not run again."
	case last.TestLimits.Partial && leftFailing(work[i+1:]):
		return "Tests had failed, and only some were run again, which passed."
	}
	edits := func(t store.ProjectTurn) bool { return len(insight.ProjectFiles(t.FilesModified)) > 0 }
	if last.TestLimits.EditedSince || slices.ContainsFunc(work[:i], edits) {
		said += " before the last edits"
	}
	return said + "."
}

func endedFailing(t store.ProjectTurn) bool {
	return t.TestsFailed > 0 && t.LastTest != memory.OutcomePass
}

// leftFailing reports whether one of the turns, newest first, left a failure that no run of all tests has followed.
func leftFailing(turns []store.ProjectTurn) bool {
	for _, t := range turns {
		if endedFailing(t) || t.TestLimits.Unrepeated {
			return true
		}
		if t.TestsPassed > 0 && !t.TestLimits.Partial {
			return false
		}
	}
	return false
}

func nameSome(files []string) string {
	const named = 3
	if len(files) <= named {
		return strings.Join(files, ", ")
	}
	return strings.Join(files[:named-1], ", ") + " and " + strconv.Itoa(len(files)-named+1) + " more files"
}
