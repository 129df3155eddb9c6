package store_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestPrivateTokensAreReadWithinLimits(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		ctx, p, at := t.Context(), storetest.Project(t, s, "shop"), noon
		add := func(session string, digests ...privacy.Digest) {
			at = at.Add(time.Hour)
			storetest.Write(t, s, func(tx *store.Tx) error {
				record := store.SessionRecord{Session: memory.Session{ID: session, ProjectID: p.ID}, State: store.SessionOpen, ActiveAt: at}
				if err := tx.PutSession(ctx, record); err != nil {
					return err
				}
				return tx.AddPrivateTokens(ctx, p.ID, session, digests)
			})
		}
		read := func(digests []privacy.Digest, err error) []privacy.Digest {
			if err != nil {
				t.Fatal(err)
			}
			return slices.Sorted(slices.Values(digests))
		}
		few := []privacy.Digest{math.MinInt64, 7, math.MaxInt64}
		add("few", few...)
		add("few", 7, 7)
		add("overflowed", privacy.Overflow)
		if got := read(s.PrivateTokens(ctx, p.ID, "")); !slices.Equal(got, few) {
			t.Errorf("the project's: %v", got)
		}
		if got := read(s.InheritedPrivateTokens(ctx, p.ID, "overflowed")); len(got) != 4 || !slices.Contains(got, privacy.Overflow) {
			t.Errorf("a session's with the project's: %v", got)
		}

		many := make([]privacy.Digest, 3*store.MaxPrivateTokens)
		for i := range many {
			many[i] = privacy.Digest(100 + i)
		}
		add("at once", many...)
		for part := range slices.Chunk(many, privacy.MaxTextTokens) {
			add("bit by bit", part...)
		}
		for _, session := range []string{"at once", "bit by bit"} {
			if got := read(s.PrivateTokens(ctx, p.ID, session)); len(got) > store.MaxPrivateTokens+1 || !slices.Contains(got, privacy.Overflow) {
				t.Errorf("%s: %d digests, or no overflow", session, len(got))
			}
		}
		add("latest", 8)
		if got := read(s.PrivateTokens(ctx, p.ID, "")); len(got) > store.MaxPrivateTokens || got[0] != 8 {
			t.Errorf("the project's: %d digests, from %d", len(got), got[0])
		}
	})
}
