package retain

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// stillTrue returns the title and gist that a memory keeps when its content is edited; an empty one has to be made again.
// What somebody wrote stays. What Tacit took from the content stays until the words that it took are changed.
func stillTrue(old memory.Memory, history []store.Revision, content string) (title, gist string) {
	before, after := wordPairs(old.Content), wordPairs(content)
	outdated := func(excerpt string) bool {
		quoted := false
		for pair := range wordPairs(excerpt) {
			if before[pair] && !after[pair] {
				return true
			}
			quoted = quoted || before[pair]
		}
		return !quoted && !strings.Contains(content, old.Content)
	}
	title, gist = old.Title, old.Gist
	wholeText := text.OneLine(gist) == text.OneLine(old.Content)
	if wholeText || outdated(gist) && !wasWritten(old, history, gistOf) {
		gist = ""
	}
	retitled := gist == "" && extract.Describe(content).Title != extract.Describe(old.Content).Title
	if (retitled || outdated(title)) && !wasWritten(old, history, titleOf) {
		title = ""
	}
	return title, gist
}

func titleOf(m memory.Memory) string { return m.Title }
func gistOf(m memory.Memory) string  { return m.Gist }

// wasWritten reports whether a memory's title or gist is somebody's own words, given in an edit or with the memory.
func wasWritten(m memory.Memory, history []store.Revision, field func(memory.Memory) string) bool {
	first, edited := m, false // the first version that has these words
	for _, r := range slices.Backward(history) {
		if r.Action != store.ActionEdit {
			continue
		}
		edited = field(r.Previous) != field(m)
		if edited {
			break
		}
		first = r.Previous
	}
	d := extract.Describe(first.Content)
	if field(m) == field(memory.Memory{Title: d.Title, Gist: d.Gist}) {
		return false
	}
	// Another version of Tacit may have picked another excerpt than Describe does now.
	return edited || m.Trigger == memory.TriggerManual && !isExcerpt(field(m), first.Content)
}

func isExcerpt(excerpt, content string) bool {
	const fewestPairs = 3 // a shorter phrase may be in the text by chance
	pairs, all := wordPairs(excerpt), wordPairs(content)
	shared := 0
	for pair := range pairs {
		if all[pair] {
			shared++
		}
	}
	return shared >= fewestPairs && 5*shared >= 4*len(pairs) // where sentences are joined or cut, a pair is new
}

// wordPairs returns each two words that follow each other in s, whatever marks stand between them.
func wordPairs(s string) map[[2]string]bool {
	pairs, previous := map[[2]string]bool{}, ""
	for token := range text.Tokens(s) {
		words := []string{strings.ToLower(token.Text)}
		switch token.Kind {
		case text.Symbol:
			continue
		case text.Unspaced:
			words = strings.Split(token.Text, "")
		case text.Word:
		}
		for _, word := range words {
			if previous != "" {
				pairs[[2]string{previous, word}] = true
			}
			previous = word
		}
	}
	return pairs
}
