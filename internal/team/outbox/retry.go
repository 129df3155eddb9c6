package outbox

import (
	"time"

	"github.com/tacit/tacit/internal/memory"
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
