package gemini

import "github.com/tacit/tacit/internal/agent"

// Instructions implements [agent.InstructionLoader]. It leaves out the files of subfolders, and other names that the settings may give.
func (a Agent) Instructions(root, dir string) []agent.TextFile {
	const file = "GEMINI.md"
	own := agent.WithImports(agent.TextFilesIn([]string{a.ConfigDir}, file), a.ConfigDir)
	return append(own, agent.WithImports(agent.TextFilesIn(agent.FoldersDownTo(root, dir), file), root)...)
}
