// Train fits the model that judges turns and picks notes, and writes the tables that Tacit embeds.
//
// Usage, from the top of the repository:
//
//	go run ./tools/train [-without SOURCE] SETS TRANSCRIPTS
//
// SETS holds capture-train.jsonl and facts-dev.jsonl, and TRANSCRIPTS the sessions of those facts.
// To measure on one source's sessions, leave them out. See docs/dev/notes.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tacit/tacit/tools/internal/dataset"
	"github.com/tacit/tacit/tools/internal/fit"
)

const weightsDir = "internal/extract/weights"

func main() {
	without := flag.String("without", "", "a source whose sessions are left out")
	flag.Parse()
	if err := run(flag.Args(), *without); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(args []string, without string) error {
	if len(args) != 2 {
		return errors.New("name the folders of the labelled sets and of the transcripts: go run ./tools/train SETS TRANSCRIPTS")
	}
	if _, err := os.Stat(weightsDir); err != nil {
		return fmt.Errorf("run this from the top of the repository: %w", err)
	}
	labels, err := read(args[0], args[1], without)
	if err != nil {
		return err
	}
	model := fit.Notes(fit.Model(labels.Turns), labels)
	for name, table := range model.Tables() {
		if err := os.WriteFile(filepath.Join(weightsDir, name), []byte(table.String()), 0o600); err != nil {
			return err
		}
	}
	fmt.Printf("Fitted on %d turns and %d sessions; the tables are in %s.\n", len(labels.Turns), len(labels.Sessions), weightsDir)
	return nil
}

func read(sets, transcripts, without string) (labels fit.NoteLabels, err error) {
	labels.Prompts, labels.Replies = dataset.InventedPrompts(), dataset.InventedReplies()
	if labels.Turns, err = dataset.Read[dataset.Turn](sets, dataset.TrainingTurns); err != nil {
		return labels, err
	}
	if err := dataset.AddMarks(labels.Turns); err != nil {
		return labels, err
	}
	facts, err := dataset.Read[dataset.Fact](sets, dataset.Facts)
	if err != nil {
		return labels, err
	}
	facts = slices.DeleteFunc(facts, func(f dataset.Fact) bool { return f.Source() == without })
	labels.Sessions, err = dataset.Sessions(context.Background(), facts, transcripts)
	return labels, err
}
