package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

const defaultEditor = "notepad"

// editorCommand takes the setting as a program's path, or else as a command line.
func editorCommand(editor, path string) []string {
	words, err := windows.DecomposeCommandLine(editor)
	if _, missing := os.Stat(editor); missing == nil || err != nil {
		return []string{editor, path}
	}
	return append(words, path)
}
