package activity

import (
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

const maxExcerptLines = 8

// explain fills in what the report says about a failure of a step that ran in a folder.
func (r *report) explain(o *memory.Occurrence, at workdir, docs []heredoc) {
	quotes := func(text string) bool { return echoes(text, docs) }
	o.Excerpt = r.excerpt(at, quotes)
	o.Failing = slices.DeleteFunc(r.failing, quotes)
	for _, suite := range r.suites {
		if path.Ext(suite) != "" {
			o.Suites = addItem(o.Suites, at.resolve(suite), maxPath)
		}
	}
	o.Packages = r.packages
	if r.rank == unranked || quotes(r.own) {
		return
	}
	o.Diagnostic = oneLine(at.shorten(r.diagnostic(quotes)), maxDiagnostic)
	subject := o.Diagnostic
	if r.rank == asserted && len(o.Failing) > 0 && isComparison(subject) {
		subject += " in " + o.Failing[0] // "assert 1 == 2" alone could be any test's
	}
	o.Signature = Signature(subject)
	for _, l := range r.lines[r.at:min(r.at+40, len(r.lines))] {
		if file := at.resolve(sourceFile(strings.TrimPrefix(l.text, "--> "))); !isAbsolute(file) && !containsAny(file, "node_modules/|site-packages/") {
			o.Mentions = addItem(o.Mentions, file, maxPath)
		}
	}
	if strings.HasSuffix(wordAt(o.Mentions, 0), "_test.go") && r.rank == asserted {
		o.Mentions = nil // go test names a file without its folder
	}
}

func isComparison(diagnostic string) bool {
	return sourceFile(diagnostic) == "" && containsAny(strings.ToLower(diagnostic), "assert|expect")
}

// diagnostic returns the line that names the error, completed from its neighbours where it does not stand alone.
func (r *report) diagnostic(quotes func(string) bool) string {
	if r.missing != "" && containsAny(r.own, "command not found|: not found|is not recognized") {
		return r.missing + ": command not found" // each shell words it differently
	}
	text := strings.TrimRight(r.own, " ━─")
	for _, prefix := range [...]string{"E   ", "vet: ", "./", `.\`, "Failure/Error: "} {
		text = strings.TrimSpace(strings.TrimPrefix(text, prefix))
	}
	next := r.lines[r.at+1 : min(r.at+8, len(r.lines))]
	if _, stylish := match("#:# *", text); stylish { // ESLint names the file once, above its findings
		for _, l := range slices.Backward(r.lines[:r.at]) {
			if !isDigit(l.text[0]) {
				return l.text + ":" + text
			}
		}
	}
	if len(next) > 0 && strings.HasPrefix(next[0].text, "--> ") {
		return strings.TrimPrefix(next[0].text, "--> ") + ": " + text
	}
	_, coded := match("Error: P#", text)
	open := coded || strings.HasSuffix(text, ":") || strings.HasSuffix(text, ": Failure") || strings.HasPrefix(text, "ERROR in ")
	compared := r.rank == asserted
	for _, l := range next {
		switch {
		case quotes(l.text) || isSource(l.text) || strings.HasPrefix(l.text, "Error Trace:") || strings.HasPrefix(l.text, "at "):
		case strings.HasPrefix(l.text, "--- ") || strings.HasPrefix(l.text, "FAIL") || strings.HasPrefix(l.text, "note: ") || strings.HasPrefix(l.text, "● "):
			return text
		case open:
			text += " " + strings.TrimPrefix(l.text, "npm error ")
			open = strings.HasSuffix(l.text, ":")
		case compared && isOperand(l.text):
			text += "; " + l.text
		}
	}
	return text
}

// isOperand reports whether a line gives one side of a failed comparison.
func isOperand(text string) bool {
	label, value, found := strings.Cut(text, ":")
	first, _, _ := strings.Cut(strings.ToLower(label), " ")
	return found && value != "" && len(label) < 24 && oneOf(first, "expected received actual got left right which")
}

// sourceFile returns the file whose position opens a line, or "".
func sourceFile(text string) string {
	first, _, _ := strings.Cut(text, " ")
	for i := 2; i+1 < len(first); i++ {
		if (first[i] == ':' || first[i] == '(') && (isDigit(first[i+1]) || first[i+1] == '[') {
			if ext := path.Ext(first[:i]); len(ext) > 1 && isLetter(ext[1]) && !strings.Contains(first, "://") {
				return first[:i]
			}
			break
		}
	}
	return ""
}

// excerpt returns a few lines from the diagnostic on, or without one the output's first and last.
// Quoted code is left out, since it may be the body of an edit.
func (r *report) excerpt(at workdir, quotes func(string) bool) string {
	lines := r.lines
	switch {
	case r.rank != unranked:
		lines = lines[r.at:]
	case len(lines) > maxExcerptLines:
		lines = slices.Concat(lines[:3], lines[len(lines)-maxExcerptLines+3:])
	}
	var kept []string
	room := maxExcerpt
	lines = lines[:min(len(lines), 2*maxExcerptLines)]
	for i, l := range lines {
		underlined := i+1 < len(lines) && strings.Trim(lines[i+1].text, "^~ ") == "" && i > 0
		if underlined || isSource(l.text) && i > 0 || quotes(l.text) || r.rank != unranked && strings.HasPrefix(l.text, "Exit code ") {
			continue
		}
		text := oneLine(at.shorten(l.text), maxDiagnostic)
		room -= len(text) + 1
		if room < 0 && len(kept) > 0 || len(kept) == maxExcerptLines {
			break
		}
		kept = append(kept, text)
	}
	return strings.Join(kept, "\n")
}

// extensionDiagnostic returns the gist of a message from a tool that is no shell.
func extensionDiagnostic(message string, at workdir) string {
	r := readOutput(message, ruleSets{errors: true})
	switch {
	case len(r.lines) == 0:
		return ""
	case r.rank == unranked:
		r.own = r.lines[0].text
	}
	return oneLine(at.shorten(r.own), maxDiagnostic)
}
