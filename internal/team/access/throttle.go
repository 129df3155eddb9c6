package access

import (
	"cmp"
	"fmt"

	"golang.org/x/time/rate"
)

// A RateError refuses a request that is over its token's limit.
type RateError struct{ PerSecond int }

func (e RateError) Error() string {
	return fmt.Sprintf("this token is over its limit of %d requests a second; try again shortly", e.PerSecond)
}

// Throttle counts a request against its token, whose bucket holds two seconds' worth.
func (s *Service) Throttle(p Principal) error {
	if s.RateLimit == 0 {
		return nil
	}
	key := cmp.Or(p.TokenID, p.Name)
	bucket, ok := s.buckets.Load(key)
	if !ok {
		bucket, _ = s.buckets.LoadOrStore(key, rate.NewLimiter(rate.Limit(s.RateLimit), 2*s.RateLimit))
	}
	if !bucket.(*rate.Limiter).Allow() {
		return RateError{s.RateLimit}
	}
	return nil
}
