package activity

import "strings"

// The words of the lines in which runners count their results.
const (
	passWords    = "passed passing pass succeeded successful success"
	failWords    = "failed failing fail failure failures"
	errorWords   = "error errors errored"
	issueWords   = "issue issues offense offenses violation violations"
	testWords    = "test tests example examples spec specs runs run assertions scenario scenarios doctest doctests suites"
	neutralWords = "skipped skip pending todo ignored deselected xfailed xpassed warning warnings total out of in with and s ms m sec seconds time elapsed " +
		"duration found files file result results ok measured filtered executed completed unexpected summary problem problems detected inspected checked " +
		"source flaky canceled aborted excluded informations information notes generated no done finished"
)

// parseCounts reads a line such as "3 failed, 12 passed in 0.4s", "Tests run: 5, Failures: 1" or "Found 2 errors."
// It knows the form and not the runner, so it also reads runners that no rule names.
func parseCounts(line string) evidence {
	if len(line) > 200 || !strings.ContainsAny(line, "0123456789") {
		return 0
	}
	if share, ok := match("@ *passed*", line); ok { // "5/5 tests passed"
		if passed, all, _ := strings.Cut(share, "/"); leadingDigits(passed) > 0 && leadingDigits(all) > 0 && !strings.Contains(all, "/") {
			if passed == all {
				return testsPassed
			}
			return testsFailed
		}
	}
	var (
		c            counts
		pending      = none // a number that waits for its noun
		label        string // a noun that waits for its number
		unknownWords int
	)
	for rest := line; rest != "" && unknownWords <= c.pairs+2; {
		n := leadingDigits(rest)
		switch {
		case n > 0:
			number := min(len(strings.TrimLeft(rest[:n], "0")), 1)
			switch {
			case n < len(rest) && (rest[n] == '.' || rest[n] == '%' || rest[n] == '/' || rest[n] == ':') && leadingDigits(rest[n+1:]) > 0, strings.HasPrefix(rest[n:], "%"):
				n += 1 + leadingDigits(rest[n+1:]) // a duration, a share or a position
			case label != "":
				c.add(label, number)
			default:
				pending = number
			}
			label = ""
		case isLetter(rest[0]):
			for n < len(rest) && isWordByte(rest[n]) {
				n++
			}
			word := strings.ToLower(rest[:n])
			label = ""
			switch counted := oneOf(word, passWords+" "+failWords+" "+errorWords+" "+issueWords+" "+testWords); {
			case counted && pending != none && (!isLabel(word, rest[n:]) || rest[n] == ' '):
				c.add(word, pending)
				if !oneOf(word, testWords) || !strings.HasPrefix(rest[n:], " ") { // "2 tests failed" counts failures
					pending = none
				}
			case counted:
				pending = none
				if isLabel(word, rest[n:]) {
					label = word
				}
			default:
				pending = none
				if !oneOf(word, neutralWords) {
					unknownWords++
				}
			}
		default:
			n = 1
		}
		rest = rest[n:]
	}
	if unknownWords > c.pairs+1 || unknownWords > 0 && c.pairs < 2 || unknownWords > 2 && c.pairs < 3 {
		return 0
	}
	return c.evidence()
}

// isLabel reports whether a word comes before its number: "Failures: 1", "failed=1" or, to end a line, "fail 1".
// In "Tests: 1 failed" and "Error: 404" it does not.
func isLabel(word, rest string) bool {
	value := strings.TrimLeft(rest, ":= ")
	n := leadingDigits(value)
	switch after := value[n:]; {
	case n == 0 || word == "error":
		return false
	case strings.HasPrefix(rest, " "):
		return after == "" || after[0] == ','
	default:
		return !oneOf(word, testWords) || !strings.HasPrefix(after, " ")
	}
}

// counts holds 1 for each kind of thing that a line counted more than none of.
type counts struct {
	pairs                                int
	passed, failed, errors, issues, runs int
	ofTests, ofFaults                    bool
}

func (c *counts) add(word string, n int) {
	c.pairs++
	switch {
	case oneOf(word, passWords):
		c.passed, c.ofTests = max(c.passed, n), c.ofTests || !oneOf(word, "successful success succeeded")
	case oneOf(word, failWords):
		c.failed, c.ofTests = max(c.failed, n), true
	case oneOf(word, errorWords):
		c.errors, c.ofFaults = max(c.errors, n), true
	case oneOf(word, issueWords):
		c.issues, c.ofFaults = max(c.issues, n), true
	default:
		c.runs = max(c.runs, n)
		c.ofTests = c.ofTests || c.pairs > 1
	}
}

func (c *counts) evidence() evidence {
	switch {
	case c.ofTests && c.failed+c.errors > 0:
		return testsFailed
	case c.ofTests && c.passed+c.runs > 0:
		return testsPassed
	case c.ofTests:
		return noTests
	case c.errors+c.issues > 0:
		return buildFailed
	case c.ofFaults:
		return buildPassed
	}
	return 0
}
