package activity_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tacit/tacit/internal/memory"
)

type failure struct{ name, command, tests, diagnostic, output string }

func failures(t testing.TB) []failure {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/failures.txt")
	if err != nil {
		t.Fatal(err)
	}
	cases := make([]failure, len(archive.Files))
	for i, file := range archive.Files {
		text := string(file.Data)
		field := func(label string) (value string) {
			if rest, ok := strings.CutPrefix(text, label); ok {
				value, text, _ = strings.Cut(rest, "\n")
			}
			return value
		}
		cases[i] = failure{name: file.Name, command: field("$ "), tests: field("test: "), diagnostic: field("error: ")}
		cases[i].output = text
	}
	return cases
}

func TestFailuresAreRead(t *testing.T) {
	for _, tc := range failures(t) {
		t.Run(tc.name, func(t *testing.T) {
			plain := classify(t, shell(tc.command, "Exit code 1\n"+tc.output))
			if tests := strings.Join(plain.Failing, ", "); plain.Outcome != memory.OutcomeFail || tests != tc.tests || plain.Diagnostic != tc.diagnostic {
				t.Errorf("got %s, %q, %q\nwant fail, %q, %q", plain.Outcome, tests, plain.Diagnostic, tc.tests, tc.diagnostic)
			}
			piped := classify(t, shell(tc.command+" 2>&1 | tail -40", strings.ReplaceAll(tc.output, "\n", "\r\n")))
			if piped.Outcome != memory.OutcomeFail || piped.Signature != plain.Signature || plain.Signature == "" {
				t.Errorf("through tail: got %s, %q, signed %q for %q", piped.Outcome, piped.Diagnostic, piped.Signature, plain.Signature)
			}
		})
	}
}

func TestSignatures(t *testing.T) {
	// The outputs of a group are one error, and no two groups are.
	groups := [][]string{
		{
			"# shop\n./main.go:10:19: undefined: cart.Total",
			"# shop [shop.test]\ncmd/main.go:12:3: undefined: cart.Total\nFAIL\tshop [build failed]\nFAIL",
			"vet: ./main.go:1:1: undefined: cart.Total",
			`C:\src\shop\main.go:1:1: undefined: cart.Total`,
		},
		{"./main.go:10:19: undefined: cart.Sum"},
		{"./other.go:10:19: undefined: cart.Sum"},
		{"src/a.ts(3,5): error TS2304: Cannot find name 'x'.", "src/a.ts(30,1): error TS2304: Cannot find name 'x'.", "\x1b[96msrc/a.ts\x1b[0m:3:5 - \x1b[91merror\x1b[0m TS2304: Cannot find name 'x'."},
		{"src/a.ts(3,5): error TS2304: Cannot find name 'y'."},
		{
			"Error: open /tmp/TestA123/001/db.json: no such file", "Error: open /var/folders/x/y/T/TestA9/002/db.json: no such file",
			`Error: open C:\Users\dev\AppData\Local\Temp\a\db.json: no such file`,
		},
		{"Error: open /tmp/a/key.pem: no such file"},
		{"OSError: cannot lock '/tmp/tmpab_xyz'", "OSError: cannot lock '/tmp/tmpqrstuv'"},
		{"Error: cannot read /home/a/app/data", "Error: cannot read /Users/b/work/app/data"},
		{
			"2026-01-02T03:04:05.678Z ERROR job timed out after 30.2s (pid 41)", "2026-11-12T13:14:15Z ERROR job timed out after 1m2s (pid 9000)",
			"2026-11-12 13:14:15,120 ERROR job timed out after 31 seconds (pid 7)", "[13:14:15] ERROR job timed out after 310ms (pid 7)",
		},
		{"2026/01/02 03:04:05 cannot reach the queue", "2026/02/03 14:15:16 cannot reach the queue", "Jan 2 03:04:05 cannot reach the queue"},
		{"panic: bad pointer 0xc000012345 in 4d63aee1", "panic: bad pointer 0xc0000fff00 in 99aa00bc"},
		{"Error: order 123e4567-e89b-12d3-a456-426614174000 is lost", "Error: order 00000000-aaaa-4bbb-8ccc-dddddddddddd is lost"},
		{"Error: dial tcp 127.0.0.1:49152: refused", "Error: dial tcp 10.0.0.2:51000: refused", "Error: dial tcp [::1]:51000: refused"},
		{"Error: dial tcp 127.0.0.1:5432: refused"},
		{"Error: dial tcp 127.0.0.1:6379: refused"},
		{"SyntaxError: bad token (a.py, line 3)", "SyntaxError: bad token (a.py, line 14)"},
		{"./run.sh: line 3: DB: unbound variable", "./run.sh: line 9: DB: unbound variable"},
		{"Error: got status 404"},
		{"Error: got status 500"},
		{"Error: no route /api/users"},
		{"Error: no route /admin/users"},
		{"Error: Cannot find module '@a/core'"},
		{"Error: Cannot find module '@b/core'"},
		{"bash: line 1: jq: command not found", "(eval):1: command not found: jq", "sh: 1: jq: not found"},
		{"bash: yq: command not found"},
		{"E   assert 1 == 2\nFAILED t.py::test_a - assert 1 == 2", "FAILED t.py::test_a - assert 1 == 2"},
		{"E   assert 1 == 2\nFAILED t.py::test_b - assert 1 == 2"},
		{"--- FAIL: TestA (0.1s)\n    a_test.go:8: got 1, want 2", "=== RUN   TestA\n    a_test.go:19: got 1, want 2\n--- FAIL: TestA (0.3s)"},
		{"thread 'a' (411) panicked at src/a.rs:9:5:\nboom", "thread 'a' (7) panicked at src/a.rs:19:1:\nboom"},
	}
	owner := map[string]int{}
	for i, group := range groups {
		want := ""
		for _, output := range group {
			o := classify(t, shell("make test", "Exit code 1\n"+output))
			if want == "" {
				want = o.Signature
			}
			if other, known := owner[o.Signature]; o.Signature == "" || o.Signature != want || known && other != i {
				t.Errorf("%q, read as %q, is signed %q; its group is signed %q", output, o.Diagnostic, o.Signature, want)
			}
			owner[o.Signature] = i
		}
	}
}

func TestNoSignatureWithoutADiagnostic(t *testing.T) {
	for command, output := range map[string]string{
		"./job":       "",
		"make":        "make: *** [Makefile:2: all] Error 1",
		"npm test":    "npm error code 1\nnpm error command failed",
		"pnpm build":  " ELIFECYCLE  Command failed with exit code 1.",
		"go test":     "FAIL\nFAIL\tshop\t0.1s",
		"go run .":    "exit status 1",
		"./slow":      "Command timed out after 2m 0s",
		"ls missing":  "ls: cannot access 'missing': No such file or directory",
		"diff a b":    "< error: an old line",
		"pytest | wc": "3 failed in 0.1s",
	} {
		if o := classify(t, shell(command, "Exit code 1\n"+output)); o.Signature != "" || o.Outcome != memory.OutcomeFail {
			t.Errorf("%s: got %s, signed for %q", command, o.Outcome, o.Diagnostic)
		}
	}
}
