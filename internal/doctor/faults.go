package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/faultlog"
)

const (
	recentFaults = 24 * time.Hour
	faultsShown  = 3
)

// Faults reports what the hooks have logged in the last day, the latest causes first.
// They are warnings: a cause that is still there is another check's fault.
func Faults(logPath string) Check {
	return Check{Name: "faults", Run: func(context.Context) []Finding {
		entries, err := faultlog.Read(logPath, faultlog.Fault, time.Now().Add(-recentFaults))
		if err != nil {
			return []Finding{{Status: Warning, Message: err.Error(), Remedy: "Make the log readable, or delete it."}}
		}
		if len(entries) == 0 {
			return []Finding{Fine("none in the last 24 hours")}
		}
		times := map[string]int{}
		for _, entry := range entries {
			times[entry.Message]++
		}
		var findings []Finding
		for _, entry := range slices.Backward(entries) {
			if n := times[entry.Message]; n > 0 && len(findings) < faultsShown {
				delete(times, entry.Message)
				findings = append(findings, Finding{
					Status: Warning, Message: fmt.Sprintf("%s (%d×, last at %s)", entry.Message, n, stamp(entry.At)),
					Remedy: "If no other check fails, this has passed. The whole log is " + logPath + ".",
				})
			}
		}
		return findings
	}}
}
