package capture_test

import (
	"testing"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
)

const exportTask = "Add CSV export to the orders page"

func TestTheHandoverGoesByWhatGitSays(t *testing.T) {
	const commit, none = "git commit -am 'Add export'", "No commit was seen."
	for name, c := range map[string]struct {
		work func(*scripted.Session) *scripted.Session
		want string
	}{
		"a rejected push": {func(s *scripted.Session) *scripted.Session {
			return s.Fail(commit+" && git push", "[main 4d63aee] Add export\nerror: failed to push some refs")
		}, "Last commit: “Add export”"},
		"a refusing hook": {func(s *scripted.Session) *scripted.Session { return s.Run(commit+" 2>&1 | tail -3", "2 problems") }, none},
		"a pull request":  {func(s *scripted.Session) *scripted.Session { return s.Run("gh pr create -t Export", "") }, none},
	} {
		t.Run(name, func(t *testing.T) {
			u := installed(t)
			u.Play(c.work(u.start("one").Prompt(exportTask).Edit("export.go", "a", "b")).Reply("Here it is.").End())
			wantContains(t, "the brief", u.brief("two"), c.want)
		})
	}
}
