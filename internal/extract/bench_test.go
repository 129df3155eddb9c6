package extract_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
)

// BenchmarkJudge with -benchtime 1x, on one size, also counts the indexing that a hook pays for.
func BenchmarkJudge(b *testing.B) {
	for _, size := range []struct{ name, reply string }{
		{"report", fixReport},
		{"10kB", strings.Repeat(fixReport+"\n\n", 10_000/len(fixReport))},
		{"1MB", strings.Repeat(fixReport+"\n\n", 1_000_000/len(fixReport))},
		{"1MB on one line", strings.Repeat("we chose `a [b *c ", 1_000_000/18)},
		{"1MB of short lines", strings.Repeat("- a b\n", 1_000_000/6)},
	} {
		b.Run(size.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				extract.Judge(memory.Exchange{Prompt: "The totals are wrong.", Reply: size.reply}, memory.DefaultCaptureRules())
			}
		})
	}
}
