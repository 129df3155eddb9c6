package claudecode

import (
	"fmt"
	"slices"

	"github.com/tacit/tacit/internal/jsonfile"
)

// serverName is what Claude Code calls Tacit's MCP server, so its tools are mcp__tacit__*.
const serverName = "tacit"

// An Edit is a change to one of Claude Code's files that has not been saved yet.
type Edit struct {
	File *jsonfile.File
	What string // "hooks" or "MCP server"
}

// Register prepares the edits that register Tacit in scope; a file that is right already is left unchanged.
// The hook runs binary and the MCP server runs server, which in a project's file should be no one person's path.
func (s Settings) Register(scope Scope, binary, server string) ([]Edit, error) {
	hooks, servers, keys, err := s.open(scope)
	if err != nil {
		return nil, err
	}
	if err := registerHooks(hooks, hookProgram(scope, binary)); err != nil {
		return nil, err
	}
	edits := []Edit{{hooks, "hooks"}, {servers, "MCP server"}}
	if servers.Get(keys...) == nil {
		return edits, servers.Set(Program{Type: "stdio", Command: server, Args: []string{"mcp"}}, keys...)
	}
	if _, ours := ourServer(servers, keys); !ours { // such as a team's server over HTTP
		return edits[:1], nil
	}
	return edits, servers.Set(server, append(keys, "command")...)
}

// Unregister prepares the edits that take Tacit, and nothing else, out of scope.
func (s Settings) Unregister(scope Scope) ([]Edit, error) {
	hooks, servers, keys, err := s.open(scope)
	if err != nil {
		return nil, err
	}
	removeHooks(hooks, ourHooks(hooks))
	if _, ours := ourServer(servers, keys); ours {
		servers.Delete(keys...)
		if scope != ScopeProject { // .mcp.json is not valid without its list
			servers.Prune(keys...)
		}
	}
	return []Edit{{hooks, "hooks"}, {servers, "MCP server"}}, nil
}

// open reads a scope's two files. keys lead to Tacit's MCP server.
func (s Settings) open(scope Scope) (hooks, servers *jsonfile.File, keys []string, err error) {
	if s.SharesUserFile(scope) {
		return nil, nil, nil, fmt.Errorf("%s holds the user's settings, not a project's; run this in a repository", s.HooksFile(scope))
	}
	if hooks, err = jsonfile.Read(s.HooksFile(scope)); err != nil {
		return nil, nil, nil, err
	}
	path, keys := s.servers(scope)
	servers, err = jsonfile.Read(path)
	return hooks, servers, append(keys, serverName), err
}

// registerHooks leaves one hook for each subscription. One that is right stays, with whatever timeout its owner gave it.
func registerHooks(file *jsonfile.File, hook Program) error {
	missing := Subscriptions()
	var surplus []hookEntry
	for _, entry := range ourHooks(file) {
		if i := slices.Index(missing, entry.Subscription); i >= 0 && entry.sameCommand(hook) {
			missing = slices.Delete(missing, i, i+1)
		} else {
			surplus = append(surplus, entry)
		}
	}
	// Adding first keeps an event from becoming empty, and so from losing its place in the file.
	for _, subscription := range missing {
		if err := file.Append(hookGroup{Matcher: subscription.Matcher, Hooks: []Program{hook}}, "hooks", subscription.Event); err != nil {
			return err
		}
	}
	removeHooks(file, surplus)
	return nil
}

// removeHooks deletes entries, and the groups and events that held nothing else.
func removeHooks(file *jsonfile.File, entries []hookEntry) {
	for _, entry := range slices.Backward(entries) {
		file.Delete(entry.keys...)
		if list, group := entry.keys[:4], entry.keys[:3]; len(file.Keys(list...)) == 0 {
			file.Delete(group...)
			file.Prune(group[:2]...)
		}
	}
}

func ourServer(file *jsonfile.File, keys []string) (binary string, ok bool) {
	var server Program
	if !decodeSetting(file, &server, keys...) {
		return "", false
	}
	return server.runsTacit("mcp")
}
