package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/text"
)

// Identifiers returns the distinct names of code in text, as written: snake_case,
// lowerCamel, and UpperCamel where it is marked as code or has three parts.
// Names of products, such as GitHub and macOS, and of files are left out.
func Identifiers(text string) []string {
	var names []string
	for at := 0; at < len(text); {
		end := at
		for end < len(text) && IsNameByte(text[end]) {
			end++
		}
		if name := text[at:end]; isIdentifier(name, text[:at], text[end:]) && !slices.Contains(names, name) {
			names = append(names, name)
		}
		at = end + 1
	}
	return names
}

// IsNameByte reports whether b can be part of an identifier.
func IsNameByte(b byte) bool {
	return b == '_' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}

func isIdentifier(name, before, after string) bool {
	const shortest = 5
	if len(name) < shortest || name[0] <= '9' || strings.HasSuffix(before, "/") || strings.HasPrefix(after, "/") || isExtension(after) {
		return false
	}
	if strings.Contains(strings.Trim(name, "_"), "_") {
		return true
	}
	humps, lastHump := 0, 0
	for i := 1; i < len(name); i++ {
		if unicode.IsUpper(rune(name[i])) && !unicode.IsUpper(rune(name[i-1])) {
			humps, lastHump = humps+1, i
		}
	}
	if humps == 0 {
		return false
	}
	marked := strings.HasSuffix(before, "`") || strings.HasSuffix(before, ".") || strings.HasPrefix(after, "(")
	return marked || humps > 1 || unicode.IsLower(rune(name[0])) && name[lastHump:] != "OS"
}

// isExtension reports whether text starts with what ends the name of a file, such as ".go".
func isExtension(text string) bool {
	const longest = 5
	end := 1
	for end < len(text) && 'a' <= text[end] && text[end] <= 'z' {
		end++
	}
	return strings.HasPrefix(text, ".") && 1 < end && end <= longest && (end == len(text) || !IsNameByte(text[end]) && text[end] != '(')
}

// FileNames returns the paths and file names that s mentions, as written.
func FileNames(s string) []string {
	var names []string
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool {
		return !text.IsWordRune(r) && !text.IsUnspaced(r) && !strings.ContainsRune("-./", r)
	}) {
		word = strings.TrimPrefix(strings.TrimRight(word, "."), "./")
		if dot := strings.LastIndexByte(word, '.'); dot >= 0 && isExtension(word[dot:]) && !slices.Contains(names, word) {
			names = append(names, word)
		}
	}
	return names
}
