package registry

import (
	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/agent/codex"
	"github.com/tacit/tacit/internal/agent/gemini"
	"github.com/tacit/tacit/internal/agent/opencode"
	"github.com/tacit/tacit/internal/config"
)

// Installers returns each agent's installer, for sessions in the repository at projectDir.
// The first is the one to register with on a machine where none is detected.
func Installers(paths config.Paths, projectDir string) []agent.Installer {
	return []agent.Installer{
		&claudecode.Installer{Settings: claudecode.Settings{ConfigDir: paths.ClaudeDir, ProjectDir: projectDir}},
		&codex.Installer{Home: codex.Home(paths.Home), ProjectDir: projectDir},
		gemini.Installer{ConfigDir: gemini.ConfigDir(paths.Home), ProjectDir: projectDir},
		opencode.Installer{Home: paths.Home, ProjectDir: projectDir},
	}
}
