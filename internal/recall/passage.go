package recall

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
)

const (
	// shownShare is how much of what a memory shares with a prompt must be in the words that are shown.
	shownShare = 0.25
	// passageBar is the confidence with which a passage of a kept turn may match by itself instead.
	passageBar = -1
	mostRead   = 16 << 10 // bytes of a reply
)

// withPassages makes sure that what is shown is what matched. A note is its gist, and stays as it is. Of anything longer
// the part that matches is shown, and if none does, nothing. Of the archive one passage is enough, and none beside its own note.
func (s Service) withPassages(ctx context.Context, query *search.Query, picks []pick) ([]pick, error) {
	var shown []pick
	for _, p := range picks {
		matches := true
		switch {
		case p.Content == p.Gist || p.Type.Promoted():
		case slices.ContainsFunc(picks, func(note pick) bool { return note.KeptTurnID == p.ID }):
			continue
		case p.archived():
			notes, err := s.Store.NotesOf(ctx, p.ID)
			if err != nil {
				return nil, err
			}
			p, matches = noteOrPassage(query, p, notes)
		default:
			p, matches = gistOrPassage(query, p)
		}
		if matches && (!p.archived() || !slices.ContainsFunc(shown, pick.archived)) {
			shown = append(shown, p)
		}
	}
	return shown, nil
}

func gistOrPassage(query *search.Query, p pick) (_ pick, matches bool) {
	const most = 0.75
	whole, inGist := query.Covered(p.match), query.Covered(matchOf(query, p.Memory, p.Gist))
	if inGist >= most*whole {
		return p, true
	}
	words, match := passage(query, p, nil, func(string, bool) bool { return true })
	if words == "" || query.Covered(match) <= inGist {
		return p, inGist >= shownShare*whole
	}
	p.passage = words
	return p, query.Covered(match) >= shownShare*whole
}

// noteOrPassage stands a kept turn's note in for it, if that has enough of the match. Otherwise it gives a passage that stands alone.
// If the prompt is likely to be about the turn, a weak note or a lesser line will do, since the turn's title goes with it.
func noteOrPassage(query *search.Query, turn pick, notes []memory.Memory) (_ pick, matches bool) {
	least, likely := shownShare*query.Covered(turn.match), turn.confidence > 0
	best, covered := turn, least
	for _, note := range notes {
		usable := note.Status == memory.StatusActive && note.ProjectID == turn.ProjectID && (likely || note.Importance > barOfOnly)
		if own := query.Covered(matchOf(query, note, note.Gist)); usable && own >= covered {
			best.Memory, covered = note, own
		}
	}
	// If a person has reworded one of its notes, nothing else of the turn can be trusted.
	if slices.ContainsFunc(notes, func(n memory.Memory) bool { return n.Vouched && n.WrittenBy == memory.ByUser }) {
		return best, best.ID != turn.ID
	}
	if title := strings.TrimRight(turn.Title, ".…"); slices.ContainsFunc(notes, func(n memory.Memory) bool { return !n.Live() && strings.Contains(n.Gist, title) }) {
		turn.Title = "" // it would say again what has been taken out of use
	}
	words, match := passage(query, turn, notes, extract.StandsAlone)
	if best.ID != turn.ID && (words == "" || 2*covered >= query.Covered(match)) {
		return best, true
	}
	if likely && (words == "" || query.Covered(match) < least) {
		words, match = passage(query, turn, notes, extract.Asserts)
	}
	turn.passage = words
	enough := words != "" && (likely && query.Covered(match) >= least || query.Confidence(match) >= passageBar)
	return turn, enough && !extract.Disowns(text.HeadBytes(turn.Reply(), mostRead))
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
func passage(query *search.Query, p pick, notes []memory.Memory, fit func(sentence string, first bool) bool) (best string, bestMatch search.Match) {
	for _, block := range text.Blocks(text.HeadBytes(p.Reply(), mostRead)) {
		prose := block.Kind == text.Paragraph || block.Kind == text.Item
		if block.Kind == text.Quote || !prose && p.archived() || len(query.Matches(block.Text)) == 0 {
			continue
		}
		sentences := block.Sentences()
		for i := range sentences {
			words := ""
			for _, next := range sentences[i:min(i+2, len(sentences))] {
				plain := text.Plain(next.Text)
				words = strings.TrimSpace(words + " " + plain)
				noted := slices.ContainsFunc(notes, func(n memory.Memory) bool { return overlap(n.Gist, plain) })
				if noted || !fit(plain, words == plain) || next.Asks() || text.Length(words) > memory.MaxNoteChars {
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

// overlap reports whether a note has a sentence. The note may lack its first words, which only tied it to the conversation.
func overlap(note, sentence string) bool {
	sentence = strings.TrimRight(sentence, ".:")
	return len(sentence) >= shortestPassage && strings.Contains(note, sentence[len(sentence)-shortestPassage:])
}
