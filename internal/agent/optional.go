package agent

import "time"

// What an [Agent] may provide besides. Callers ask by a type assertion, and do without.

// A Resumer can take a session up again.
type Resumer interface {
	// ResumeCommand returns the program and the arguments that resume a session, when run in its launch folder.
	ResumeCommand(sessionID string) []string
}

// A PromptReader reads a prompt without a payload, for a dry run.
type PromptReader interface {
	// ReadPrompt returns what the prompt's hook would observe, with no time, folder or turn.
	ReadPrompt(text string) []Observation
}

// An InstructionLoader puts files such as CLAUDE.md or AGENTS.md into its sessions' context.
type InstructionLoader interface {
	// Instructions returns the files that a session loads at its start, when it is launched in dir of the worktree at root.
	Instructions(root, dir string) []TextFile
}

// A MemoryKeeper has a memory of its own, in a folder for each project.
type MemoryKeeper interface {
	// MemoryFolders lists the folders at or below a path, or with "" all of the user's.
	MemoryFolders(path string) []MemoryFolder
	// ReadMemories passes each file through scrub before it splits it, since a private span may cover several memories.
	// It may return some together with an error.
	ReadMemories(folder string, scrub func(string) string) ([]OwnMemory, error)
}

// A MemoryFolder holds an agent's own memories of one project.
type MemoryFolder struct {
	Path string
	Dir  string // a folder of the project, or "" if that is not known any more
}

// An OwnMemory is something that an agent wrote down for itself. Its text is Markdown.
type OwnMemory struct {
	File      string // its name in the folder
	Key       string // tells it from the others of that file
	Text      string
	AboutUser bool // it describes the user, and not the project
	Modified  time.Time
}

// A ToolAllower is an [Installer] whose agent asks before it uses a tool, unless its settings allow that tool.
type ToolAllower interface {
	// AllowReading plans the edit that allows Tacit's read-only tools. [Installer.Unregister] takes it back.
	AllowReading(scope Scope) (Plan, error)
}
