package cli

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
)

// readText reads what a person wrote or piped, however their editor saved it, up to the size of a memory.
func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), 2*memory.MaxContentBytes+1))
	if err != nil {
		return "", fmt.Errorf("read the text: %w", err)
	}
	text := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
	if len(data) > 2*memory.MaxContentBytes || len(text) > memory.MaxContentBytes {
		return "", memory.ErrTooLarge
	}
	if !utf8.ValidString(text) {
		return "", retain.ErrEncoding
	}
	return text, nil
}

// readStdin tells a person at a terminal that the command is waiting for them.
func (a *env) readStdin() (string, error) {
	if isTerminal(a.stdin) {
		a.notef("Type the text, then end the input (Ctrl-D; on Windows Ctrl-Z and Enter).")
	}
	return readText(a.stdin)
}

// runWithText makes a command whose arguments are free text, as in `tacit search rm -rf`:
// an argument that starts with a dash but is none of its flags goes to run if isText says so.
func runWithText(command *cobra.Command, isText func(arg string) bool, run func(words []string) error) {
	command.DisableFlagParsing = true
	command.RunE = func(_ *cobra.Command, args []string) error {
		var flags, words []string
		for len(args) > 0 && args[0] != "--" {
			taken := min(flagSpan(command, args[0]), len(args))
			switch {
			case taken > 0:
				flags = append(flags, args[:taken]...)
			case len(args[0]) > 1 && args[0][0] == '-' && !isText(args[0]):
				return usagef("unknown flag: %s; put -- before text that starts with a dash", args[0])
			default:
				words = append(words, args[0])
			}
			args = args[max(taken, 1):]
		}
		if err := command.Flags().Parse(flags); err != nil {
			return usageError{err}
		}
		if command.Flags().Changed("help") {
			return command.Help()
		}
		return run(append(words, args[min(len(args), 1):]...))
	}
}

// flagSpan returns how many arguments the flag that arg names takes up, or 0 if it names none.
func flagSpan(command *cobra.Command, arg string) int {
	name, _, hasValue := strings.Cut(arg, "=")
	flag := command.Flags().Lookup(strings.TrimPrefix(name, "--"))
	if len(name) == 2 && name[0] == '-' {
		flag = command.Flags().ShorthandLookup(name[1:])
	}
	switch {
	case flag == nil || !strings.HasPrefix(arg, "-"):
		return 0
	case hasValue || flag.NoOptDefVal != "":
		return 1
	}
	return 2
}
