package insight

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// account says how a failure was repaired, for when it comes back.
func (s *session) account(r *repair) string {
	return strings.TrimSpace("Fixed by " + remedy(r, 4) + inCommit(s.commit(r)) + ". " + s.cause(r))
}

// fixedBy is the end of a gist. It names a second file or command only if they are short.
func (s *session) fixedBy(r *repair) string {
	what := remedy(r, 2)
	if length(what) > maxGist/5 {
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

func failureSheet(o *memory.Occurrence) sheet {
	var content sheet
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
		return unplaced(o.Diagnostic)
	}
	return "failing " + code(failedCommand(o))
}

// unplaced shortens the position that opens a diagnostic to its file's name, for a title.
func unplaced(diagnostic string) string {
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
	what := code(clip(failedCommand(o), limit/3))
	if len(o.Failing) > 0 {
		what = list(append([]string{clip(o.Failing[0], limit*2/3)}, o.Failing[1:]...), 1)
	}
	if o.Diagnostic == "" {
		return what + " failed" + times + "."
	}
	if text := what + " failed" + times + ": " + o.Diagnostic; length(text) < limit {
		return stopped(text)
	}
	return stopped(clip(what+" failed"+times+": "+unplaced(o.Diagnostic), limit-1))
}

// gist joins a failure, as much of its cause as fits, and its ending.
func gist(failure *memory.Occurrence, times, cause, ending string) string {
	const minProblem = 130
	ending = clip(ending, maxGist/2)
	room := maxGist - min(length(failedHow(failure, times, maxGist)), minProblem) - length(ending) - len(" . ")
	for _, quote := range Quotes(cause) {
		if length(quote) <= room && !strings.Contains(quote, "\n") {
			ending = stopped(quote) + " " + ending
			break
		}
	}
	return failedHow(failure, times, maxGist-1-length(ending)) + " " + ending
}

// Quotes lists the forms in which a draft may hold a turn's stated cause, longest first,
// so that they can all be found again when the turn is forgotten.
func Quotes(cause string) []string {
	const minSentence = 40 // bytes; a shorter one only announces the cause
	var quotes set
	quotes.add(cause)
	cause, _, _ = strings.Cut(cause, "\n")
	if len(cause) > minSentence {
		if end := strings.Index(cause[minSentence:], ". "); end >= 0 {
			cause = cause[:minSentence+end+1]
		}
	}
	quotes.add(cause, clip(cause, 170), clip(cause, 140), clip(cause, 110), clip(cause, 80), clip(cause, 55))
	return quotes.items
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
