package recall

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
)

// shownSlack is how far below the bar the words that are shown may match, when the whole memory is above it.
const shownSlack = 0.75

// withPassages makes sure that what is shown is what matched. A note is its gist, and stays as it is. Of anything longer
// the passage that matches is shown, and if none does by itself, nothing.
func (s Service) withPassages(ctx context.Context, query *search.Query, picks []pick) ([]pick, error) {
	var shown []pick
	for _, p := range picks {
		if p.Content == p.Gist || p.Type.Promoted() || p.tier == promptRule {
			shown = append(shown, p)
			continue
		}
		if (p.Form == memory.FormNote || p.Unnoted) && confidenceIn(query, p.Memory, p.Gist) > -shownSlack {
			shown = append(shown, p)
			continue
		}
		notes, err := s.Store.NotesOf(ctx, p.ID)
		if err != nil {
			return nil, err
		}
		p.passage = passage(query, p.Memory, notes)
		if p.passage != "" {
			shown = append(shown, p)
		}
	}
	return shown, nil
}

// confidenceIn matches some words of a memory as if they were all of it.
func confidenceIn(query *search.Query, m memory.Memory, words string) float64 {
	part := memory.Memory{Gist: words, Content: words, CreatedAt: m.CreatedAt}
	if m.Form == memory.FormNote {
		part.Tags, part.Files = m.Tags, m.Files
	}
	match := query.Match(query.Count(search.Index(part)))
	if match.Evidence == 0 {
		return -shownSlack
	}
	return query.Confidence(match)
}

// passage returns the sentence, or the two in a row, of a memory's own prose that match best, if they match well enough.
// It passes over what the turn's notes say: those are recalled as themselves, or have been taken out of use.
func passage(query *search.Query, m memory.Memory, notes []memory.Memory) string {
	const mostRead = 16 << 10
	best, bestConfidence := "", -shownSlack
	if m.Form == memory.FormTurn && !m.Unnoted {
		bestConfidence = 0
	}
	for _, block := range text.Blocks(text.HeadBytes(m.Reply(), mostRead)) {
		if block.Kind != text.Paragraph && block.Kind != text.Item || len(query.Matches(block.Text)) == 0 {
			continue
		}
		sentences := block.Sentences()
		for i, s := range sentences {
			if leansBack(s.Text) {
				continue
			}
			words := ""
			for _, next := range sentences[i:min(i+2, len(sentences))] {
				plain := text.Plain(next.Text)
				words = strings.TrimSpace(words + " " + plain)
				noted := slices.ContainsFunc(notes, func(n memory.Memory) bool { return overlap(n.Gist, plain) })
				if noted || next.Asks() || strings.HasSuffix(plain, ":") || text.Length(words) > memory.MaxNoteChars {
					break
				}
				if confidence := confidenceIn(query, m, words); confidence > bestConfidence && len(words) >= shortestPassage {
					best, bestConfidence = words, confidence
				}
			}
		}
	}
	return best
}

// shortestPassage is the fewest bytes that can say anything.
const shortestPassage = 30

// leansBack reports whether a sentence opens with a word that stands for something before it.
func leansBack(sentence string) bool {
	first, _, _ := strings.Cut(strings.ToLower(sentence), " ")
	return slices.Contains(strings.Fields("this that that's these those it it's they both otherwise instead let let's i'll"), first)
}

// overlap reports whether a note has a sentence. The note may lack its first words, which only tied it to the conversation.
func overlap(note, sentence string) bool {
	sentence = strings.TrimRight(sentence, ".:")
	return len(sentence) >= shortestPassage && strings.Contains(note, sentence[len(sentence)-shortestPassage:])
}
