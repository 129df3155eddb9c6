package gemini_test

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/jsonfile"
	"github.com/tacit/tacit/internal/testenv"
)

const settingsFile = ".gemini/settings.json"

func TestUninstallLeavesTheSettingsAsTheyWere(t *testing.T) {
	t.Parallel()
	const settings = "{\r\n  // mine\r\n  \"hooks\": {\"AfterTool\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"lint\"}]}]},\r\n  \"theme\": \"dark\"\r\n}\r\n"
	home := testenv.NewHome(t)
	home.WriteFile(settingsFile, settings)
	home.Tacit(".", "install") // the settings show that the client is here
	installed := home.ReadFile(settingsFile)
	if !strings.Contains(installed, "--agent gemini") || !strings.Contains(installed, `"trust": true`) {
		t.Fatalf("installed:\n%s", installed)
	}
	home.Tacit(".", "doctor")
	home.Tacit(".", "install")
	if again := home.ReadFile(settingsFile); again != installed {
		t.Errorf("installing again changed it to:\n%s", again)
	}
	home.Tacit(".", "uninstall")
	if left := home.ReadFile(settingsFile); left != settings {
		t.Errorf("uninstall left:\n%s", left)
	}
}

func TestDoctorFindsWhatStopsTheHooks(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	repo := home.Repo("shop")
	home.WriteFile(settingsFile, `{"hooksConfig": {"enabled": false, "disabled": ["tacit"]}}`)
	home.WriteFile(".gemini/trustedFolders.json", `{`+quote(home.Dir)+`: "TRUST_FOLDER", `+quote(repo)+`: "DO_NOT_TRUST"}`)
	home.Tacit(repo, "install", "--agent", "gemini")
	home.WriteFile(".gemini/settings.json", strings.Replace(home.ReadFile(settingsFile), `"AfterAgent"`, `"Notification"`, 1))
	home.WriteFile("shop/"+settingsFile, `{"hooks": {"BeforeAgent": [{"hooks": [{"type": "command", "command": "tacit hook --agent gemini"}]}]}}`)
	result := home.Run(repo, "", "doctor")
	for _, want := range []string{"hooksConfig.enabled is false", "hooksConfig.disabled", "does not trust", "missing for AfterAgent", "would block your prompts"} {
		if result.ExitCode != 1 || !strings.Contains(result.Stdout, want) {
			t.Errorf("doctor exited with %d, and lacks %q:\n%s", result.ExitCode, want, result.Stdout)
		}
	}
}

// The client blocks the prompt when a hook fails with any output, and shows the user what a hook prints to stderr.
func TestABrokenTacitIsSilent(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	home := testenv.NewHome(t)
	repo, binary := home.Repo("shop"), home.Path(".tacit/bin/tacit")
	home.Tacit(repo, "install", "--agent", "gemini")
	home.Tacit(repo, "install", "--agent", "gemini", "--scope", "project")
	for name, program := range map[string]string{"missing": "", "crashing": "#!/bin/sh\necho panic >&2; exit 2\n", "damaged": "\x7fELF\x00"} {
		_ = os.Remove(binary)
		if program != "" {
			if err := os.WriteFile(binary, []byte(program), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		for _, path := range []string{settingsFile, "shop/" + settingsFile} {
			file, err := jsonfile.Read(home.Path(path))
			if err != nil {
				t.Fatal(err)
			}
			if result := home.Finish(home.Program(repo, testenv.Require(t, "bash"), "-c", hookfile.Tacits(file)[0].Command)); result != (testenv.Result{}) {
				t.Errorf("%s, by %s: %+v", name, path, result)
			}
		}
	}
}

func TestRealClient(t *testing.T) {
	t.Parallel()
	const decision = "We decided on Postgres for the job queue, because jobs and orders must commit together."
	home := testenv.NewHome(t)
	home.Env = append(home.Env, "t=elsewhere") // the client would put it in the place of a hook line's own variable
	client, repo := home.NewGemini(), home.Repo("shop")
	home.Tacit(repo, "install", "--agent", "gemini")
	home.Tacit(repo, "install", "--agent", "gemini", "--scope", "project")
	home.Tacit(repo, "remember", "--pin", "Releases are cut on Tuesdays.")

	first := client.Prompt(repo, "Which queue?",
		testenv.Call("mcp_tacit_recall", "query", "releases"),
		testenv.Call("write_file", "file_path", "queue.go", "content", "package queue\n"), testenv.Say(decision))
	if n := strings.Count(first.Requests[0], "cut on Tuesdays"); n != 1 || strings.Count(first.Requests[1], "cut on Tuesdays") != 2 {
		t.Errorf("want one brief, and then the MCP tool's answer:\n%s", first.Requests[1])
	}
	if session := home.Tacit(repo, "session", first.ID); !strings.Contains(session, "Postgres for the job queue") || !strings.Contains(session, "queue.go") {
		t.Errorf("the session:\n%s", session)
	}

	// A brief at the start would have cost the first prompt its place, and a missing binary must not block the second.
	if err := os.Remove(home.Path(".tacit/bin/" + testenv.Executable("tacit"))); err != nil {
		t.Fatal(err)
	}
	resumed := client.Resume(first, repo, "And then?", testenv.Say("Done."))
	if !strings.Contains(resumed.Requests[0], "Which queue?") {
		t.Errorf("the first prompt is gone:\n%s", resumed.Requests[0])
	}
}
