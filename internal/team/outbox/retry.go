package outbox

import (
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// The wait after a failure doubles from the first to the longest.
const (
	firstWait   = 2 * time.Second
	longestWait = 30 * time.Minute
)

// RetryAt returns when to try again after so many failures in a row.
func RetryAt(now time.Time, failures int) time.Time {
	const pastLongest = 20
	return now.Add(min(firstWait<<min(failures-1, pastLongest), longestWait))
}

// Waiting reports whether a retry is not due yet. One that is further off than any wait was set by a wrong clock, and is due.
func Waiting(now, retryAt time.Time) bool {
	return now.Before(retryAt) && retryAt.Before(memory.Future(now).Add(longestWait))
}

// LongestAskedWait is the most that a server can ask for with Retry-After.
const LongestAskedWait = 24 * time.Hour

// AskedWait returns what is left of the time for which a server asked to be left alone.
// More than it can ask for was set by a wrong clock, and counts as none.
func AskedWait(now time.Time, state store.RemoteState) time.Duration {
	if left := state.NotBefore.Sub(now); left > 0 && left <= LongestAskedWait {
		return left
	}
	return 0
}

func nextTry(state store.RemoteState) time.Time {
	if state.NotBefore.After(state.RetryAt) {
		return state.NotBefore
	}
	return state.RetryAt
}
