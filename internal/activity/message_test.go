package activity_test

import (
	"slices"
	"testing"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/memory"
)

func TestMessagesAreReadAsTheyWereMeant(t *testing.T) {
	const message = "Round once\n\nEach line's `cents` was \"rounded\", so totals drifted."
	for command, want := range map[string][]string{
		"git add -A && git commit -m \"$(cat <<'EOF'\n" + message + "\nEOF\n)\"":                             {message},
		"git -C shop commit -q -F - <<'EOF'\n" + message + "\nEOF":                                           {message},
		"git commit -am 'Round once' -m \"Each line's \\`cents\\` was \\\"rounded\\\", so totals drifted.\"": {message},
		"gh pr create --title 'Round once' --body \"$(cat <<'EOF'\nWhy.\nEOF\n)\"":                           {"Round once\n\nWhy."},
		"git commit --message=One && git commit -m Two":                                                      {"One", "Two"},
		`git commit -m $'Round once\n\nEach line\'s ` + "`cents`" + ` was \"rounded\", so totals drifted.'`:  {message},
		"cat > /tmp/m <<'EOF'\n" + message + "\nEOF\ngit commit -F /tmp/m":                                   {message},
		"tee ./m <<'EOF'\n" + message + "\nEOF\ngit commit --file=m":                                         {message},
		"cat <<EOF >m\nWhy.\nEOF\ngh pr create -t One --body-file m":                                         {"One\n\nWhy."},
		"cat <<EOF >m\nWhy.\nEOF\ngit log >m; git commit -F m":                                               nil,
		"git commit --dry-run -m One":                                                                        nil,
		"git commit -F notes.txt":                                                                            nil,
		"git log -m commit-1":                                                                                nil,
		"echo git commit -m no":                                                                              nil,
	} {
		if got, _ := activity.Committed(memory.ToolCall{Command: command}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestOnlyACommitThatWasMadeCounts(t *testing.T) {
	const rejected = " ! [rejected] main -> main (fetch first)\nerror: failed to push some refs to 'origin'"
	for _, c := range []struct {
		command, output string
		ending          memory.Ending
		subject         string
		messages        int
	}{
		{"git commit -m One && git push", "[main 4d63aee] One\n" + rejected, memory.Failed, "One", 1},
		{"git commit -qm One && git push", rejected, memory.Failed, "One", 1},
		{"git commit -m One && git push", "lint found 2 problems", memory.Failed, "", 0},
		{"git commit -m One 2>&1 | tail -3", "lint found 2 problems", memory.Succeeded, "", 0},
		{"git commit -m One 2>&1 | tail -1", " 1 file changed, 1 insertion(+)", memory.Succeeded, "One", 1},
		{"git commit -m One || true", "nothing to commit, working tree clean", memory.Succeeded, "", 0},
		{"git commit -qm One; git status --short", "nothing to commit, working tree clean", memory.Succeeded, "", 0},
		{"git commit -qm One && git status", "nothing to commit, working tree clean", memory.Succeeded, "One", 1},
		{"git commit -qm One; git log --oneline -1", "4d63aee One", memory.Succeeded, "One", 1},
		{"git commit -m One >c.log 2>&1; git log --oneline -1", "4d63aee One", memory.Succeeded, "One", 1},
		{"git commit -m One >c.log 2>&1; git log --oneline -1", "4d63aee Earlier", memory.Succeeded, "", 0},
		{"git commit -m One; git commit -m Two", "[main 4d63aee] One\n 1 file changed\nnothing to commit", memory.Failed, "One", 1},
		{"git commit -F notes.txt", "[main (root-commit) 4d63aee] One", memory.Succeeded, "One", 0},
		{"git commit -m One && gh pr create -t Two", "[main 4d63aee] SHOP-1 One", memory.Succeeded, "SHOP-1 One", 2},
		{"gh pr create -t Two", "", memory.Succeeded, "", 1},
		{"cat commit.log", "[main 4d63aee] One", memory.Succeeded, "", 0},
		{"git commit -m One", "", memory.Refused, "", 0},
	} {
		messages, subject := activity.Committed(memory.ToolCall{Command: c.command, Output: c.output, Ending: c.ending})
		if subject != c.subject || len(messages) != c.messages {
			t.Errorf("%s, with %q: got %q and %q", c.command, c.output, subject, messages)
		}
	}
}
