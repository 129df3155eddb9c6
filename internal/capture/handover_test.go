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

func TestWhatComesBeforeTheTaskDoesNotHideIt(t *testing.T) {
	for _, prompts := range [][]string{
		{"Don't commit unless I ask. " + exportTask},
		{"Always use pnpm in this repo. Now add CSV export to the orders page"},
		{"Don't touch the billing tests for now.\n\n" + exportTask},
		{"Always use pnpm in this repo.", exportTask},
		{"#remember the staging database is reset every Monday", exportTask},
	} {
		u := installed(t)
		s := u.start("one")
		for _, prompt := range prompts[:len(prompts)-1] {
			s.Prompt(prompt).Reply("OK.")
		}
		u.Play(s.Prompt(prompts[len(prompts)-1]).Edit("export.go", "a", "b").Reply("Here it is.").End())
		if title := u.sessions()[0].Title; title != exportTask {
			t.Errorf("%q: the title is %q", prompts, title)
		}
		wantContains(t, "the brief", u.brief("two"), "The task was “"+exportTask+"”")
	}
}

func TestARuleOrAStatementToRememberIsNoNewWork(t *testing.T) {
	u := installed(t)
	const task = "Don't show the cookie banner on phones"
	u.Play(u.start("one").Prompt(task).Edit("banner.go", "a", "b").Reply("Here it is.").End())
	u.Play(u.start("two").Prompt("#remember the staging database is reset every Monday").Reply("Done.").
		Prompt("Always use pnpm in this repo.").Reply("I will use pnpm for every install in the repository.").End())
	wantContains(t, "the brief", u.brief("three"), "The task was “"+task+"”")
}
