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
		"git commit -F notes.txt": nil,
		"git log -m commit-1":     nil,
		"echo git commit -m no":   nil,
	} {
		if got := activity.Messages(command); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
