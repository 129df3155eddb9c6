package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// withEditor opens text in the user's editor, and hands it to save if it was changed.
// The file lies in the data folder, which only its owner can read, and stays there only if it could not be saved.
func (a *env) withEditor(ctx context.Context, text string, save func(string) error) error {
	editor := strings.TrimSpace(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	if editor == "" && !isTerminal(a.stdin) {
		return usagef("say what to change with a flag such as --content, or set $EDITOR")
	}
	paths, err := a.paths()
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(paths.DataDir, "memory-*.md")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text + "\n")
	var edited string
	if err = errors.Join(err, file.Close()); err == nil {
		edited, err = a.runEditor(ctx, cmp.Or(editor, defaultEditor), file.Name())
	}
	if err == nil && edited != strings.TrimSpace(text) {
		if err = save(edited); err != nil && edited != "" {
			return fmt.Errorf("%w; your text is in %s", err, file.Name())
		}
	}
	return errors.Join(err, os.Remove(file.Name()))
}

func (a *env) runEditor(ctx context.Context, editor, path string) (string, error) {
	// Ctrl-C belongs to the editor while it runs.
	words := editorCommand(editor, path)
	command := exec.CommandContext(context.WithoutCancel(ctx), words[0], words[1:]...) //nolint:gosec // the user's own choice
	command.Stdin, command.Stdout, command.Stderr = a.stdin, a.stderr, a.stderr
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("the editor %q failed, so nothing was changed: %w", editor, err)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file)
}
