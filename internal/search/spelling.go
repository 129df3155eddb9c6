package search

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/text"
)

// Corrections returns the terms of the words that are one typo away from word, the likeliest first.
// A short word has none, since its neighbours are other words.
func Corrections(word string) []string {
	const shortest, longest, letters = 4, 24, "etaoinsrhldcumfpgwybvkxjqz"
	word = text.Fold(word)
	if len(word) < shortest || len(word) > longest || !isPlain(word) {
		return nil
	}
	var corrections []string
	seen := map[string]bool{"": true, termOf(word, text.English): true}
	add := func(corrected string) {
		if term := termOf(corrected, text.English); !seen[term] {
			seen[term] = true
			corrections = append(corrections, term)
		}
	}
	// A word is not taken for a shorter one with a slip at its end: tablet is no typo of table or tables.
	if last := len(word) - 1; word[last] != word[last-1] {
		seen[termOf(word[:last], text.English)] = true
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

// completions returns what an unfinished word may become: any term that starts
// with prefix, or one of the stems, if the typing has already passed into an ending.
func completions(word string) (prefix string, stems []string) {
	const shortestStem, longestEnding = 4, 5
	const endings = " able ably ally ance ation ative ator ed ely ement ence ently ers es ful ible ical ies ing ion ity ive ization ly ment ness ously"
	prefix = text.Fold(word)
	if !isPlain(prefix) {
		return prefix, nil
	}
	for end := len(prefix) - 1; end >= max(shortestStem, len(prefix)-longestEnding); end-- {
		if strings.Contains(endings, " "+prefix[end:]) {
			stems = append(stems, prefix[:end])
		}
	}
	if term := termOf(word, text.English); term != "" && term != prefix && !slices.Contains(stems, term) {
		stems = append(stems, term)
	}
	return prefix, stems
}

func isPlain(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}
