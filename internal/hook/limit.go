package hook

import (
	"os"
	"time"
)

// timeLimit returns when a hook gives up, which is a little inside its agent's limit.
// Half of that time may go to catching up or to waiting for the lock.
func timeLimit(atSessionEnd bool) time.Duration {
	switch {
	case os.Getenv("TACIT_TEST_PATIENT") == "1": // so that no test depends on the speed of its machine
		return time.Minute
	case atSessionEnd:
		return 900 * time.Millisecond
	}
	return 1900 * time.Millisecond
}
