package cli_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/testenv"
)

func TestAPauseKeepsItsTurnsOutForGood(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	repo := home.Repo("shop")
	home.Tacit(repo, "remember", "Jobs are queued in Postgres, because a job and its order must commit together.")
	s := home.NewSession("running", repo)
	s.Tick = time.Microsecond
	home.Play(s.Start("startup"))

	home.Tacit(".", "pause")
	s.Now = time.Now()
	home.Play(s.Prompt("Whom do we buy? #remember").Reply("We decided to buy Zanzibar Ltd."))
	unwatched(home, home.NewSession("unhooked", repo), "We decided to close the Quito office.")
	if answer := home.Play(home.NewSession("new", repo).Start("startup"))[0]; answer.Context != "" || !strings.Contains(answer.Message, "tacit resume") {
		t.Errorf("a session that starts in a pause got %+v", answer)
	}
	wantText(t, home.Run(".", "", "doctor").Stdout, "paused")

	wantText(t, home.Tacit(".", "resume"), "Resumed")
	s.Now = time.Now()
	home.Play(s.Prompt("When do we deploy? #remember").Reply("We decided to deploy on Tuesdays.").End())
	home.Tacit(".", "import")
	wantText(t, home.Tacit(repo, "export"), "Tuesdays")
	if files := append(home.FilesHolding("Zanzibar"), home.FilesHolding("Quito")...); files != nil {
		t.Errorf("what was said in the pause is in %v", files)
	}
	wantText(t, home.Play(home.NewSession("later", repo).Start("startup"))[0].Context, "Postgres")

	wantText(t, home.Tacit(".", "pause", "--for", "1d"), "Paused")
	wantText(t, home.Run(".", "", "pause", "--for", "soon").Stderr, "such as 30m")
	home.Tacit(".", "pause", "--for", "1ms")
	wantText(t, home.Tacit(".", "resume"), "not paused")
}

func TestDoctorNoticesHooksThatNeverFire(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	repo := home.Repo("shop")
	home.Tacit(".", "install")
	unwatched(home, home.NewSession("missed", repo), "We decided to deploy on Tuesdays.")
	wantText(t, home.Tacit(".", "doctor", "--fix"), "Claude Code's hooks have never fired")
	home.Play(home.NewSession("next", repo).Start("startup"))
	if out := home.Tacit(".", "doctor"); strings.Contains(out, "fired") {
		t.Errorf("after a hook has fired:\n%s", out)
	}
}
