package recall

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
)

const (
	// shownShare is how much of what a memory shares with a prompt must be in the words that are shown.
	shownShare = 0.25
	// archivedBar is the confidence that the passage of a kept turn needs by itself. Its notes had the best of it.
	archivedBar = 1
)

// withPassages makes sure that what is shown is what matched. A note is its gist, and stays as it is. Of anything
// longer the passage that matches is shown, and if none does, nothing. Of the archive one passage is enough.
func (s Service) withPassages(ctx context.Context, query *search.Query, picks []pick) ([]pick, error) {
	var shown []pick
	for _, p := range picks {
		needed := shownShare * query.Covered(p.match)
		switch {
		case p.Content == p.Gist || p.Type.Promoted():
		case !p.archived() && query.Covered(matchOf(query, p.Memory, p.Gist)) >= min(3*needed, query.Covered(p.match)):
		case p.archived() && slices.ContainsFunc(shown, pick.archived):
			continue
		default:
			notes, err := s.Store.NotesOf(ctx, p.ID)
			if err != nil {
				return nil, err
			}
			var match search.Match
			p.passage, match = passage(query, p, notes)
			if gist := query.Covered(matchOf(query, p.Memory, p.Gist)); !p.archived() && gist >= max(needed, query.Covered(match)) {
				p.passage = ""
			} else if p.passage == "" || query.Covered(match) < needed || p.archived() && query.Confidence(match) < archivedBar {
				continue
			}
		}
		shown = append(shown, p)
	}
	return shown, nil
}

// matchOf matches some words of a memory as if they were all of it.
func matchOf(query *search.Query, m memory.Memory, words string) search.Match {
	part := memory.Memory{Gist: words, Content: words, CreatedAt: m.CreatedAt}
	if m.Form == memory.FormNote {
		part.Title, part.Tags, part.Files = m.Title, m.Tags, m.Files
	}
	return query.Match(query.Count(search.Index(part)))
}

// passage returns the sentence, or the two in a row, of a memory's own prose that match best.
// It passes over what the turn's notes say: those are recalled as themselves, or have been taken out of use.
func passage(query *search.Query, p pick, notes []memory.Memory) (best string, bestMatch search.Match) {
	const mostRead = 16 << 10
	for _, block := range text.Blocks(text.HeadBytes(p.Reply(), mostRead)) {
		prose := block.Kind == text.Paragraph || block.Kind == text.Item
		if block.Kind == text.Quote || !prose && p.archived() || len(query.Matches(block.Text)) == 0 {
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
				if noted || next.Asks() || !text.EndsSentence(plain) && p.archived() || text.Length(words) > memory.MaxNoteChars {
					break
				}
				match := matchOf(query, p.Memory, words)
				if len(words) >= shortestPassage && (best == "" || query.Covered(match) > query.Covered(bestMatch)) {
					best, bestMatch = words, match
				}
			}
		}
	}
	return best, bestMatch
}

// shortestPassage is the fewest bytes that can say anything.
const shortestPassage = 30

// leansBack reports whether a sentence opens with a word that stands for something before it.
func leansBack(sentence string) bool {
	first, _, _ := strings.Cut(strings.ToLower(sentence), " ")
	return slices.Contains(strings.Fields("this that that's these those it it's they both but so otherwise instead let let's i'll"), first)
}

// overlap reports whether a note has a sentence. The note may lack its first words, which only tied it to the conversation.
func overlap(note, sentence string) bool {
	sentence = strings.TrimRight(sentence, ".:")
	return len(sentence) >= shortestPassage && strings.Contains(note, sentence[len(sentence)-shortestPassage:])
}
