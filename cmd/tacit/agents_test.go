package main_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

// A realAgent is one agent's real client, with the calls by which its model runs a command and writes a file.
type realAgent struct {
	name   string
	prompt func(dir, prompt string, script ...testenv.Reply) testenv.Session
	run    func(command string) testenv.Reply
	write  func(path, content string) testenv.Reply
}

func codexRun(command string) testenv.Reply {
	return testenv.Reply{Tool: "exec_command", Input: map[string]any{"cmd": command, "yield_time_ms": 30_000}}
}

func codexWrite(path, content string) testenv.Reply {
	return testenv.Reply{Tool: "apply_patch", Input: "*** Begin Patch\n*** Add File: " + path + "\n+" + content + "\n*** End Patch\n"}
}

// A task is a check that fails until a file is written, and a decision that is made on the way.
type task struct{ check, failure, file, question, decision, reason string }

func (k task) command() string { return "sh " + k.check + "/test.sh" }

func TestClientsShareOneMemory(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	repo := home.Repo("shop")
	claude, codex, gemini, opencode := home.NewClient(), home.NewCodex(), home.NewGemini(), home.NewOpenCode()
	agents := []realAgent{
		{"claude", claude.Prompt,
			func(command string) testenv.Reply { return testenv.Call("Bash", "command", command) },
			func(path, content string) testenv.Reply {
				return testenv.Call("Write", "file_path", path, "content", content)
			}},
		{"codex", codex.Prompt, codexRun, codexWrite},
		{"gemini", gemini.Prompt,
			func(command string) testenv.Reply { return testenv.Call("run_shell_command", "command", command) },
			func(path, content string) testenv.Reply {
				return testenv.Call("write_file", "file_path", path, "content", content)
			}},
		{"opencode", opencode.Prompt,
			func(command string) testenv.Reply {
				return testenv.Call("bash", "command", command, "description", "Run it")
			},
			func(path, content string) testenv.Reply {
				return testenv.Call("write", "filePath", path, "content", content)
			}},
	}
	tasks := []task{
		{"tax", "Error: the rate for Bavaria is not a number", "rates.conf", "Should the job queue move from Postgres to Redis?",
			"We chose Postgres for the job queue instead of Redis", "jobs and orders must commit together"},
		{"mail", "Error: template welcome has no subject line", "subjects.conf", "Should we resize images during the upload or in a worker?",
			"We decided to resize images in a worker instead of during the upload", "requests must return within a second"},
		{"stock", "Error: warehouse Hamburg lacks an opening balance", "balances.conf", "Should we store prices per locale or convert the currency?",
			"We decided to store prices per locale instead of converting the currency", "marketing wants round numbers"},
		{"login", "Error: signing algorithm is unset for tokens", "signing.conf", "Should invoices be archived as PDF or rendered again?",
			"We decided to archive invoices as PDF instead of rendering them again", "auditors need the exact original"},
	}
	for _, k := range tasks {
		home.WriteFile("shop/"+k.check+"/test.sh", fmt.Sprintf("test -e %s && echo ok && exit\necho '%s' >&2\nexit 1\n", k.file, k.failure))
	}
	for _, dir := range []string{".claude", ".local/share/opencode"} { // as if they had run before
		home.WriteFile(dir+"/used", "")
	}
	wantIn(t, "install", home.Tacit(repo, "install"), "Claude Code, Codex, Gemini CLI or OpenCode")
	home.TrustCodexHooks(codex, repo)
	home.Tacit(repo, "config", "set", "recall.brief.enabled", "false") // or the brief would say it all first

	// Each agent meets the error that the one before it fixed, and then does a task of its own. The first comes round again.
	for i, a := range append(agents, agents[0]) {
		prompt, script := "Make the check pass.", []testenv.Reply{testenv.Say("Done.")}
		if i < len(tasks) {
			k := tasks[i]
			script = []testenv.Reply{a.run(k.command()), a.write(filepath.Join(repo, k.file), "on"), a.run(k.command()), testenv.Say(k.decision + ", because " + k.reason + ".")}
		}
		if i == 0 {
			a.prompt(repo, prompt, script...)
			continue
		}
		earlier := tasks[i-1]
		home.Git(repo, "clean", "-fq", earlier.file)
		requests := a.prompt(repo, earlier.question, slices.Insert(script, 0, a.run(earlier.command()))...).Requests
		wantIn(t, a.name+"'s first request", requests[0], earlier.reason)
		if strings.Count(requests[1], earlier.file) <= strings.Count(requests[0], earlier.file) {
			t.Errorf("%s was not told that %s fixed the error in %s", a.name, earlier.file, agents[i-1].name)
		}
	}
	for i, a := range agents {
		var kept []memory.Memory
		home.JSON(&kept, repo, "list", "--agent", a.name)
		if !slices.ContainsFunc(kept, func(m memory.Memory) bool { return strings.Contains(m.Content, tasks[i].reason) }) {
			t.Errorf("%s's decision is not among its memories: %+v", a.name, kept)
		}
	}
	if report := home.Tacit(repo, "doctor"); strings.Contains(report, "fired") || strings.Contains(report, "trusted") {
		t.Errorf("doctor:\n%s", report)
	}
}

func TestCodexRunsTheHooksOnceTheyAreTrusted(t *testing.T) {
	t.Parallel()
	const rule, fact = "Deploys run on Tuesdays only, because support is off at weekends.", "Staging needs the office VPN."
	home := testenv.NewHome(t)
	repo, codex := home.Repo("my shop"), home.NewCodex()
	home.Tacit(repo, "remember", rule)
	wantIn(t, "install", home.Tacit(repo, "install", "--agent", "codex"), "trust")

	if strings.Contains(codex.Prompt(repo, "Good morning.", testenv.Say("Good morning.")).Requests[0], rule) {
		t.Error("the hooks ran before they were trusted")
	}
	report := home.Run(repo, "", "doctor")
	wantIn(t, "doctor", report.Stdout, "are not trusted")
	wantIn(t, "doctor", report.Stdout, "Codex's hooks have never fired")

	home.TrustCodexHooks(codex, repo)
	session := codex.Prompt(repo, "Note this.", testenv.Call("mcp__tacit__remember", "content", fact),
		codexRun(testenv.Binary(t)+" remember 'Invoices are numbered per year.'"), testenv.Say("Noted."))
	wantIn(t, "the brief", session.Requests[0], rule)
	wantIn(t, "remember's result", session.Requests[1], "Remembered as")
	var kept []memory.Memory
	home.JSON(&kept, repo, "list", "--agent", "codex")
	if len(kept) != 2 || slices.ContainsFunc(kept, func(m memory.Memory) bool { return m.SourceRef != session.ID || m.Vouched }) {
		t.Fatalf("want what the tool and the command kept as the agent's own words: %+v", kept)
	}
	session = codex.Resume(session, repo, "Forget it.", testenv.Call("mcp__tacit__forget", "id", kept[0].ID), testenv.Say("Done."))
	wantIn(t, "forget's result", session.Requests[1], "Retired")
	if report := home.Tacit(repo, "doctor"); strings.Contains(report, "fired") || strings.Contains(report, "trusted") {
		t.Errorf("doctor:\n%s", report)
	}

	// A binary that crashes, or is gone, must not cost the user the prompt.
	home.WriteFile(".tacit/bin/tacit", "#!/bin/sh\nexit 2\n")
	codex.Prompt(repo, "Are you there?", testenv.Say("Yes."))
}
