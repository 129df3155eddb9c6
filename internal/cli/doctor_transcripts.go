package cli

import (
	"context"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// transcriptsCheck finds the transcripts that have lines from after the install which no hook has read.
func transcriptsCheck(paths config.Paths) doctor.Check {
	// withPending does nothing if the store cannot be opened, which is another check's finding, or after an uninstall.
	withPending := func(ctx context.Context, use func(*capture.Service, []memory.Journal) error) (err error) {
		_ = doctor.WithStore(ctx, paths.Database, func(db *store.Store) error {
			err = usePending(ctx, db, paths, use)
			return nil
		})
		return err
	}
	return doctor.Check{Name: "transcripts", Run: func(ctx context.Context) (findings []doctor.Finding) {
		err := withPending(ctx, func(_ *capture.Service, pending []memory.Journal) error {
			if findings = []doctor.Finding{doctor.Fine("all are caught up")}; len(pending) == 0 {
				return nil
			}
			findings[0] = doctor.Finding{
				Status:  doctor.Warning,
				Message: count(len(pending), "transcript is", "transcripts are") + " not caught up, such as " + pending[0].Path,
				Remedy:  "That is normal while a session runs. The next session's start, or `tacit doctor --fix`, catches up.",
				Fix: func(ctx context.Context) error {
					return withPending(ctx, func(s *capture.Service, pending []memory.Journal) error { return s.Recover(ctx, pending) })
				},
			}
			return nil
		})
		if err != nil {
			return []doctor.Finding{{Status: doctor.Warning, Message: "could not be checked: " + err.Error(), Remedy: "Mend the database first."}}
		}
		return findings
	}}
}

func usePending(ctx context.Context, db *store.Store, paths config.Paths, use func(*capture.Service, []memory.Journal) error) error {
	if uninstalled, err := db.Uninstalled(ctx); err != nil || uninstalled {
		return err
	}
	files, _ := claudecode.FindTranscripts(claudecode.TranscriptsDir(paths.ClaudeDir)) // with no folder there are none
	open, err := db.OpenSessions(ctx)
	if err != nil {
		return err
	}
	for _, session := range open {
		if !slices.Contains(files, session.Journal) {
			files = append(files, session.Journal)
		}
	}
	service := newCapture(db, &repoSettings{paths: paths})
	pending, err := service.Pending(ctx, files, time.Time{})
	if err != nil {
		return err
	}
	return use(service, pending)
}
