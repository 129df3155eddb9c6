package memory

import "time"

// clockSkew is how far apart two clocks may be that are both taken to be right.
const clockSkew = 10 * time.Minute

// Future returns the time past which a stored time shows that a clock was ahead then, or is behind now.
func Future(now time.Time) time.Time { return now.Add(clockSkew) }
