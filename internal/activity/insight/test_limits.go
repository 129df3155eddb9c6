package insight

import (
	"slices"

	"github.com/tacit/tacit/internal/memory"
)

func testLimits(occurrences []memory.Occurrence, stashed []bool) memory.TestLimits {
	var (
		limits             memory.TestLimits
		failures           []*memory.Occurrence
		ran, passed, whole bool
	)
	for i := range occurrences {
		o := &occurrences[i]
		limits.EditedSince = limits.EditedSince || ran && slices.ContainsFunc(o.Files, isUserFile)
		if o.Type != memory.EventTest || o.Incidental || stashed[i] {
			continue
		}
		switch o.Outcome {
		case memory.OutcomeFail:
			failures = append(failures, o)
		case memory.OutcomePass:
			failures = slices.DeleteFunc(failures, func(failure *memory.Occurrence) bool { return repeats(o, failure) })
			passed, whole = true, whole || len(o.Checks) == 0 || slices.ContainsFunc(o.Checks, runsAllTests)
		default:
			continue
		}
		ran, limits.EditedSince = true, false
	}
	limits.Partial, limits.Unrepeated = passed && !whole, len(failures) > 0
	return limits
}

// repeats reports whether a run that passed included what failed. Where a client tells no commands, any does.
func repeats(pass, failure *memory.Occurrence) bool {
	i := slices.IndexFunc(failure.Checks, func(c memory.Check) bool { return c.Outcome == memory.OutcomeFail })
	return i < 0 || len(pass.Checks) == 0 || slices.ContainsFunc(pass.Checks, func(c memory.Check) bool { return covers(c, failure.Checks[i], failure) })
}

func runsAllTests(c memory.Check) bool {
	everywhere := slices.ContainsFunc(scopeOf(c), func(target string) bool {
		return target == "..." || target == "./..." || target == "." && c.Language != "go"
	})
	return c.Activity == memory.ActivityTest && c.Filter == "" && everywhere && (c.Task == "" || general(c.Task))
}
