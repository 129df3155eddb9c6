package retain

import (
	"context"
	"sync"

	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// Claims keeps the claims that a server has read lately. Reading them is most of a write
// decision, during which the project's other writers wait, and the same neighbours keep coming up.
// The zero value is ready, and safe for concurrent use. A nil one keeps nothing.
type Claims struct {
	mu            sync.Mutex
	recent, older map[string]claim.Claim // by id
	recentBytes   int
}

// maxRecentBytes bounds the text of the recent claims. Taken apart, it needs some tens of times the room.
const maxRecentBytes = 256 << 10

// Retain is [Retain] with the help of the claims.
func (cs *Claims) Retain(ctx context.Context, tx *store.Tx, clean privacy.Clean[memory.Memory]) (Result, error) {
	return retain(ctx, tx, clean, cs.decideWithNamed)
}

// ReadAhead reads a memory that is about to be retained, so that this is not done under the lock.
func (cs *Claims) ReadAhead(m memory.Memory) { cs.read(m).Probes() }

// read is [claim.Read]. Only the reading of the text is used again: the rest is always m's.
func (cs *Claims) read(m memory.Memory) claim.Claim {
	if cs == nil {
		return claim.Read(m)
	}
	cs.mu.Lock()
	c, isRecent := cs.recent[m.ID]
	if !isRecent {
		c = cs.older[m.ID]
	}
	cs.mu.Unlock()
	same := c.ID != "" && c.Gist == m.Gist && c.Content == m.Content
	if !same {
		c = claim.Read(memory.Memory{ID: m.ID, Gist: m.Gist, Content: m.Content})
	}
	if !same || !isRecent {
		cs.keep(c)
	}
	c.Memory = m
	return c
}

func (cs *Claims) keep(c claim.Claim) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.recent == nil || cs.recentBytes > maxRecentBytes {
		cs.recent, cs.older, cs.recentBytes = map[string]claim.Claim{}, cs.recent, 0
	}
	cs.recent[c.ID] = c
	const overhead = 32 // so that short texts are not countless
	cs.recentBytes += overhead + len(c.Gist) + len(c.Content)
}
