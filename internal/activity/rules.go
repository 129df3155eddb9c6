package activity

// Evidence is what lines of output say about a run.
type evidence uint32

const (
	testsRan evidence = 1 << iota
	testsPassed
	testsFailed
	noTests
	buildPassed
	buildFailed  // a tool's own verdict
	compileError // these three may be mere warnings to a tool that exits with 0
	typeError
	finding
	gitDone
	gitFailed
	stagingFailed
	migrated
	migrationFailed
	installFailed
	notFound // the shell could not start a program
	crashed  // a program gave up, as opposed to logging an error
	loggedError

	namesTest  // "@" is a test that failed
	namesSuite // "@" is a file or package whose tests failed
	supersedes // the error before this line was handled, and another follows
	precedes   // the diagnostic is the next line
	isolates   // "@" is the diagnostic, without the rest of the line
)

// A rank says how well a line explains a failure. The first line of the highest rank is the diagnostic.
type rank uint8

const (
	unranked   rank = iota
	vague           // it has a word of failure in it
	reported        // it says that something failed
	stated          // it says why
	thrown          // an exception
	asserted        // a test's own message
	notStarted      // nothing could run: the code does not compile, or the program is missing
)

// A lineRule recognises a kind of line, trimmed. The first rule that fits a line decides.
type lineRule struct {
	pattern string
	says    evidence
	rank    rank
}
