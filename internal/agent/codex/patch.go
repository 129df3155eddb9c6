package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
)

const patchTool = "apply_patch"

// parsePatch returns a call for each file of a patch, whose paths are relative to dir.
func parsePatch(patch, dir string) []memory.ToolCall {
	files := agent.PatchedFiles(memory.ToolCall{}, patch)
	for i := range files {
		files[i].Path = resolve(dir, files[i].Path)
	}
	return files
}

// resolve leaves alone a path that is absolute on any system, since a transcript may come from another.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "/") || strings.Index(path, ":") == 1 {
		return path
	}
	return filepath.Join(dir, path)
}

// A fileChange is the client's account of a change that it has applied.
type fileChange struct {
	Type     string `json:"type"`
	Content  string `json:"content"`
	Diff     string `json:"unified_diff"`
	MovePath string `json:"move_path"`
}

func (f fileChange) of(path string) memory.ToolCall {
	switch f.Type {
	case "add":
		return memory.ToolCall{Kind: memory.ToolWrite, Path: path, NewChars: utf8.RuneCountInString(f.Content)}
	case "delete":
		return memory.ToolCall{Kind: memory.ToolEdit, Path: path, OldChars: utf8.RuneCountInString(f.Content)}
	}
	file := parsePatch("*** Update File: -\n"+f.Diff, "")[0] // a diff's lines count as a patch's do
	file.Path = cmp.Or(f.MovePath, path)
	return file
}

// patched tells of a patch as one call for each file. They are numbered by path, so that a hook and a transcript agree.
func patched(base agent.Observation, id string, files []memory.ToolCall, ending memory.Ending, message string) []agent.Observation {
	slices.SortFunc(files, func(a, b memory.ToolCall) int { return strings.Compare(a.Path, b.Path) })
	observed := make([]agent.Observation, len(files))
	for i, call := range files {
		call.ID, call.Tool, call.Ending = id+"#"+strconv.Itoa(i), patchTool, ending
		if ending != memory.Succeeded {
			call.Output = message
		}
		observed[i] = called(base, call)
	}
	return observed
}

// patchRejection starts what the model is told of a patch that does not apply. There is no other trace of one.
const patchRejection = "apply_patch verification failed"

// rejectedPatch tells of a patch that did not apply, if that is what a tool's output says.
func rejectedPatch(base agent.Observation, id string, output content) []agent.Observation {
	for _, part := range output {
		message := strings.TrimPrefix(part, "Script error:\n")
		if !strings.HasPrefix(message, patchRejection) {
			continue
		}
		message, _, _ = strings.Cut(message, "\n") // the rest quotes the patch
		call := memory.ToolCall{ID: id, Tool: patchTool, Kind: memory.ToolOther, Output: message, Ending: memory.Invalid}
		if _, path, found := strings.Cut(message, "expected lines in "); found {
			call.Kind, call.Path = memory.ToolEdit, strings.TrimSuffix(path, ":")
		}
		return []agent.Observation{called(base, call)}
	}
	return nil
}
