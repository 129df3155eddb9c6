// Eval scores Tacit's shipped code beside simple baselines, on labelled sets.
//
// Usage:
//
//	go run ./tools/eval FOLDER [SECTION...]
//
// Run it from the top of the checkout. FOLDER holds the sets as JSON Lines files. See docs/dev/quality.md.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// A section scores one part of Tacit on the sets in dir.
type section struct {
	name string
	run  func(dir string, out io.Writer) error
}

var sections = []section{
	{"capture", evalCapture},
	{"commands", evalCommands},
	{"privacy", evalPrivacy},
	{"recall", evalRecall},
	{"recall-sizes", evalRecallSizes},
	{"rules", evalRules},
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	var known []string
	for _, s := range sections {
		known = append(known, s.name)
	}
	if len(args) == 0 {
		return fmt.Errorf("name the folder of labelled sets: go run ./tools/eval FOLDER [%s]", strings.Join(known, "|"))
	}
	dir, wanted := args[0], args[1:]
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown section %q: use one of %s", name, strings.Join(known, ", "))
		}
	}
	var failures []error
	for _, s := range sections {
		// Building a store of 100,000 memories takes minutes, so that section runs only by name.
		if !slices.Contains(wanted, s.name) && (len(wanted) > 0 || s.name == "recall-sizes") {
			continue
		}
		fmt.Fprintf(out, "## %s\n\n", s.name)
		if err := s.run(dir, out); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		}
	}
	return errors.Join(failures...)
}

// share is part over whole, and 0 of nothing.
func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
