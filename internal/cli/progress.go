package cli

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	progressWidth    = 24
	progressInterval = 100 * time.Millisecond
)

// A progress is a bar on stderr. Anywhere but on a terminal it shows nothing.
type progress struct {
	out   io.Writer // nil when there is no terminal
	label string
	drawn time.Time
}

func (a *env) newProgress(label string) *progress {
	if !takesEscapes(a.stderr) {
		return &progress{}
	}
	return &progress{out: a.stderr, label: label}
}

// update shows that done of total, in any unit, is behind us. It may be called often.
func (p *progress) update(done, total int64) {
	if p.out == nil || total <= 0 || time.Since(p.drawn) < progressInterval {
		return
	}
	p.drawn = time.Now()
	done = min(done, total)
	filled := int(done * progressWidth / total)
	fmt.Fprintf(p.out, "\r%s %s%s %3d%%", p.label, strings.Repeat("█", filled), strings.Repeat("░", progressWidth-filled), done*100/total)
}

// finish clears the bar.
func (p *progress) finish() {
	if !p.drawn.IsZero() {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}
