// Package doctor finds out why Tacit is not working, and mends what is safe to mend.
//
// [Run] takes a list of checks. Those that need only Tacit's own files are in this
// package; the caller adds the ones that know the agent or a remote.
package doctor

import (
	"context"
	"fmt"
	"slices"
)

// Status is how bad a finding is.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Warning Status = "warning" // worth knowing, but Tacit works
	Fault   Status = "fault"   // something is not captured or not recalled
)

// A Check looks at one part of the set-up. Looking changes nothing that the user would notice.
type Check struct {
	Name string
	Run  func(ctx context.Context) []Finding
}

// A Finding is one thing that a check saw.
type Finding struct {
	Check   string `json:"check"` // set by Run
	Status  Status `json:"status"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
	Fixable bool   `json:"fixable"` // set by Run

	// Fix applies the remedy. It is set only where that cannot lose anything.
	Fix func(ctx context.Context) error `json:"-"`
}

// Fine is a finding that needs nothing done.
func Fine(format string, args ...any) Finding {
	return Finding{Status: OK, Message: fmt.Sprintf(format, args...)}
}

// Probe is a check that finds a fault in try's error, and otherwise says fine.
func Probe(name, fine string, try func(context.Context) error) Check {
	return Check{Name: name, Run: func(ctx context.Context) []Finding {
		if err := try(ctx); err != nil {
			return []Finding{{Status: Fault, Message: err.Error()}}
		}
		return []Finding{Fine("%s", fine)}
	}}
}

// A Report is the outcome of all checks.
type Report struct {
	Healthy  bool      `json:"healthy"` // there is no fault
	Findings []Finding `json:"findings"`
	Fixed    []Finding `json:"fixed"` // findings that a fix has made untrue
}

// Run runs the checks in order. With fix it applies the safe remedies, and reports what a second look then finds.
func Run(ctx context.Context, checks []Check, fix bool) Report {
	report := Report{Findings: []Finding{}, Fixed: []Finding{}}
	for _, check := range checks {
		findings := check.run(ctx)
		if fix && slices.ContainsFunc(findings, func(f Finding) bool { return f.Fixable }) {
			var fixed []Finding
			findings, fixed = check.fix(ctx, findings)
			report.Fixed = append(report.Fixed, fixed...)
		}
		report.Findings = append(report.Findings, findings...)
	}
	report.Healthy = !slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Status == Fault })
	return report
}

func (c Check) run(ctx context.Context) []Finding {
	findings := c.Run(ctx)
	for i := range findings {
		findings[i].Check, findings[i].Fixable = c.Name, findings[i].Fix != nil
	}
	return findings
}

func (c Check) fix(ctx context.Context, before []Finding) (remaining, fixed []Finding) {
	failures := make([]error, len(before))
	for i, finding := range before {
		if finding.Fixable {
			failures[i] = finding.Fix(ctx)
		}
	}
	remaining = c.run(ctx)
	for i, finding := range before {
		still := slices.IndexFunc(remaining, func(f Finding) bool { return f.Message == finding.Message })
		switch {
		case still >= 0 && failures[i] != nil:
			remaining[still].Message += fmt.Sprintf(" (the fix failed: %v)", failures[i])
		case still < 0 && finding.Fixable && failures[i] == nil:
			fixed = append(fixed, finding)
		}
	}
	return remaining, fixed
}
