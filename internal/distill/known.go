package distill

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
)

// What a request may hold of known notes: their tokens, and how many of them come from other sessions.
const (
	knownTokens  = 1500
	relatedNotes = 8
)

// known returns the notes that the turns may overturn: those that a model wrote in this session, the latest
// first, and the closest of earlier sessions. A person's are not among them, since no model may replace those.
func (s Service) known(ctx context.Context, session store.SessionRecord, turns []turn) ([]memory.Memory, error) {
	db := s.Capture.Store
	filter := store.Filter{
		Scope: store.Scope{ProjectIDs: []int64{session.ProjectID}}, Form: memory.FormNote, Statuses: []memory.Status{memory.StatusActive},
	}
	earlier := filter
	earlier.Until, earlier.Limit = session.StartedAt, relatedNotes
	var prose strings.Builder
	for _, t := range turns {
		prose.WriteString(t.sent.User + "\n" + t.Turn.Gist + "\n")
	}
	related, err := recall.Service{Store: db}.Search(ctx, recall.Query{Text: prose.String(), Filter: earlier})
	if err != nil {
		return nil, err
	}
	filter.SourceRef = session.ID
	notes, err := db.Memories(ctx, filter)
	notes = slices.DeleteFunc(notes, func(m memory.Memory) bool {
		// What was picked from these turns, or from those still to come, goes anyway.
		return memory.ByDistiller.Outranks(m.WrittenBy) || m.CreatedAt.After(turns[len(turns)-1].Turn.StartedAt)
	})
	for _, hit := range related {
		notes = append(notes, hit.Memory)
	}
	room := knownTokens
	return slices.DeleteFunc(notes, func(m memory.Memory) bool {
		if m.IsPersons() {
			return true
		}
		room -= tokensOf(encode(knownInput{memory.ShortID(m.ID), m.Gist}))
		return room < 0
	}), err
}
