package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/faultlog"
	"github.com/tacit/tacit/internal/memory"
)

const (
	recentFaults = 24 * time.Hour
	faultsShown  = 3
)

// Faults reports what the hooks have logged in the last day, the latest causes first.
// They are warnings: a cause that is still there is another check's fault.
func Faults(paths config.Paths) Check {
	return Check{Name: "faults", Run: func(context.Context) []Finding {
		entries, err := faultlog.Read(paths.Log, faultlog.Fault, time.Now().Add(-recentFaults))
		if err != nil {
			return []Finding{{Status: Warning, Message: err.Error(), Remedy: "Make the log readable, or delete it."}}
		}
		if len(entries) == 0 {
			return []Finding{Fine("none in the last 24 hours")}
		}
		var findings []Finding
		var lost []faultlog.Entry
		entries = slices.DeleteFunc(entries, func(entry faultlog.Entry) bool {
			if !isLost(paths, entry) {
				return false
			}
			lost = append(lost, entry)
			return true
		})
		if len(lost) > 0 {
			last := lost[len(lost)-1]
			findings = append(findings, Finding{
				Status: Warning,
				Message: fmt.Sprintf("what a hook was told is lost, since its session has no transcript (%d×, last %s of session %s at %s: %s)",
					len(lost), last.Event, memory.ShortSessionID(last.Session), stamp(last.At), last.Message),
				Remedy: "It cannot be recovered. Use `tacit remember` for what mattered. The whole log is " + paths.Log + ".",
			})
		}
		times := map[string]int{}
		for _, entry := range entries {
			times[entry.Message]++
		}
		for _, entry := range slices.Backward(entries) {
			if n := times[entry.Message]; n > 0 && len(findings) < faultsShown {
				delete(times, entry.Message)
				findings = append(findings, Finding{
					Status: Warning, Message: fmt.Sprintf("%s (%d×, last at %s)", entry.Message, n, stamp(entry.At)),
					Remedy: "If no other check fails, this has passed. The whole log is " + paths.Log + ".",
				})
			}
		}
		return findings
	}}
}

func isLost(paths config.Paths, entry faultlog.Entry) bool {
	if entry.Unrecorded == nil {
		return false
	}
	owner, err := registry.Named(paths, entry.Unrecorded.Agent)
	if err == nil {
		_, err = owner.Stat(entry.Unrecorded.Transcript)
	}
	return err != nil
}
