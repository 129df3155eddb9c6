package dataset

// Files of labelled turns.
const (
	TrainingTurns = "capture-train.jsonl"
	DevTurns      = "capture-dev.jsonl"
)

// A Turn is a prompt and a reply, labelled as worth keeping or not.
type Turn struct {
	ID      string `json:"id"`
	Source  string `json:"source"`
	Session string `json:"session"`
	Prompt  string `json:"prompt"`
	Reply   string `json:"reply"`
	Keep    bool   `json:"keep"`
	Type    string `json:"type"` // one of the six patterns, or "none"
	// KeyLines are the lines of the reply, from 0 and best first, that state the lasting fact.
	KeyLines []int  `json:"key_lines"`
	Marks    []Mark `json:"-"`
}
