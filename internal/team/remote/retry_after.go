package remote

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
)

// shortWait is the longest Retry-After that a sync sits out. For a longer one it ends, and leaves the rest to a later sync.
const shortWait = 5 * time.Second

// call sends in as JSON, unless it is nil, and decodes the answer into out. It keeps to a server's rate limit.
func (c client) call(ctx context.Context, method, path string, in, out any) error {
	const mostTries = 3
	for try := 1; ; try++ {
		err := c.callOnce(ctx, method, path, in, out)
		answer, _ := errors.AsType[answerError](err)
		throttled := answer.status == http.StatusTooManyRequests && answer.retryAfter > 0 && answer.retryAfter <= shortWait
		if !throttled || try == mostTries || !sleep(ctx, answer.retryAfter) {
			return err
		}
	}
}

// retryAfter reads the header in either of its forms. A date is measured by the server's own clock.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, outbox.LongestAskedWait)
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return min(max(until.Sub(now), 0), outbox.LongestAskedWait)
}

// notBefore returns the time until which the server of a failure asked to be left alone, or zero.
func notBefore(now time.Time, failure error) time.Time {
	if answer, _ := errors.AsType[answerError](failure); answer.retryAfter > 0 {
		return now.Add(answer.retryAfter)
	}
	return time.Time{}
}

// awaitServer reports whether a server may be tried now, after sitting out a short
// wait that it asked for. Only a person's own `tacit sync` overrides a long one.
func (s Syncer) awaitServer(ctx context.Context, state store.RemoteState) bool {
	left := outbox.AskedWait(s.now(), state)
	if left > shortWait {
		return !s.Patient
	}
	return sleep(ctx, left)
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
