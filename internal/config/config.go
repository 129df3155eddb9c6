// Package config finds Tacit's files and reads its settings.
//
// [Locate] gives the paths and [Load] the effective [Config]. Loading never fails:
// a faulty value is reported as a [Problem] and the value beneath it stays in force.
//
// # Precedence
//
// The environment, a repository's .tacit.json, config.json, the MCP Memory Service
// hooks' config.json, the defaults. A repository is somebody else's text, so its
// file may only tune capture and recall or make them stricter.
package config

import (
	"fmt"

	"github.com/tacit/tacit/internal/memory"
)

// DefaultEventDays is how long events are kept.
const DefaultEventDays = 90

// What happens to a turn that holds a credential.
const (
	OnSecretDrop   = "drop"
	OnSecretRedact = "redact"
)

// Config is the effective settings.
type Config struct {
	AutoCapture AutoCapture
	Privacy     Privacy
	Promotion   memory.Thresholds
	Recall      memory.RecallRules
	Retention   Retention
	Notes       Notes
	Notices     bool
	Distill     Distill
	Remotes     map[string]Remote // by name

	// MemoryService is the server that the MCP Memory Service hooks were set up to use, if any.
	MemoryService MemoryService

	Disabled bool   // TACIT_DISABLE: no capture and no recall
	Project  string // TACIT_PROJECT
	Pauses   Pauses // of `tacit pause`

	// CaptureBlocked is why nothing may be captured until the settings are mended, or empty.
	CaptureBlocked string

	origins map[string]string
}

// AutoCapture says whether turns are kept, and by which rules.
type AutoCapture struct {
	Enabled   bool
	DebugMode bool
	memory.CaptureRules
}

// Privacy says what is never kept.
type Privacy struct {
	OnSecret string
	Exclude  []string // absolute folders or patterns; see [Config.Excludes]
}

// Retention says how long things are kept.
type Retention struct {
	EventDays int // 0 keeps events for ever
}

// MemoryService is the memoryService.http block of the legacy file.
type MemoryService struct {
	Endpoint string
	APIKey   string
}

// Default returns the settings of a fresh install.
func Default() Config {
	return Config{
		AutoCapture: AutoCapture{Enabled: true, CaptureRules: memory.DefaultCaptureRules()},
		Privacy:     Privacy{OnSecret: OnSecretDrop, Exclude: []string{}},
		Promotion:   memory.DefaultThresholds(),
		Recall:      memory.DefaultRecallRules(),
		Retention:   Retention{EventDays: DefaultEventDays},
		Notices:     true,
		Notes:       Notes{AskAgent: true},
		Distill:     defaultDistill(),
	}
}

// OriginDefault is the origin of a value that nothing set.
const OriginDefault = "default"

// Origin says where the value of a key such as "autoCapture.mode" came from:
// a file and line, an environment variable, or [OriginDefault].
func (c Config) Origin(key string) string {
	if origin, ok := c.origins[key]; ok {
		return origin
	}
	return OriginDefault
}

func (c *Config) setOrigin(key, origin string) {
	if c.origins == nil {
		c.origins = map[string]string{}
	}
	c.origins[key] = origin
}

// A Problem is a setting that could not be used. Its message never quotes a value.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	// BlocksCapture is set when the faulty setting may have been meant to keep something private.
	BlocksCapture bool `json:"blocks_capture"`
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}
