package claudecode

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/jsonfile"
)

// forgetTools are the names of Tacit's tool for forgetting: when installed, and from the plugin.
const forgetTools = "mcp__tacit__forget|mcp__plugin_tacit_tacit__forget"

type forgetInput struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func isForgetTool(name string) bool { return slices.Contains(strings.Split(forgetTools, "|"), name) }

// forgetOutput adds a memory's text to the call, since the approval dialog shows a call's input. It decides nothing.
func forgetOutput(event string, input forgetInput) []byte {
	type specific struct {
		Event string      `json:"hookEventName"`
		Input forgetInput `json:"updatedInput"`
	}
	encoded, _ := json.Marshal(struct { // strings cannot fail to encode
		Specific specific `json:"hookSpecificOutput"`
	}{specific{event, input}}, jsonl.Lenient())
	return append(encoded, '\n')
}

// hasOtherServer reports whether Tacit's tools may be those of a team's server, which may be too old to take a memory's text.
func (s Settings) hasOtherServer() bool {
	return slices.ContainsFunc(s.ownScopes(), func(scope agent.Scope) bool {
		files, err := s.open(scope)
		return err == nil && files.servers.Get(append(files.serverKeys, "url")...) != nil
	})
}

func readingTools() []string { return []string{"mcp__tacit__recall", "mcp__tacit__get"} }

func allowedTools(settings *jsonfile.File) (allowed []string) {
	hookfile.Decode(settings, &allowed, "permissions", "allow")
	return allowed
}

// AllowReading implements [agent.ToolAllower].
func (in *Installer) AllowReading(scope agent.Scope) (agent.Plan, error) {
	files, err := in.open(scope)
	if err != nil {
		return agent.Plan{}, err
	}
	settings := files.hooks
	for _, tool := range readingTools() {
		if slices.Contains(allowedTools(settings), tool) {
			continue
		}
		if err := settings.Append(tool, "permissions", "allow"); err != nil {
			return agent.Plan{}, err
		}
	}
	edit := agent.Edit{Path: settings.Path, What: "permission to recall", Before: settings.Original, After: settings.Bytes()}
	return agent.Plan{Edits: []agent.Edit{edit}}, nil
}

func disallowReading(settings *jsonfile.File) {
	for i, tool := range slices.Backward(allowedTools(settings)) {
		if slices.Contains(readingTools(), tool) {
			settings.Delete("permissions", "allow", strconv.Itoa(i))
			settings.Prune("permissions", "allow")
		}
	}
}
