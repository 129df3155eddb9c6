package activity

import (
	"strings"
)

// A report is what a command's output says.
type report struct {
	text    string
	lines   []line
	says    evidence
	failing []string
	suites  []string
	missing string // the program that could not be started

	counted        bool // a runner summed up its tests
	countedFailure bool // a runner or a linter summed up failures

	rank rank   // of the diagnostic
	at   int    // its line
	own  string // its text
}

// Topics choose the signs that are worth looking for.
type topics struct{ tests, git, migrations, errors bool }

func readOutput(output string, about topics) *report {
	r := &report{text: ends(output)}
	r.lines = splitLines(r.text)
	for i, l := range r.lines {
		s, captured := recognise(l.text, about)
		if s == nil {
			r.readPlain(i, about)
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
			r.rank = silent
		}
		if s.rank > r.rank {
			r.rank, r.at, r.own = s.rank, i, l.text
			if s.says&isolates != 0 {
				r.own = captured
			}
		}
	}
	if about.tests && about.errors {
		r.readTestMessage()
	}
	return r
}

func recognise(text string, about topics) (s *sign, captured string) {
	if about.tests {
		s, captured = firstSign(testSigns[:], text)
	}
	if s == nil && about.git {
		s, captured = firstSign(gitSigns[:], text)
	}
	if s == nil && about.errors {
		s, captured = firstSign(buildSigns[:], text)
	}
	if s == nil && about.migrations {
		s, captured = firstSign(migrationSigns[:], text)
	}
	if s == nil && about.errors {
		s, captured = firstSign(errorSigns[:], text)
	}
	return s, captured
}

func firstSign(signs []sign, text string) (*sign, string) {
	for i := range signs {
		s := &signs[i]
		if c := s.pattern[0]; c != text[0] && !isSpecial(c) {
			continue
		}
		if captured, ok := match(s.pattern, text); ok {
			return s, captured
		}
	}
	return nil, ""
}

// readPlain reads a line that no sign knows.
func (r *report) readPlain(i int, about topics) {
	l := r.lines[i]
	if counted := tally(l.text); counted != 0 {
		if counted == buildFailed && strings.Contains(l.text, " in ") && r.says&testsRan != 0 { // pytest's "1 error in 0.1s"
			counted = testsFailed
		}
		r.says |= counted
		r.counted = r.counted || counted&(testsPassed|testsFailed) != 0
		r.countedFailure = r.countedFailure || counted&(testsFailed|buildFailed) != 0
		return
	}
	if !about.errors {
		return
	}
	found := silent
	switch {
	case i+1 < len(r.lines) && strings.HasPrefix(r.lines[i+1].text, "--> ") && isRuleCode(l.text):
		r.says, found = r.says|finding, stated
	case l.erring:
		r.says, found = r.says|erred, reported
	case r.rank == silent && soundsLikeFailure(l.text):
		found = vague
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
			return !containsAny(text, "exit code|exit status|exited with")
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

// name notes the test or suite that a line says failed.
func (r *report) name(s *sign, text, captured string) {
	switch {
	case s.says&namesSuite != 0:
		suite, _, _ := strings.Cut(strings.TrimSpace(captured), " ")
		r.suites = addItem(r.suites, suite, maxPath)
		return
	case strings.HasPrefix(text, "● "):
		captured = strings.TrimPrefix(text, "● ")
	case strings.Contains(s.pattern, "test@"):
		captured = "test" + captured
	case strings.Contains(text, ".py::"):
		file, _, _ := strings.Cut(text, "::")
		r.suites = addItem(r.suites, file[strings.LastIndexByte(file, ' ')+1:], maxPath)
	case strings.HasPrefix(text, "FAIL  "), strings.HasPrefix(text, "rspec "):
		file, _, _ := strings.Cut(strings.Fields(text)[1], ":")
		r.suites = addItem(r.suites, file, maxPath)
	}
	captured = strings.TrimRight(strings.TrimPrefix(captured, "- "), " ─")
	if i := strings.LastIndexAny(captured, "(["); i > 0 && leadingDigits(captured[i+1:]) > 0 && containsAny(captured[i:], "s)|s]") {
		captured = strings.TrimSpace(captured[:i]) // its duration
	}
	for i, known := range r.failing {
		if strings.HasSuffix(captured, " › "+known) { // Jest lists a test, and later its whole name
			r.failing[i] = clip(captured, maxName)
		}
	}
	r.failing = addItem(r.failing, captured, maxName)
}

// readTestMessage finds a test's message where no one line shows it to be one.
func (r *report) readTestMessage() {
	if r.rank == unstarted || r.says&testsFailed == 0 {
		return
	}
	if i := goTestMessage(r.lines); i != none && (r.rank < asserted || i < r.at) {
		r.rank, r.at, r.own = asserted, i, r.lines[i].text
	}
	for i := 0; i+1 < len(r.lines); i++ {
		text := r.lines[i].text
		if name, ok := match("FAILED ~::* - @", text); ok && r.rank < asserted { // all that is left of pytest's report after tail
			r.rank, r.at, r.own = asserted, i, name
		}
		heading, ok := match("#) @", text)
		if !ok {
			heading, ok = match("● @", text)
		}
		if ok && len(r.failing) == 0 && !containsAny(heading, "Console|Test suite failed|Validation ") { // Mocha, Jasmine, Jest
			r.failing = addItem(r.failing, heading, maxName)
		}
		if text == "Failure:" && i+2 < len(r.lines) { // Minitest
			name, _, _ := strings.Cut(r.lines[i+1].text, " [")
			if r.failing = addItem(r.failing, name, maxName); r.rank < asserted {
				r.rank, r.at, r.own = asserted, i+2, r.lines[i+2].text
			}
		}
	}
}

// goTestMessage returns the line that explains the first failed Go test. Messages come after
// a test's verdict, or with -v before it, and an error looks like anything else that it logged.
func goTestMessage(lines []line) int {
	messages := map[string]int{}
	var failed []string
	current := ""
	for i, l := range lines {
		if strings.HasPrefix(l.text, "=== ") || strings.HasPrefix(l.text, "--- ") {
			current = wordAt(strings.Fields(l.text), 2)
			if strings.HasPrefix(l.text, "--- FAIL") {
				failed = append(failed, current)
			}
			continue
		}
		if _, ok := match("~.go:#:*", l.text); !ok || l.indent == 0 && i > 0 {
			continue
		}
		if best, ok := messages[current]; !ok || !complains(lines[best].text) {
			messages[current] = i
		}
	}
	for _, name := range append(failed, "") { // the test's name may have been cut off
		if i, ok := messages[name]; ok {
			return i
		}
	}
	return none
}

func complains(message string) bool {
	return containsAny(strings.ToLower(message), "want|expect|fail|should|mismatch") || strings.HasSuffix(message, ":")
}
