package claudecode

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/tacit/tacit/internal/jsonfile"
)

// A Scope is whose settings Tacit is registered in.
type Scope string

// The scopes.
const (
	ScopeUser    Scope = "user"    // this user, everywhere
	ScopeLocal   Scope = "local"   // this user, in one repository
	ScopeProject Scope = "project" // everybody who works in one repository
)

// Scopes lists the scopes. Where Tacit is registered in several, the first does the work.
func Scopes() []Scope { return []Scope{ScopeUser, ScopeLocal, ScopeProject} }

// Settings locates Claude Code's settings files, as a session that starts in ProjectDir sees them.
type Settings struct {
	ConfigDir  string // CLAUDE_CONFIG_DIR, or ~/.claude
	ProjectDir string
}

// HooksFile returns the file that holds a scope's hooks.
func (s Settings) HooksFile(scope Scope) string {
	switch scope {
	case ScopeProject:
		return filepath.Join(s.ProjectDir, ".claude", "settings.json")
	case ScopeLocal:
		return filepath.Join(s.ProjectDir, ".claude", "settings.local.json")
	}
	return filepath.Join(s.ConfigDir, "settings.json")
}

// SharesUserFile reports whether scope's hooks are the user's own, as the project's are in the home folder.
func (s Settings) SharesUserFile(scope Scope) bool {
	user, _ := os.Stat(s.ConfigDir)
	project, _ := os.Stat(filepath.Dir(s.HooksFile(scope)))
	return scope == ScopeProject && (s.HooksFile(scope) == s.HooksFile(ScopeUser) || os.SameFile(user, project))
}

// Env returns the variables that the settings give to sessions, and so to hooks. A file that cannot be read gives none.
func (s Settings) Env() map[string]string {
	env := map[string]string{}
	for _, scope := range []Scope{ScopeUser, ScopeProject, ScopeLocal} {
		if file, err := jsonfile.Read(s.HooksFile(scope)); err == nil {
			decodeSetting(file, &env, "env")
		}
	}
	return env
}

// servers returns the file that holds a scope's MCP servers, and the keys of that object within it.
func (s Settings) servers(scope Scope) (path string, keys []string) {
	// The state file is beside the configuration folder, unless that has been moved.
	state := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Dir(s.ConfigDir)), ".claude.json")
	switch scope {
	case ScopeProject:
		return filepath.Join(s.ProjectDir, ".mcp.json"), []string{"mcpServers"}
	case ScopeLocal:
		return state, []string{"projects", filepath.ToSlash(s.ProjectDir), "mcpServers"}
	}
	return state, []string{"mcpServers"}
}
