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
	erred

	namesTest  // "@" is a test that failed
	namesSuite // "@" is a file or package whose tests failed
	supersedes // the error before this line was handled, and another follows
	isolates   // "@" is the diagnostic, without the rest of the line
)

// A rank says how well a line explains a failure. The first line of the highest rank is the diagnostic.
type rank uint8

const (
	silent    rank = iota
	vague          // it has a word of failure in it
	reported       // it says that something failed
	stated         // it says why
	thrown         // an exception
	asserted       // a test's own message
	unstarted      // nothing could run: the code does not compile, or the program is missing
)

// A sign is a kind of line, trimmed. The first sign that fits a line decides.
type sign struct {
	pattern string
	says    evidence
	rank    rank
}

const (
	failedTest  = testsFailed | namesTest
	failedSuite = testsFailed | namesSuite
)

var testSigns = [...]sign{
	// Go
	{"--- FAIL: @ (*", failedTest, silent},
	{"--- PASS: *", testsPassed, silent},
	{"=== RUN *", testsRan, silent},
	{"ok  *[no tests to run]", noTests, silent},
	{"ok  *", testsPassed, silent},
	{"ok \t*", testsPassed, silent},
	{"?   *[no test files]", noTests, silent},
	{"testing: warning: no tests to run", noTests, silent},
	{"PASS", testsRan, silent},
	{"FAIL", testsFailed, silent},
	{"FAIL\t@\t*", failedSuite, silent},
	{"FAIL\t@ [*", failedSuite, silent},
	{"=== FAIL: ~ @ (*", failedTest, silent},
	{"WARNING: DATA RACE", testsFailed, silent},
	{`{"Time":*"Action":"fail"*`, testsFailed, silent},
	{`{"Time":*"Action":"pass"*`, testsPassed, silent},
	// Python
	{"E   *", testsFailed, asserted},
	{"FAILED (*", testsFailed, silent},
	{"FAILED ~::@ - *", failedTest, silent},
	{"FAILED ~::@", failedTest, silent},
	{"ERROR ~.py::@ - *", failedTest, silent},
	{"ERROR ~.py::@", failedTest, silent},
	{"~.py::@ FAILED*", failedTest, silent},
	{"~.py::* PASSED*", testsPassed, silent},
	{"_* ERROR collecting @ _*", failedSuite, silent},
	{"=* test session starts *", testsRan, silent},
	{"ERROR: file or directory not found*", testsFailed, unstarted},
	{"ERROR: not found: *", testsFailed, unstarted},
	{"ImportError while loading conftest*", testsFailed, silent},
	{"*no tests ran in *", noTests, silent},
	{"FAIL Required test coverage*", erred, stated},
	{"FAIL: test@ (*", failedTest, silent},
	{"ERROR: test@ (*", failedTest, silent},
	{"Ran 0 tests*", noTests, silent},
	{"Ran % test*", testsRan, silent},
	{"OK", testsPassed, silent},
	{"OK (*", testsPassed, silent},
	{"OK, but *", testsPassed, silent},
	{"congratulations :)*", testsPassed, silent},
	{"evaluation failed :(*", testsFailed, silent},
	// JavaScript
	{"● Test suite failed to run", testsFailed, silent},
	{"● Console", 0, silent},
	{"● Validation *", 0, silent},
	{"● @ › *", failedTest, silent},
	{"FAIL  * > @", failedTest, silent},
	{"FAIL @", failedSuite, silent},
	{"PASS ~*", testsPassed, silent},
	{"✕ @", failedTest, silent},
	{"(fail) @", failedTest, silent},
	{"#) [~] › ~ › @", failedTest, silent},
	{"not ok # *? TODO*", testsRan, silent},
	{"not ok # @", failedTest, silent},
	{"ok # *", testsPassed, silent},
	{"expect(*", testsFailed, asserted},
	{"Error: expect(*", testsFailed, asserted},
	{"error: expect(*", testsFailed, asserted},
	{"No tests found*", noTests, reported},
	{"No test files found*", noTests, reported},
	{"RUN  v#*", testsRan, silent},
	{"*All specs passed!*", testsPassed, silent},
	{"Executed # of # (% FAILED)*", testsFailed, silent},
	{"TOTAL: # SUCCESS", testsPassed, silent},
	// Rust
	{"test @ ... FAILED", failedTest, silent},
	{"test * ... ok", testsPassed, silent},
	{"---- @ stdout ----", failedTest, silent},
	{"error: test failed*", testsFailed, silent},
	{"error: test run failed", testsFailed, silent},
	{"@ ... FAILED (*", failedTest, silent},
	// Ruby, Elixir, PHP
	{"rspec ~ ? @", failedTest, silent},
	{"Failure/Error: *", testsFailed, asserted},
	{"Failure:", testsFailed, silent},
	{"#) test @ (*", failedTest, silent},
	{"#) ~Test::@", failedTest, silent},
	{"Failed asserting *", testsFailed, asserted},
	{"Assertion with * failed", testsFailed, asserted},
	{"FAILURES!", testsFailed, silent},
	{"ERRORS!", testsFailed, silent},
	{"FAILED  * > @", failedTest, silent},
	{"No tests executed!", noTests, silent},
	{"No examples found.", noTests, silent},
	// JVM, .NET
	{"> Task *est FAILED", testsFailed, silent},
	{"~ > @ FAILED", failedTest, silent},
	{"@ -- Time elapsed*<<< *", failedTest, silent},
	{"@  Time elapsed*<<< *", failedTest, silent},
	{"- @ ??? FAILED ???*", failedTest, silent},
	{"Failed @ [*s]", failedTest, silent},
	{"Assert.*Failure*", testsFailed, asserted},
	{"Assert.* failed*", testsFailed, asserted},
	{"Test Run Failed*", testsFailed, silent},
	{"Test Run Successful*", testsPassed, silent},
	{"No test matches *", noTests, silent},
	// C, C++, Swift, Dart, Perl
	{"[  FAILED  ] # test*", testsFailed, silent},
	{"[  FAILED  ] @", failedTest, silent},
	{"[  PASSED  ] *", testsPassed, silent},
	{"~:#: Failure", testsFailed, asserted},
	{"#/# Test *: @ .*???Failed*", failedTest, silent},
	{"The following tests FAILED*", testsFailed, silent},
	{"Test Case '@' failed*", failedTest, silent},
	{"✘ Test @ failed*", failedTest, silent},
	{"✔ Test run with *", testsPassed, silent},
	{"?? TEST FAILED ??", testsFailed, silent},
	{"?? TEST SUCCEEDED ??", testsPassed, silent},
	{"#:# +# *-%: @ [E]", failedTest, silent},
	{"*Some tests failed*", testsFailed, silent},
	{"*All tests passed*", testsPassed, silent},
	{"All tests successful*", testsPassed, silent},
	{"Result: FAIL", testsFailed, silent},
	{"//~ *FAILED in *", testsFailed, silent},
	{"FAIL: @", failedTest, silent},
}

var buildSigns = [...]sign{
	{"~: warning*", 0, silent},
	{"~: note:*", 0, silent},
	{"~.go:#:#: *)", finding | compileError, unstarted},
	{"~.go:#:#: *", compileError, unstarted},
	{"vet: *", compileError, unstarted},
	{"*error TS#: *", typeError, unstarted},
	{"Type error: *", typeError, unstarted},
	{"~.py:#: error: *", typeError, unstarted},
	{"~:#:# - error: *", typeError, unstarted},
	{"error: could not compile *", buildFailed, silent},
	{"error: aborting due to *", buildFailed, silent},
	{"error[*]: *", compileError, unstarted},
	{"~: error: -[*", testsFailed, asserted},
	{"~: error: *XCTAssert*", testsFailed, asserted},
	{"~:#: error*", compileError, unstarted},
	{"~:#: fatal error*", compileError, unstarted},
	{"~:#: ERROR: *", compileError, unstarted},
	{"~(#,#): error *", compileError, unstarted},
	{"~(#): error *", compileError, unstarted},
	{"~.java:[#,#] *", compileError, unstarted},
	{"e: ~*", compileError, unstarted},
	{"*undefined reference to *", compileError, unstarted},
	{"Undefined symbols for *", compileError, unstarted},
	{"Module not found: *", compileError, unstarted},
	{"✘ [ERROR] *", compileError, unstarted},
	{"?? (CompileError) *", compileError, unstarted},
	{"CMake Error*", compileError, stated},
	{"#:#  *warning  *", 0, silent},
	{"#:#  *error  *", finding, thrown},
	{"#:#  Error: *", finding, thrown},
	{"error • *", finding, thrown},
	{"error - ~:#*", finding, thrown},
	{"~:#:#: *", finding, stated},
	{"~:#:# lint/*", finding, stated},
	{"^-* SC#*", finding, stated},
	{"Would reformat*", finding, stated},
	{"would reformat *", finding, stated},
	{"Diff in ~*", finding, stated},
	{"Code style issues found*", buildFailed, reported},
	{"Unused * (%)", finding, reported},
	{"~*......Failed", buildFailed, reported},
	{"ERROR in ~*", compileError, stated},
	{"error during build:", buildFailed, stated},
	{"Failed to compile*", buildFailed, silent},
	{"> Build error occurred", buildFailed, silent},
	{"> Build failed*", buildFailed, silent},
	{"BUILD FAILED*", buildFailed, silent},
	{"BUILD FAILURE*", buildFailed, silent},
	{"Build FAILED*", buildFailed, silent},
	{"Build failed*", buildFailed, silent},
	{"?? BUILD FAILED ??", buildFailed, silent},
	{"FAILURE: Build *", buildFailed, silent},
	{"ninja: build stopped*", buildFailed, silent},
	{"ERROR: failed to *solve: *", buildFailed, reported},
	{"failed to solve: *", buildFailed, reported},
	{"*Build did NOT complete*", buildFailed, silent},
	{"*compiled with % error*", buildFailed, silent},
	{"BUILD SUCCESS*", buildPassed, silent},
	{"Build succeeded*", buildPassed, silent},
	{"Build complete*", buildPassed, silent},
	{"?? BUILD SUCCEEDED ??", buildPassed, silent},
	{"*ompiled successfully*", buildPassed, silent},
	{"✓ built in *", buildPassed, silent},
	{"Finished *target(s) in *", buildPassed, silent},
	{"Successfully built *", buildPassed, silent},
	{"All checks passed!", buildPassed, silent},
	{"Success: no issues *", buildPassed, silent},
	{"No issues found*", buildPassed, silent},
	{"✔ No ESLint *", buildPassed, silent},
}

var gitSigns = [...]sign{
	{"[* ~] *", gitDone, silent},
	{"Successfully rebased *", gitDone, silent},
	{"Merge made by *", gitDone, silent},
	{"Fast-forward*", gitDone, silent},
	{"Already up*to*date*", gitDone, silent},
	{"Current branch * is up to date*", gitDone, silent},
	{"CONFLICT (*", gitFailed, stated},
	{"Automatic merge failed*", gitFailed, silent},
	{"error: could not apply *", gitFailed, silent},
	{"error: cannot rebase*", gitFailed, stated},
	{"error: Your local changes *", gitFailed, stated},
	{"error: Committing is not possible*", gitFailed, stated},
	{"error: gpg failed *", gitFailed, stated},
	{"fatal: Not possible to fast-forward*", gitFailed, stated},
	{"merge: * not something we can merge", gitFailed, stated},
	{"Author identity unknown", gitFailed, stated},
	{"husky - * failed*", gitFailed, silent},
	{"husky - * exited *", gitFailed, silent},
	{"- hook id: *", gitFailed, silent},
	{"fatal: pathspec *", stagingFailed | crashed, stated},
	{"error: pathspec *", stagingFailed | crashed, stated},
	{"The following paths are ignored *", stagingFailed, stated},
	{"! [*rejected] *", crashed, thrown},
}

var migrationSigns = [...]sign{
	{"Applying *... OK", migrated, silent},
	{"No migrations to apply*", migrated, silent},
	{"No pending migrations*", migrated, silent},
	{"*Running upgrade *", migrated, silent},
	{"*Running downgrade *", migrated, silent},
	{"*migrated (*", migrated, silent},
	{"*uccessfully applied*", migrated, silent},
	{"*applied successfully*", migrated, silent},
	{"*executed successfully*", migrated, silent},
	{"*successfully migrated*", migrated, silent},
	{"*in sync with your *", migrated, silent},
	{"Batch # r*", migrated, silent},
	{"Finished supabase db *", migrated, silent},
	{"Error: P#", migrationFailed, thrown},
	{"Database error:", migrationFailed, unstarted},
	{"FAILED: *", migrationFailed, stated},
	{"*igration* failed*", migrationFailed, stated},
	{"*SQLSTATE*", migrationFailed, thrown},
	{"*Dirty database version*", migrationFailed, stated},
	{"Drift detected*", migrationFailed, stated},
}

var errorSigns = [...]sign{
	// Lines that say only that something else failed.
	{"Exit code #", 0, silent},
	{"exit status %", crashed, silent},
	{"make*: ??? *No rule to make *", crashed, stated},
	{"make*: ??? [*] Error #", crashed, silent},
	{"*ELIFECYCLE*", crashed, silent},
	{"*Command failed with exit code*", crashed, silent},
	{"ERROR task failed", crashed, silent},
	{"error: Recipe * failed*", crashed, silent},
	{"error: script * exited *", crashed, silent},
	{"task: Failed to run task*", crashed, silent},
	{"ERROR  run failed*", crashed, silent},
	{"Traceback (most recent call last):", crashed, silent},
	{"~ aborted!", crashed, silent},
	{"During handling of the above exception*", supersedes, silent},
	{"hint: *", 0, silent},
	{"npm warn *", 0, silent},
	{"npm WARN *", 0, silent},
	{"warning*", 0, silent},
	{"at *", 0, silent},
	{`File "*`, 0, silent},
	{"raise *", 0, silent},
	{"throw *", 0, silent},

	{"*command not found: @", notFound | crashed, unstarted},
	{"@: command not found", notFound | crashed, unstarted},
	{"~sh: #: @: not found", notFound | crashed, unstarted},
	{"sh: #: @: not found", notFound | crashed, unstarted},
	{"'@' is not recognized as *", notFound | crashed, unstarted},
	{"error: Failed to spawn: `@`", notFound | crashed, unstarted},
	{"~: No module named @", notFound | crashed, unstarted},

	{"npm ~ code ERESOLVE", installFailed | crashed, silent},
	{"npm ~ code *", crashed, silent},
	{"npm ~ ERESOLVE *", installFailed | crashed, stated},
	{"npm ~ 404 *", installFailed | crashed, stated},
	{"npm ~ `npm ci` *", installFailed | crashed, stated},
	{"npm ~ notarget *", installFailed | crashed, stated},
	{"npm ~ Could not resolve dependency:", installFailed | crashed, thrown},
	{"npm ~ Missing script*", crashed, unstarted},
	{"npm ~ enoent *", crashed, stated},
	{"npm error*", crashed, silent},
	{"npm ERR!*", crashed, silent},
	{"ERR_PNPM_RECURSIVE*", crashed, silent},
	{"ERR_PNPM_*", installFailed | crashed, stated},
	{"ERROR: Could not find a version *", installFailed | crashed, stated},
	{"× No solution found *", installFailed | crashed, stated},
	{"E: ~ *", installFailed | crashed, stated},
	{"go: downloading *", 0, silent},
	{"go: added *", 0, silent},
	{"go: upgraded *", 0, silent},
	{"go: finding *", 0, silent},
	{"go: found *", 0, silent},
	{"go: warning*", 0, silent},
	{"go: *", erred, stated},
	{"pattern ~: *", erred, unstarted},
	{"no required module provides *", crashed, unstarted},
	{"no Go files in *", crashed, unstarted},

	{"panic: *", crashed, asserted},
	{"fatal error: *", crashed, asserted},
	{"thread '*panicked at *", crashed, asserted},
	{"AssertionError*", erred, asserted},
	{"~AssertionFailedError*", erred, asserted},
	{"~.AssertionError*", erred, asserted},
	{"Exception in thread \"*\" @", crashed | isolates, thrown},
	{"Unhandled exception. @", crashed | isolates, thrown},
	{"PHP ~ error: *", crashed, thrown},
	{"Fatal error: *", crashed, thrown},
	{"?? (~) *", crashed, thrown},
	{"~Error: *", erred, thrown},
	{"~Error [~]: *", erred, thrown},
	{"~Error:", erred, thrown},
	{"~Exception: *", erred, thrown},
	{"Exception: *", erred, thrown},
	{"~.errors.~: *", erred, thrown},
	{"~.exceptions.~: *", erred, thrown},
	{"PG::~: *", erred, thrown},
	{"~.rb:#:in *: @ (~)", crashed | isolates, thrown},
	{"Caused by: *", erred, stated},
	{"? What went wrong:", erred, reported},
	{"fatal: *", crashed, stated},
	{"FATAL*", crashed, stated},
	{"Segmentation fault*", crashed, stated},
	{"curl: (#) *", crashed, stated},
	{"Error: *", erred, stated},
	{"Error [~]: *", erred, stated},
	{"Error response from daemon: *", crashed, stated},
	{"Cannot connect to the Docker daemon*", crashed, stated},
	{"Cannot find module *", erred, thrown},
	{"error: *", erred, stated},
	{"ERROR: *", erred, stated},
	{"ERROR *", erred, reported},
	{"error *", erred, reported},
	{"~ ERROR *", erred, reported},
	{"~: error: *", erred, stated},
	{"~ ERROR:  *", erred, stated},
	{"*: No such file or directory*", erred, reported},
	{"*: no such file or directory*", erred, reported},
	{"*ermission denied*", erred, reported},
	{"*onnection refused*", erred, reported},
}
