package opencode

import (
	"os"

	"github.com/tacit/tacit/internal/agent"
)

// Instructions implements [agent.InstructionLoader]. It leaves out the files that the settings add.
func (Agent) Instructions(root, dir string) []agent.TextFile {
	dirs := agent.FoldersDownTo(root, dir)
	files := agent.TextFilesIn(dirs, "AGENTS.md")
	if len(files) == 0 && os.Getenv("OPENCODE_DISABLE_CLAUDE_CODE") == "" {
		files = agent.TextFilesIn(dirs, "CLAUDE.md")
	}
	if home, err := os.UserHomeDir(); err == nil {
		files = append(files, agent.TextFilesIn([]string{ConfigDir(home)}, "AGENTS.md")...)
	}
	return files
}
