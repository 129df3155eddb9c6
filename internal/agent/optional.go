package agent

// What an [Agent] may provide besides. Callers ask by a type assertion, and do without.

// A Resumer can take a session up again.
type Resumer interface {
	// ResumeCommand returns the program and the arguments that resume a session, when run in its launch folder.
	ResumeCommand(sessionID string) []string
}
