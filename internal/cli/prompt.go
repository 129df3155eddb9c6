package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// ask shows a prompt and returns the line typed, trimmed, or [io.EOF] when there is no more input.
func (a *env) ask(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(a.stderr, prompt+" ")
	type answer struct {
		line string
		err  error
	}
	// A read of stdin cannot be cancelled, so after an interrupt it is left to end with the process.
	answered := make(chan answer, 1)
	go func() {
		line, err := readLine(a.stdin)
		answered <- answer{line, err}
	}()
	select {
	case got := <-answered:
		if got.err != nil || !isTerminal(a.stdin) {
			a.notef("")
		}
		return strings.TrimSpace(got.line), got.err
	case <-ctx.Done():
		a.notef("")
		return "", ctx.Err()
	}
}

// readSecret reads a line that is kept off the screen, or else up to limit bytes of stdin.
func (a *env) readSecret(prompt string, limit int64) ([]byte, error) {
	if keyboard, ok := a.stdin.(*os.File); ok && isTerminal(keyboard) {
		fmt.Fprint(a.stderr, prompt+" ")
		defer a.notef("")
		return term.ReadPassword(int(keyboard.Fd()))
	}
	return io.ReadAll(io.LimitReader(a.stdin, limit))
}

// readLine reads no further than the line's end, so that the rest is there for the next reader.
func readLine(r io.Reader) (string, error) {
	var line []byte
	for b := make([]byte, 1); ; line = append(line, b[0]) {
		_, err := io.ReadFull(r, b)
		switch {
		case err == nil && b[0] == '\n', errors.Is(err, io.EOF) && len(line) > 0:
			return string(line), nil
		case err != nil:
			return "", err
		}
	}
}

// confirm asks a question and returns nil only for a yes. A command that calls it has a --yes flag.
func (a *env) confirm(ctx context.Context, question string) error {
	answer, err := a.ask(ctx, inert(question)+" [y/N]")
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("nothing was changed: this needs confirmation; pass --yes to give it")
	case err != nil:
		return err
	case !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes"):
		return errors.New("nothing was changed")
	}
	return nil
}
