// Package upstream holds the conventions of other memory tools that both the server and the importer need:
// how MCP Memory Service's hooks name a project, and what becomes of a type that Tacit lacks.
package upstream

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// TypeTag starts the tag that remembers a type which is not one of Tacit's.
const TypeTag = "client-type:"

const projectTag = "project:"

// ParseType returns Tacit's type of this name, if another tool can mean it. None
// can mean a rule, which is the user's own instruction.
func ParseType(name string) (memory.Type, bool) {
	kind, err := memory.ParseType(name)
	if err != nil || kind != kind.Released() {
		return "", false
	}
	return kind, true
}

// ReadTags returns the project and the trigger that the lower-cased tags of an MCP Memory Service
// memory name. Either may be empty. A tag project:NAME counts first, then the layout of its two hooks.
func ReadTags(tags []string, memoryType string) (project string, trigger memory.Trigger) {
	for _, tag := range tags {
		if name, ok := strings.CutPrefix(tag, projectTag); ok {
			return name, ""
		}
	}
	if len(tags) < 3 {
		return "", ""
	}
	switch tags[0] + " " + tags[1] {
	case "auto-captured smart-ingest":
		return readCaptureTags(slices.DeleteFunc(slices.Clone(tags[2:]), isLabel), memoryType)
	case "claude-code-session session-consolidation": // the session-end hook
		if !isLabel(tags[2]) {
			return tags[2], ""
		}
	}
	return "", ""
}

// isLabel reports whether a tag is one such as agent:bot or language:go.
func isLabel(tag string) bool { return strings.Contains(tag, ":") }

// readCaptureTags reads the type, the pattern and the project, which the capture hook lists without repeats.
func readCaptureTags(tags []string, memoryType string) (project string, trigger memory.Trigger) {
	isPattern := func(tag string) bool { return slices.Contains(memory.Patterns(), memory.Trigger(tag)) }
	if len(tags) > 0 && tags[0] == strings.ToLower(memoryType) {
		if isPattern(tags[0]) { // three patterns have their type's name, and so no tag of their own
			trigger = memory.Trigger(tags[0])
		}
		tags = tags[1:]
	}
	switch {
	case len(tags) == 0:
	case tags[0] == "user-override":
		trigger, tags = memory.TriggerRemember, tags[1:]
	case isPattern(tags[0]) && (len(tags) > 1 || trigger == "" || tags[0] == "implementation"):
		trigger, tags = memory.Trigger(tags[0]), tags[1:]
	}
	if len(tags) > 0 {
		project = tags[len(tags)-1]
	}
	return project, trigger
}
