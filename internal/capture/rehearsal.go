package capture

import (
	"context"
	"errors"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// An import rehearses: while one core writes, another reads on and does the work
// that needs no store. What it finds is used only where it proves to apply,
// so the result is the same without it.

// How far the rehearsal may be ahead, which bounds its memory.
const (
	filesAhead    = 8
	passagesAhead = 3
)

// A rehearsal is one unread journal, read from its start.
type rehearsal struct {
	journal  memory.Journal
	settings config.Config
	passages chan passage
	cancel   context.CancelFunc
}

// A passage may come with the work that was done on it ahead of time.
type passage struct {
	memory.Passage
	err      error
	steps    []step                     // as they are in a session with no private tokens
	verdicts map[string]extract.Verdict // by the exchange, as JSON
}

var errPrivateTokens = errors.New("a rehearsal cannot know the session's private tokens")

// rehearse hands over one rehearsal for each file, in order: nil for one that is not wanted.
func rehearse(ctx context.Context, journals Journals, files []importFile, rehearsals chan<- *rehearsal) {
	stage := &Service{Journals: journals, Key: func() ([]byte, error) { return nil, errPrivateTokens }}
	for _, file := range files {
		var r *rehearsal
		fileCtx, cancel := context.WithCancel(ctx)
		if file.settings != nil {
			r = &rehearsal{file.Journal, *file.settings, make(chan passage, passagesAhead), cancel}
		}
		if send(ctx, rehearsals, r) && r != nil {
			r.run(fileCtx, stage)
		}
		cancel()
	}
	close(rehearsals)
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func (r *rehearsal) run(ctx context.Context, stage *Service) {
	defer close(r.passages)
	reader, err := stage.Journals.Open(r.journal.Path, memory.Bookmark{}, true)
	if err != nil {
		send(ctx, r.passages, passage{err: err})
		return
	}
	defer reader.Close()
	ses := &session{place: stage.Place(r.journal.Dir), settings: r.settings, scrubber: &privacy.Scrubber{}}
	var current *turn
	for {
		var p passage
		if p.Passage, p.err = reader.Next(); p.err == nil {
			p.steps, _ = stage.prepare(ses, p.Observations) // none, if the passage has a private span
			current = r.judgeTurns(&p, current)
		}
		if !send(ctx, r.passages, p) || p.err != nil || p.Last {
			return
		}
	}
}

// judgeTurns judges each turn as it stands where the passage leaves it, and returns the last.
func (r *rehearsal) judgeTurns(p *passage, t *turn) *turn {
	rules := r.settings.AutoCapture.CaptureRules
	p.verdicts = map[string]extract.Verdict{}
	conclude := func() {
		if t != nil {
			x := t.exchange(textLimit(rules))
			p.verdicts[encode(x)] = extract.Judge(x, rules)
		}
	}
	for i := range p.steps {
		st := &p.steps[i]
		if st.TurnKey != "" {
			conclude()
			t = openTurn()
		}
		if t != nil && st.Kind != memory.Reported {
			t.hear(st, byJournal, r.settings)
		}
	}
	if t != nil && (t.Stopped || p.Last) {
		conclude()
	}
	return t
}

// next returns the next passage.
func (r *rehearsal) next() passage {
	if p, ok := <-r.passages; ok {
		return p
	}
	return passage{err: context.Canceled}
}
