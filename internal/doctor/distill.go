package doctor

import (
	"context"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/distill"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// Distiller reports the backlog, the tokens spent and the last error, once a backend is chosen. It sends nothing.
func Distiller(paths config.Paths) Check {
	return Check{Name: "distiller", Run: func(ctx context.Context) []Finding {
		loaded, _ := config.Load(paths, "") // [Settings] reports the problems
		settings := loaded.Distill
		if settings.Backend == config.BackendOff {
			return nil
		}
		var queue []store.QueuedSession
		var usage store.DistillUsage
		_ = WithStore(ctx, paths.Database, func(db *store.Store) (err error) { // [Database] says why a store cannot be read
			if queue, err = db.DistillQueue(ctx); err == nil {
				usage, err = db.DistillUsage(ctx, time.Now())
			}
			return err
		})
		backlog := text.Count(len(queue), "session waits", "sessions wait")
		if len(queue) > 0 && queue[0].DueAt.After(time.Now()) {
			backlog += " until " + stamp(queue[0].DueAt)
		}
		findings := []Finding{Fine("%s; %s; %d tokens spent today (%d of the cap of %d), %d in all",
			distill.Recipient(settings), backlog, usage.Today, usage.Automatic, settings.MaxTokensPerDay, usage.Total)}
		if err := distill.Check(settings); err != nil {
			findings = append(findings, Finding{Status: Warning, Message: err.Error(), Remedy: "Until that is mended, notes are made without it."})
		}
		if usage.LastError != "" {
			findings = append(findings, Finding{
				Status: Warning, Message: fmt.Sprintf("the last request failed at %s: %s", stamp(usage.LastErrorAt), usage.LastError),
				Remedy: "Nothing is lost. Sessions that wait are tried again later, and imported history when you run `tacit distill`.",
			})
		}
		return findings
	}}
}
