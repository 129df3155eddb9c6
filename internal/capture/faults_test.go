package capture_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/testenv"
)

// killAfter runs a command, and kills it after a delay if it is still running. It reports whether it had to.
func killAfter(t *testing.T, command *exec.Cmd, delay time.Duration) bool {
	t.Helper()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(delay, func() { _ = command.Process.Kill() }).Stop()
	return command.Wait() != nil
}

func (u *user) hookCommand(step scripted.Step) *exec.Cmd {
	command := u.Command(".", "hook")
	command.Stdin = bytes.NewReader(step.Payload)
	return command
}

func (u *user) wantEachEventOnce(sessionID string, n int) {
	u.t.Helper()
	wantEvents(u.t, u.session(sessionID).Events, slices.Repeat([]string{"write pass 1"}, n)...)
	var verdict string
	if err := u.database().QueryRowContext(u.t.Context(), "PRAGMA integrity_check").Scan(&verdict); err != nil || verdict != "ok" {
		u.t.Errorf("integrity_check: %q, %v", verdict, err)
	}
}

func TestManyHooksAtOnceOnANewDatabase(t *testing.T) {
	u := newUser(t)
	s := u.NewSession("one", u.repo)
	s.Now = s.Now.Add(time.Minute) // after the database is made, however long that takes
	s.Prompt("Write them all.")
	for i := range 32 {
		s.Write(fmt.Sprint("file", i), "x")
	}
	u.Append(s.Transcript, s.Lines())
	var hooks sync.WaitGroup
	for _, step := range s.Steps {
		if command := u.hookCommand(step); step.Event == "PostToolUse" {
			hooks.Go(func() {
				if out, err := command.CombinedOutput(); err != nil || len(out) > 0 {
					t.Errorf("%v: %s", err, out)
				}
			})
		}
	}
	hooks.Wait()
	u.wantNoFaults()
	u.wantEachEventOnce(s.ID, 32)
}

func TestAThousandHooksKilledAtRandom(t *testing.T) {
	t.Parallel()
	u := installed(t)
	const turns, writes = 100, 8
	s := u.NewSession("one", u.repo)
	for turn := range turns {
		s.Prompt("Go on.")
		for i := range writes {
			s.Write(fmt.Sprint("file", turn, "-", i), "x")
		}
		s.Reply("Done.")
	}
	// The delay follows the machine's speed, so that about half of the hooks die, at any point of their work.
	random, typical, killed := rand.New(rand.NewPCG(1, 1)), 5*time.Millisecond, 0
	for _, step := range s.Steps {
		switch {
		case step.File != "":
			u.Append(step.File, step.Line)
		case killAfter(t, u.hookCommand(step), time.Duration((0.4+1.2*random.Float64())*float64(typical))):
			killed++
			typical += typical / 20
		default:
			typical -= typical / 20
		}
	}
	if killed < 300 || killed > 700 {
		t.Errorf("%d hooks were killed", killed)
	}
	u.Run(u.repo, "", "doctor", "--fix")
	u.wantEachEventOnce(s.ID, turns*writes)
}

// wantDiagnosis checks that a whole session's hooks tell the user of a fault exactly once, and that doctor names it.
func (u *user) wantDiagnosis(s *scripted.Session, cause string) {
	u.t.Helper()
	var messages []string
	for _, answer := range u.Play(s) {
		if strings.HasPrefix(answer.Message, "Tacit: ") { // a warning, and not a notice of what was kept
			messages = append(messages, answer.Message)
		}
	}
	if len(messages) != 1 || !strings.Contains(messages[0], cause) {
		u.t.Errorf("want one message with %q, got %q", cause, messages)
	}
	if doctor := u.Run(u.repo, "", "doctor"); doctor.ExitCode != 1 || !strings.Contains(doctor.Stdout, cause) {
		u.t.Errorf("doctor does not name %q: %+v", cause, doctor)
	}
}

// registered is a user for whom doctor finds no fault.
func registered(t *testing.T) *user {
	t.Helper()
	u := newUser(t)
	u.Tacit(u.repo, "install")
	u.Tacit(u.repo, "doctor")
	return u
}

func decide(u *user) *scripted.Session {
	return u.start("one").Prompt("Queue?").Edit("a.go", "a", "b").Reply(queueDecision).End()
}

func TestALockedStoreIsCaughtUpLater(t *testing.T) {
	t.Parallel()
	u := registered(t)
	u.whileLocked(func() { u.wantDiagnosis(decide(u), "locked") })
	u.catchUp()
	u.wantMemories(queueDecision)
}

func TestAStoreThatCannotBeUsedIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		spoil func(sound string) string
		cause string
	}{
		"not a database": {func(string) string { return strings.Repeat("my notes\n", 1000) }, "corrupt"},
		"damaged pages":  {func(sound string) string { return sound[:100] + strings.Repeat("\xff", len(sound)-100) }, "corrupt"},
		"a newer format": {func(sound string) string { return sound[:60] + "\x00\x00\x03\xe7" + sound[64:] }, "newer Tacit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := registered(t)
			spoilt := tc.spoil(u.ReadFile(".tacit/tacit.db"))
			u.WriteFile(".tacit/tacit.db", spoilt)
			u.wantDiagnosis(decide(u), tc.cause)
			if u.ReadFile(".tacit/tacit.db") != spoilt {
				t.Error("the file was changed")
			}
		})
	}
}

func TestUnreadablePrivacySettingsStopCaptureUntilMended(t *testing.T) {
	t.Parallel()
	for settings, cause := range map[string]string{
		"{\n\"privacy\": {":                     "line 2",
		`{"privacy": {"exclude": "~/clients"}}`: "privacy.exclude",
		`{"privacy": {"exlude": ["~/shop"]}}`:   "privacy.exlude",
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			u := registered(t)
			u.configure(settings)
			u.wantDiagnosis(decide(u), cause)
			u.wantNoTrace("Postgres")
			if u.ReadFile(".tacit/config.json") != settings {
				t.Error("the settings were changed")
			}
			u.configure("{}")
			u.catchUp()
			u.wantMemories(queueDecision)
		})
	}
}

func TestAnotherInvalidSettingIsNamedAndCaptureGoesOn(t *testing.T) {
	t.Parallel()
	u := registered(t)
	u.configure(`{"autoCapture": {"minLength": "long"}}`)
	u.wantDiagnosis(decide(u), "autoCapture.minLength")
	u.wantMemories(queueDecision)
}

func TestBadInputEndsQuietly(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const stop = `{"hook_event_name":"Stop","session_id":"s"`
	for _, stdin := range []string{
		"", "\n", stop, "hello", "[]", "null", "\xff\xfe{\x00", `{"hook_event_name":7}`, strings.Repeat("[", 1e5),
		`{"hook_event_name":"Teleport","session_id":"s"}`, stop + `,"novelty":{"a":[1]},"last_assistant_message":{}}`,
		`{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash","tool_input":"ls","tool_response":3}`,
	} {
		for _, args := range [][]string{{"hook"}, {"hook", "--no-such-flag", "extra"}} {
			if result := u.Run(".", stdin, args...); result != (testenv.Result{}) {
				t.Errorf("%.60q with %v: %+v", stdin, args, result)
			}
		}
	}
}

func TestStdinThatIsNeverClosed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	stop := u.NewSession("one", u.repo).Reply(queueDecision).Steps[0].Payload
	send := func(sent []byte) {
		command := u.Command(".", "hook")
		stdin, err := command.StdinPipe()
		if err == nil {
			_, err = stdin.Write(sent)
		}
		if result := u.Finish(command); err != nil || result.ExitCode != 0 || result.Stderr != "" {
			t.Errorf("%v: %+v", err, result)
		}
	}
	u.WithHookLimit(func() { send(stop[:20]) })
	send(stop)
	u.wantMemories(queueDecision)
}
