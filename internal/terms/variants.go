package terms

import (
	"slices"
	"strings"
)

// Corrections returns the terms of the words that are one slip of the keyboard away from word, the likeliest first.
// A short word has none, since its neighbours are other words.
func Corrections(word string) []string {
	const shortest, longest, letters = 4, 24, "etaoinsrhldcumfpgwybvkxjqz"
	word = fold(word)
	if len(word) < shortest || len(word) > longest || !isPlain(word) {
		return nil
	}
	var corrections []string
	seen := map[string]bool{"": true, termOf(word): true}
	add := func(corrected string) {
		if term := termOf(corrected); !seen[term] {
			seen[term] = true
			corrections = append(corrections, term)
		}
	}
	for i := range len(word) {
		if i > 0 {
			add(word[:i-1] + word[i:i+1] + word[i-1:i] + word[i+1:])
		}
		add(word[:i+1] + word[i:])
		if len(word) > shortest {
			add(word[:i] + word[i+1:])
		}
	}
	for _, letter := range strings.Split(letters, "") {
		for i := 1; i <= len(word); i++ {
			add(word[:i] + letter + word[i:])
			if len(word) > shortest {
				add(word[:i-1] + letter + word[i:])
			}
		}
	}
	return corrections
}

// Completions returns what an unfinished word may become: any term that starts
// with prefix, or one of the stems, if the typing has already passed into an ending.
func Completions(word string) (prefix string, stems []string) {
	const longestEnding = 5
	prefix = fold(word)
	if !isPlain(prefix) {
		return prefix, nil
	}
	for end := len(prefix) - 1; end >= max(minGermanStem, len(prefix)-longestEnding); end-- {
		stems = append(stems, prefix[:end])
	}
	if term := termOf(word); term != "" && term != prefix && !slices.Contains(stems, term) {
		stems = append(stems, term)
	}
	return prefix, stems
}

func isPlain(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}
