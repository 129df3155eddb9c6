package codex

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// Codex runs no hook until the user has trusted it. Tacit reads those approvals, and never writes one.

const trustRemedy = "Start `codex` and, at \"Hooks need review\", trust Tacit's hooks. Codex runs none until then."

// An approval is Codex's note of what the user has said of one hook.
type approval struct {
	Hash    string `toml:"trusted_hash"`
	Enabled *bool  `toml:"enabled"`
}

// A trustReport lists the events whose hooks will not run.
type trustReport struct{ missing, changed, disabled []string }

// trust compares a scope's hooks with the approvals, which are in the user's config.toml whatever the scope.
func (in *Installer) trust(files scopeFiles) trustReport {
	var user config
	_, _ = readTOML(filepath.Join(in.Home, configFile), &user) // Registrations says why it cannot be read
	dir, _ := filepath.EvalSymlinks(filepath.Dir(files.hooks.Path))
	var report trustReport
	for _, entry := range hookfile.Tacits(files.hooks) {
		given, found := user.Hooks.State[approvalKey(files.hooks.Path, entry)]
		if !found {
			given = user.Hooks.State[approvalKey(filepath.Join(dir, hooksFile), entry)]
		}
		switch {
		case given.Enabled != nil && !*given.Enabled:
			report.disabled = append(report.disabled, entry.Event)
		case given.Hash == "":
			report.missing = append(report.missing, entry.Event)
		case given.Hash != approvalHash(entry):
			report.changed = append(report.changed, entry.Event)
		}
	}
	return report
}

func approvalKey(path string, entry hookfile.Entry) string {
	return strings.Join([]string{path, snakeCase(entry.Event), entry.Group, entry.Index}, ":")
}

// approvalHash is Codex's digest of an entry with no fields but those that Tacit writes: its JSON, with the names in order.
func approvalHash(entry hookfile.Entry) string {
	type hook struct {
		Async   bool    `json:"async"`
		Command string  `json:"command"`
		Timeout float64 `json:"timeout"`
		Type    string  `json:"type"`
	}
	identity, _ := json.Marshal(struct { // strings and a number from JSON cannot fail to encode
		Event   string `json:"event_name"`
		Hooks   []hook `json:"hooks"`
		Matcher string `json:"matcher,omitzero"`
	}{snakeCase(entry.Event), []hook{{Command: entry.Command, Timeout: entry.Timeout, Type: entry.Type}}, entry.Matcher}, jsonl.Lenient())
	return fmt.Sprintf("sha256:%x", sha256.Sum256(identity))
}

func snakeCase(event string) string {
	var snake strings.Builder
	for i, r := range event {
		if i > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
