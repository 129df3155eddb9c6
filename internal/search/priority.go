package search

import (
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// The ages at which a memory is half as fresh.
const (
	halfFresh        = 45 * 24 * time.Hour
	halfFreshLasting = 365 * 24 * time.Hour
)

// freshness falls from 1 towards 0 with age, more slowly for decisions and constraints.
func freshness(m memory.Memory, now time.Time) float64 {
	half := halfFresh
	if m.Type == memory.TypeDecision || m.Trigger == memory.TriggerImportant || m.Vouched || m.Pinned {
		half = halfFreshLasting
	}
	return 1 / (1 + float64(max(0, now.Sub(m.CreatedAt)))/float64(half))
}

// StaleFactor is what evidence of being out of date does to a memory's score.
const StaleFactor = 0.5

// Priority orders memories when there is no query, from 0 to 1.
// Ratings and reinforcement count through the importance, which they move.
func Priority(m memory.Memory, now time.Time) float64 {
	return m.Importance * (1 + freshness(m, now)) / 2
}

// Boost is the factor by which importance and age move a match's score. It is near 1, so
// that they order matches that are alike and do not overrule the text.
func Boost(m memory.Memory, now time.Time) float64 {
	return (0.88 + 0.2*m.Importance) * (0.9 + 0.1*freshness(m, now))
}
