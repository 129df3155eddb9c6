package opencode_test

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

const pluginFile = ".config/opencode/plugins/tacit.js"

func TestInstall(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.WriteFile(".local/share/opencode/log/1.log", "") // the client has run here
	home.WriteFile(pluginFile, "export const Mine = async () => ({})\n")
	if result := home.Run(".", "", "install"); result.ExitCode == 0 || !strings.Contains(result.Stderr, "is another plugin") {
		t.Errorf("over another plugin: %+v", result)
	}
	home.Tacit(".", "uninstall")
	if !strings.Contains(home.ReadFile(pluginFile), "Mine") {
		t.Error("another plugin was changed")
	}

	home.WriteFile(pluginFile, "")
	home.Tacit(".", "install")
	plugin := home.ReadFile(pluginFile)
	if !strings.Contains(plugin, `const installed = ".tacit/bin/tacit`) {
		t.Errorf("the plugin does not name the binary from the home:\n%s", plugin)
	}
	const stale = "is not the plugin of this version"
	home.WriteFile(pluginFile, "\uFEFF"+strings.ReplaceAll(plugin, "\n", "\r\n"))
	if report := home.Tacit(".", "doctor"); strings.Contains(report, stale) {
		t.Errorf("with CRLF:\n%s", report)
	}
	home.WriteFile(pluginFile, plugin+"// older\n")
	if report := home.Tacit(".", "doctor"); !strings.Contains(report, stale) {
		t.Errorf("with another version:\n%s", report)
	}
	home.Tacit(".", "uninstall")
	if home.ReadFile(pluginFile) != "" {
		t.Error("uninstall left the plugin")
	}
}

// driver calls the plugin's handlers as the client does. It fails on an exception, and prints the prompt's parts.
const driver = `import { Tacit } from "./tacit.mjs"
const plugin = await Tacit({ directory: process.cwd(), client: { session: { get: async () => ({ data: {} }) } } })
const output = { message: { id: "msg_1" }, parts: [{ id: "prt_1", type: "text", text: "x".repeat(1 << 20) }] }
await plugin["chat.message"]?.({ sessionID: "ses_1" }, output)
for (const handler of Object.values(plugin)) await handler()
console.log(output.parts.map((part) => part.id).join())
process.exit()
`

func TestABrokenTacitNeverFailsAPrompt(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	node := testenv.Require(t, "node")
	for name, c := range map[string]struct{ program, parts string }{
		"working":  {"#!/bin/sh\necho '{\"context\":\"c\",\"notice\":\"n\"}'\n", "prt_1,prt_1t"},
		"missing":  {"", "prt_1"},
		"crashing": {"#!/bin/sh\necho panic; kill -9 $$\n", "prt_1"},
		"damaged":  {"#!/no/such/interpreter\n", "prt_1"},
		"stuck":    {"#!/bin/sh\nexec sleep 20\n", "prt_1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := testenv.NewHome(t)
			source, err := os.ReadFile("plugin.js")
			if err != nil {
				t.Fatal(err)
			}
			home.WriteFile("tacit.mjs", string(source))
			if c.program != "" {
				if err := os.Chmod(home.WriteFile(".tacit/bin/tacit", c.program), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			if result := home.Finish(home.Program(".", node, home.WriteFile("driver.mjs", driver))); result != (testenv.Result{Stdout: c.parts + "\n"}) {
				t.Errorf("%+v", result)
			}
		})
	}
}

func TestRealClient(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	client, repo := home.NewOpenCode(), home.Repo("shop")
	home.Tacit(repo, "install", "--agent", "opencode")
	home.Tacit(repo, "install", "--agent", "opencode", "--scope", "project")
	home.Tacit(repo, "remember", "--pin", "Releases are cut on Tuesdays.")

	first := client.Prompt(repo, "Never use Redis here. Which queue?",
		testenv.Call("tacit_recall", "query", "releases"),
		testenv.Call("write", "filePath", "queue.go", "content", "package queue\n"), testenv.Say(queueDecision))
	if n := strings.Count(first.Requests[0], "cut on Tuesdays"); n != 1 || strings.Count(first.Requests[1], "cut on Tuesdays") != 2 {
		t.Errorf("want one brief, and then the MCP tool's answer:\n%s", first.Requests[1])
	}
	session := home.Tacit(repo, "session", first.ID)
	if !strings.Contains(session, "Postgres for the job queue") || !strings.Contains(session, "queue.go") || !strings.Contains(session, "Ended") {
		t.Errorf("the session:\n%s", session)
	}
	if rules := home.Tacit(repo, "list", "--type", "rule", "--json"); strings.Contains(rules, "Redis") {
		t.Errorf("a script's prompt became the user's rule:\n%s", rules)
	}
}

func TestDoctorMissesNoAgentThatIsNotThere(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	home.Tacit(".", "install", "--agent", "opencode")
	if report := home.Tacit(".", "doctor"); strings.Contains(report, "Claude Code") {
		t.Errorf("doctor says:\n%s", report)
	}
}
