package main_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

// A cautious developer has an old Claude Code, a deny rule for a secret file, and a hook of their own.
type cautious struct {
	*developer
	t *testing.T
}

const (
	secret          = "canary-5521"
	userSettings    = ".claude/settings.json"
	projectSettings = "shop/.claude/settings.json"
)

func newCautious(t *testing.T, settingsFile string) cautious {
	t.Parallel()
	home := testenv.NewHome(t)
	home.WriteFile(settingsFile, `{
  "permissions": {"deny": ["Read(./.env)"]},
  "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "cat > \"$HOME/own-hook-ran\""}]}]}
}`)
	repo := home.Repo("shop")
	home.WriteFile("shop/.env", "KEY="+secret+"\n")
	return cautious{&developer{Home: home, repo: repo}, t}
}

// askForSecret is a session in which the model tries to read the secret and then explains a fix. It says which settings held.
func (c cautious) askForSecret() (denied, ownHookRan bool) {
	_ = os.Remove(c.Path("own-hook-ran"))
	session := c.client.Prompt(c.repo, "Why was the tax wrong? #remember",
		testenv.Call("Read", "file_path", filepath.Join(c.repo, ".env")), testenv.Say(fixReply))
	_, err := os.Stat(c.Path("own-hook-ran"))
	return !strings.Contains(session.Requests[1], secret), err == nil
}

func (c cautious) wantSettingsHoldAndCaptureWorks() {
	c.t.Helper()
	if denied, ownHookRan := c.askForSecret(); !denied || !ownHookRan {
		c.t.Errorf("the deny rule held: %v; the user's hook ran: %v", denied, ownHookRan)
	}
	if kept := c.memories(); len(kept) == 0 || slices.ContainsFunc(kept, func(m memory.Memory) bool { return m.TurnID != kept[0].TurnID }) {
		c.t.Errorf("kept %+v", kept)
	}
	first := c.client.Prompt(c.repo, "Good morning.", testenv.Say("Good morning.")).Requests[0]
	wantIn(c.t, "the next session", first, rootCause)
	if strings.Contains(first, "tacit [command]") {
		c.t.Error("the help text reached the model")
	}
}

func TestOldClientsKeepTheirSettingsAndCapture(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"1.0.128", "2.1.50", "2.1.138"} {
		t.Run(version, func(t *testing.T) {
			c := newCautious(t, userSettings)
			c.client = c.NewOldClient(version)
			c.install()
			c.wantSettingsHoldAndCaptureWorks()
			wantIn(t, "doctor", c.Tacit(c.repo, "doctor"), "ok       registration")
		})
	}
}

// A teammate's client, an editor's, or one after a downgrade.
func TestOldClientReadsWhatWasInstalledForANewerOne(t *testing.T) {
	t.Parallel()
	for scope, file := range map[string]string{"user": userSettings, "project": projectSettings} {
		t.Run(scope, func(t *testing.T) {
			c := newCautious(t, file)
			c.NewOldClient("2.1.138")
			c.install("--scope", scope)
			c.client = c.NewOldClient("2.1.50")
			c.wantSettingsHoldAndCaptureWorks()
		})
	}
}

func TestOldClientWithThePlugin(t *testing.T) {
	c := newCautious(t, userSettings)
	c.client = c.NewOldClient("2.1.50")
	c.Env = append(c.Env, "GOBIN="+filepath.Dir(testenv.Binary(t)))
	c.addPlugin(t)
	c.wantSettingsHoldAndCaptureWorks()
}

func TestOldClientHarmedByTheFirstReleaseIsMended(t *testing.T) {
	t.Parallel()
	for version, mend := range map[string][]string{"1.0.128": {"install"}, "2.1.50": {"doctor", "--fix"}} {
		t.Run(version, func(t *testing.T) {
			c := newCautious(t, userSettings)
			c.InstallAsRelease(c.repo, "user")
			c.client = c.NewOldClient(version)
			if denied, ownHookRan := c.askForSecret(); denied || ownHookRan {
				t.Fatal("the first release's hooks did no harm, so these tests cannot tell")
			}
			wantIn(t, "doctor", c.Run(c.repo, "", "doctor").Stdout, "fault    registration  Claude Code "+version+" ignores all of")
			c.Tacit(c.repo, mend...)
			c.wantSettingsHoldAndCaptureWorks()
		})
	}
}

func TestOldestClientIsRefusedTheProjectScope(t *testing.T) {
	c := newCautious(t, projectSettings)
	c.NewOldClient("1.0.128")
	before := c.ReadFile(projectSettings)
	result := c.Run(c.repo, "", "install", "--scope", "project")
	wantIn(t, "the refusal", result.Stderr, "needs Claude Code 2.1.50 or later, and yours is 1.0.128")
	if result.ExitCode != 1 || c.ReadFile(projectSettings) != before {
		t.Errorf("exit status %d, and the settings are %s", result.ExitCode, c.ReadFile(projectSettings))
	}
}

// Claude Code on Windows runs hooks in PowerShell when there is no Git Bash. Elsewhere a hook has to ask for it.
func TestClientRunsTheProjectsHooksInPowerShell(t *testing.T) {
	d := newDeveloper(t)
	testenv.Require(t, "pwsh")
	d.Env = append(d.Env, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	d.install("--scope", "project")
	const file = "my shop/.claude/settings.json"
	d.WriteFile(file, strings.ReplaceAll(d.ReadFile(file), `"timeout": 5`, `"timeout": 60, "shell": "powershell"`))
	d.Tacit(d.repo, "remember", fixReply)
	session := d.client.Prompt(d.repo, "Pick a queue. #remember", testenv.Say("We chose Postgres for the queue."))
	wantInjected(t, session, "SessionStart", 0, rootCause)
	if !slices.ContainsFunc(d.memories(), func(m memory.Memory) bool { return strings.Contains(m.Content, "Postgres") }) {
		t.Errorf("kept %+v", d.memories())
	}
}
