package memory

// Mode chooses the rule by which turns are judged.
type Mode string

// The modes.
const (
	ModeAuto     Mode = "auto"
	ModePatterns Mode = "patterns"
	ModeMarkers  Mode = "markers"
)

// Defaults of [CaptureRules].
const (
	DefaultMinLength     = 300
	DefaultMaxLength     = 4000
	DefaultForceRemember = "#remember"
	DefaultForceSkip     = "#skip"
)

// CaptureRules are the settings that judging depends on. Lengths count characters.
type CaptureRules struct {
	Mode          Mode      `json:"mode"`
	MinLength     int       `json:"minLength"`
	MaxLength     int       `json:"maxLength"`
	Patterns      []Trigger `json:"patterns"`
	UserOverrides Overrides `json:"userOverrides"`
}

// Overrides are the markers that a user types to keep or skip a turn.
type Overrides struct {
	ForceRemember string `json:"forceRemember"`
	ForceSkip     string `json:"forceSkip"`
}

// DefaultCaptureRules returns the rules of a fresh install.
func DefaultCaptureRules() CaptureRules {
	return CaptureRules{
		Mode: ModeAuto, MinLength: DefaultMinLength, MaxLength: DefaultMaxLength, Patterns: Patterns(),
		UserOverrides: Overrides{ForceRemember: DefaultForceRemember, ForceSkip: DefaultForceSkip},
	}
}

// Thresholds say when a session's events become draft insights.
type Thresholds struct {
	MaxPerSession  int `json:"maxPerSession"`
	IterativeEdits int `json:"iterativeEdits"` // edits to one file
	RecurringError int `json:"recurringError"` // occurrences of one error
	TestFixEdits   int `json:"testFixEdits"`   // edits between a failing and a passing run
}

// Valid reports whether every threshold is within its range.
func (t Thresholds) Valid() bool {
	return min(t.MaxPerSession, t.TestFixEdits) >= 0 && min(t.IterativeEdits, t.RecurringError) >= 1 &&
		max(t.MaxPerSession, t.TestFixEdits, t.IterativeEdits, t.RecurringError) <= 1000
}

// DefaultThresholds returns the thresholds of a fresh install.
func DefaultThresholds() Thresholds {
	return Thresholds{MaxPerSession: 5, IterativeEdits: 3, RecurringError: 2, TestFixEdits: 1}
}

// RecallRules switch and bound each kind of injection.
type RecallRules struct {
	Enabled bool   `json:"enabled"`
	Brief   Budget `json:"brief"`
	Prompt  Budget `json:"prompt"`
	// NearMisses lets a prompt that nothing matches well get the titles of what came closest.
	NearMisses bool   `json:"nearMisses"`
	Failure    Budget `json:"failure"`
	Edit       Budget `json:"edit"`

	FixesFromOtherProjects bool `json:"fixesFromOtherProjects"`
}

// A Budget bounds one kind of injection, wrapper included.
type Budget struct {
	Enabled     bool `json:"enabled"`
	MaxChars    int  `json:"maxChars"`
	MaxMemories int  `json:"maxMemories"`
}

// DefaultRecallRules returns the budgets of a fresh install.
func DefaultRecallRules() RecallRules {
	return RecallRules{
		Enabled: true,
		Brief:   Budget{Enabled: true, MaxChars: 2000, MaxMemories: 8},
		Prompt:  Budget{Enabled: true, MaxChars: 1200, MaxMemories: 3},
		Failure: Budget{Enabled: true, MaxChars: 1000, MaxMemories: 2},
		Edit:    Budget{Enabled: true, MaxChars: 700, MaxMemories: 1},
	}
}

// Wrapper tags enclose all that Tacit injects, so that it is never captured again.
const (
	WrapperOpen  = "<tacit-memory>"
	WrapperClose = "</tacit-memory>"
)
