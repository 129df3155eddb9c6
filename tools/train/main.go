// Train fits the judge's model and writes the tables that Tacit embeds.
//
// Usage, from the top of the repository:
//
//	go run ./tools/train FOLDER
//
// It reads only FOLDER/capture-train.jsonl. See docs/judging.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/tools/internal/dataset"
	"github.com/tacit/tacit/tools/internal/fit"
)

const weightsDir = "internal/extract/weights"

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("name the folder that holds " + dataset.TrainingTurns + ": go run ./tools/train FOLDER")
	}
	if _, err := os.Stat(weightsDir); err != nil {
		return fmt.Errorf("run this from the top of the repository: %w", err)
	}
	turns, err := dataset.Read[dataset.Turn](args[0], dataset.TrainingTurns)
	if err != nil {
		return err
	}
	model := fit.Model(turns)
	for name, table := range map[string]extract.Table{"line.txt": model.Line, "keep.txt": model.Keep, "kind.txt": model.Kind} {
		if err := os.WriteFile(filepath.Join(weightsDir, name), []byte(table.String()), 0o600); err != nil {
			return err
		}
	}
	fmt.Printf("Fitted on %d turns; the tables are in %s.\n", len(turns), weightsDir)
	return nil
}
