package activity

import "strings"

// A report is what a command's output says.
type report struct {
	text     string
	lines    []line
	says     evidence
	failing  []string
	suites   []string
	packages []string
	missing  string // the program that could not be started

	counted        bool // a runner summed up its tests
	countedFailure bool // a runner or a linter summed up failures

	rank rank   // of the diagnostic
	at   int    // its line
	own  string // its text
}

// ruleSets says which tables of rules are worth trying.
type ruleSets struct{ tests, git, migrations, errors bool }

func readOutput(output string, about ruleSets) *report {
	r := &report{text: ends(output)}
	r.lines = splitLines(r.text)
	var plain []int
	for i, l := range r.lines {
		s, captured := recognise(l.text, about)
		if s == nil {
			if !r.readCounts(l.text) && about.errors {
				r.readPlain(i)
				plain = append(plain, i)
			}
			continue
		}
		r.says |= s.says
		r.counted = r.counted || strings.HasPrefix(l.text, "ok  \t")
		r.countedFailure = r.countedFailure || s.says&namesSuite != 0
		if s.says&(namesTest|namesSuite) != 0 {
			r.name(s, l.text, captured)
		}
		if s.says&notFound != 0 && r.missing == "" {
			r.missing = strings.Trim(baseName(captured[strings.LastIndexByte(captured, ' ')+1:]), `'"`)
		}
		if s.says&supersedes != 0 && r.rank == thrown {
			r.rank = unranked
		}
		if s.rank > r.rank {
			r.rank, r.at, r.own = s.rank, i, l.text
			if s.says&isolates != 0 {
				r.own = captured
			} else if s.says&precedes != 0 && i+1 < len(r.lines) {
				r.at, r.own = i+1, r.lines[i+1].text
			}
		}
	}
	if about.tests && about.errors {
		r.readTestMessage()
	}
	if r.rank == unranked && about.errors {
		r.guess(plain)
	}
	return r
}

// guess picks a diagnostic among the lines that no rule knows.
// A program that printed one sentence and failed has said why, in whatever words.
func (r *report) guess(plain []int) {
	alone := len(r.lines) == 2 && strings.HasPrefix(r.text, "Exit code ")
	for _, i := range plain {
		text := r.lines[i].text
		if (alone && strings.Count(text, " ") >= 3 || soundsLikeFailure(text)) && !containsAny(strings.ToLower(text), "exit code|exit status|exited with") {
			r.rank, r.at, r.own = vague, i, text
			return
		}
	}
}

func recognise(text string, about ruleSets) (*lineRule, string) {
	var present [256]bool
	for i := range len(text) {
		present[text[i]] = true
	}
	for _, table := range [...]struct {
		wanted bool
		rules  []lineRule
	}{
		{about.tests, testRules[:]}, {about.git, gitRules[:]}, {about.errors, buildRules[:]},
		{about.migrations, migrationRules[:]}, {about.errors, errorRules[:]},
	} {
		for i := 0; table.wanted && i < len(table.rules); i++ {
			if s := &table.rules[i]; couldMatch(s.pattern, text[0], &present) {
				if captured, ok := match(s.pattern, text); ok {
					return s, captured
				}
			}
		}
	}
	return nil, ""
}

func (r *report) readCounts(text string) bool {
	counted := parseCounts(text)
	if counted == buildFailed && strings.Contains(text, " in ") && r.says&testsRan != 0 { // pytest's "1 error in 0.1s"
		counted = testsFailed
	}
	r.says |= counted
	r.counted = r.counted || counted&(testsPassed|testsFailed) != 0
	r.countedFailure = r.countedFailure || counted&(testsFailed|buildFailed) != 0
	return counted != 0
}

// readPlain reads a line that only its label or its neighbour shows to be an error.
func (r *report) readPlain(i int) {
	l := r.lines[i]
	found := unranked
	switch {
	case i+1 < len(r.lines) && strings.HasPrefix(r.lines[i+1].text, "--> ") && isRuleCode(l.text):
		r.says, found = r.says|finding, stated
	case l.errorLevel:
		r.says, found = r.says|loggedError, reported
	}
	if found > r.rank {
		r.rank, r.at, r.own = found, i, l.text
	}
}

// isRuleCode reports whether a line opens with a linter's code, such as F401.
func isRuleCode(text string) bool {
	code, _, _ := strings.Cut(text, " ")
	digits := strings.TrimLeft(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return digits != code && digits != "" && leadingDigits(digits) == len(digits) || strings.HasSuffix(code, "-syntax:")
}

func soundsLikeFailure(text string) bool {
	const words = "error errors failed failure fatal cannot can't couldn't unable invalid denied refused missing unknown unrecognized " +
		"undefined unexpected unsupported illegal timeout exceeded forbidden unauthorized"
	if strings.Count(text, " ") < 2 || isSource(text) {
		return false
	}
	text = strings.ToLower(text)
	for word := range strings.FieldsSeq(text) {
		if oneOf(strings.Trim(word, ":.,![]"), words) {
			return true
		}
	}
	return containsAny(text, "not found|could not|no such|not set|does not exist|timed out|already in use|is required|no space left|not permitted")
}

// isSource reports whether a line is a compiler's or a runner's quotation of code.
func isSource(text string) bool {
	rest := strings.TrimLeft(text, "> 0123456789")
	return strings.HasPrefix(rest, "|") || strings.HasPrefix(rest, "│") || strings.HasPrefix(text, "> ") ||
		strings.HasPrefix(text, "//") || strings.Trim(text, "^~-=_ ") == "" || strings.HasSuffix(text, "{")
}
