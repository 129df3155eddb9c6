package insight

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

const (
	maxTitle = 100
	maxGist  = 300
	maxFiles = 12
)

// The least importance of each kind of draft. Evidence adds less than the gap to the next kind.
const (
	solutionImportance = 0.55
	pitfallImportance  = 0.35
	patternImportance  = 0.1
)

// draft starts a memory that the occurrence at completes.
func (s *session) draft(kind memory.Type, heuristic memory.Trigger, subject string, at *memory.Occurrence) memory.Memory {
	return memory.Memory{
		ID: s.id(heuristic, subject), Type: kind, Trigger: heuristic, Status: memory.StatusDraft,
		Tags: []string{"auto-captured", string(kind), string(heuristic)}, Files: []string{},
		Branch: s.turn(at.TurnID).Branch, TurnID: at.TurnID, CreatedAt: at.At, SourceRef: s.SessionID,
	}
}

func (s *session) solutions(minEdits int) []memory.Memory {
	var drafts []memory.Memory
	for _, r := range s.repairs {
		tellsSomething := len(r.failure.Failing) > 0 || r.failure.Diagnostic != "" && !r.isTestFileTypo() || s.cause(r) != ""
		if r.primary == r && r.check.Activity == memory.ActivityTest && r.edits >= minEdits && tellsSomething {
			drafts = append(drafts, s.solution(r))
		}
	}
	return drafts
}

func (s *session) solution(r *repair) memory.Memory {
	subject := r.subject
	if r.repeated { // the subject alone names the last repair
		subject += " " + r.pass.CallID
	}
	m := s.draft(memory.TypeSolution, memory.TriggerTestFix, subject, r.pass)
	failure, cause, commit := cmp.Or(r.withMessage, r.failure), s.cause(r), s.commit(r)
	m.Title = text.Clip("Fixed "+topic(failure), maxTitle)
	m.Gist = gist(failure, "", cause, s.fixedBy(r))
	m.Signature = failure.Signature
	m.Files = append(m.Files, first(r.files, maxFiles)...)
	m.Reason = fmt.Sprintf("a run failed, and after %s a run that covers it passed", cmp.Or(editCount(r), "a change"))

	m.Importance = solutionImportance
	if cause != "" {
		m.Importance += 0.1
	}
	if len(failure.Failing) > 0 {
		m.Importance += 0.05
	}

	content := failureContent(failure)
	content.line("Cause, as the assistant stated it", cause)
	content.line("Fixed by", remedy(r, maxFiles))
	if r.pass.Command != "" {
		content.line("Then passed", code(r.pass.Command))
	}
	content.line("Commit", commit)
	content.block("Output", excerpt(failure))
	m.Content = content.String()
	return m
}

func (s *session) pitfalls(minCount int) []memory.Memory {
	var drafts []memory.Memory
	for _, same := range s.group(func(o *memory.Occurrence) string { return o.Signature }) {
		if len(same) >= minCount {
			drafts = append(drafts, s.pitfall(same))
		}
	}
	return drafts
}

// errorOf tells failures apart. One command can fail in several ways that show no error line.
func errorOf(o *memory.Occurrence) string {
	return cmp.Or(o.Signature, strings.Join(append([]string{o.Summary}, whatFailed(o)...), " "))
}

func (s *session) pitfall(same []*memory.Occurrence) memory.Memory {
	o, last := same[0], same[len(same)-1]
	m := s.draft(memory.TypePitfall, memory.TriggerRecurringError, errorOf(o), last)
	m.Signature = o.Signature
	m.Title = text.Clip("Recurring error: "+cmp.Or(withoutPosition(o.Diagnostic), topic(o)), maxTitle)
	if len(same) == 1 {
		m.Title = text.Clip("Error: "+cmp.Or(withoutPosition(o.Diagnostic), topic(o)), maxTitle)
	}
	m.Reason = "the same error occurred " + count(len(same), "time") + " in one session"
	m.Importance = pitfallImportance + 0.02*float64(min(len(same), 5))

	var files set
	files.add(o.Mentions...)
	content := failureContent(o)
	content.line("Seen", count(len(same), "time")+" in one session")
	cause, ending := "", "No fix was seen in that session."
	if r := s.repairOf[o.Signature]; r != nil {
		cause, ending = s.cause(r), s.fixedBy(r)
		files.add(r.files...)
		content.line("Cause, as the assistant stated it", cause)
		content.line("Fixed by", remedy(r, maxFiles))
		content.line("Commit", s.commit(r))
		if r.check.Activity == memory.ActivityTest {
			m.Importance = pitfallImportance // its solution already covers it
		}
	} else {
		if stated := s.turn(last.TurnID).Cause; mentions(stated, o) {
			cause = stated
		}
		content.line("Cause, as the assistant stated it", cause)
		content = append(content, ending)
	}
	content.block("Output", excerpt(o))
	m.Content = content.String()
	m.Gist = gist(o, " "+count(len(same), "time"), cause, ending)
	m.Files = append(m.Files, first(files.items, maxFiles)...)
	return m
}

func (s *session) patterns(minEdits int) []memory.Memory {
	var drafts []memory.Memory
	for _, edits := range s.group(editedFile) {
		n := len(edits)
		if edits[0].Type == memory.EventWrite { // creating a file is not editing it
			n--
		}
		if n >= max(minEdits, 1) {
			drafts = append(drafts, s.pattern(edits))
		}
	}
	return drafts
}

func editedFile(o *memory.Occurrence) string {
	if (o.Type == memory.EventEdit || o.Type == memory.EventWrite) && len(o.Files) > 0 && isUserFile(o.Files[0]) {
		return o.Files[0]
	}
	return ""
}

func (s *session) pattern(edits []*memory.Occurrence) memory.Memory {
	const maxListed = 20
	file, times := edits[0].Files[0], count(len(edits), "time")
	m := s.draft(memory.TypePattern, memory.TriggerIterativeEdits, file, edits[len(edits)-1])
	m.Files = []string{file}
	m.Title = file + " was edited " + times
	if text.Length(m.Title) > maxTitle {
		m.Title = text.Clip(path.Base(file)+" was edited "+times, maxTitle)
	}
	m.Gist = text.Clip(file+" was edited "+times+" in one session, so it may be tricky to get right.", maxGist)
	m.Reason = "one file was edited " + times + " in one session"
	m.Importance = patternImportance + 0.1*float64(len(edits))/float64(len(edits)+10)
	content := draftContent{m.Gist, ""}
	for _, o := range first(edits, maxListed) {
		content = append(content, "- "+o.Summary)
	}
	if len(edits) > maxListed {
		content = append(content, fmt.Sprintf("- and %d more", len(edits)-maxListed))
	}
	m.Content = content.String()
	return m
}

// note is the draft of an event that no heuristic covers.
func (s *session) note(o *memory.Occurrence) memory.Memory {
	m := s.draft(memory.TypeContext, memory.TriggerManual, o.EventID, o)
	m.Title, m.Gist, m.Importance = text.Clip(o.Summary, maxTitle), text.Clip(o.Summary, maxGist), pitfallImportance
	content := draftContent{o.Summary}
	content.line("Commit", o.Commit)
	content.block("Output", o.Excerpt)
	m.Content = content.String()
	return m
}

// group gathers the occurrences that count by a non-empty key, in order of first appearance.
func (s *session) group(key func(*memory.Occurrence) string) [][]*memory.Occurrence {
	var groups [][]*memory.Occurrence
	index := map[string]int{}
	for i := range s.Occurrences {
		o := &s.Occurrences[i]
		k := key(o)
		if k == "" || s.ignored[i] {
			continue
		}
		if _, ok := index[k]; !ok {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], o)
	}
	return groups
}

func (s *session) commit(r *repair) string {
	if len(r.files) == 0 {
		return ""
	}
	return s.nextCommit[r.lastChangeAt]
}
