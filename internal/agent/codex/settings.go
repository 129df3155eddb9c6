package codex

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/jsonfile"
)

const hooksFile, configFile = "hooks.json", "config.toml"

// serverName is what Codex calls Tacit's MCP server, so its tools are mcp__tacit__*.
const serverName = "tacit"

// A config is what matters here of config.toml.
type config struct {
	Servers map[string]struct {
		Command string   `toml:"command"`
		Args    []string `toml:"args"`
	} `toml:"mcp_servers"`
	Features struct {
		Hooks    *bool `toml:"hooks"`
		OldHooks *bool `toml:"codex_hooks"`
	} `toml:"features"`
	Hooks struct {
		State map[string]approval `toml:"state"`
	} `toml:"hooks"`
}

// scopeFiles are the two files of one scope.
type scopeFiles struct {
	hooks  *jsonfile.File
	toml   *tomlFile
	config config
}

// scopes lists those that Codex has here. In the home folder, a project's files would be the user's.
func (in *Installer) scopes() []agent.Scope {
	user, _ := os.Stat(in.Home)
	project, _ := os.Stat(in.folder(agent.ScopeProject))
	if os.SameFile(user, project) || in.folder(agent.ScopeProject) == filepath.Clean(in.Home) {
		return []agent.Scope{agent.ScopeUser}
	}
	return []agent.Scope{agent.ScopeUser, agent.ScopeProject}
}

func (in *Installer) folder(scope agent.Scope) string {
	if scope == agent.ScopeProject {
		return filepath.Join(in.ProjectDir, ".codex")
	}
	return in.Home
}

func (in *Installer) open(scope agent.Scope) (files scopeFiles, err error) {
	if !slices.Contains(in.scopes(), scope) {
		return files, fmt.Errorf("--scope %s: %w for %s here; use the user scope, or in a repository the project scope", scope, agent.ErrNoScope, title)
	}
	files.hooks, err = jsonfile.Read(filepath.Join(in.folder(scope), hooksFile))
	if err != nil {
		return files, err
	}
	files.toml, err = readTOML(filepath.Join(in.folder(scope), configFile), &files.config)
	return files, err
}

// server returns the binary of Tacit's MCP server. Another server of that name, such as a team's over HTTP, is not Tacit's to change.
func (f scopeFiles) server() (binary string, isTacit bool) {
	server := f.config.Servers[serverName]
	return hookfile.Program{Command: server.Command, Args: server.Args}.RunsTacit("mcp")
}

// viaProject marks a project's hook, which yields to the user's.
const viaProject = "--via=project"

// userHookRuns reports whether the user's own settings start Tacit for an event.
func (a Agent) userHookRuns(event string) bool {
	file, err := jsonfile.Read(filepath.Join(a.Home, hooksFile))
	if err != nil || whyIgnored(file) != "" {
		return false
	}
	return slices.ContainsFunc(hookfile.Tacits(file), func(entry hookfile.Entry) bool {
		if entry.Event != event {
			return false
		}
		binary, _ := entry.RunsTacit("hook")
		_, err := exec.LookPath(binary)
		return err == nil
	})
}
