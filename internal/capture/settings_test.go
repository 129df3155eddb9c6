package capture_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
)

func TestEachCaptureOptionReachesTheHook(t *testing.T) {
	t.Parallel()
	long := queueDecision + strings.Repeat(" The worker polls the table once a second.", 8)
	for name, tc := range map[string]struct {
		settings, prompt, reply string
		tools, kept             bool
	}{
		"off":                       {`"enabled": false`, "#remember", long, true, false},
		"patterns":                  {`"mode": "patterns"`, "Queue?", long, true, true},
		"patterns need a tool":      {`"mode": "patterns"`, "Queue?", long, false, false},
		"patterns need length":      {`"mode": "patterns"`, "Queue?", queueDecision, true, false},
		"a lower minLength":         {`"mode": "patterns", "minLength": 50`, "Queue?", queueDecision, true, true},
		"another list of patterns":  {`"mode": "patterns", "patterns": ["error"]`, "Queue?", long, true, false},
		"markers":                   {`"mode": "markers"`, "Queue?", queueDecision, false, true},
		"minLength binds auto":      {`"minLength": 2000`, "Queue?", long, true, false},
		"one's own skip marker":     {`"userOverrides": {"forceSkip": "!off"}`, "!off", long, true, false},
		"replaces the usual one":    {`"userOverrides": {"forceSkip": "!off"}`, "#skip", long, true, true},
		"one's own remember marker": {`"userOverrides": {"forceRemember": "!keep"}`, "Port 8443 !keep", "OK.", false, true},
	} {
		for _, file := range []string{".tacit/config.json", ".claude/hooks/config.json"} {
			t.Run(name+" in "+file, func(t *testing.T) {
				t.Parallel()
				u := newUser(t)
				u.WriteFile(file, "\uFEFF// mine\r\n{\"autoCapture\": {"+tc.settings+",},\r\n\r\n}")
				s := u.start("one").Prompt(tc.prompt)
				if tc.tools {
					s.Run("ls", "jobs")
				}
				u.Play(s.Reply(tc.reply))
				if memories := u.memories(); (len(memories) == 1) != tc.kept {
					t.Errorf("kept %+v", memories)
				}
			})
		}
	}
}

func TestMaxLengthCutsAtASentenceOfTheReply(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.configure(`{"autoCapture": {"maxLength": 120}}`)
	u.Play(u.start("one").Prompt(strings.Repeat("Which queue is best? ", 20)).Reply(queueDecision + " " + imageDecision + "\n\n```\nmake queue\n```"))
	if content := u.wantMemories(queueDecision)[0].Content; utf8.RuneCountInString(content) > 120 || !strings.HasSuffix(content, "together.\n[truncated]") {
		t.Errorf("got %q", content)
	}
}

func TestDebugModeExplainsOnStderrAndInTheLog(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.start("one")
	if quiet := u.Play(s.Prompt("Images?").Reply(imageDecision))[2]; quiet.Stderr != "" {
		t.Errorf("without debugMode: %q", quiet.Stderr)
	}
	u.configure(`{"autoCapture": {"debugMode": true}}`)
	wantContains(t, "stderr", u.Play(s.Prompt("Queue?").Reply(queueDecision))[1].Stderr, "[auto-capture] Storing decision memory")
	wantContains(t, "the log", u.ReadFile(".tacit/tacit.log"), "Storing decision memory")
}

func TestAnExcludedFolderIsNotCaptured(t *testing.T) {
	everyWay(t, func(_ *testing.T, u *user, play func(*scripted.Session)) {
		u.configure(`{"privacy": {"exclude": ["~/clients/*"]}}`)
		play(u.NewSession("inside", "clients/zanzibar/api").Start("startup").Prompt("#remember zanzibar").Reply(imageDecision).End())

		s := u.start("passing through").Prompt("Look at the client.")
		s.Dir = u.Path("clients/zanzibar")
		s.Fail("make zanzibar", "error: no").Reply(localeDecision)
		s.Dir = u.repo
		play(s.Prompt("Queue?").Reply(queueDecision).End())
		u.wantMemories(queueDecision)
		u.wantNoTrace("zanzibar")
	})
}

func TestADisabledShellIsNeitherCapturedNorCaughtUpNorImported(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Play(u.start("before").Prompt("Queue?").Reply(queueDecision).End())

	enabled := u.Env
	u.Env = append(slices.Clone(enabled), "TACIT_DISABLE=1")
	for _, answer := range u.Play(u.start("off").Prompt("Is the job queue on Postgres? #remember zanzibar").Reply(imageDecision)) {
		if answer.Context != "" {
			t.Errorf("recalled: %+v", answer)
		}
	}
	u.Env = enabled
	u.letTimePass()
	u.catchUp()
	u.Tacit(u.repo, "import")
	u.wantMemories(queueDecision)
	u.wantNoTrace("zanzibar")
}

func TestWhatHappensWhileCaptureIsOffIsNotCaughtUp(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.start("one")
	u.Play(s.Prompt("Queue?").Reply(queueDecision))
	u.WriteFile("shop/.tacit.json", `{"autoCapture": {"enabled": false}}`)
	u.Play(s.Prompt("Images?").Reply(imageDecision))
	u.WriteFile("shop/.tacit.json", `{}`)
	u.Play(s.Prompt("Prices?").Reply(localeDecision).End())
	u.wantMemories(queueDecision, localeDecision)
}

func TestEventsExpireButMemoriesAndFixesStay(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.configure(`{"recall": {"brief": {"enabled": false}}}`)
	s := u.start("old").Prompt("Fix it.").Fail("go test ./cart", failingTest).Edit("cart/cart.go", "a", "b").Run("go test ./cart", passingTest)
	u.WriteFile("shop/cart/cart.go", "b")
	u.Play(s.Reply("Done.").End())
	const day = 24 * 3600 * 1e6
	u.sql("UPDATE occurrences SET stored_at = stored_at - ?", int64(89*day))
	u.catchUp()
	wantEvents(t, u.session(s.ID).Events, "test fail 1", "edit pass 1", "test pass 1")

	u.sql("UPDATE occurrences SET stored_at = stored_at - ?", int64(2*day))
	u.catchUp()
	u.Play(s.Start("resume").End())
	wantEvents(t, u.session(s.ID).Events)
	u.wantMemories("Failing tests: TestTotal")
	wantContains(t, "the hint", u.Play(u.start("new").Prompt("Test.").Fail("go test ./cart", failingTest))[2].Context, "cart/cart.go")
}
