package agent

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
)

// PatchedFiles splits a call of apply_patch, the editing tool of OpenAI's models, into a call for each file. Paths are as the patch has them.
func PatchedFiles(call memory.ToolCall, patch string) []memory.ToolCall {
	var calls []memory.ToolCall
	for line := range strings.Lines(patch) {
		action, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if strings.HasPrefix(line, "*** ") && (action == "*** Add File" || action == "*** Update File" || action == "*** Delete File") {
			file := call
			file.ID, file.Path, file.Kind = call.ID+"#"+strconv.Itoa(len(calls)), path, memory.ToolEdit
			if action == "*** Add File" {
				file.Kind = memory.ToolWrite
			}
			calls = append(calls, file)
		}
		if len(calls) == 0 {
			continue
		}
		switch file := &calls[len(calls)-1]; {
		case strings.HasPrefix(line, "*** Move to: "):
			file.Path = path
		case line[0] == '+':
			file.NewChars += utf8.RuneCountInString(line[1:])
		case line[0] == '-':
			file.OldChars += utf8.RuneCountInString(line[1:])
		}
	}
	return calls
}

// Resolve makes a tool's path absolute, if it is not, and the folder that the tool ran in is known.
func Resolve(dir, path string) string {
	if path == "" || dir == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
