package activity

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// Conclude returns what a backgrounded call turned out to be, or false if started was no such call.
// Only the exit code is taken from report, the client's one-line summary, because the rest quotes the command.
// Concluding the result again changes nothing.
func Conclude(started memory.Occurrence, failed bool, report string) (memory.Occurrence, bool) {
	if !started.Background {
		return started, false
	}
	o := started
	code := exitCode(report)
	switch {
	case code == 130 || code == 137 || code == 143: // stopped by a signal, as servers are
		o.Outcome = memory.OutcomeUnknown
	case failed || code > 0:
		o.Outcome = memory.OutcomeFail
		if code > 0 {
			o.Excerpt = "Exit code " + strconv.Itoa(code)
		}
	case o.Masked || code < 0 && wasStopped(report):
		o.Outcome = memory.OutcomeUnknown
	default:
		o.Outcome = memory.OutcomePass
	}
	o.Checks = slices.Clone(o.Checks)
	for i := range o.Checks {
		o.Checks[i].Outcome = o.Outcome
		if o.Outcome == memory.OutcomeFail && o.Checks[i].Activity != o.Activity {
			o.Checks[i].Outcome = memory.OutcomeUnknown
		}
	}
	setSummary(&o)
	return o, true
}

// exitCode returns the last exit code in a report, or -1.
func exitCode(report string) int {
	const label = "exit code "
	i := strings.LastIndex(report, label)
	if i < 0 {
		return -1
	}
	code, err := strconv.Atoi(strings.TrimRight(report[i+len(label):], "). \r\n"))
	if err != nil {
		return -1
	}
	return code
}

func wasStopped(report string) bool {
	report = strings.TrimRight(report, ". \r\n")
	return strings.HasSuffix(report, "stopped") || strings.HasSuffix(report, "killed")
}
