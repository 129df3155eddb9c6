package codex

import (
	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/text"
)

// Instructions implements [agent.InstructionLoader]. Each folder gives one file, and those of a project share a limit.
func (a Agent) Instructions(root, dir string) []agent.TextFile {
	files, room := instructionsIn(a.Home), 32<<10
	for _, folder := range agent.FoldersDownTo(root, dir) {
		for _, file := range instructionsIn(folder) {
			file.Text = text.HeadBytes(file.Text, room)
			files, room = append(files, file), room-len(file.Text)
		}
	}
	return files
}

func instructionsIn(dir string) []agent.TextFile {
	files := agent.TextFilesIn([]string{dir}, "AGENTS.override.md", "AGENTS.md")
	return files[:min(len(files), 1)]
}
