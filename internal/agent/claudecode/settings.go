package claudecode

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/jsonfile"
)

// Settings locates Claude Code's settings files, as a session that starts in ProjectDir sees them.
type Settings struct {
	ConfigDir  string // CLAUDE_CONFIG_DIR, or ~/.claude
	ProjectDir string
}

// hooksFile returns the file that holds a scope's hooks.
func (s Settings) hooksFile(scope agent.Scope) string {
	switch scope {
	case agent.ScopeProject:
		return filepath.Join(s.ProjectDir, ".claude", "settings.json")
	case agent.ScopeLocal:
		return filepath.Join(s.ProjectDir, ".claude", "settings.local.json")
	}
	return filepath.Join(s.ConfigDir, "settings.json")
}

// sharesUserFile reports whether scope's hooks are the user's own, as the project's are in the home folder.
func (s Settings) sharesUserFile(scope agent.Scope) bool {
	user, _ := os.Stat(s.ConfigDir)
	project, _ := os.Stat(filepath.Dir(s.hooksFile(scope)))
	return scope == agent.ScopeProject && (s.hooksFile(scope) == s.hooksFile(agent.ScopeUser) || os.SameFile(user, project))
}

// SessionEnv implements [agent.Installer]. A file that cannot be read gives none.
func (s Settings) SessionEnv() map[string]string {
	env := map[string]string{}
	for _, scope := range []agent.Scope{agent.ScopeUser, agent.ScopeProject, agent.ScopeLocal} {
		if file, err := jsonfile.Read(s.hooksFile(scope)); err == nil {
			hookfile.Decode(file, &env, "env")
		}
	}
	return env
}

// servers returns the file that holds a scope's MCP servers, and the keys of that object within it.
func (s Settings) servers(scope agent.Scope) (path string, keys []string) {
	// The state file is beside the configuration folder, unless that has been moved.
	state := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Dir(s.ConfigDir)), ".claude.json")
	switch scope {
	case agent.ScopeProject:
		return filepath.Join(s.ProjectDir, ".mcp.json"), []string{"mcpServers"}
	case agent.ScopeLocal:
		return state, []string{"projects", filepath.ToSlash(s.ProjectDir), "mcpServers"}
	}
	return state, []string{"mcpServers"}
}

// scopeFiles are the two files of one scope.
type scopeFiles struct {
	hooks, servers *jsonfile.File
	serverKeys     []string // lead to Tacit's MCP server
}

func (s Settings) open(scope agent.Scope) (scopeFiles, error) {
	if s.sharesUserFile(scope) {
		return scopeFiles{}, fmt.Errorf("%s holds the user's settings, not a project's; run this in a repository", s.hooksFile(scope))
	}
	hooks, err := jsonfile.Read(s.hooksFile(scope))
	if err != nil {
		return scopeFiles{}, err
	}
	path, keys := s.servers(scope)
	servers, err := jsonfile.Read(path)
	return scopeFiles{hooks, servers, append(keys, serverName)}, err
}

// ownScopes leaves out a scope whose file is really the user's.
func (s Settings) ownScopes() []agent.Scope {
	return slices.DeleteFunc(agent.Scopes(), s.sharesUserFile)
}
