package activity

import "strings"

// name notes the test or suite that a line says failed.
func (r *report) name(s *lineRule, text, captured string) {
	switch {
	case strings.HasPrefix(text, "FAIL\t"):
		r.packages = addItem(r.packages, captured, maxPath)
		return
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
			r.failing[i] = oneLine(captured, maxName)
		}
	}
	r.failing = addItem(r.failing, captured, maxName)
}

// readTestMessage finds a test's message where no one line shows it to be one.
func (r *report) readTestMessage() {
	if r.rank == notStarted || r.says&testsFailed == 0 {
		return
	}
	if i := goTestMessage(r.lines); i != none && (r.rank < asserted || i < r.at) {
		r.rank, r.at, r.own = asserted, i, r.lines[i].text
	}
	for i, l := range r.lines {
		text := l.text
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
			r.failing = addItem(r.failing, name, maxName)
			if r.rank < asserted {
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
		if best, ok := messages[current]; !ok || !isFailureMessage(lines[best].text) {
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

func isFailureMessage(message string) bool {
	return containsAny(strings.ToLower(message), "want|expect|fail|should|mismatch") || strings.HasSuffix(message, ":")
}
