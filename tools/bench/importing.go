package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/tools/internal/table"
)

const importRuns = 5

func (b *bench) importing(context.Context) error {
	original, err := b.sampleTranscripts()
	if err != nil {
		return err
	}
	tenfold := filepath.Join(b.work, "tenfold")
	if err := errors.Join(os.RemoveAll(tenfold), multiply(original, tenfold, 10)); err != nil {
		return err
	}
	t := table.New("Transcripts", "Size", "Sessions", "Memories", "Import", "Decoding on one core", "Ratio", "Peak memory")
	for i, dir := range []string{original, tenfold} {
		var imports, decodes series
		var tally capture.Tally
		var size int64
		for run := range importRuns + 1 {
			h, err := b.newHome("import", 0)
			if err != nil {
				return err
			}
			p := h.command("import", "--json", dir)
			if run == 0 {
				err = imports.weigh(b.peak, p)
			} else {
				err = errors.Join(imports.time(p), json.Unmarshal(p.stdout, &tally))
			}
			var decodeErr error
			if size, decodeErr = decode(dir, &decodes); err != nil || decodeErr != nil {
				return errors.Join(err, decodeErr)
			}
		}
		t.Add([]string{"Once", "Ten copies"}[i], megabytes(size), tally.Sessions, tally.Kept,
			millis(imports.times.median()), millis(decodes.times.median()), imports.times.over(decodes.times), megabytes(imports.peak))
	}
	t.Print(os.Stdout)
	return errors.Join(b.hooksDuringImport(tenfold), os.RemoveAll(tenfold))
}

func (b *bench) hooksDuringImport(dir string) error {
	h, err := b.newHome("import", 0)
	if err != nil {
		return err
	}
	s := h.session("alongside").Start("startup").Prompt("Go on.")
	err = h.play(s, untimed)
	imported := make(chan error, 1)
	go func() { imported <- h.command("import", dir).run() }()
	var hooks series
	for err == nil && (len(imported) == 0 || len(hooks.times) == 0) {
		err = h.play(s.Edit(h.file(), "a", "b"), func(_ scripted.Step, p *process) error { return hooks.time(p) })
		time.Sleep(20 * time.Millisecond)
	}
	if err := errors.Join(err, <-imported, h.checkNoFaults()); err != nil {
		return err
	}
	fmt.Printf("During the larger import, recording an event takes %s (p99 %s).\n", millis(hooks.times.median()), millis(hooks.times.quantile(0.99)))
	return nil
}

func (b *bench) sampleTranscripts() (string, error) {
	if b.transcripts != "" {
		return filepath.Abs(b.transcripts)
	}
	h, err := b.newHome("sample", 0)
	for n := 0; n < 50 && err == nil; n++ {
		_, err = h.grow(h.session(fmt.Sprint("sample ", n)), 1e6)
	}
	return filepath.Join(h.dir, "claude"), err
}

// decode times the yardstick: each line, already in memory, into any with encoding/json.
func decode(dir string, into *series) (size int64, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	paths, err := jsonl.Under(dir)
	var took time.Duration
	for _, path := range paths {
		content, readErr := os.ReadFile(path)
		began := time.Now()
		for line := range bytes.Lines(content) {
			_ = json.Unmarshal(line, new(any)) // real transcripts have broken lines
		}
		took, size, err = took+time.Since(began), size+int64(len(content)), errors.Join(err, readErr)
	}
	into.times = append(into.times, took)
	return size, err
}

// multiply copies transcripts with other ids and in other projects, so that no copy is a duplicate.
func multiply(from, to string, copies int) error {
	uuid, folder := regexp.MustCompile(`[0-9a-f]{7}(-[0-9a-f]{4}){3}-`), regexp.MustCompile(`"cwd": ?"`)
	paths, err := jsonl.Under(from)
	for _, path := range paths {
		content, readErr := os.ReadFile(path)
		name, relErr := filepath.Rel(from, path)
		ids := uuid.FindAllIndex(content, -1)
		for n := range copies {
			digit, renamed := byte('0'+n), []byte(name)
			for _, at := range ids {
				content[at[0]] = digit
			}
			for _, at := range uuid.FindAllIndex(renamed, -1) {
				renamed[at[0]] = digit
			}
			moved := folder.ReplaceAll(content, fmt.Appendf(nil, "${0}/copy%d", n))
			err = errors.Join(err, readErr, relErr, appendTo(filepath.Join(to, string(digit), string(renamed)), moved))
		}
	}
	return err
}
