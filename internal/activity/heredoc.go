package activity

import "strings"

// A heredoc is the body of a here-document.
type heredoc struct {
	body       string
	start, end int // of the body within its command
}

// findHeredocs finds the heredocs of a command by its text alone, so also those inside quotes
// and in commands that do not parse. It reports whether the last one runs on to the command's end.
func findHeredocs(command string) (docs []heredoc, unclosed bool) {
	var delimiters []string
	for at := 0; at < len(command); {
		line, _, _ := strings.Cut(command[at:], "\n")
		at += len(line) + 1
		delimiters = appendDelimiters(delimiters, line)
		if strings.HasSuffix(line, `\`) {
			continue
		}
		for _, delimiter := range delimiters {
			if at >= len(command) {
				break
			}
			size, closed := bodySize(command[at:], delimiter)
			docs = append(docs, heredoc{body: command[at : at+size], start: at, end: at + size})
			if !closed {
				return docs, true
			}
			closing, _, _ := strings.Cut(command[at+size:], "\n")
			at += size + len(closing) + 1
			if strings.TrimSpace(closing) != delimiter { // the command goes on in this line, perhaps with another heredoc
				at -= len(closing) + 1
			}
		}
		delimiters = delimiters[:0]
	}
	return docs, false
}

func appendDelimiters(delimiters []string, line string) []string {
	for {
		_, rest, found := strings.Cut(line, "<<")
		if !found {
			return delimiters
		}
		if line = strings.TrimLeft(rest, "<"); line != rest { // a here-string or a conflict marker
			continue
		}
		word := strings.TrimLeft(strings.TrimPrefix(rest, "-"), " \t")
		bare := strings.TrimLeft(word, `'"\`)
		stops := " \t\r'\"\\;&|<>()`"
		if bare != word && word[0] != '\\' {
			stops = "'\"\\\r"
		}
		if end := strings.IndexAny(bare, stops); end >= 0 {
			bare = bare[:end]
		}
		if bare != "" {
			delimiters = append(delimiters, bare)
		}
	}
}

// bodySize returns the length of the text before a heredoc's closing line.
// An enclosing quote or substitution may end on that same line.
func bodySize(text, delimiter string) (size int, closed bool) {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, "\t"), delimiter); ok && closesQuotes(strings.TrimRight(rest, "\r\n")) {
			return size, true
		}
		size += len(line)
	}
	return size, false
}

func closesQuotes(rest string) bool {
	after := strings.TrimLeft(rest, "\"')`")
	if after == rest || after == "" {
		return after == ""
	}
	after = strings.TrimLeft(after, " ")
	return after == "" || strings.ContainsAny(after[:1], "&|;-")
}

// withoutHeredocs returns the command with a mark in place of each body.
func withoutHeredocs(command string, docs []heredoc) string {
	var b strings.Builder
	at := 0
	for _, doc := range docs {
		b.WriteString(command[at:doc.start])
		b.WriteString("…\n")
		at = doc.end
		if b.Len() > maxScript {
			return b.String()
		}
	}
	b.WriteString(command[at:min(len(command), at+maxScript+1)])
	return b.String()
}

// echoes reports whether a line of output repeats a line of a heredoc, as a traceback or a commit does.
func echoes(line string, docs []heredoc) bool {
	const distinctive = 8
	line = strings.TrimSuffix(strings.TrimSpace(line), "…")
	for _, doc := range docs {
		if len(line) >= 5*distinctive && strings.Contains(doc.body, line) {
			return true
		}
		for own := range strings.Lines(doc.body) {
			own = strings.TrimSpace(own)
			if own == line || len(own) >= distinctive && strings.Contains(line, own[:min(len(own), 8*distinctive)]) {
				return true
			}
		}
	}
	return false
}
