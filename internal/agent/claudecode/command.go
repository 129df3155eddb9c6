package claudecode

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// commandFile makes /tacit known to the client. The hook answers the command, so the model never reads it.
//
//go:embed command.md
var commandFile string

// commandMark tells that file, of whatever release, from a user's own of the same name.
const commandMark = "Tacit's hook answers this command"

// commandArguments recognises /tacit, which a plugin's user may type with the plugin's name.
func commandArguments(prompt string) (arguments string, ok bool) {
	name, arguments, _ := strings.Cut(strings.TrimSpace(prompt), " ")
	return strings.TrimSpace(arguments), name == "/tacit" || name == "/tacit:tacit"
}

// commandOutput stops the prompt, and has the client show the reply in its place.
func commandOutput(event, reply string) []byte {
	type specific struct {
		Event      string `json:"hookEventName"`
		HidePrompt bool   `json:"suppressOriginalPrompt"`
	}
	encoded, _ := json.Marshal(struct { // strings cannot fail to encode
		Decision string   `json:"decision"`
		Reason   string   `json:"reason"`
		Specific specific `json:"hookSpecificOutput"`
	}{"block", reply, specific{event, true}}, jsonl.Lenient())
	return append(encoded, '\n')
}

// commandEdit plans to write or remove a scope's command file. One that is not Tacit's stays as it is.
func (s Settings) commandEdit(scope agent.Scope, wanted bool) (agent.Edit, error) {
	edit := agent.Edit{Path: filepath.Join(filepath.Dir(s.hooksFile(scope)), "commands", "tacit.md"), What: "/tacit command"}
	before, err := os.ReadFile(edit.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return edit, err
	}
	edit.Before = before
	switch {
	case err == nil && !strings.Contains(string(before), commandMark):
		edit.After = before
	case wanted:
		edit.After = []byte(commandFile)
	}
	return edit, nil
}

// sharesCommand reports whether another scope still needs this one's command file, as a repository's two scopes have one folder.
func (s Settings) sharesCommand(scope agent.Scope) bool {
	registrations, _ := s.Registrations() // Unregister tells of a file that cannot be read
	return slices.ContainsFunc(registrations, func(r agent.Registration) bool {
		return r.Scope != scope && filepath.Dir(r.Where) == filepath.Dir(s.hooksFile(scope))
	})
}
