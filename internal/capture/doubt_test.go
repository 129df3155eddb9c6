package capture_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store/storetest"
)

const (
	privateHost  = "host-77x-eu"
	hostDecision = "We decided on " + privateHost + " for the job queue, because jobs and orders must commit together."
)

// playHooks plays a session that has no transcript.
func (u *user) playHooks(s *scripted.Session) {
	u.t.Helper()
	s.Steps = slices.DeleteFunc(s.Steps, func(step scripted.Step) bool { return step.File != "" })
	u.Play(s)
}

func (u *user) whileLocked(do func()) {
	u.t.Helper()
	db := u.database()
	if _, err := db.ExecContext(u.t.Context(), "BEGIN IMMEDIATE"); err != nil {
		u.t.Fatal(err)
	}
	u.WithHookLimit(do)
	if err := db.Close(); err != nil {
		u.t.Fatal(err)
	}
}

func TestAPromptsPrivacyHoldsThoughItsHookFoundTheStoreLocked(t *testing.T) {
	t.Parallel()
	for _, prompt := range []string{"Which host? #skip", "Use <private>" + privateHost + "</private>."} {
		t.Run(prompt, func(t *testing.T) {
			t.Parallel()
			u := installed(t)
			s := u.start("one")
			u.playHooks(s)
			u.whileLocked(func() { u.playHooks(s.Prompt(prompt)) })
			u.playHooks(s.Fail("ssh "+privateHost, "refused").Reply(hostDecision).Prompt("Images?").Reply(imageDecision).End())
			u.wantNoTrace(privateHost)
			wantContains(t, "the store", fmt.Sprint(u.memories()), imageDecision)
			wantContains(t, "doctor", u.Run(u.repo, "", "doctor").Stdout, "is lost, since its session has no transcript")
		})
	}
}

func TestSkipInEveryFormThatPeopleType(t *testing.T) {
	t.Parallel()
	u := installed(t)
	s := u.start("one")
	for _, prompt := range []string{"#skip해줘 zanzibar", "＃skip zanzibar", "＃ＳＫＩＰ zanzibar", "<private>#skip</private> zanzibar",
		"#skip why does <tacit-memory> show up, zanzibar?", "is <tacit-memory> #skip closed by </tacit-memory>, zanzibar?",
		"what is <tacit-memory>, zanzibar? #skip\nit ends in\n</tacit-memory>", "why is <system-reminder> shown? #skip And </system-reminder>, zanzibar?",
		"<ide_selection> has zanzibar #skip up to </ide_selection>", "zanzibar in <system-reminder>? #skip\n<system-reminder>\nx\n</system-reminder>",
		"看一下https://a.example/zanzibar，这个不要记录#skip", "https://a.example/zanzibar\u3000#skip", "https://a.example/zanzibar\u00a0#skip",
		"see https://a.example/zanzibar,#skip"} {
		s.Prompt(prompt).Reply(queueDecision)
	}
	u.Play(s.End())
	u.wantMemories()
	u.wantNoTrace("zanzibar")
}

func TestATornLineCostsNoSkip(t *testing.T) {
	t.Parallel()
	for name, tear := range map[string]func(prompt []byte) []byte{
		"after a torn record": func(prompt []byte) []byte {
			return append([]byte(`{"type":"last-prompt","sessionId":"ab{c`), prompt...)
		},
		"after zeros": func(prompt []byte) []byte { return append(make([]byte, 40), prompt...) },
		"torn itself": func([]byte) []byte {
			return []byte(`{"parentUuid":"p","type":"user","message":{"content":"About zanz` + "\n")
		},
	} {
		u := newUser(t)
		s := u.start("one").Prompt("Images?").Reply(imageDecision).Prompt("#skip the supplier").Reply("We decided to drop zanzibar, because its invoices were late.")
		s.Prompt("Queue?").Reply(queueDecision)
		for line := range bytes.Lines(s.Lines()) {
			if bytes.Contains(line, []byte("#skip")) {
				line = tear(line)
			}
			u.Append(s.Transcript, line)
		}
		u.Tacit(u.repo, "import")
		t.Log(name)
		u.wantMemories(imageDecision, queueDecision)
		u.wantNoTrace("zanzibar")
	}
}

func TestWithoutItsKeyNoPrivateTokenIsStored(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(string) error{
		"deleted":  os.Remove,
		"emptied":  func(path string) error { return os.Truncate(path, 0) },
		"replaced": func(path string) error { return os.WriteFile(path, []byte("another key"), 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := registered(t)
			s := u.start("one").Prompt("Use <private>" + privateHost + "</private>.").Reply("Done.")
			u.Play(s)
			if err := damage(u.Path(".tacit/" + capture.KeyFile)); err != nil {
				t.Fatal(err)
			}
			wantContains(t, "the warning", u.Play(s.Prompt("And the queue?").Reply(hostDecision))[0].Message, capture.KeyFile)
			u.Play(u.start("two").Prompt("Use <private>vault-31k-us</private>.").Reply("Done.").Prompt("Where?").Fail("ssh vault-31k-us", "refused"))
			if result := u.Run(u.repo, "", "doctor"); result.ExitCode != 1 || !strings.Contains(result.Stdout, capture.KeyFile) {
				t.Errorf("doctor: %+v", result)
			}
			u.Tacit(u.repo, "doctor", "--fix")
			u.Play(s.Prompt("Again?").Fail("ssh "+privateHost, "refused").Reply("No.").End())
			u.Play(u.start("three").Prompt("Use <private>disk-55q-ap</private>.").Reply("We decided on disk-55q-ap over cart/v2.go, because it is nearer.").End())
			u.wantNoTrace(privateHost, "vault-31k-us", "disk-55q-ap")
			wantContains(t, "the store", fmt.Sprint(u.memories()), "[private] over cart/v2.go")
		})
	}
}

func TestAHugePrivateLogCostsOnlyItself(t *testing.T) {
	var log strings.Builder
	for i := 0; log.Len() < 2<<20; i++ {
		fmt.Fprintf(&log, "request req-%07dx failed on node-%dq\n", i, i)
	}
	everyWay(t, func(_ *testing.T, u *user, play func(*scripted.Session)) {
		play(u.start("one").Prompt("Why? <private>"+log.String()+"</private>").Fail("grep req-0041234x app.log", "none").Reply("No idea.").
			Prompt("Queue?").Reply(queueDecision).End())
		u.wantMemories(queueDecision)
		u.wantNoTrace("req-0041234x")
	})
}

// stuckAgent gives up while it reads, as a hook's watchdog would.
type stuckAgent struct {
	claudecode.Agent
	service *capture.Service
}

func (a stuckAgent) Open(string, string, bool) (agent.Reader, error) {
	if _, err := a.service.SetAside(); err != nil {
		return nil, err
	}
	return nil, os.ErrDeadlineExceeded
}

func TestATranscriptThatHeldUpAHookIsLeftToTheBackground(t *testing.T) {
	t.Parallel()
	u := registered(t)
	s := u.start("one").Prompt("Queue?").Reply(queueDecision)
	u.playWithout(s)
	service := app.App{Store: storetest.Open(t, u.Path(".tacit/tacit.db")), DataDir: u.TacitDir, Settings: func(string) config.Config { return config.Default() }}.Capture()
	stuck := stuckAgent{service: service}
	service.Agents, service.Until = []agent.Agent{stuck}, time.Now().Add(time.Hour)
	if service.Sweep(t.Context(), capture.Source{Agent: stuck, Transcript: agent.Transcript{Path: s.Transcript + ".next"}}) == nil {
		t.Fatal("the transcript was not read")
	}

	u.Play(s.Hook("PreCompact", nil))
	u.wantMemories()
	wantContains(t, "doctor", u.Run(u.repo, "", "doctor").Stdout, "is set aside")
	u.Tacit(u.repo, "upkeep")
	u.wantMemories(queueDecision)
	if out := u.Run(u.repo, "", "doctor").Stdout; strings.Contains(out, "set aside") {
		t.Errorf("it is still set aside:\n%s", out)
	}
}
