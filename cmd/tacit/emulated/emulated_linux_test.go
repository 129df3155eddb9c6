package emulated_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/testenv"
)

const (
	failure = "--- FAIL: TestTotal (0.00s)\r\n    cart_test.go:9: got 1998, want 1999\r\nFAIL\r\n"
	cause   = "The root cause was that `Total` summed prices as floats and truncated them, so I changed it to integer cents."
	queue   = "We chose Postgres over Redis for the job queue, because a job and its order must commit together."
	secret  = "Qq91zzLk47ab"
)

func TestARM64(t *testing.T) {
	t.Parallel()
	m := newARM(t)
	m.install()
	// The registered shell line would need the kernel to start qemu, so the test starts the binary that it names.
	m.binary = m.native(tacitDir + "/bin/tacit")
	hook := []string{m.binary, "hook"}
	m.captureAndRecall(hook)
	m.sync(m.join())
	m.uninstall()
}

func TestWindows(t *testing.T) {
	t.Parallel()
	m := newWindows(t)
	m.WriteFile("npm/claude.cmd", "@echo 2.1.328 (Claude Code)\r\n")
	m.Env = append(m.Env, "WINEPATH="+m.native("npm"))
	m.install()
	download := m.binary
	m.binary = m.native(tacitDir + "/bin/tacit.exe")

	var settings struct {
		Hooks map[string][]struct {
			Hooks []struct {
				Command string
				Args    []string
			}
		}
	}
	m.decode(m.ReadFile(claudeDir+"/settings.json"), &settings)
	registered := settings.Hooks["Stop"][0].Hooks[0]
	hook := append([]string{registered.Command}, registered.Args...)
	m.captureAndRecall(hook)
	m.ignoreSpelling(hook)
	m.upgradeWhileRunning(download)
	m.restoreBackup()

	teammate := m.join()
	m.sync(teammate)
	m.syncInBackground(teammate, hook)
	m.uninstall()
}

// install starts from settings as Notepad saves them, and a session from before Tacit.
func (m *machine) install() {
	m.Repo(repo)
	m.WriteFile(repo+"/src/Cart.go", "package shop\r\n")
	m.WriteFile(claudeDir+"/settings.json", "{\r\n  \"model\": \"opus\"\r\n}\r\n")
	earlier := m.newSession("earlier")
	earlier.Now = time.Now().Add(-24 * time.Hour)
	m.Append(transcriptOf(earlier), earlier.Prompt("What runs the jobs? #remember").Reply(queue).Lines())

	m.want("version", m.tacit("version"), m.platform)
	m.tacit("install")
	m.want("the import", m.tacit("search", "job queues"), "Postgres")
	m.tacit("doctor")
}

func (m *machine) editOf(file string) scripted.Fields {
	return scripted.Fields{"file_path": file, "old_string": "float64", "new_string": "int"}
}

func (m *machine) captureAndRecall(hook []string) {
	cart := m.native(repo + "/src/Cart.go")
	m.play(m.newSession("fix").Start("startup").
		Prompt("Why is the total a cent short? <private>"+secret+"</private> #remember").
		Fail("go test ./...", failure).Call("PostToolUse", "Edit", m.editOf(cart), scripted.Fields{}).Run("go test ./...", "ok  \tshop\t0.01s\r\n").
		Reply(cause).End(), hook...)
	m.want("what was kept", m.tacit("search", "--json", "truncated floats"), "integer cents", `"src/Cart.go"`, `"project": "café shop"`)
	if files := m.FilesHolding(secret); files != nil {
		m.t.Errorf("private text is in %q", files)
	}
	m.want("the answer to a prompt", m.play(m.newSession("ask").Prompt("Why does Total sum prices as integer cents, not floats?"), hook...), "root cause")
	m.want("the answer to a failure", m.play(m.newSession("again").Fail("go test ./...", failure), hook...), "src/Cart.go")
	m.tacit("remember", "--pin", "Deploys need the office VPN.")
	m.want("the brief", m.play(m.newSession("next").Start("startup"), hook...), "office VPN")
	m.tacit("doctor")
}

// ignoreSpelling checks that one folder or file is the same in any letter case, and with either slash.
func (m *machine) ignoreSpelling(hook []string) {
	m.tacit("remember", "--type", "decision", "--file", `src\Cart.go`, "Round only once, at the end of Total.")
	m.tacit("config", "set", "privacy.exclude", m.native("Clients"))
	m.Repo("Clients/Acme")
	for name, spell := range map[string]func(string) string{
		"lower case": strings.ToLower,
		"upper case": strings.ToUpper,
		"slashes":    strings.NewReplacer(`\`, "/").Replace,
	} {
		session := m.newSession(name)
		session.Dir = spell(session.Dir)
		session.Hook("PreToolUse", scripted.Fields{"tool_name": "Edit", "tool_input": m.editOf(spell(m.native(repo + "/src/Cart.go")))})
		m.want("the answer to an edit in "+name, m.play(session, hook...), "Round only once")

		excluded := m.newSession("excluded in " + name)
		excluded.Dir = spell(m.native("Clients/Acme"))
		m.play(excluded.Prompt("#remember").Reply("Acme is called "+secret+" here."), hook...)
	}
	var projects []struct{ Name string }
	m.decode(m.tacit("project", "list", "--json"), &projects)
	if files := m.FilesHolding(secret); len(projects) != 1 || files != nil {
		m.t.Errorf("the projects are %v, and an excluded folder's text is in %q", projects, files)
	}
}

// upgradeWhileRunning installs another build while an MCP server runs the installed one, which Windows then refuses to overwrite.
func (m *machine) upgradeWhileRunning(download string) {
	server := m.command(repo, m.binary, "mcp")
	requests, err := server.StdinPipe()
	check(m.t, err)
	answers, err := server.StdoutPipe()
	check(m.t, err)
	check(m.t, server.Start())
	_, err = requests.Write([]byte(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n"))
	check(m.t, err)
	_, err = answers.Read(make([]byte, 100))
	check(m.t, err)

	m.Append("Downloads/tacit.exe", []byte("another build"))
	m.run("", download, "install", "--no-import")
	if !strings.HasSuffix(m.ReadFile(tacitDir+"/bin/tacit.exe"), "another build") {
		m.t.Error("the installed binary was not replaced")
	}
	check(m.t, requests.Close())
	check(m.t, server.Wait())
}

func (m *machine) restoreBackup() {
	backup := m.native("My Code/saved.tacit")
	m.tacit("backup", backup)
	m.tacit("remember", "The staging host is called heron.")
	m.tacit("restore", backup)
	if listed := m.tacit("list"); strings.Contains(listed, "heron") || !strings.Contains(listed, "office VPN") {
		m.t.Errorf("after restoring the backup:\n%s", listed)
	}
}

// join shares the project with a server and a teammate, both on this machine's own build.
func (m *machine) join() (teammate *testenv.Home) {
	host := testenv.NewHome(m.t)
	token := strings.TrimSpace(host.Tacit(".", "token", "create", "team", "--write", "*"))
	server := host.Serve()
	m.run(token+"\r\n", m.binary, "remote", "add", "team", server.URL, "--key", "-")
	teammate = testenv.NewHome(m.t)
	teammate.Repo(repo)
	teammate.Tacit(repo, "remote", "add", "team", server.URL, "--key", token)
	return teammate
}

func (m *machine) sync(teammate *testenv.Home) {
	m.tacit("remote", "send", "team")
	teammate.Tacit(repo, "remember", "Invoices are numbered per country.")
	teammate.Tacit(repo, "sync")
	m.want("the teammate's copy", teammate.Tacit(repo, "list", "--json"), "integer cents", `"src/Cart.go"`)
	m.tacit("sync")
	m.want("the teammate's memory", m.tacit("search", "invoice"), "per country")
}

// syncInBackground checks that the process which a hook leaves behind does its work.
func (m *machine) syncInBackground(teammate *testenv.Home, hook []string) {
	m.play(m.newSession("shared").Prompt("Who signs releases? #remember").Reply("Releases are signed on the build host.").End(), hook...)
	for giveUp := time.Now().Add(time.Minute); !strings.Contains(teammate.Tacit(repo, "list"), "signed"); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(giveUp) {
			m.t.Fatalf("the memory never arrived:\n%s", m.tacit("remote"))
		}
		teammate.Tacit(repo, "sync")
	}
}

func (m *machine) uninstall() {
	m.tacit("uninstall")
	if settings := m.ReadFile(claudeDir + "/settings.json"); settings != "{\r\n  \"model\": \"opus\"\r\n}\r\n" {
		m.t.Errorf("the settings are now %q", settings)
	}
	if log, err := os.ReadFile(m.Path(tacitDir + "/tacit.log")); err == nil {
		m.t.Errorf("the hooks logged faults:\n%s", log)
	}
}
