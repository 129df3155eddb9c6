package hook

import "time"

// patient is set by the linker in builds that tests run under an emulator or the race detector, where all is many times slower.
var patient string

// timeLimit returns when a hook gives up, which is a little inside its agent's limit.
// Half of that time may go to catching up or to waiting for the lock.
func timeLimit(atSessionEnd bool) time.Duration {
	switch {
	case patient != "":
		return time.Minute
	case atSessionEnd:
		return 900 * time.Millisecond
	}
	return 1900 * time.Millisecond
}
