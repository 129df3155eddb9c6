package memory

import "time"

// A Session is one conversation with an agent, resumed or not.
type Session struct {
	ID        string     `json:"id"`
	Project   string     `json:"project"`
	ProjectID int64      `json:"-"`
	Agent     string     `json:"agent"` // its name, such as "claude"
	Title     string     `json:"title"` // its topic; made from its first turns, and not stored
	Summary   string     `json:"summary"`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at"`
}

// A Turn is one prompt and all that the agent did about it.
type Turn struct {
	ID        string    `json:"id"`
	SessionID string    `json:"session_id"`
	Number    int       `json:"number"`
	Branch    string    `json:"branch"`
	StartedAt time.Time `json:"started_at"`
	TurnSummary

	Request string `json:"request,omitempty"` // the opening of the prompt
	Gist    string `json:"gist,omitempty"`    // of a reply that is substantive, names code or follows work, kept or not
	Cause   string `json:"cause,omitempty"`   // a root cause, as the assistant stated it
	Verdict string `json:"verdict,omitempty"` // why its text was or was not kept, in words
	Dropped string `json:"dropped,omitempty"` // the privacy rule that dropped its text

	Handover Handover `json:"handover,omitzero"`
	// Correction is what a person made of the hand-over that ends with this turn.
	Correction Correction `json:"handover_correction,omitzero"`
}

// WithoutText returns the turn with none of its words.
func (t Turn) WithoutText() Turn {
	t.Request, t.Gist, t.Cause, t.Handover, t.Correction.Text = "", "", "", Handover{}, ""
	return t
}

// A Handover is what a turn says of how the work stands.
type Handover struct {
	Task     string `json:"task,omitempty"`     // what was asked for, if the prompt says it by itself
	Question bool   `json:"question,omitempty"` // the task is only a question
	Remark   bool   `json:"remark,omitempty"`   // it asks for nothing, so it sets work only as the first of its turns
	Begins   bool   `json:"begins,omitempty"`   // it plainly sets new work, so earlier turns are about something else
	Commit   string `json:"commit,omitempty"`   // the subject of its last commit
	Open     string `json:"open,omitempty"`     // what the reply says is still to do
}

// A Correction replaces a hand-over, until later work makes a new one. The zero value leaves it as it is.
type Correction struct {
	Text    string `json:"text,omitempty"`
	LeftOut bool   `json:"left_out,omitempty"`
}

// TurnSummary counts what a turn's tools did.
type TurnSummary struct {
	Summary       string   `json:"summary"`
	FilesModified []string `json:"files_modified"`
	TestsRun      int      `json:"tests_run"`
	TestsPassed   int      `json:"tests_passed"`
	TestsFailed   int      `json:"tests_failed"`
	LastTest      Outcome  `json:"last_test,omitempty"` // how its last test run ended

	TestLimits TestLimits `json:"test_limits,omitzero"`
}

// TestLimits says what a turn's test runs do not show.
type TestLimits struct {
	Partial     bool `json:"partial,omitempty"`      // each run that passed was of chosen tests only
	Unrepeated  bool `json:"unrepeated,omitempty"`   // a run failed, and none that passed later included what failed
	EditedSince bool `json:"edited_since,omitempty"` // files were changed after the last run
}

// An Exchange is the text of a turn: all that is judged.
type Exchange struct {
	Prompt     string   `json:"prompt,omitempty"`     // what the user typed, mid-turn prompts included
	Statements []string `json:"statements,omitempty"` // answers to the agent's questions; feedback typed with a refusal
	Plan       string   `json:"plan,omitempty"`       // a plan that the user approved
	Earlier    []string `json:"earlier,omitempty"`    // the assistant's texts before the reply
	Reply      string   `json:"reply,omitempty"`      // the final message
	Messages   []string `json:"messages,omitempty"`   // of the commits and pull requests that it made
	Commit     string   `json:"commit,omitempty"`     // the subject of its last commit
	UsedTools  bool     `json:"used_tools,omitempty"` // it edited, wrote or ran a command
	Remember   bool     `json:"remember,omitempty"`   // the user asked for it to be kept
	Subagent   bool     `json:"subagent,omitempty"`   // the reply is a subagent's report
	Unattended bool     `json:"unattended,omitempty"` // a script gave the prompt
}
