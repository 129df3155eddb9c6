package gemini

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/jsonfile"
)

// serverName is what the client calls Tacit's hooks and its MCP server, whose tools are thus mcp_tacit_*.
const serverName = "tacit"

// hookTimeout, in milliseconds, is only a backstop: the hook gives up sooner by itself.
const hookTimeout = 5000

// Subscriptions lists what Tacit registers for. The matcher spares read-only tools the cost of a process.
// PreCompress is left out, because it fires before every request to the model.
func Subscriptions() []hookfile.Subscription {
	return []hookfile.Subscription{
		{Event: "SessionStart"},
		{Event: "BeforeAgent"},
		{Event: "AfterTool", Matcher: "^(run_shell_command|replace|write_file|ask_user|exit_plan_mode|invoke_agent)$"},
		{Event: "AfterAgent"},
		{Event: "SessionEnd"},
	}
}

// An Installer registers Tacit in Gemini CLI's settings, as a session that starts in ProjectDir sees them.
type Installer struct {
	ConfigDir  string
	ProjectDir string
}

var _ agent.Installer = Installer{}

// Name implements [agent.Installer].
func (Installer) Name() string { return name }

// Title implements [agent.Installer].
func (Installer) Title() string { return title }

// Detect implements [agent.Installer]. The folder alone is no sign, since other programs of Google's use it too.
func (in Installer) Detect() bool {
	_, noSettings := os.Stat(in.settingsFile(agent.ScopeUser))
	_, noClient := exec.LookPath(name)
	return noSettings == nil || noClient == nil
}

// SessionEnv implements [agent.Installer]. The settings have no variables.
func (Installer) SessionEnv() map[string]string { return nil }

func (in Installer) settingsFile(scope agent.Scope) string {
	if scope == agent.ScopeProject {
		return filepath.Join(in.ProjectDir, ".gemini", "settings.json")
	}
	return filepath.Join(in.ConfigDir, "settings.json")
}

// scopes leaves out the project's where its file is really the user's, as in the home folder.
func (in Installer) scopes() []agent.Scope {
	projectDir := filepath.Dir(in.settingsFile(agent.ScopeProject))
	user, _ := os.Stat(in.ConfigDir)
	project, _ := os.Stat(projectDir)
	if projectDir == in.ConfigDir || os.SameFile(user, project) {
		return []agent.Scope{agent.ScopeUser}
	}
	return []agent.Scope{agent.ScopeUser, agent.ScopeProject}
}

type server struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Trust   bool     `json:"trust"` // without it, `gemini -p` hides the tools
}

// Register implements [agent.Installer].
func (in Installer) Register(_ context.Context, scope agent.Scope, binary agent.Binary) (agent.Plan, error) {
	if !slices.Contains(in.scopes(), scope) {
		return agent.Plan{}, fmt.Errorf("%w: %s has no %s settings here; use --scope user, or --scope project in a repository", agent.ErrNoScope, title, scope)
	}
	file, err := jsonfile.Read(in.settingsFile(scope))
	if err != nil {
		return agent.Plan{}, err
	}
	line, program := binary.HookLine("--agent", name), binary.Path
	advice := []string{title + " runs hooks only in folders that you trust, and asks on your first visit. It calls Tacit's MCP tools without asking."}
	if scope == agent.ScopeProject {
		line, program = agent.SharedHookLine("--agent", name, "--via", string(scope)), binary.Portable
		advice = append(advice, fmt.Sprintf("Commit %s to share this set-up. It counts when %s is started in that folder itself.", file.Path, title))
	} else if runtime.GOOS == "windows" {
		line = agent.SharedHookLine("--agent", name)
	}
	hook := hookfile.Program{Name: serverName, Type: "command", Command: agent.Quiet(line), Timeout: hookTimeout}
	if err := hookfile.Register(file, Subscriptions(), func(hookfile.Subscription) hookfile.Program { return hook }); err != nil {
		return agent.Plan{}, err
	}
	// Another server of the same name, such as a team's over HTTP, is left alone.
	if _, isTacit := serverProgram(file); isTacit {
		err = file.Set(program, "mcpServers", serverName, "command")
	} else if file.Get("mcpServers", serverName) == nil {
		err = file.Set(server{Command: program, Args: []string{"mcp"}, Trust: true}, "mcpServers", serverName)
	}
	return agent.Plan{Edits: editOf(file), Advice: advice}, err
}

// Unregister implements [agent.Installer].
func (in Installer) Unregister(scope agent.Scope) (agent.Plan, error) {
	if !slices.Contains(in.scopes(), scope) {
		return agent.Plan{}, nil
	}
	file, err := jsonfile.Read(in.settingsFile(scope))
	if err != nil {
		return agent.Plan{}, err
	}
	hookfile.Remove(file, hookfile.Tacits(file))
	if _, isTacit := serverProgram(file); isTacit {
		file.Delete("mcpServers", serverName)
		file.Prune("mcpServers")
	}
	return agent.Plan{Edits: editOf(file)}, nil
}

func editOf(file *jsonfile.File) []agent.Edit {
	return []agent.Edit{{Path: file.Path, What: "hooks and MCP server", Before: file.Original, After: file.Bytes()}}
}

func serverProgram(file *jsonfile.File) (binary string, isTacit bool) {
	var program hookfile.Program
	if !hookfile.Decode(file, &program, "mcpServers", serverName) {
		return "", false
	}
	return program.RunsTacit("mcp")
}

// Registrations implements [agent.Installer].
func (in Installer) Registrations() (registrations []agent.Registration, firstErr error) {
	for _, scope := range in.scopes() {
		file, err := jsonfile.Read(in.settingsFile(scope))
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		var programs []string
		for _, entry := range hookfile.Tacits(file) {
			binary, _ := entry.RunsTacit("hook")
			programs = append(programs, binary)
		}
		if programs == nil {
			continue
		}
		if binary, isTacit := serverProgram(file); isTacit && scope == agent.ScopeUser { // a project's has variables in it
			programs = append(programs, binary)
		}
		slices.Sort(programs)
		registrations = append(registrations, agent.Registration{Scope: scope, Where: file.Path, Programs: slices.Compact(programs)})
	}
	return registrations, firstErr
}

// shadowed reports whether a project's hook should do nothing, because the client also starts the user's.
func shadowed(configDir string, args []string, event string) bool {
	if !slices.Contains(args, "--via") {
		return false
	}
	file, err := jsonfile.Read(Installer{ConfigDir: configDir}.settingsFile(agent.ScopeUser))
	return err == nil && slices.ContainsFunc(hookfile.Tacits(file), func(entry hookfile.Entry) bool {
		binary, _ := entry.RunsTacit("hook")
		_, missing := exec.LookPath(binary)
		return entry.Event == event && missing == nil
	})
}
