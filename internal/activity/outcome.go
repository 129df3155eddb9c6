package activity

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

const (
	pass    = memory.OutcomePass
	fail    = memory.OutcomeFail
	unknown = memory.OutcomeUnknown
	skipped = memory.Outcome("") // the step was never reached
)

// A run uses a script's exit status and output, to tell how each of its steps went.
type run struct {
	steps    []step
	out      *report
	failed   bool // the exit status was not 0
	outcomes []memory.Outcome
}

func evaluate(steps []step, out *report, failed bool) *run {
	r := &run{steps: steps, out: out, failed: failed, outcomes: make([]memory.Outcome, len(steps))}
	r.promoteTasks()
	proved := r.provenPassed()
	for i := range steps {
		switch s := &steps[i]; {
		case proved[i]:
			r.outcomes[i] = pass
		case s.after != none && (r.outcomes[s.after] == fail || r.outcomes[s.after] == skipped),
			s.instead != none && r.outcomes[s.instead] == pass:
			r.outcomes[i] = skipped
		default:
			r.outcomes[i] = r.outcome(i)
		}
	}
	if failed && !slices.Contains(r.outcomes, fail) {
		r.blameLast()
	}
	return r
}

func (r *run) shows(e evidence) bool { return r.out.says&e != 0 }

// promoteTasks lets a task such as "make check" be what its output shows it was: a test run.
func (r *run) promoteTasks() {
	if !r.shows(testsPassed|testsFailed) || r.first(memory.ActivityTest) != none {
		return
	}
	for i := range slices.Backward(r.steps) {
		if s := &r.steps[i]; s.mayTest() && (r.out.says&testsFailed != 0 && len(r.out.failing) > 0 || r.out.counted) {
			s.job = tests
			return
		}
	}
}

func (s *step) mayTest() bool {
	broad := oneOf(s.task, "check ci verify all validate install package precommit") || s.task == "build" && s.language == "jvm"
	return s.job == runs && (s.task != "" || s.runner == "rake") || s.job.activity() == memory.ActivityBuild && broad
}

func (r *run) first(a memory.Activity) int {
	return slices.IndexFunc(r.steps, func(s step) bool { return s.job.activity() == a })
}

// provenPassed marks the steps that must have passed, because a step that depends on them, as b does in "a && b", printed something.
func (r *run) provenPassed() []bool {
	proved := make([]bool, len(r.steps))
	prove := func(i int) {
		for i != none && r.steps[i].after != none && !proved[r.steps[i].after] {
			i = r.steps[i].after
			proved[i] = true
		}
	}
	if r.shows(testsRan | testsPassed | testsFailed | noTests) {
		prove(r.first(memory.ActivityTest))
	}
	if r.shows(gitDone | gitFailed) {
		prove(r.first(memory.ActivityGit))
	}
	if strings.Contains(r.out.text, "failed to push some refs") {
		prove(slices.IndexFunc(r.steps, func(s step) bool { return s.runner == "git push" }))
	}
	if r.shows(migrated | migrationFailed) {
		prove(r.first(memory.ActivityMigration))
	}
	for i := range r.steps {
		if s := &r.steps[i]; r.printed(s) || r.isMissing(s) && slices.IndexFunc(r.steps, func(s step) bool { return r.isMissing(&s) }) == i {
			prove(i)
		}
	}
	return proved
}

// printed reports whether a step is an echo whose text is a line of the output.
func (r *run) printed(s *step) bool {
	if s.words[0] != "echo" || s.silenced || s.piped {
		return false
	}
	text := strings.TrimSpace(strings.Join(skipOptions(s.words[1:], ""), " "))
	if text == "" {
		text = strings.Join(s.words[1:], " ")
	}
	return len(text) > 1 && strings.Trim(text, "-=") != "" && slices.ContainsFunc(r.out.lines, func(l line) bool { return l.text == text })
}

func (r *run) isMissing(s *step) bool {
	return r.out.missing != "" && (r.out.missing == s.words[0] || r.out.missing == baseName(s.path) || slices.Contains(s.setup, r.out.missing))
}

func (r *run) outcome(i int) memory.Outcome {
	s := &r.steps[i]
	activity := s.job.activity()
	clean := !r.failed && !s.masked // it exited with 0
	switch {
	case activity == memory.ActivityTest && r.shows(testsFailed) && r.isSuspect(i):
		if clean && !r.out.countedFailure && len(r.out.failing) == 0 {
			return pass
		}
		return fail
	case activity == memory.ActivityTest && r.shows(noTests) && !r.shows(testsPassed|testsFailed) && r.out.rank < stated:
		return unknown
	case s.job == lints && s.language == "go" && hasOption(s.args, "-l -d") && r.listsGoFiles():
		return fail
	case clean && s.task != "" && activity == memory.ActivityBuild && r.shows(buildFailed) && r.shows(compileError|typeError) && !r.shows(buildPassed):
		return fail // the task itself hides its tool's status
	case clean:
		return pass
	case r.isMissing(s):
		return fail
	}
	if told := r.outcomeFromEcho(i); told != unknown {
		return told
	}
	switch activity {
	case memory.ActivityTest:
		return r.inferOutcome(i, 0, testsPassed)
	case memory.ActivityBuild:
		return r.inferOutcome(i, r.buildFaults(), buildPassed)
	case memory.ActivityMigration:
		return r.inferOutcome(i, migrationFailed, migrated)
	case memory.ActivityGit:
		if !r.shows(gitDone) && containsAny(r.out.text, nothingToCommit) && !r.runs("git status") {
			return fail
		}
		return r.inferOutcome(i, gitFailed, gitDone)
	default:
		return r.otherOutcome(i)
	}
}

func (r *run) runs(runner string) bool {
	return slices.ContainsFunc(r.steps, func(s step) bool { return s.runner == runner })
}

// listsGoFiles reports whether gofmt, which exits with 0 regardless, found files to format.
func (r *run) listsGoFiles() bool {
	return slices.ContainsFunc(r.out.lines, func(l line) bool {
		return strings.HasSuffix(l.text, ".go") && (!strings.ContainsAny(l.text, " \t") || strings.HasPrefix(l.text, "diff ") && !strings.Contains(l.text, "--git"))
	})
}

// buildFaults returns the evidence that counts against a build. Failing tests print much the same.
func (r *run) buildFaults() evidence {
	if r.shows(testsFailed) && r.first(memory.ActivityTest) != none {
		return 0
	}
	return buildFailed | compileError | typeError | finding
}

// inferOutcome judges a step whose exit status is hidden, or may be another step's.
func (r *run) inferOutcome(i int, against, inFavour evidence) memory.Outcome {
	s := &r.steps[i]
	activity := s.job.activity()
	last := r.failed && !s.masked && !r.hasDependent(i)
	switch {
	case r.shows(against) && r.isSuspect(i), last:
		return fail
	case r.shows(against), r.shows(testsFailed) && activity != memory.ActivityGit && activity != memory.ActivityMigration:
		return unknown // another step of its kind failed
	case activity == memory.ActivityMigration && r.shows(loggedError|crashed) && !r.shows(testsFailed) && (s.masked || !r.shows(migrated) || r.out.rank >= thrown):
		return fail
	case activity == memory.ActivityTest && !r.out.counted && s.head > 0 && strings.Count(r.out.text, "\n")+1 >= s.head:
		return unknown // the first tests passed, and the rest were cut off
	case r.shows(inFavour):
		return pass
	case r.failed && !s.masked:
		if r.dependentIsLikelier(i) {
			return pass
		}
		return fail
	case r.shows(crashed|loggedError|compileError|typeError) && !slices.Contains(r.outcomes, fail) && !r.shows(testsFailed|testsPassed) && !r.dependentIsLikelier(i):
		return fail
	case s.silenced || r.failed && r.out.rank > unranked:
		return unknown
	case s.grepArgs != "":
		// The grep would have shown failures, and showed none.
		if strings.HasPrefix(s.grepArgs, "-v") || strings.HasPrefix(s.grepArgs, "-Ev") || containsAny(strings.ToLower(s.grepArgs), "fail|error") && !strings.HasPrefix(s.grepArgs, "-c") {
			return pass
		}
		return unknown
	case activity == memory.ActivityTest:
		if r.shows(buildPassed) && s.language != "js" && s.language != "python" { // a build tool's verdict covers its tests
			return pass
		}
		if r.shows(buildFailed) {
			return fail
		}
		return unknown
	}
	return pass
}

// hasDependent reports whether a step that could fail depends on this one.
func (r *run) hasDependent(i int) bool {
	return slices.ContainsFunc(r.steps[i+1:], func(s step) bool {
		return !s.masked && s.instead == none && !oneOf(s.words[0], "echo true tail head tee")
	})
}

// dependentIsLikelier reports whether an error that no rule ties to this step more likely comes from a later one.
// Compilers and git have well-known ways to fail; a program that they built, or a push, has not.
func (r *run) dependentIsLikelier(i int) bool {
	s := &r.steps[i]
	if s.job == tests || s.task != "" || r.out.rank == unranked && s.job == commits {
		return false
	}
	return slices.ContainsFunc(r.steps[i+1:], func(heir step) bool {
		return heir.job == runs && s.job != commits && s.job != migrates || heir.job == tests && r.isMissing(&heir) ||
			strings.HasPrefix(r.out.own, heir.words[0]+": ") && heir.words[0] != s.words[0]
	})
}

// isSuspect reports whether this, of the steps of its activity, is the one that the evidence points to.
func (r *run) isSuspect(i int) bool {
	best, bestScore := none, -1
	for j := range r.steps {
		if s := &r.steps[j]; s.job.activity() == r.steps[i].job.activity() && (j >= i || r.outcomes[j] == fail) {
			if score := r.similarity(s); score > bestScore {
				best, bestScore = j, score
			}
		}
	}
	return best == i
}

func (r *run) similarity(s *step) int {
	score := 0
	lint := r.shows(finding) && (!r.shows(compileError) || r.out.countedFailure)
	if s.job == lints && lint || s.job == typechecks && r.shows(typeError) || s.job == compiles && !lint && r.shows(compileError|typeError) {
		score += 2
	}
	if s.job == lints && hasOption(s.args, "-l -d") {
		score -= 2
	}
	for _, arg := range operands(s.args, "") {
		name := strings.Trim(arg, "./")
		about := func(text string) bool { return len(name) > 2 && strings.Contains(text, name) }
		if slices.ContainsFunc(slices.Concat(r.out.suites, r.out.packages, r.out.failing), about) {
			return score + 1
		}
	}
	return max(score, 0)
}

// outcomeFromEcho reads a step's status from an `|| echo failed` or an `echo "exit: $?"` that follows it.
func (r *run) outcomeFromEcho(i int) memory.Outcome {
	for j := i + 1; j < len(r.steps); j++ {
		s := &r.steps[j]
		if s.instead == i && r.printed(s) {
			return fail
		}
		if s.fed || s.after == i && s.words[0] == "echo" && !strings.Contains(s.text, "$") {
			continue
		}
		label, variable, _ := strings.Cut(strings.Join(s.words[1:], " "), "$")
		own := strings.HasPrefix(variable, "?") && !r.steps[i].piped || strings.HasPrefix(variable, "{PIPESTATUS[0]")
		if s.words[0] != "echo" || !own {
			break
		}
		for _, l := range slices.Backward(r.out.lines) {
			if code, ok := strings.CutPrefix(l.text, strings.TrimLeft(label, " ")); ok && leadingDigits(code) > 0 && (label != "" || leadingDigits(code) == len(code)) {
				if code[0] == '0' {
					return pass
				}
				return fail
			}
		}
		break
	}
	return unknown
}

// otherOutcome judges a step that is no test, build, migration or commit. It has failed only if the error is plainly its own.
func (r *run) otherOutcome(i int) memory.Outcome {
	s := &r.steps[i]
	program := s.words[0]
	blamed := slices.Contains(r.outcomes, fail)
	switch {
	case blamed:
		return unknown
	case r.out.rank > unranked && program != "go" && !s.fed && (strings.HasPrefix(r.out.own, program+": ") || containsAny(r.out.own, ": "+program+": |:"+program+":")) && (r.failed || !s.job.inert() || program == "cd"),
		s.job == prepares && r.shows(installFailed),
		oneOf(program, "source .") && len(s.args) > 0 && r.out.rank > unranked && strings.Contains(r.out.own, s.args[0]),
		program == "git" && r.shows(stagingFailed) && s.runner != "git status":
		return fail
	case s.job.inert() && program != "git" || s.job == prints || s.job == moves || s.job == stashes || s.job == restores:
		return pass
	case r.shows(testsFailed|testsPassed|buildFailed|compileError|typeError|finding) && slices.ContainsFunc(r.steps, func(s step) bool { return s.job >= commits }):
		return unknown
	case s.masked && r.showsCrash(s):
		return fail
	case r.failed && !s.masked && s.job != looks && r.shows(crashed|loggedError) && r.nextIsSilentTest(i):
		return fail
	case s.masked || r.failed:
		return unknown
	}
	return pass
}

// showsCrash reports whether the output shows a masked step's failure, and not just text that it was asked to show.
func (r *run) showsCrash(s *step) bool {
	if slices.ContainsFunc(r.steps, func(s step) bool { return s.job == prints && !s.fed }) || slices.ContainsFunc(r.steps, func(s step) bool { return s.job >= commits }) {
		return false
	}
	if s.job == looks {
		return strings.HasPrefix(r.out.own, "fatal: ") || strings.HasPrefix(r.out.own, "error: ")
	}
	return r.shows(crashed|compileError|typeError) || r.out.rank >= stated && r.out.lines[r.out.at].indent == 0 && len(r.out.lines)-r.out.at <= 20
}

// nextIsSilentTest reports whether a test run depends on this step and printed nothing, which means that it never started.
func (r *run) nextIsSilentTest(i int) bool {
	return slices.ContainsFunc(r.steps[i+1:], func(s step) bool { return s.job == tests && s.after == i }) && r.out.missing == "" &&
		(r.steps[i].job == runs || r.steps[i].task != "")
}

// blameLast gives an exit status that no step has claimed to the last one that could have caused it.
func (r *run) blameLast() {
	for i, s := range slices.Backward(r.steps) {
		if r.outcomes[i] == skipped || s.masked || s.words[0] == "echo" && i > 0 {
			continue
		}
		if s.job < commits {
			r.outcomes[i] = fail
		}
		return
	}
}
