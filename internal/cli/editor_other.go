//go:build !windows

package cli

const defaultEditor = "vi"

// editorCommand lets the shell read the setting, as git does, so that it may have arguments and quotes.
func editorCommand(editor, path string) []string {
	return []string{"/bin/sh", "-c", editor + ` "$1"`, "editor", path}
}
