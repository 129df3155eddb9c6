package outbox

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// Owed lists, by id, the unsent changes to what a remote holds already.
type Owed struct {
	Erased, Changed, ErasedSessions []string
}

// Owed returns what some projects, or with none all, owe the destination. One that may not be written there owes nothing.
func (d Destination) Owed(ctx context.Context, db store.Reader, projectIDs ...int64) (owed Owed, err error) {
	links, err := db.RemoteLinks(ctx, d.Name)
	if err != nil {
		return owed, err
	}
	for _, link := range links {
		if link.ReadOnly || len(projectIDs) > 0 && !slices.Contains(projectIDs, link.ProjectID) {
			continue
		}
		unsent, err := db.Unsent(ctx, link, d.Offer())
		if err != nil {
			return owed, err
		}
		for _, u := range unsent {
			if u.Kind != store.ChangeStored {
				owed.Erased = append(owed.Erased, u.ID)
			} else if u.Shared {
				owed.Changed = append(owed.Changed, u.ID)
			}
		}
		sessions, err := db.SessionsToReport(ctx, link)
		if err != nil {
			return owed, err
		}
		for _, session := range sessions {
			if session.State == store.SessionOff && !d.Offer().OneWay {
				owed.ErasedSessions = append(owed.ErasedSessions, session.ID)
			}
		}
	}
	return owed, nil
}

// String counts each kind with its first ids. It is empty if nothing is owed.
func (o Owed) String() string {
	const mostIDs = 10
	var parts []string
	add := func(ids []string, one, many string) {
		var short []string
		for _, id := range ids[:min(len(ids), mostIDs)] {
			short = append(short, memory.ShortID(id))
		}
		if len(ids) > mostIDs {
			short = append(short, "…")
		}
		if len(ids) > 0 {
			parts = append(parts, fmt.Sprintf("%s (%s)", text.Count(len(ids), one, many), strings.Join(short, " ")))
		}
	}
	add(o.Erased, "erasure", "erasures")
	add(o.Changed, "edit", "edits")
	add(o.ErasedSessions, "erasure of a session", "erasures of sessions")
	return strings.Join(parts, ", ")
}
