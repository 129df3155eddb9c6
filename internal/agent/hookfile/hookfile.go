// Package hookfile edits the list of hooks in a JSON settings file, in the form that several agents share:
//
//	{"hooks": {"EVENT": [{"matcher": "TOOLS", "hooks": [{"type": "command", "command": "…"}]}]}}
package hookfile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/jsonfile"
)

// A Subscription is an event that a hook is run for.
type Subscription struct {
	Event   string
	Matcher string // the tools; empty for all
}

// A Program is how an agent starts a hook or an MCP server. A hook without Args is a line of shell.
type Program struct {
	Name    string   `json:"name,omitempty"`
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	Timeout float64  `json:"timeout,omitempty"` // in the agent's own unit
}

// RunsTacit reports whether p does nothing but run one of Tacit's commands, and with which binary.
func (p Program) RunsTacit(command string) (binary string, ok bool) {
	if binary, ok := agent.HookLineProgram(p.Command); ok {
		return binary, true
	}
	switch {
	case len(p.Args) > 0:
		binary, ok = p.Command, p.Args[0] == command
	case p.IsOldProjectLine():
		return agent.FindShared(), true
	default: // written by hand
		line, _, _ := strings.Cut(strings.TrimSpace(p.Command), " --agent")
		binary, ok = strings.CutSuffix(line, " "+command)
		binary, ok = strings.Trim(binary, `"'`), ok && !strings.ContainsAny(p.Command, ";&|")
	}
	name := strings.ToLower(binary[strings.LastIndexAny(binary, `/\`)+1:])
	return binary, ok && (name == "tacit" || name == "tacit.exe")
}

// IsOldProjectLine recognises what the first release put in a project's settings, which PowerShell cannot parse.
func (p Program) IsOldProjectLine() bool {
	return strings.HasPrefix(p.Command, "PATH=") && strings.HasSuffix(p.Command, "exec tacit hook --via project")
}

// An Entry is one hook in a file.
type Entry struct {
	Program
	Subscription
	Group, Index string // its position among the event's groups, and within its group
}

func (e Entry) keys() []string { return []string{"hooks", e.Event, e.Group, "hooks", e.Index} }

// Entries lists a file's hooks in order. What has another shape is passed over.
func Entries(file *jsonfile.File) []Entry {
	var entries []Entry
	for _, event := range file.Keys("hooks") {
		for _, group := range file.Keys("hooks", event) {
			subscription := Subscription{Event: event}
			Decode(file, &subscription.Matcher, "hooks", event, group, "matcher")
			for _, index := range file.Keys("hooks", event, group, "hooks") {
				entry := Entry{Subscription: subscription, Group: group, Index: index}
				if Decode(file, &entry.Program, entry.keys()...) {
					entries = append(entries, entry)
				}
			}
		}
	}
	return entries
}

// Tacits lists the entries that run Tacit's hook.
func Tacits(file *jsonfile.File) []Entry {
	return slices.DeleteFunc(Entries(file), func(entry Entry) bool {
		_, ours := entry.RunsTacit("hook")
		return !ours
	})
}

// Register leaves one hook of Tacit's for each wanted subscription. One that is right
// stays where it is, with whatever timeout its owner gave it, and new ones go last.
func Register(file *jsonfile.File, wanted []Subscription, hookFor func(Subscription) Program) error {
	type group struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []Program `json:"hooks"`
	}
	missing := slices.Clone(wanted)
	var surplus []Entry
	for _, entry := range Tacits(file) {
		i, hook := slices.Index(missing, entry.Subscription), hookFor(entry.Subscription)
		if i >= 0 && entry.Command == hook.Command && slices.Equal(entry.Args, hook.Args) {
			missing = slices.Delete(missing, i, i+1)
		} else {
			surplus = append(surplus, entry)
		}
	}
	// Adding first keeps an event from becoming empty, and so from losing its place in the file.
	for _, s := range missing {
		if err := file.Append(group{Matcher: s.Matcher, Hooks: []Program{hookFor(s)}}, "hooks", s.Event); err != nil {
			return err
		}
	}
	Remove(file, surplus)
	return nil
}

// Remove deletes entries, and the groups and events that held nothing else.
func Remove(file *jsonfile.File, entries []Entry) {
	for _, entry := range slices.Backward(entries) {
		file.Delete(entry.keys()...)
		if len(file.Keys("hooks", entry.Event, entry.Group, "hooks")) == 0 {
			file.Delete("hooks", entry.Event, entry.Group)
			file.Prune("hooks", entry.Event)
		}
	}
}

// Compare returns the wanted events for which entries have no hook, and those for which they have several.
func Compare(entries []Entry, wanted []Subscription) (missing, doubled []string) {
	for _, want := range wanted {
		found := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Event != want.Event })
		switch {
		case len(found) > 1:
			doubled = append(doubled, want.Event)
		case len(found) == 0 || !serves(found[0].Matcher, want.Matcher):
			missing = append(missing, want.Event)
		}
	}
	return missing, doubled
}

// Decode reports whether there is a value under keys that fits target.
func Decode(file *jsonfile.File, target any, keys ...string) bool {
	value := file.Get(keys...)
	return value != nil && json.Unmarshal(jsonfile.Standard(value), target) == nil
}

// serves reports whether a matcher will do for the wanted one. The first release's lacks only Tacit's own tools, and works without.
func serves(matcher, wanted string) bool {
	return matcher == wanted || matcher == "" || strings.HasPrefix(wanted, matcher+"|mcp__tacit__")
}
