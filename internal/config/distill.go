package config

// Notes says whether the agent is asked to write notes itself.
type Notes struct {
	AskAgent bool
}

// A Backend is a way to reach a model.
type Backend string

// The backends.
const (
	BackendOff    Backend = "off"
	BackendClaude Backend = "claude" // the user's own client and login
	BackendOpenAI Backend = "openai" // any server with that chat API
)

// Distill says which model writes a session's notes, and when.
type Distill struct {
	Backend Backend
	URL     string
	Model   string
	KeyEnv  string // the environment variable that holds the key
	Auto    bool

	MaxTokensPerDay     int
	MaxTokensPerRequest int
}

func defaultDistill() Distill {
	return Distill{Backend: BackendOff, Auto: true, MaxTokensPerDay: 200_000, MaxTokensPerRequest: 16_000}
}

// Automatic reports whether sessions are distilled after they end.
func (d Distill) Automatic() bool { return d.Backend != BackendOff && d.Auto }

func (c *Config) noteSettings() []setting {
	d := &c.Distill
	return []setting{
		toggle("notes.askAgent", &c.Notes.AskAgent, "Ask the agent to end a reply that settles something with a `Memory:` line."),
		choice("distill.backend", &d.Backend, "The model that writes a session's notes: `off`, `claude` (your own login) or `openai` (any compatible server).",
			BackendOff, BackendClaude, BackendOpenAI).repoMay(`"off"`),
		field("distill.url", &d.URL, "an http:// or https:// address with no password or query",
			"For `openai`, the base URL, such as `http://localhost:11434/v1`.", validBaseURL).repoMay(noValue),
		field("distill.model", &d.Model, "text", "The model's name. `claude` uses `haiku` if it is empty.", nil).repoMay(noValue),
		field("distill.keyEnv", &d.KeyEnv, "text", "For `openai`, the environment variable that holds the key.", nil).repoMay(noValue),
		toggle("distill.auto", &d.Auto, "Distil each session after it ends, once a backend is chosen."),
		number("distill.maxTokensPerDay", &d.MaxTokensPerDay, 0, 1<<30, "Tokens that automatic runs may spend in a day.").repoMay(noValue),
		number("distill.maxTokensPerRequest", &d.MaxTokensPerRequest, 2000, 100_000, "Tokens sent at once; a longer session is split.").repoMay(noValue),
	}
}

func validBaseURL(address *string) bool {
	return *address == "" || Remote{URL: *address, Kind: RemoteTacit}.Check() == nil
}
