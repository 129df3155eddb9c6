package activity

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/text"
)

func oneOf(word, list string) bool { return text.OneOf(word, list) }

func anyOf(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
}

// containsAny reports whether text contains one of a list of phrases separated by "|".
func containsAny(text, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// hasOption reports whether one of the listed options is among args, with or without a value.
func hasOption(args []string, list string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return isOption(name) && oneOf(name, list)
	})
}

// hasShort reports whether a one-letter option is among args, alone or in a cluster.
func hasShort(args []string, letter byte) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return isOption(arg) && arg[1] != '-' && len(arg) <= 6 && strings.IndexByte(arg, letter) > 0
	})
}

// operand returns the nth word that is no option, or "".
func operand(args []string, n int) string {
	for _, arg := range args {
		if isOption(arg) || strings.HasPrefix(arg, "+") {
			continue
		}
		if n == 0 {
			return arg
		}
		n--
	}
	return ""
}

// operands returns the words that are neither options nor values of the options listed as valued.
func operands(args []string, valued string) []string {
	var found []string
	for args = skipOptions(args, valued); len(args) > 0; args = skipOptions(args[1:], valued) {
		found = append(found, args[0])
	}
	return found
}

// skipOptions returns args from their first operand on.
func skipOptions(args []string, valued string) []string {
	for len(args) > 0 && (isOption(args[0]) || strings.HasPrefix(args[0], "+")) {
		if oneOf(args[0], valued) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// optionValue returns the value of the first of the listed options, or "".
func optionValue(args []string, list string) string {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case !isOption(name) || !oneOf(name, list):
		case joined:
			return value
		case i+1 < len(args):
			return args[i+1]
		}
	}
	return ""
}

func wordAt(words []string, i int) string {
	if i < len(words) {
		return words[i]
	}
	return ""
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || !isWordByte(byte(r)) })
}

func baseName(p string) string { return p[strings.LastIndexAny(p, `/\`)+1:] }

// addItem appends a bounded copy of item, unless it is empty, known or one too many.
func addItem(items []string, item string, limit int) []string {
	if len(items) >= maxItems {
		return items
	}
	item = oneLine(item, limit)
	if item == "" || slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

func isLetter(c byte) bool   { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }

// leadingDigits returns how many digits s starts with.
func leadingDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}
