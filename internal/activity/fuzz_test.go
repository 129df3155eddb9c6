package activity_test

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/memory"
)

func FuzzClassify(f *testing.F) {
	for _, tc := range failures(f) {
		f.Add(tc.command+" | tail", tc.output, uint8(memory.Failed))
	}
	f.Add("git stash && (cd a; X=$(go test) || exit 1); if a; then b <<E; fi\nx\nE", "\x1b[31mFAIL\x1b", uint8(memory.Succeeded))
	f.Add(`docker compose exec web sh -c "uv run --with x python -m" | grep -v 'a`, "", uint8(memory.Backgrounded))
	f.Fuzz(func(t *testing.T, command, output string, ending uint8) {
		call := ended(shell(command, output), memory.Ending(ending)%(memory.Invalid+1))
		o, _ := activity.Classify(call, root, root)
		if again, _ := activity.Classify(call, root, root); !reflect.DeepEqual(o, again) {
			t.Fatalf("got %+v, then %+v", o, again)
		}
		for _, text := range []string{o.Summary, o.Command, o.Diagnostic} {
			if !utf8.ValidString(text) || strings.ContainsAny(text, "\n\r\x1b\x00") || utf8.RuneCountInString(text) > 400 {
				t.Fatalf("%q is not one short line of text", text)
			}
		}
		if o.Signature != "" && o.Diagnostic == "" || o.Type != "" && o.Summary == "" {
			t.Fatalf("incomplete: %s", stored(t, o))
		}
	})
}

func FuzzHeredoc(f *testing.F) {
	f.Add("git commit -m \"$(cat ", "", "it's\n)\"", "\n)\" && go test")
	f.Add("if ((", " | sh", "$(", "")
	f.Fuzz(func(t *testing.T, before, opening, body, after string) {
		rest := before + opening + body + after
		if strings.Contains(rest, "<") || strings.ContainsAny(opening, "\n\\") || strings.Contains(rest, "EOF") || strings.Contains(rest, "CANARY") {
			t.Skip("not the one heredoc that this test knows the extent of")
		}
		command := before + "<<'EOF' " + opening + "\nCANARY" + body + "CANARY\nEOF\n" + after
		o, _ := activity.Classify(shell(command, "Exit code 1"), root, root)
		if text := stored(t, o); strings.Contains(text, "CANARY") {
			t.Fatalf("%q left its body in %s", command, text)
		}
	})
}

func BenchmarkClassify(b *testing.B) {
	const failed = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:8: got 1998, want 1999\nFAIL\nFAIL\tshop/cart\t0.005s\n"
	chatter := strings.Repeat("2026/01/02 03:04:05 served GET /cart/items for a customer in 3ms\n", 40)
	for _, tc := range []struct {
		name string
		call memory.ToolCall
	}{
		{"edit", memory.ToolCall{Tool: "Edit", Kind: memory.ToolEdit, Path: root + "/cart/cart.go"}},
		{"look", shell("grep -rn Total . | head -40", chatter)},
		{"pass", shell("go test ./...", strings.Repeat("ok  \tshop/cart\t0.005s\n", 40))},
		{"failure", shell("cd api && go test ./... 2>&1 | tail -50", chatter+failed)},
		{"20MB", shell("./job", "Exit code 1\nerror: no disk\n"+strings.Repeat(chatter, 8000))},
	} {
		b.Run(tc.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				activity.Classify(tc.call, root, root)
			}
		})
	}
}
