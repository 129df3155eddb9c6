// Package registry lists the agents that Tacit knows. No other package imports one.
package registry

import (
	"fmt"
	"os"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/agent/codex"
	"github.com/tacit/tacit/internal/agent/gemini"
	"github.com/tacit/tacit/internal/agent/opencode"
	"github.com/tacit/tacit/internal/config"
)

// Agents returns every agent. The first is the one that is meant where none is named.
func Agents(paths config.Paths) []agent.Agent {
	return []agent.Agent{
		claudecode.Agent{ConfigDir: paths.ClaudeDir},
		codex.Agent{Home: codex.Home(paths.Home)},
		gemini.Agent{ConfigDir: gemini.ConfigDir(paths.Home)},
		opencode.Agent{DataDir: opencode.DataDir(paths.Home)},
	}
}

// Named returns the agent of this name, or the first for "".
func Named(paths config.Paths, name string) (agent.Agent, error) {
	var names []string
	for _, a := range Agents(paths) {
		if name == "" || strings.EqualFold(name, a.Info().Name) {
			return a, nil
		}
		names = append(names, a.Info().Name)
	}
	return nil, fmt.Errorf("unknown agent %q: use one of %s", name, strings.Join(names, ", "))
}

// ParseName reads an agent's name in any letter case. No name stays none.
func ParseName(name string) (string, error) {
	named, err := Named(config.Paths{}, name)
	if err != nil || name == "" {
		return "", err
	}
	return named.Info().Name, nil
}

// ProjectDir returns the folder of the session that started this process, if its agent names it in the environment.
func ProjectDir() string {
	for _, a := range Agents(config.Paths{}) {
		if dir := os.Getenv(a.Info().DirVariable); dir != "" {
			return dir
		}
	}
	return ""
}
