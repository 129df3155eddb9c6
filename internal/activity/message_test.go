package activity_test

import (
	"slices"
	"testing"

	"github.com/tacit/tacit/internal/activity"
)

func TestMessagesAreReadAsTheyWereMeant(t *testing.T) {
	const message = "Round once\n\nEach line's `cents` was \"rounded\", so totals drifted."
	for command, want := range map[string][]string{
		"git add -A && git commit -m \"$(cat <<'EOF'\n" + message + "\nEOF\n)\"":                             {message},
		"git -C shop commit -q -F - <<'EOF'\n" + message + "\nEOF":                                           {message},
		"git commit -am 'Round once' -m \"Each line's \\`cents\\` was \\\"rounded\\\", so totals drifted.\"": {message},
		"gh pr create --title 'Round once' --body \"$(cat <<'EOF'\nWhy.\nEOF\n)\"":                           {"Round once\n\nWhy."},
		"git commit --message=One; git commit -m Two":                                                        {"One", "Two"},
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
		if got := activity.Messages(command); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
