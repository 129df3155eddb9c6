package distill

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
)

// A proposal is a note as the model wrote it.
type proposal struct {
	Type       string   `json:"type"`
	Text       string   `json:"text"`
	Turn       int      `json:"turn"`
	Importance float64  `json:"importance"`
	Cues       []string `json:"cues"`
	Replaces   []string `json:"replaces"`
}

// What is taken of one answer.
const (
	maxNotes          = 40
	maxCues           = 6
	maxCueChars       = 100
	defaultImportance = 0.6
)

// parseAnswer reads the model's JSON. A server that does not enforce the schema lets it put reasoning or a code fence around it.
func parseAnswer(answer string) ([]proposal, error) {
	if _, rest, reasoned := strings.Cut(answer, "</think>"); reasoned && strings.HasPrefix(strings.TrimSpace(answer), "<think>") {
		answer = rest
	}
	var parsed struct {
		Notes []proposal `json:"notes"`
	}
	start := max(0, strings.IndexByte(answer, '{'))
	err := json.NewDecoder(strings.NewReader(answer[start:])).Decode(&parsed)
	textless := len(parsed.Notes) > 0 && !slices.ContainsFunc(parsed.Notes, func(p proposal) bool { return p.Text != "" })
	if err != nil || parsed.Notes == nil || textless {
		return nil, errors.New("the model's answer is not the JSON that was asked for")
	}
	return parsed.Notes[:min(len(parsed.Notes), maxNotes)], nil
}

// review checks each proposal, and returns the request's turns with the notes that pass, and why the others do not.
func (r Request) review(proposals []proposal) (turns []capture.DistilledTurn, refused []string) {
	var sent strings.Builder
	terms := make([][]string, len(r.turns))
	for i, t := range r.turns {
		turns = append(turns, capture.DistilledTurn{TurnText: t.TurnText, KeepPicked: len(proposals) == 0})
		terms[i] = search.Analyze(t.prose())
		sent.WriteString(t.prose() + "\n")
	}
	for _, m := range r.known {
		sent.WriteString(m.Gist + "\n")
	}
	source := newSource(sent.String())
	for _, p := range proposals {
		p.Text = text.OneLine(p.Text)
		at := slices.IndexFunc(r.turns, func(t turn) bool { return t.sent.Turn == p.Turn })
		if at < 0 {
			at = closest(terms, p.Text)
		}
		if reason := source.objection(p.Text); reason != "" {
			refused = append(refused, reason)
			turns[at].KeepPicked = true
			continue
		}
		turns[at].Notes = append(turns[at].Notes, r.noteOf(p))
	}
	return turns, refused
}

// closest returns which of several lists of terms has most of a note's, and of equals the last.
func closest(lists [][]string, note string) int {
	best, most, wanted := 0, 0, search.Analyze(note)
	for i, terms := range lists {
		shared := 0
		for _, term := range wanted {
			if slices.Contains(terms, term) {
				shared++
			}
		}
		if shared >= most {
			best, most = i, shared
		}
	}
	return best
}

func (r Request) noteOf(p proposal) extract.Note {
	note := extract.WrittenNote(p.Text, p.Type, memory.ByDistiller)
	note.Reason = "a model that read the session wrote it"
	note.Importance = min(max(cmp.Or(p.Importance, defaultImportance), 0.1), 0.9)
	for _, cue := range p.Cues[:min(len(p.Cues), maxCues)] {
		// A long cue is left out and not cut, since a credential cut in two would pass the scrubber.
		if cue = text.OneLine(cue); cue != "" && text.Length(cue) <= maxCueChars {
			note.Cues = append(note.Cues, cue)
		}
	}
	for _, m := range r.known {
		if slices.Contains(p.Replaces, memory.ShortID(m.ID)) {
			note.Replaces = append(note.Replaces, m.ID)
		}
	}
	return note
}
