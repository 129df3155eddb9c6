package insight

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// fixSummary says how a failure was repaired, for when it comes back.
func (s *session) fixSummary(r *repair) string {
	return strings.TrimSpace("Fixed by " + remedy(r, 4) + inCommit(s.commit(r)) + ". " + s.cause(r))
}

// fixedBy is the end of a gist. It names a second file or command only if they are short.
func (s *session) fixedBy(r *repair) string {
	what := remedy(r, 2)
	if text.Length(what) > maxGist/5 {
		what = remedy(r, 1)
	}
	return "Fixed by " + what + inCommit(s.commit(r)) + "."
}

func remedy(r *repair, limit int) string {
	if r.rerun {
		return "running it as " + code(withoutPager(r.pass.Command))
	}
	var parts []string
	if len(r.files) > 0 {
		// The files that the error names are the likeliest to have mattered.
		named := func(file string) bool { return slices.Contains(r.failure.Mentions, file) }
		files := slices.Clone(r.files)
		if r.check.Activity != memory.ActivityTest {
			files = append(slices.DeleteFunc(files, func(f string) bool { return !named(f) }), slices.DeleteFunc(slices.Clone(r.files), named)...)
		}
		parts = append(parts, "editing "+list(files, limit))
	}
	if len(r.commands) > 0 {
		commands := make([]string, len(r.commands))
		for i, command := range r.commands {
			commands[i] = code(command)
		}
		parts = append(parts, "running "+list(commands, limit))
	}
	return cmp.Or(strings.Join(parts, " and "), "a script's edits")
}

func editCount(r *repair) string { return strings.Join(appendCount(nil, r.edits, "edit"), "") }

func inCommit(commit string) string {
	if commit == "" {
		return ""
	}
	return " (commit " + commit + ")"
}

func failureContent(o *memory.Occurrence) draftContent {
	var content draftContent
	content.line("Failed", code(cmp.Or(o.Command, o.Tool)))
	content.line("Failing tests", strings.Join(o.Failing, ", "))
	content.line("Error", o.Diagnostic)
	return content
}

func excerpt(o *memory.Occurrence) string {
	if o.Excerpt == o.Diagnostic {
		return ""
	}
	return o.Excerpt
}

func topic(o *memory.Occurrence) string {
	switch {
	case len(o.Failing) > 0:
		return "failing test " + list(o.Failing, 1)
	case o.Diagnostic != "":
		return withoutPosition(o.Diagnostic)
	case len(whatFailed(o)) > 0:
		return "failing tests in " + list(whatFailed(o), 1)
	}
	return "failing " + code(failedCommand(o))
}

// whatFailed names the failed tests, or else their files or packages.
func whatFailed(o *memory.Occurrence) []string {
	if len(o.Failing) > 0 {
		return o.Failing
	}
	return slices.Concat(o.Suites, o.Packages)
}

// FailureName says in a line what went wrong, or is empty if the output did not show it.
func FailureName(o *memory.Occurrence) string {
	const mostNamed = 3
	if o.Diagnostic != "" || len(whatFailed(o)) == 0 {
		return o.Diagnostic
	}
	return list(whatFailed(o), mostNamed) + " failed"
}

// withoutPosition shortens the position that opens a diagnostic to its file's name, for a title.
func withoutPosition(diagnostic string) string {
	position, message, _ := strings.Cut(diagnostic, " ")
	if i := strings.IndexAny(position, ":("); i > 0 && path.Ext(position[:i]) != "" && strings.ContainsAny(position[i:], "0123456789") {
		return path.Base(position[:i]) + ": " + strings.TrimPrefix(message, "- ")
	}
	return strings.TrimPrefix(strings.TrimPrefix(diagnostic, "Error: "), "error: ")
}

// failedCommand returns the part of a command that failed, without its pipes and neighbours.
func failedCommand(o *memory.Occurrence) string {
	for _, c := range o.Checks {
		if c.Outcome == memory.OutcomeFail && c.Command != "" {
			return c.Command
		}
	}
	return cmp.Or(withoutPager(o.Command), o.Tool)
}

// problem says in one sentence what failed and how.
func problem(o *memory.Occurrence, limit int) string { return failedHow(o, "", limit) }

func failedHow(o *memory.Occurrence, times string, limit int) string {
	what := code(text.Clip(failedCommand(o), limit/3))
	if len(o.Failing) > 0 {
		what = list(append([]string{text.Clip(o.Failing[0], limit*2/3)}, o.Failing[1:]...), 1)
	}
	if o.Diagnostic == "" && len(o.Failing) == 0 && len(whatFailed(o)) > 0 {
		what = text.Clip("Tests in "+list(whatFailed(o), 1), limit*2/3)
	}
	if o.Diagnostic == "" {
		return what + " failed" + times + "."
	}
	if line := what + " failed" + times + ": " + o.Diagnostic; text.Length(line) < limit {
		return withFullStop(line)
	}
	return withFullStop(text.Clip(what+" failed"+times+": "+withoutPosition(o.Diagnostic), limit-1))
}

// gist joins a failure, as much of its cause as fits, and its ending.
func gist(failure *memory.Occurrence, times, cause, ending string) string {
	const minProblem = 130
	ending = text.Clip(ending, maxGist/2)
	room := maxGist - min(text.Length(failedHow(failure, times, maxGist)), minProblem) - text.Length(ending) - len(" . ")
	for _, quote := range quotations(cause) {
		if quote != "" && text.Length(quote) <= room && !strings.Contains(quote, "\n") {
			ending = withFullStop(quote) + " " + ending
			break
		}
	}
	return failedHow(failure, times, maxGist-1-text.Length(ending)) + " " + ending
}

// quotations returns ever shorter openings of a cause: all of it, its first sentence, and that clipped.
func quotations(cause string) []string {
	const minSentence = 40 // bytes; a shorter one only announces the cause
	opening, _, _ := strings.Cut(cause, "\n")
	for _, s := range (text.Block{Text: opening}).Sentences() {
		if s.End() > minSentence {
			opening = opening[:s.End()]
			break
		}
	}
	return []string{cause, opening, text.Clip(opening, 170), text.Clip(opening, 140), text.Clip(opening, 110), text.Clip(opening, 80), text.Clip(opening, 55)}
}

// Unquote puts mask wherever a draft or a fix quotes a turn's stated cause or its opening, however that was cut.
func Unquote(draft, cause, mask string) string {
	const shortestQuotation = 30 // bytes
	firstLine, _, _ := strings.Cut(cause, "\n")
	opening := text.HeadBytes(firstLine, shortestQuotation)
	if opening == "" {
		return draft
	}
	var b strings.Builder
	for {
		before, _, found := strings.Cut(draft, opening)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		draft = draft[len(before):]
		same := 0
		for same < min(len(draft), len(cause)) && draft[same] == cause[same] {
			same++
		}
		quotation := text.HeadBytes(cause, same)
		if end := strings.LastIndex(quotation, ". "); same < len(cause) && end > 0 && !strings.HasPrefix(draft[len(quotation):], "…") {
			quotation = quotation[:max(end+1, len(opening))] // the draft's next sentence happens to start as the cause's does
		}
		b.WriteString(mask)
		draft = strings.TrimPrefix(draft[len(quotation):], "…")
	}
}

// withoutPager drops the end of a command that only trims what it prints.
func withoutPager(command string) string {
	for _, tail := range []string{" | tail", " | head", " 2>&1"} {
		if i := strings.LastIndex(command, tail); i > 0 && !strings.ContainsAny(command[i+len(tail):], `&;|)"'`) {
			command = command[:i]
		}
	}
	return command
}
