package activity

import (
	"slices"
	"strings"
)

// split stands in for the parser on text that it cannot read, such as PowerShell or an unclosed quote.
func (sh *shell) split(source string, f flow) int {
	last := f.after
	for source != "" {
		text, separator, rest := cutCommand(source)
		source = rest
		own := f
		own.piped = separator == "|"
		own.masked = f.masked || separator != "&&" && strings.TrimSpace(rest) != ""
		words := strings.Fields(strings.TrimLeft(text, " \t({&"))
		for i, word := range words {
			words[i] = strings.Trim(word, `'"()`)
		}
		words = slices.DeleteFunc(words, func(word string) bool { return word == "" || strings.Contains(word, ">") })
		if len(words) == 0 {
			continue
		}
		last = sh.add(step{flow: own, text: text, words: words, setup: slices.Clone(sh.setup), at: sh.at})
		f.after, f.fed = none, own.piped
		if separator == "&&" {
			f.after = last
		}
	}
	return last
}

func cutCommand(source string) (command, separator, rest string) {
	var quote byte
	for i := range len(source) {
		switch c := source[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case strings.HasPrefix(source[i:], "&&"), strings.HasPrefix(source[i:], "||"):
			return source[:i], source[i : i+2], source[i+2:]
		case c == ';' || c == '|' || c == '\n':
			return source[:i], source[i : i+1], source[i+1:]
		}
	}
	return source, "", ""
}
