package remote_test

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/team/outbox"
)

func TestALongRetryAfterIsKeptEvenByANewSession(t *testing.T) {
	serverNow := time.Unix(2e9, 0).UTC()
	for _, value := range []string{"7200", serverNow.Add(2 * time.Hour).Format(http.TimeFormat)} {
		for _, kind := range allKinds() {
			u := newUpstream(t, func(w http.ResponseWriter, _ request) bool {
				w.Header().Set("Date", serverNow.Format(http.TimeFormat))
				w.Header().Set("Retry-After", value)
				w.WriteHeader(http.StatusServiceUnavailable)
				return true
			})
			one, now := alone(t, kind, u.url), time.Now().UTC().Truncate(time.Second)
			one.syncer.Patient, one.syncer.Probe, one.syncer.Now = true, true, func() time.Time { return now }
			one.keep("It can wait.")
			one.try()
			if wait := one.status().RetryAt.Sub(now); wait != 2*time.Hour {
				t.Errorf("%s, %s: the wait is %s", kind, value, wait)
			}
			now = now.Add(time.Hour)
			one.try()
			if len(u.take()) != 1 || must(outbox.Due(t.Context(), one.Store, one.destinations(), now)) {
				t.Errorf("%s, %s: it was tried before the wait was over", kind, value)
			}
			now = now.Add(time.Hour)
			one.try()
			if len(u.take()) != 1 {
				t.Errorf("%s, %s: it was not tried after the wait", kind, value)
			}
		}
	}
}

func TestAShortRateLimitIsSatOut(t *testing.T) {
	t.Parallel()
	var openAt atomic.Int64
	u := newUpstream(t, func(w http.ResponseWriter, _ request) bool {
		openAt.CompareAndSwap(0, time.Now().Add(time.Second).UnixNano())
		if time.Now().UnixNano() >= openAt.Load() {
			return false
		}
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	one := alone(t, config.RemoteZekra, u.url)
	one.keep("Sent at the second try.")
	if result := one.try(); result.Sent != 1 || len(u.take()) != 2 {
		t.Errorf("%+v", result)
	}
}
