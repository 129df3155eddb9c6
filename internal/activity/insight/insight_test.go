package insight_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/memory"
)

const root = "/home/dev/shop"

type calls = []memory.ToolCall

func passes(command string) memory.ToolCall {
	return memory.ToolCall{Tool: "Bash", Kind: memory.ToolShell, Command: command}
}

func prints(command, output string) memory.ToolCall {
	call := passes(command)
	call.Output = output
	return call
}

func fails(command, output string) memory.ToolCall {
	return ended(prints(command, "Exit code 1\n"+output), memory.Failed)
}

func ended(call memory.ToolCall, ending memory.Ending) memory.ToolCall {
	call.Ending = ending
	return call
}

func edit(file string) memory.ToolCall {
	return memory.ToolCall{Tool: "Edit", Kind: memory.ToolEdit, Path: file, OldChars: 1, NewChars: 2}
}

func goFailure(test string) string {
	return "--- FAIL: " + test + " (0.00s)\n    cart_test.go:8: " + test + " got 1998, want 1999\nFAIL\nFAIL\texample.com/shop/cart\t0.005s"
}

const (
	compileError  = "# example.com/shop\n./main.go:10:19: undefined: cart.Total"
	pytestFailure = "E   assert 1 == 2\nFAILED tests/test_cart.py::test_total - assert 1 == 2\n1 failed in 0.1s"
)

// history classifies calls as one turn's, a second apart.
func history(made ...memory.ToolCall) insight.History {
	h := insight.History{SessionID: "s", Turns: []memory.Turn{{ID: "t", Branch: "main"}}}
	for i, call := range made {
		if o, ok := activity.Classify(call, root, root); ok {
			o.TurnID, o.CallID, o.EventID, o.At = "t", fmt.Sprint(i), o.Summary, time.Unix(int64(i), 0)
			h.Occurrences = append(h.Occurrences, o)
		}
	}
	return h
}

func promote(h insight.History) []memory.Memory {
	return insight.Promote(h, memory.DefaultThresholds())
}

func kinds(drafts []memory.Memory) string {
	var names []string
	for _, m := range drafts {
		names = append(names, string(m.Type))
	}
	return strings.Join(names, " ")
}

func bugfix() insight.History {
	h := history(fails("go test ./...", goFailure("TestTotal")), edit("cart/cart.go"), edit("cart/cart.go"), edit("cart/cart.go"),
		passes("go test ./..."), prints("git commit -am Fix", "[main 4d63aee] Fix"))
	h.Turns[0].Cause = "The root cause was that Total truncated a float."
	return h
}

func TestASolutionIsUsefulAlone(t *testing.T) {
	h := bugfix()
	drafts := promote(h)
	if kinds(drafts) != "solution pattern" {
		t.Fatalf("got %q", kinds(drafts))
	}
	solution, pattern := drafts[0], drafts[1]
	for _, want := range []string{"TestTotal", "got 1998, want 1999", "cart/cart.go", h.Turns[0].Cause, "4d63aee"} {
		if !strings.Contains(solution.Content, want) || !strings.Contains(solution.Gist, want) {
			t.Errorf("%q is missing from\n%s\nor\n%s", want, solution.Gist, solution.Content)
		}
	}
	if solution.Trigger != memory.TriggerTestFix || solution.Status != memory.StatusDraft || solution.Branch != "main" ||
		solution.SourceRef != "s" || solution.TurnID != "t" || solution.CreatedAt.Unix() != 4 || solution.Signature == "" {
		t.Errorf("got %+v", solution)
	}
	if pattern.ID != memory.DeriveID("s", "iterative_edits", "cart/cart.go") || !slices.Equal(pattern.Files, []string{"cart/cart.go"}) ||
		pattern.Importance >= solution.Importance || strings.Count(pattern.Content, "Edited cart/cart.go") != 3 {
		t.Errorf("got %+v", pattern)
	}
	if fixes := insight.Fixes(h); len(fixes) != 1 || fixes[0].MemoryID != solution.ID || !strings.Contains(fixes[0].Remedy, h.Turns[0].Cause) {
		t.Errorf("got %+v", fixes)
	}
}

func TestTheGistQuotesAsMuchOfALongCauseAsFits(t *testing.T) {
	const sentence = "The root cause was that `Total` summed prices as floats and then truncated, so 59.97 became 5996 cents."
	for cause, want := range map[string]string{
		sentence + " " + strings.Repeat("It drifts on large carts. ", 6): sentence + " Fixed by",
		"The cause was " + strings.Repeat("größe ", 50):                  "größe größe… Fixed by",
	} {
		h := bugfix()
		h.Turns[0].Cause = cause
		m := promote(h)[0]
		if !strings.Contains(m.Content, cause) || !strings.Contains(m.Gist, want) || !strings.Contains(m.Gist, "got 1998, want 1999") {
			t.Errorf("got %q and %q", m.Gist, m.Content)
		}
		m.Gist = insight.Unquote(m.Gist, cause, "")
		if !strings.HasSuffix(m.Gist, "want 1999.  Fixed by editing cart/cart.go (commit 4d63aee).") {
			t.Errorf("without its quotes the gist is %q", m.Gist)
		}
	}
}

func TestUnquoteFindsACauseHoweverItWasCut(t *testing.T) {
	const cause = "The root cause was a float, e.g. 59.97, that was truncated. Fixing it took a day."
	for _, quotation := range []string{cause, cause[:59], cause[:32], cause[:38] + "…", cause[:66] + "…"} {
		if got := insight.Unquote("It failed. "+quotation+" Fixed by a.go.", cause, "X"); got != "It failed. X Fixed by a.go." {
			t.Errorf("%q leaves %q", quotation, got)
		}
	}
}

func TestASolutionTakesItsMessageFromARunThatShowedIt(t *testing.T) {
	drafts := promote(history(prints("go test ./... | tail -3", "--- FAIL: TestTotal (0.00s)\nFAIL"),
		fails("go test ./...", goFailure("TestTotal")), edit("cart/cart.go"), passes("go test ./...")))
	if kinds(drafts) != "solution" || !strings.Contains(drafts[0].Gist, "got 1998, want 1999") {
		t.Errorf("got %+v", drafts)
	}
}

func TestACompileErrorTakesOnlyACauseThatConcernsIt(t *testing.T) {
	for cause, want := range map[string]bool{
		"The issue is that the client parses the reply as a stream.": false,
		"The build failed because the queries were stale.":           true,
		"The cause was that cart.Total had been renamed.":            true,
	} {
		h := history(fails("go build ./...", compileError), edit("main.go"), passes("go build ./..."))
		h.Turns[0].Cause = cause
		if remedy := insight.Fixes(h)[0].Remedy; strings.Contains(remedy, cause) != want {
			t.Errorf("%q gave %q", cause, remedy)
		}
	}
}

func TestACauseStaysWithTheFailureThatItNames(t *testing.T) {
	h := history(fails("go test ./...", goFailure("TestRoundTotal")), edit("cart/cart.go"), passes("go test ./..."),
		fails("go test ./...", goFailure("TestParseCoupon")), edit("cart/coupon.go"), passes("go test ./..."))
	h.Turns[0].Cause = "The root cause was that ParseCoupon dropped the last digit."
	fixes := insight.Fixes(h)
	for _, fix := range fixes {
		if strings.Contains(fix.Remedy, "last digit") != strings.Contains(fix.Problem, "ParseCoupon") {
			t.Errorf("%q has the remedy %q", fix.Problem, fix.Remedy)
		}
	}
	if len(fixes) != 2 {
		t.Errorf("got %d fixes", len(fixes))
	}
}

func TestThePassMustCoverTheFailure(t *testing.T) {
	const jest = "FAIL src/cart.test.js\n  ● cart › adds up\nexpect(received).toBe(expected)\nTests: 1 failed, 1 total"
	goTest := goFailure("TestTotal")
	for _, tc := range []struct{ failed, output, covering, missing string }{
		{"go test ./...", goTest,
			"go test ./cart, go test ./cart/..., cd cart && go test, go test -run 'TestTax|Total' ./..., make test, go test -race -v ./...",
			"go test ./tax, go test, go test -run TestTax ./..., go test -run '^Test$' ./..., go test -short ./..., go test -skip Total ./..., go build ./..., npm test, pytest, make test-e2e"},
		{"go test -race -tags=db ./cart", goTest, "go test -tags db -race ./..., mise run test:ci", "go test ./cart, make test"},
		{"make test", goTest, "make test, make test-all, go test ./cart", "make lint, make test-unit, go test ./tax"},
		{"pytest", pytestFailure,
			"uv run pytest -x, pytest tests, pytest tests/test_cart.py::test_total, pytest -k total, python -m pytest " + root + "/tests/test_cart.py",
			"pytest tests/test_tax.py, pytest tests/test_cart.py::test_tax, pytest -k 'not total', pytest -m fast, pytest --deselect tests/test_cart.py, pytest --collect-only"},
		{"cd api && pytest", pytestFailure, "cd api && pytest tests/test_cart.py, pytest api", "cd web && pytest, pytest tests"},
		{"npm test", jest, "npm run test, pnpm test, npx jest src/cart.test.js, npx jest -t 'adds up'", "npm test -- src/tax.test.js, npx jest -t tax, npm run test:e2e, npm -w docs test"},
		{"cargo test", "test cart::total ... FAILED", "cargo test cart, cargo test --workspace", "cargo test tax, cargo test -p other, cargo test --no-run"},
		{"go build ./...", compileError, "go build, go test ./..., make, go vet ./...", "go build ./cart, GOOS=plan9 go build ./..., npm run build"},
		{"npx tsc", "src/a.ts(1,2): error TS2304: Cannot find name 'x'.", "npm run typecheck, tsc --noEmit", "npx eslint ., npm test"},
		{"ruff check .", "a.py:1:1: F401 unused import", "ruff check a.py, make lint", "ruff check b.py, mypy ., flake8, ruff format --check"},
		{"./sync.sh eu", "Error: no bucket", "./sync.sh eu, bash sync.sh eu", "./sync.sh us, ./other.sh eu"},
		{"git commit -m a", "a.py:1:1: F401 unused import", "git commit -m b", "git commit --no-verify -m a"},
	} {
		for want, commands := range map[bool]string{true: tc.covering, false: tc.missing} {
			for command := range strings.SplitSeq(commands, ", ") {
				h := history(fails(tc.failed, tc.output), edit("cart/cart.go"), passes(command))
				if got := len(insight.Fixes(h))+len(promote(h)) > 0; got != want {
					t.Errorf("%q after %q: covers is %v", command, tc.failed, got)
				}
			}
		}
	}
}

func TestWhatIsPromoted(t *testing.T) {
	failure, pass, change := fails("go test ./...", goFailure("TestTotal")), passes("go test ./..."), edit("cart/cart.go")
	broken := fails("go build ./...", compileError)
	write := memory.ToolCall{Tool: "Write", Kind: memory.ToolWrite, Path: "cart/cart.go"}
	for name, tc := range map[string]struct {
		made   calls
		drafts string
		fixes  int
	}{
		"pass, fail, pass":        {calls{pass, change, failure, change, pass}, "solution", 1},
		"flaky":                   {calls{change, failure, pass}, "", 0},
		"flaky, with other flags": {calls{failure, passes("timeout 9 go test -count=1 -v ./...")}, "", 0},
		"flaky, run afresh":       {calls{failure, passes("go clean -testcache"), pass}, "", 0},
		"the edit did not help":   {calls{failure, change, failure, pass}, "pitfall", 0},
		"it came back unprovoked": {calls{failure, change, pass, failure}, "pitfall", 0},
		"only prose changed":      {calls{failure, edit("README.md"), edit("/tmp/notes.go"), passes("gofmt -w ."), passes("mkdir x"), pass}, "", 0},
		"the edit failed":         {calls{failure, ended(change, memory.Invalid), pass}, "", 0},
		"edited by sed":           {calls{failure, passes("sed -i s/a/b/ cart/cart.go && go test ./...")}, "solution", 1},
		"never passed":            {calls{failure, change}, "", 0},
		"no test was selected":    {calls{failure, change, prints("go test ./...", "ok  \tshop\t0.1s [no tests to run]")}, "", 0},
		"a slip in a new test":    {calls{fails("go test ./...", "# shop\n./a_test.go:6:2: \"strings\" imported and not used\nFAIL\tshop [build failed]"), edit("a_test.go"), pass}, "", 1},
		"nothing to tell":         {calls{fails("go test ./...", "FAIL"), change, pass}, "", 0},
		"one story, two messages": {calls{failure, change, fails("go test ./...", strings.ReplaceAll(goFailure("TestTotal"), "1998", "2000")), edit("b.go"), pass}, "solution", 2},
		"a recurring error":       {calls{broken, fails("go test ./...", strings.ReplaceAll(compileError, "10:19", "12:1"))}, "pitfall", 0},
		"a build is fixed":        {calls{broken, edit("main.go"), passes("go build ./...")}, "", 1},
		"two different errors":    {calls{broken, failure}, "", 0},
		"refusals":                {calls{ended(broken, memory.Refused), ended(broken, memory.Refused), ended(broken, memory.Interrupted), ended(broken, memory.Interrupted), ended(change, memory.Invalid), ended(change, memory.Invalid), ended(change, memory.Invalid)}, "", 0},
		"stashed in one command":  {calls{prints("git stash; go test ./...; git stash pop", goFailure("TestTotal")), change, pass}, "", 0},
		"stashed apart":           {calls{passes("git stash"), failure, failure, passes("git stash pop"), change, pass}, "", 0},
		"popped with the failure": {calls{passes("git stash"), prints("go test ./...; git stash pop", goFailure("TestTotal")), change, pass}, "", 0},
		"popped before failing":   {calls{passes("git stash"), fails("git stash pop && go test ./...", goFailure("TestTotal")), change, pass}, "solution", 1},
		"passed only stashed":     {calls{failure, change, passes("git stash"), pass, passes("git stash pop")}, "", 0},
		"a stash left behind":     {calls{passes("git stash"), change, failure, change, pass}, "solution", 1},
		"written, edited twice":   {calls{write, change, change}, "", 0},
		"the agent's plan":        {slices.Repeat(calls{edit("/home/dev/.claude/plans/a.md")}, 3), "", 0},
	} {
		h := history(tc.made...)
		if drafts, fixes := promote(h), insight.Fixes(h); kinds(drafts) != tc.drafts || len(fixes) != tc.fixes {
			t.Errorf("%s: got %q and %d fixes, want %q and %d", name, kinds(drafts), len(fixes), tc.drafts, tc.fixes)
		}
	}
}

func TestRemediesThatAreCommands(t *testing.T) {
	for want, made := range map[string]calls{
		"running `pip install pyyaml`":             {fails("python a.py", "ModuleNotFoundError: No module named 'yaml'"), passes("ls"), passes("pip install pyyaml | tail"), passes("python a.py")},
		"running `go mod tidy`":                    {fails("go build", "a.go:3:2: missing go.sum entry"), passes("go mod tidy && go build")},
		"running `chmod +x run.sh`":                {fails("./run.sh", "bash: ./run.sh: Permission denied"), passes("chmod +x run.sh"), passes("./run.sh")},
		"running `docker compose up -d db`":        {fails("alembic upgrade head", "OperationalError: refused"), passes("docker compose up -d db"), passes("alembic upgrade head")},
		"running `ruff format`":                    {fails("ruff format --check", "Would reformat: a.py"), passes("ruff format"), passes("ruff format --check")},
		"running it as `uv run pytest`":            {fails("pytest", "bash: pytest: command not found"), passes("uv run pytest")},
		"running it as `python3 a.py`":             {fails("python a.py", "bash: python: command not found"), passes("python3 a.py")},
		"running it as `TZ=UTC go test ./...`":     {fails("go test ./...", goFailure("TestDay")), prints("TZ=UTC go test ./... 2>&1 | tail -20", "ok  \tshop\t0.1s")},
		"running it as `npm i --legacy-peer-deps`": {fails("npm i", "npm error ERESOLVE could not resolve"), passes("npm i --legacy-peer-deps")},
		"running it as `cd web && npm test`":       {fails("npm test", "npm error enoent Could not read package.json"), passes("cd web && npm test")},
	} {
		h := history(made...)
		if fixes := insight.Fixes(h); len(fixes) != 1 || fixes[0].Remedy != "Fixed by "+want+"." || fixes[0].Signature != h.Occurrences[0].Signature {
			t.Errorf("%s: got %+v", want, fixes)
		}
	}
}

func TestOrderCapAndThresholds(t *testing.T) {
	made := slices.Concat(slices.Repeat(calls{edit("a.go")}, 3), slices.Repeat(calls{edit("b.go")}, 4), slices.Repeat(calls{edit("c.go")}, 3),
		slices.Repeat(calls{fails("./job", "Error: no queue")}, 2))
	for _, name := range []string{"TestA", "TestB"} {
		made = append(made, fails("go test", goFailure(name)), edit(name+".go"), passes("go test"))
	}
	h := history(made...)
	if drafts := promote(h); kinds(drafts) != "solution solution pitfall pattern pattern" || drafts[3].Files[0] != "b.go" {
		t.Errorf("got %q", kinds(drafts))
	}
	for thresholds, want := range map[memory.Thresholds]string{
		{MaxPerSession: 1, IterativeEdits: 3, RecurringError: 2, TestFixEdits: 1}: "solution",
		{MaxPerSession: 0, IterativeEdits: 3, RecurringError: 2, TestFixEdits: 1}: "",
		{MaxPerSession: 9, IterativeEdits: 4, RecurringError: 3, TestFixEdits: 2}: "pattern",
	} {
		if got := kinds(insight.Promote(h, thresholds)); got != want {
			t.Errorf("%+v: got %q, want %q", thresholds, got, want)
		}
	}
}

func TestResumingKeepsIds(t *testing.T) {
	first := calls{fails("go build", compileError), fails("go build", compileError), fails("go test ./...", goFailure("TestA")), edit("a.go"), edit("a.go"), edit("a.go"), passes("go test ./cart")}
	before, after := promote(history(first...)), promote(history(append(first, edit("a.go"), edit("main.go"), passes("go build"))...))
	if kinds(before) != "solution pitfall pattern" || !slices.EqualFunc(before, after, func(a, b memory.Memory) bool { return a.ID == b.ID }) {
		t.Fatalf("got %q, then %q or other ids", kinds(before), kinds(after))
	}
	if strings.Contains(before[1].Gist, "Fixed by") || !strings.Contains(after[1].Gist, "Fixed by editing main.go") {
		t.Errorf("got %q, then %q", before[1].Gist, after[1].Gist)
	}
}

func TestPromoteOne(t *testing.T) {
	h := bugfix()
	h.Occurrences = append(h.Occurrences, history(fails("./job", "Error: no queue"), ended(passes("rm -r a"), memory.Refused)).Occurrences...)
	automatic := promote(h)
	for event, want := range map[string]memory.Memory{
		"Tests FAILED: go test ./...":     automatic[0],
		"Tests PASSED: go test ./...":     automatic[0],
		"Edited cart/cart.go (1→2 chars)": automatic[1],
		"Command FAILED: ./job":           {Type: memory.TypePitfall, Title: "Error: no queue"},
		"Git: git commit -am Fix":         {Type: memory.TypeContext, Title: "Git: git commit -am Fix"},
		"Bash refused: rm -r a":           {Type: memory.TypeContext, Title: "Bash refused: rm -r a"},
	} {
		if m, ok := insight.PromoteOne(h, event); !ok || m.Type != want.Type || m.Title != want.Title || want.ID != "" && m.ID != want.ID {
			t.Errorf("%s: got %s %q", event, m.Type, m.Title)
		}
	}
	if _, ok := insight.PromoteOne(h, "no such event"); ok {
		t.Error("an unknown event was promoted")
	}
}

func TestPromotingACallDraftsThatFailure(t *testing.T) {
	unnamed := func(pkg string) memory.ToolCall {
		return prints("go test ./... | tail -3", "FAIL\nFAIL\texample.com/shop/"+pkg+"\t0.005s\nFAIL")
	}
	first, second := fails("go test ./...", goFailure("TestTotal")), fails("go test ./...", goFailure("TestTax"))
	reworded, pass := fails("go test ./...", strings.ReplaceAll(goFailure("TestTotal"), "1998", "2000")), passes("go test ./...")
	for name, tc := range map[string]struct {
		made calls
		want map[string]string // by call: what its draft says
	}{
		"never fixed":           {calls{first, second}, map[string]string{"0": "TestTotal got", "1": "TestTax got"}},
		"fixed by one pass":     {calls{first, edit("a.go"), reworded, edit("b.go"), pass}, map[string]string{"0": "got 1998", "2": "got 2000"}},
		"fixed twice":           {calls{first, edit("a.go"), pass, edit("c.go"), first, edit("b.go"), pass}, map[string]string{"0": "editing a.go", "4": "editing b.go"}},
		"without an error line": {calls{unnamed("cart"), unnamed("tax")}, map[string]string{"0": "Tests in example.com/shop/cart", "1": "Tests in example.com/shop/tax"}},
	} {
		ids := map[string]bool{}
		for call, want := range tc.want {
			m, _ := insight.PromoteOne(history(tc.made...), call)
			if !strings.Contains(m.Gist, want) || ids[m.ID] {
				t.Errorf("%s: call %s gave %q, want %q under an id of its own", name, call, m.Gist, want)
			}
			ids[m.ID] = true
		}
	}
}

func TestSummaries(t *testing.T) {
	h := bugfix()
	h.Occurrences = append(h.Occurrences, history(prints("git stash; go test; git stash pop", goFailure("TestA")), fails("make", "")).Occurrences...)
	got := insight.SummarizeTurn(h.Occurrences)
	want := memory.TurnSummary{
		Summary:       "Modified 1 file (cart/cart.go); 3 test runs: 1 passed, 1 failed; 1 error; committed 4d63aee.",
		FilesModified: []string{"cart/cart.go"}, TestsRun: 3, TestsPassed: 1, TestsFailed: 1, LastTest: memory.OutcomePass,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	turns := []memory.Turn{{TurnSummary: got}, {TurnSummary: got}, {TurnSummary: insight.SummarizeTurn(nil), Gist: "A reply."}}
	if got := insight.SummarizeSession(turns); got != "3 turns; modified 1 file (cart/cart.go); 6 test runs: 2 passed, 2 failed." {
		t.Errorf("got %q", got)
	}
}

func TestAnySessionGivesSoundDrafts(t *testing.T) {
	long := strings.Repeat("größe/", 60)
	pool := calls{
		edit("a.go"), edit(long + "b.go"), passes("go test ./..."), passes("go build"), passes("git stash"), passes("git stash pop"), passes("go generate " + long),
		fails("go test ./...", goFailure("TestA")), fails("go test ./... "+long, goFailure("Test"+long)), fails("go test ./...", compileError), fails("go build", compileError),
	}
	rapid.Check(t, func(t *rapid.T) {
		h := history(rapid.SliceOfN(rapid.SampledFrom(pool), 0, 40).Draw(t, "calls")...)
		h.Turns[0].Cause = long[:rapid.IntRange(0, 40).Draw(t, "cause")*len("größe/")]
		drafts, seen := promote(h), map[string]bool{}
		for i, m := range drafts {
			if seen[m.ID] || i >= 5 || utf8.RuneCountInString(m.Gist) > 300 || m.Title == "" || i > 0 && m.Importance > drafts[i-1].Importance {
				t.Fatalf("draft %d: %+v", i, m)
			}
			seen[m.ID] = true
		}
		for _, fix := range insight.Fixes(h) {
			if seen[fix.Signature] {
				t.Fatalf("a second fix for %s", fix.Problem)
			}
			seen[fix.Signature] = true
		}
	})
}

// BenchmarkPromote shows that the cost per occurrence does not grow with the session.
func BenchmarkPromote(b *testing.B) {
	for _, rounds := range []int{100, 10_000} {
		var made calls
		for i := range rounds {
			name := fmt.Sprint("Test", i)
			made = append(made, fails("./job "+name, "Error: "+name), fails("go test ./...", goFailure(name)), edit(name+".go"), passes("go test ./..."))
		}
		h := history(made...)
		b.Run(fmt.Sprint(len(made)), func(b *testing.B) {
			for b.Loop() {
				promote(h)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(made)), "ns/occurrence")
		})
	}
}

func TestASummarySaysWhatItsTestRunsDoNotShow(t *testing.T) {
	failed, all := fails("go test ./...", goFailure("TestTotal")), passes("go test ./...")
	for name, tc := range map[string]struct {
		made calls
		want memory.TestLimits
	}{
		"all again":        {calls{failed, edit("a.go"), all}, memory.TestLimits{}},
		"what failed":      {calls{failed, edit("a.go"), passes("go test ./cart")}, memory.TestLimits{Partial: true}},
		"others":           {calls{failed, passes("go test ./other")}, memory.TestLimits{Partial: true, Unrepeated: true}},
		"edited":           {calls{all, edit("a.go")}, memory.TestLimits{EditedSince: true}},
		"edited and run":   {calls{all, edit("a.go"), passes("npm test")}, memory.TestLimits{}},
		"a scratch file":   {calls{passes("pytest"), edit("/tmp/notes.txt")}, memory.TestLimits{}},
		"edited, no tests": {calls{edit("a.go")}, memory.TestLimits{}},
	} {
		if got := insight.SummarizeTurn(history(tc.made...).Occurrences).TestLimits; got != tc.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
