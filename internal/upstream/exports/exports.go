// Package exports reads the export files of other memory tools: MCP Memory Service, Zekra,
// claude-mem and engram. It does no I/O, and nothing that it returns is scrubbed yet.
//
// A file is either one JSON document, for [ReadDocument], or has a row on each line, for [Convert].
// [IsDocument] tells which. A row's own keys say whose it is, so it is read the same in both.
package exports

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/upstream"
)

// Fields are the members of a row's JSON object.
type Fields map[string]json.RawMessage

// A Row is one entry of a file. It has an error, or a key and a memory, or else just its fields.
type Row struct {
	Line int // where it starts in a document
	Err  error

	Memory memory.Memory // with its project's name, if the row tells it
	Key    string        // the same in every export that holds the row
	// Guessed says that the project comes from the file's other rows, so another export may not give it.
	Guessed bool

	Fields Fields // of a row that is no other tool's

	chunk chunk
}

// The importance of a row that gives none. These tools keep much, so it is below that of what a person asks Tacit to remember.
const (
	usualImportance   = 0.5
	summaryImportance = 0.3
)

// A format is the shape of one tool's rows.
type format struct {
	tool string
	kind string // the source kind of its memories
	read func(Fields) (Row, error)
}

func memoryService() format {
	return format{"MCP Memory Service", "mcp_memory", decoded(serviceMemory.row)}
}
func zekra() format     { return format{"Zekra", "zekra", decoded(zekraMemory.row)} }
func claudeMem() format { return format{"claude-mem", "claude_mem", decoded(claudeMemRecord.row)} }
func engram() format    { return format{"engram", "engram", decoded(engramObservation.row)} }

func (f Fields) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return f[key] != nil })
}

// formatOf knows a tool's row by keys that neither Tacit nor the other tools write.
func formatOf(f Fields) (format, bool) {
	switch {
	case f.hasAny("narrative", "investigated", "created_at_epoch"):
		return claudeMem(), true
	case f.hasAny("session_id") && f.hasAny("revision_count", "sync_id", "topic_key"):
		return engram(), true
	case f.hasAny("project", "source_kind"):
	case f.hasAny("namespace") && f.hasAny("validAt", "memoryType", "sourceKind", "invalidAt"):
		return zekra(), true
	case f.hasAny("content_hash", "memory_type"):
		return memoryService(), true
	}
	return format{}, false
}

// Convert reads a row of any of the tools. It returns any other as it is.
func Convert(fields Fields) Row {
	if f, ok := formatOf(fields); ok {
		return f.convert(fields)
	}
	return Row{Fields: fields}
}

func (f format) convert(fields Fields) Row {
	row, err := f.read(fields)
	if err != nil {
		return Row{Err: err}
	}
	m := &row.Memory
	m.SourceKind, m.Importance = cmp.Or(m.SourceKind, f.kind), cmp.Or(m.Importance, usualImportance)
	m.Reason = "imported from " + f.tool
	if m.Status == memory.StatusRetired {
		m.Reason += ", where it was out of use"
	}
	row.Key = f.kind + " " + row.Key
	return row
}

// decoded makes a format's reader from the conversion of its type of row. Its errors name keys, and never quote a value.
func decoded[T any](convert func(T) Row) func(Fields) (Row, error) {
	return func(fields Fields) (Row, error) {
		delete(fields, "embedding") // most of a row's bytes
		var value T
		object, err := json.Marshal(fields)
		if err == nil {
			err = json.Unmarshal(object, &value)
		}
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return Row{}, memory.InvalidError(fmt.Sprintf("%q has a value of the wrong kind", wrong.Field))
		}
		if err != nil {
			return Row{}, err
		}
		return convert(value), nil
	}
}

// Typed gives a memory the type that is closest to a tool's. If that is another word, a tag keeps the tool's.
func Typed(m memory.Memory, name string) memory.Memory {
	name = strings.ToLower(strings.TrimSpace(privacy.Mask(name)))
	var ours bool
	m.Type, ours = upstream.ParseType(name)
	if ours || name == "" {
		return m
	}
	switch name {
	case "architecture", "tool_choice", "approach", "configuration", "config":
		m.Type = memory.TypeDecision
	case "bugfix", "bug", "fix", "failure", "exception", "timeout", "mistake", "troubleshooting":
		m.Type = memory.TypeError
	case "discovery", "insight", "gotcha", "best_practice", "anti_pattern", "feature", "refactor", "implementation":
		m.Type = memory.TypeLearning
	default:
		m.Type = memory.TypeContext
	}
	m.Tags = append(m.Tags, upstream.TypeTag+name)
	return m
}

// paragraphs joins the texts that are not blank.
func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" }), "\n\n")
}
