package activity_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/memory"
)

const root = "/home/dev/shop"

// shell returns a finished command. As in the client, a failure's output opens with its exit code.
func shell(command, output string) memory.ToolCall {
	call := memory.ToolCall{Tool: "Bash", Kind: memory.ToolShell, Command: command, Output: output}
	if strings.HasPrefix(output, "Exit code ") {
		call.Ending = memory.Failed
	}
	return call
}

func ended(call memory.ToolCall, ending memory.Ending) memory.ToolCall {
	call.Ending = ending
	return call
}

func classify(t *testing.T, call memory.ToolCall) memory.Occurrence {
	t.Helper()
	o, ok := activity.Classify(call, root, root)
	if !ok {
		t.Fatalf("%q was not recorded", call.Command)
	}
	return o
}

func stored(t testing.TB, o memory.Occurrence) string {
	t.Helper()
	text, err := json.Marshal(o)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSummaries(t *testing.T) {
	edit := memory.ToolCall{Tool: "Edit", Kind: memory.ToolEdit, Path: root + "/src/a.ts", OldChars: 120, NewChars: 145}
	for _, tc := range []struct {
		call    memory.ToolCall
		kind    memory.EventType
		summary string
	}{
		{edit, "edit", "Edited src/a.ts (120→145 chars)"},
		{memory.ToolCall{Tool: "Write", Kind: memory.ToolWrite, Path: root + "/b.ts", NewChars: 890}, "write", "Created/wrote b.ts (890 chars)"},
		{shell("pnpm vitest run", ""), "test", "Tests PASSED: pnpm vitest run"},
		{shell("pnpm vitest run", "Exit code 1"), "test", "Tests FAILED: pnpm vitest run"},
		{shell("turbo build", ""), "build", "Build succeeded: turbo build"},
		{shell("tsc --noEmit", "Exit code 2"), "error", "Build FAILED: tsc --noEmit"},
		{shell(`git commit -m "fix auth flow"`, ""), "git", `Git: git commit -m "fix auth flow"`},
		{shell("git commit -F - <<EOF\nwhy\nEOF", "[main 4d63aee] why"), "git", "Git: git commit -F - <<EOF … EOF [4d63aee]"},
		{shell("supabase db push", ""), "migration", "Migration: supabase db push"},
		{shell("cd web\n./deploy \\\n  now", "Exit code 1"), "error", "Command FAILED: cd web; ./deploy now"},
		{ended(edit, memory.Invalid), "error", "Edit FAILED: src/a.ts"},
		{ended(shell("rm -rf x", ""), memory.Refused), "error", "Bash refused: rm -rf x"},
		{memory.ToolCall{Tool: "mcp__notes__search", Output: "query is empty", Ending: memory.Failed}, "error", "mcp__notes__search FAILED: query is empty"},
	} {
		if o := classify(t, tc.call); o.Type != tc.kind || o.Summary != tc.summary || o.Tool != tc.call.Tool {
			t.Errorf("got %s %q from %s, want %s %q", o.Type, o.Summary, o.Tool, tc.kind, tc.summary)
		}
	}
}

func TestPaths(t *testing.T) {
	for _, tc := range []struct{ root, cwd, path, want string }{
		{root, root + "/cart", "total.go", "cart/total.go"},
		{root, root, "/home/dev/shop-old/a.go", "/home/dev/shop-old/a.go"},
		{root, root, root + "/a/../b.go", "b.go"},
		{`C:\Users\dev\shop`, `C:\Users\dev\shop`, `c:\users\dev\shop\cart\Total.go`, "cart/Total.go"},
		{`C:\shop`, `C:\shop\cart`, `sub\a.go`, "cart/sub/a.go"},
		{`C:\shop`, `C:\shop`, `/c/shop/a.go`, "a.go"},
		{`C:\shop`, `C:\shop`, `D:\other\a.go`, "D:/other/a.go"},
		{`\\host\share\shop`, "", `\\host\share\shop\a.go`, "a.go"},
	} {
		o, _ := activity.Classify(memory.ToolCall{Kind: memory.ToolEdit, Path: tc.path}, tc.root, tc.cwd)
		if !slices.Equal(o.Files, []string{tc.want}) {
			t.Errorf("%s in %s: got %q, want %q", tc.path, tc.root, o.Files, tc.want)
		}
	}
}

func TestNothingIsRecorded(t *testing.T) {
	for _, call := range []memory.ToolCall{
		{Tool: "Read", Kind: memory.ToolReadOnly},
		{Tool: "Read", Kind: memory.ToolReadOnly, Ending: memory.Failed, Output: "File does not exist."},
		{Tool: "mcp__notes__search"},
		shell("grep pytest README", "run pytest"),
		shell("ls -la && git status && git log --oneline | head", "a\nb"),
		shell("cat build.log | tail", "error: linker failed\nFAIL"),
		shell("git show HEAD | head", "fatal: an old message"),
		shell(`echo "go test ./... && git commit"`, "go test ./... && git commit"),
		shell("pytest --version", "pytest 8.0"),
		shell("tacit search test", "--- FAIL: TestX"),
		shell("cd a && ~/bin/tacit show 12 | head", "Exit code 1\nerror: no such memory"),
		shell("tacit show 12 && ./deploy", "Exit code 1\ntacit: cannot find that memory"),
		ended(shell("cat .env", ""), memory.Refused),
		shell(" ", ""),
	} {
		if o, ok := activity.Classify(call, root, root); ok {
			t.Errorf("%s %q was recorded: %s", call.Tool, call.Command, stored(t, o))
		}
	}
}

func TestQuietSuccesses(t *testing.T) {
	for command, want := range map[string]string{
		"cd web && npm install left-pad":         `"command":"npm install left-pad"`,
		"go generate ./...":                      `"effect":"environment"`,
		"sed -i 's/CANARY/b/' cart/a.go":         `"files":["cart/a.go"]`,
		"sed -i '' -e 's/CANARY/b/' a.go":        `"files":["a.go"]`,
		"perl -pi -e 's/CANARY/b/' a.go":         `"files":["a.go"]`,
		"echo CANARY >> .gitignore":              `"files":[".gitignore"]`,
		"python3 -c 'print(\"CANARY\")'":         `"runner":"python"`,
		"./scripts/report.sh CANARY":             `"runner":"report.sh"`,
		"gh pr create --title 'CANARY is fixed'": `"runner":"gh"`,
		"git stash push -m CANARY":               `"stash_after":1`,
		"git stash pop":                          `"stash_after":-1`,
	} {
		o := classify(t, shell(command, "CANARY"))
		if text := stored(t, o); o.Type != "" || !strings.Contains(text, want) || strings.Contains(text, "CANARY") {
			t.Errorf("%s: got %s, want no event, %s and no other text", command, text, want)
		}
	}
}

func TestIncidental(t *testing.T) {
	const failure = "--- FAIL: TestA (0.00s)\n    a_test.go:8: got 1, want 2\nFAIL"
	for name, tc := range map[string]struct {
		call memory.ToolCall
		want bool
	}{
		"refused":       {ended(shell("go test", "no"), memory.Refused), true},
		"interrupted":   {ended(shell("go test", failure), memory.Interrupted), true},
		"invalid":       {ended(shell("go test", "<tool_use_error>"), memory.Invalid), true},
		"stashed":       {shell("git stash && go test | tail; git stash pop", failure), true},
		"left stashed":  {shell("git stash -q && go test && git stash pop", "Exit code 1\n"+failure), true},
		"restored":      {shell("git stash pop && go test", "Exit code 1\n"+failure), false},
		"empty stash":   {shell("git stash && go test | tail", "No local changes to save\n"+failure), false},
		"stash is read": {shell("git stash list; go test | tail", failure), false},
	} {
		if o := classify(t, tc.call); o.Incidental != tc.want || o.Type == "" {
			t.Errorf("%s: got %s", name, stored(t, o))
		}
	}
}

func TestBodiesAreNeverKept(t *testing.T) {
	for _, tc := range []struct{ command, output string }{
		{"cat > a.go <<EOF\nCANARY one\nEOF\ngo build", ""},
		{"cat <<-'END OF IT' | psql\n\tCANARY one\n\tEND OF IT", "Exit code 1\nERROR:  syntax error\nLINE 1: CANARY one"},
		{"git commit -m \"$(cat <<'EOF'\nCANARY one\n\nit's EOF\n EOF\nCANARY two\nEOF\n)\" && git push", "Exit code 1\n[main 4d63aee] CANARY one\nfatal: no remote"},
		{"git commit -m \"$(cat <<'EOF'\nCANARY one\nEOF)\" -m \"$(cat <<X\nCANARY two\nX\n)\"", ""},
		{"diff <(cat <<A) - <<B\nCANARY one\nA\nCANARY two\nB", "Exit code 1\n< CANARY one\n> CANARY two"},
		{"python3 - <<EOF\nraise_it('CANARY')\nEOF", "Exit code 1\nTraceback (most recent call last):\n    raise_it('CANARY')\nNameError: name 'raise_it' is not defined"},
		{"bash -c 'cat > a <<EOF\nCANARY one\nEOF\nmake'", "Exit code 2"},
		{"ssh host \"tee a <<\\EOF\nCANARY one\nEOF\"", "Exit code 1"},
		{"if ( ( cat <<eof\nCANARY one\neof\nmake", "Exit code 2\nsyntax error near `CANARY one'"},
		{"make; cat <<eof\nCANARY never closed", "Exit code 2"},
		{"cat <<EOF \\\n  > a\r\nCANARY one\r\nEOF\r\nmake", "Exit code 2"},
		{"tee a <<EOF\nCANARY\nEOF\nfalse", "Exit code 1\nCANARY"},
		{"cat > a <<EOF\n" + strings.Repeat("CANARY one\n", 50_000) + "EOF\nmake", "Exit code 2"},
	} {
		for ending := memory.Succeeded; ending <= memory.Invalid; ending++ {
			o, _ := activity.Classify(ended(shell(tc.command, tc.output), ending), root, root)
			if text := stored(t, o); strings.Contains(text, "CANARY") || ending == memory.Failed && o.Type == "" {
				t.Errorf("%.80q, ending %d: got %s", tc.command, ending, text)
			}
		}
	}
	edit := memory.ToolCall{Tool: "Edit", Kind: memory.ToolEdit, Path: "a.go", Output: "String to replace not found.\nString: CANARY"}
	for _, ending := range []memory.Ending{memory.Failed, memory.Invalid} {
		if o := classify(t, ended(edit, ending)); strings.Contains(stored(t, o), "CANARY") || !o.Incidental || o.Files != nil {
			t.Errorf("failed edit: got %s", stored(t, o))
		}
	}
}

func TestHugeInputIsBounded(t *testing.T) {
	const first = "Exit code 1\nerror: linker `cc` not found\n"
	for name, call := range map[string]memory.ToolCall{
		"many lines": shell("cargo build", first+strings.Repeat("   Compiling a crate\n", 1<<20)),
		"one line":   shell("cargo build", first+strings.Repeat("x", 20<<20)),
		"long chain": shell("cargo build"+strings.Repeat(" && ls a", 100_000), first),
		"deep":       shell("cargo build; "+strings.Repeat("(", 16_000), first),
	} {
		o := classify(t, call)
		if o.Diagnostic != "error: linker `cc` not found" || len(stored(t, o)) > 4000 {
			t.Errorf("%s: got %q in %d bytes", name, o.Diagnostic, len(stored(t, o)))
		}
	}
}

func TestConclude(t *testing.T) {
	for _, tc := range []struct {
		command string
		failed  bool
		report  string
		kind    memory.EventType
		summary string
	}{
		{"go test ./...", false, `Background command "CANARY" completed (exit code 0)`, "test", "Tests PASSED: go test ./..."},
		{"go test ./...", true, `Background command "CANARY" failed with exit code 1`, "test", "Tests FAILED: go test ./..."},
		{"go test | tail", false, `Background command "CANARY" completed (exit code 0)`, "test", "Tests run: go test | tail"},
		{"make", true, "", "error", "Build FAILED: make"},
		{"make", false, `Background command "CANARY" was stopped`, "build", "Build run: make"},
		{"sleep 2; exit 3", true, `Background command "exit code 0" failed with exit code 3`, "error", "Command FAILED: sleep 2; exit 3"},
		{"npm run dev", true, `Background command "CANARY" failed with exit code 143`, "", ""},
		{"./job", false, `Background command "CANARY" completed (exit code 0)`, "", ""},
	} {
		started := classify(t, ended(shell(tc.command, ""), memory.Backgrounded))
		var restored memory.Occurrence
		if err := json.Unmarshal([]byte(stored(t, started)), &restored); err != nil || started.Outcome != memory.OutcomeUnknown {
			t.Fatalf("%s started as %s: %v", tc.command, started.Outcome, err)
		}
		o, ok := activity.Conclude(restored, tc.failed, tc.report)
		if !ok || o.Type != tc.kind || o.Summary != tc.summary || strings.Contains(stored(t, o), "CANARY") {
			t.Errorf("%s: got %s", tc.command, stored(t, o))
		}
		if again, _ := activity.Conclude(o, tc.failed, tc.report); !reflect.DeepEqual(again, o) {
			t.Errorf("%s: concluded twice, got %s", tc.command, stored(t, again))
		}
	}
	if _, ok := activity.Conclude(classify(t, shell("make", "")), true, "failed with exit code 1"); ok {
		t.Error("a call that was not in the background was concluded")
	}
}
