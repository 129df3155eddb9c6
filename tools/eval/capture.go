package main

import (
	"io"

	"github.com/tacit/tacit/internal/judge"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/tools/internal/dataset"
)

func evalCapture(dir string, out io.Writer) error {
	turns, err := dataset.Read[struct {
		Prompt, Reply string
		Keep          bool
	}](dir, "capture-dev.jsonl")
	if err != nil {
		return err
	}
	t := newTable("Mode", "Precision", "Recall", "F1")
	for _, mode := range []memory.Mode{memory.ModePatterns, memory.ModeMarkers, memory.ModeAuto} {
		rules := memory.DefaultCaptureRules()
		rules.Mode = mode
		var right, kept, wanted int
		for _, turn := range turns {
			keep := judge.Judge(memory.Exchange{Prompt: turn.Prompt, Reply: turn.Reply, UsedTools: true}, rules).Keep
			if keep {
				kept++
			}
			if turn.Keep {
				wanted++
			}
			if keep && turn.Keep {
				right++
			}
		}
		t.add(mode, share(right, kept), share(right, wanted), share(2*right, kept+wanted))
	}
	t.print(out)
	return nil
}
