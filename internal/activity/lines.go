package activity

import "strings"

// Of long output only both ends are read, and of a long line its start.
const (
	maxOutputEnd = 48 << 10
	maxLine      = 400
)

// A line is a line of output without colours, indentation and the label of the task that printed it.
type line struct {
	text       string
	indent     int
	errorLevel bool // its label was a log level that means an error
}

// ends returns output without the middle of a long one.
func ends(output string) string {
	if len(output) <= 2*maxOutputEnd {
		return output
	}
	head, tail := output[:maxOutputEnd], output[len(output)-maxOutputEnd:]
	_, tail, _ = strings.Cut(tail, "\n")
	return head + "\n" + tail
}

func splitLines(output string) []line {
	lines := make([]line, 0, strings.Count(output, "\n")+1)
	for output != "" {
		end := strings.IndexByte(output, '\n')
		if end < 0 {
			end = len(output)
		}
		for text := range strings.SplitSeq(output[:end], "\r") { // progress is redrawn after a carriage return
			if l := cleanLine(text); l.text != "" {
				lines = append(lines, l)
			}
		}
		output = output[min(end+1, len(output)):]
	}
	return lines
}

func cleanLine(text string) line {
	text = withoutEscapes(text[:min(len(text), 2*maxLine)])
	var l line
	if len(text) > maxLine {
		// Half a word could be half a secret, which no mask would know.
		text = text[:max(strings.LastIndexAny(text[:maxLine], " \t"), 0)] + "…"
	}
	for range 2 {
		label, rest := cutLabel(text)
		text, l.errorLevel = rest, l.errorLevel || oneOf(label, "ERROR error FATAL")
	}
	l.text = strings.TrimSpace(text)
	l.indent = len(text) - len(strings.TrimLeft(text, " \t"))
	return l
}

// cutLabel takes off what Maven, mise, Turborepo, pnpm, Compose, BuildKit or Terraform put before a line.
func cutLabel(text string) (label, rest string) {
	first, rest, found := strings.Cut(text, " ")
	if !found || first == "" {
		return "", text
	}
	switch last := first[len(first)-1]; {
	case first[0] == '[' && last == ']':
		return first[1 : len(first)-1], rest
	case first[0] == '#' && len(first) > 1 && leadingDigits(first[1:]) == len(first)-1:
		if stamp, after, _ := strings.Cut(rest, " "); leadingDigits(stamp) > 0 {
			return "", after
		}
		return "", rest
	case first == "│":
		return "", rest
	case last == ':' && containsAny(first, ":test|:build:|:lint:|:typecheck:|:check") && !strings.Contains(first, "::"):
		return "", rest
	case isDigit(last) && strings.ContainsAny(first, "-_") && strings.HasPrefix(strings.TrimLeft(rest, " "), "| "):
		return "", strings.TrimLeft(rest, " ")[2:]
	case strings.Contains(first, "/"):
		if task, after, ok := strings.Cut(rest, ": "); ok && oneOf(task, "test build lint typecheck") {
			return "", after
		}
	}
	return "", text
}

func withoutEscapes(text string) string {
	if strings.IndexByte(text, 0x1b) < 0 {
		return text
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		end := 0
		switch {
		case strings.HasPrefix(after, "["):
			end = 2 + strings.IndexFunc(after[1:], func(r rune) bool { return r >= '@' && r <= '~' })
		case strings.HasPrefix(after, "]"): // a hyperlink or a title
			end = max(strings.IndexAny(after, "\a\x1b"), 0)
		case strings.HasPrefix(after, `\`):
			end = 1
		}
		text = after[min(end, len(after)):]
	}
}
