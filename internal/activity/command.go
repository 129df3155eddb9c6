package activity

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

func classifyShell(call memory.ToolCall, at workdir) (memory.Occurrence, bool) {
	s := parseScript(call.Command, at)
	inert := !slices.ContainsFunc(s.steps, func(s step) bool { return !s.job.inert() || len(s.changedFiles()) > 0 })
	if inert && slices.ContainsFunc(s.steps, func(s step) bool { return s.job == ours }) || strings.TrimSpace(call.Command) == "" {
		return memory.Occurrence{}, false
	}
	switch call.Ending {
	case memory.Refused, memory.Interrupted, memory.Invalid:
		command := s.display()
		o := errorEvent(call, command)
		o.Command, o.Outcome = command, unknown
		if call.Ending == memory.Interrupted {
			o.Activity = s.intent()
		}
		return o, !inert || slices.ContainsFunc(s.steps, func(s step) bool {
			return oneOf(strings.TrimPrefix(s.runner, "git "), "add branch tag checkout switch remote worktree")
		})
	case memory.Backgrounded:
		return s.started(), true
	default:
		return s.finished(call, inert)
	}
}

// display returns the command on one line.
func (s *script) display() string {
	text := s.text[:min(len(s.text), 8*maxCommand)]
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\\\n", " "), "\n…\n", " … ")
	var b strings.Builder
	for text = strings.TrimSpace(text); text != ""; {
		command, separator, rest := cutCommand(text)
		if separator == "\n" {
			separator = " "
			if trimmed := strings.TrimSpace(command); trimmed != "" && !strings.HasSuffix(trimmed, "(") && !strings.HasSuffix(trimmed, "{") && !oneOf(trimmed, "do then else") {
				separator = "; "
			}
		}
		b.WriteString(command + separator)
		text = rest
	}
	return oneLine(b.String(), maxCommand)
}

// The activities in the order in which they name a command that has several.
var precedence = [...]memory.Activity{memory.ActivityTest, memory.ActivityBuild, memory.ActivityMigration, memory.ActivityGit}

// intent returns the script's activity if all its steps run.
func (s *script) intent() memory.Activity {
	for _, activity := range precedence {
		if slices.ContainsFunc(s.steps, func(s step) bool { return s.job.activity() == activity }) {
			return activity
		}
	}
	return memory.ActivityOther
}

func (s *script) started() memory.Occurrence {
	o := memory.Occurrence{Activity: s.intent(), Outcome: unknown}
	o.Command, o.Background = s.display(), true
	outcomes := slices.Repeat([]memory.Outcome{unknown}, len(s.steps))
	s.describe(&o, outcomes, "")
	o.Masked = slices.ContainsFunc(s.steps, func(s step) bool { return s.masked && s.job >= commits })
	setSummary(&o)
	return o
}

func (s *script) finished(call memory.ToolCall, inert bool) (memory.Occurrence, bool) {
	failed := call.Ending == memory.Failed
	about := s.ruleSets(failed)
	if inert && !about.errors {
		return memory.Occurrence{}, false
	}
	r := evaluate(s.steps, readOutput(call.Output, about), failed)
	var o memory.Occurrence
	o.Activity, o.Outcome = r.verdict()
	if inert && o.Outcome != fail {
		return memory.Occurrence{}, false
	}
	s.describe(&o, r.outcomes, r.out.text)
	switch failedStep := r.failedStep(o.Activity); {
	case failedStep.job == ours && o.Activity == memory.ActivityOther:
		return memory.Occurrence{}, false
	case o.Outcome == fail || failedStep.words != nil && !failedStep.job.inert():
		r.out.explain(&o, failedStep.at, s.docs)
		if failedStep.job.inert() && r.out.rank < stated { // a search without matches is no error
			o.Signature, o.Mentions = "", nil
		}
	}
	o.Commit = oneLine(call.Commit, maxName)
	if o.Commit == "" && r.first(memory.ActivityGit) != none {
		o.Commit = commitIn(r.out.lines)
	}
	o.Command = s.display()
	setSummary(&o)
	if o.Type == "" {
		return minimal(o)
	}
	if o.Type == memory.EventGit && o.Commit != "" && len(s.docs) > 0 { // without their messages, all commits would be one event
		o.Summary += " [" + o.Commit + "]"
	}
	return o, true
}

// ruleSets says what to look for. Errors matter only where the exit status does not rule them out.
func (s *script) ruleSets(failed bool) ruleSets {
	about := ruleSets{errors: failed}
	for i := range s.steps {
		step := &s.steps[i]
		about.tests = about.tests || step.job == tests || step.mayTest()
		about.git = about.git || step.words[0] == "git" && step.job != prints
		about.migrations = about.migrations || step.job == migrates
		about.errors = about.errors || step.masked && (!step.job.inert() || step.words[0] == "git" && step.job == looks) ||
			step.task != "" && step.job >= lints
	}
	return about
}

// verdict returns the main activity that really ran, and how it went.
func (r *run) verdict() (memory.Activity, memory.Outcome) {
	for _, activity := range precedence {
		outcome := skipped
		for i := range r.steps {
			if own := r.outcomes[i]; r.steps[i].job.activity() == activity && (own == fail || own == pass && outcome != fail || outcome == skipped) {
				outcome = own
			}
		}
		if outcome != skipped {
			return activity, outcome
		}
	}
	if r.failed || slices.Contains(r.outcomes, fail) {
		return memory.ActivityOther, fail
	}
	return memory.ActivityOther, pass
}

// failedStep returns the failed step that the output is about, of the command's own activity if one is.
// If no step is known to have failed it returns the zero step.
func (r *run) failedStep(activity memory.Activity) step {
	var found step
	for i, s := range r.steps {
		switch {
		case r.outcomes[i] != fail:
		case s.job.activity() == activity:
			return s
		case found.words == nil:
			found = s
		}
	}
	return found
}

// describe records the checks, changes and stashes of the steps that ran.
func (s *script) describe(o *memory.Occurrence, outcomes []memory.Outcome, output string) {
	stashed, begun := 0, false
	for i := range s.steps {
		step, outcome := &s.steps[i], outcomes[i]
		switch {
		case outcome == skipped:
			continue
		case step.job == stashes:
			if outcome != fail && !strings.Contains(output, "No local changes to save") {
				stashed++
			}
			continue
		case step.job == restores:
			if !strings.Contains(output, "No stash entries found") {
				stashed--
			}
			continue
		}
		if outcome != fail {
			step.addChanges(o)
		}
		if step.job.inert() || step.job == rewrites || (step.job == moves || step.job == formats) && outcome != fail {
			continue
		}
		if !begun {
			o.StashBefore, begun = stashed, true
		}
		// Rebasing or pulling under a stash is real work; testing under one is an experiment.
		o.Incidental = o.Incidental || stashed > 0 && (step.job >= lints || step.job == runs && outcome == fail)
		if len(o.Checks) < maxItems {
			o.Checks = append(o.Checks, step.check(outcome, s.docs))
		}
	}
	o.StashAfter = stashed - o.StashBefore
}

// minimal reduces a successful command that is no event to what is needed to recognise a fix.
func minimal(o memory.Occurrence) (memory.Occurrence, bool) {
	// Its text is wanted only to say how it was invoked, when that is what made it work.
	if !slices.ContainsFunc(o.Checks, func(c memory.Check) bool { return len(c.Setup) > 0 }) || len(o.Command) > maxName ||
		strings.ContainsAny(o.Command, `"'`) {
		o.Command = ""
	}
	for i := range o.Checks {
		if o.Checks[i].Outcome == unknown {
			o.Checks[i].Outcome = pass
		}
	}
	return o, len(o.Checks)+len(o.Remedies)+len(o.Files) > 0 || o.StashBefore != 0 || o.StashAfter != 0 || o.Commit != ""
}
