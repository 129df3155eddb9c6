package doctor

import (
	"context"
	"errors"
	"fmt"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
)

// withCapture does nothing if the store cannot be opened, which is another check's finding.
func withCapture(ctx context.Context, paths config.Paths, use func(*capture.Service) error) (err error) {
	_ = WithStore(ctx, paths.Database, func(db *store.Store) error {
		err = use(app.Local(db, paths).Capture())
		return nil
	})
	return err
}

// Transcripts finds the transcripts that have lines from after the install which no hook has read.
func Transcripts(paths config.Paths) Check {
	catchUp := func(ctx context.Context) error {
		return withCapture(ctx, paths, func(s *capture.Service) error { return s.Recover(ctx) })
	}
	return Check{Name: "transcripts", Run: func(ctx context.Context) (findings []Finding) {
		err := withCapture(ctx, paths, func(s *capture.Service) error {
			if uninstalled, err := s.Store.Uninstalled(ctx); err != nil || uninstalled {
				return err
			}
			for _, aside := range s.SetAsides() {
				findings = append(findings, Finding{
					Status: Warning, Message: aside.Path + " is set aside, because a hook ran out of time in it", Fix: catchUp,
					Remedy: "Hooks pass it over until a background job has read it. `tacit doctor --fix` does that now.",
				})
			}
			pending, err := s.Pending(ctx)
			switch {
			case err != nil || findings != nil:
			case len(pending) == 0:
				findings = []Finding{Fine("all are caught up")}
			default:
				findings = []Finding{{
					Status: Warning, Message: behind(len(pending)) + " not caught up, such as " + pending[0].Path, Fix: catchUp,
					Remedy: "That is normal while a session runs. The next session's start, or `tacit doctor --fix`, catches up.",
				}}
			}
			return err
		})
		if err != nil {
			return []Finding{{Status: Warning, Message: "could not be checked: " + err.Error(), Remedy: "Mend the database first."}}
		}
		return findings
	}}
}

func behind(transcripts int) string {
	if transcripts == 1 {
		return "1 transcript is"
	}
	return fmt.Sprint(transcripts, " transcripts are")
}

// PrivateKey checks that what was marked private can still be recognised.
func PrivateKey(paths config.Paths) Check {
	return Check{Name: "private key", Run: func(ctx context.Context) []Finding {
		err := withCapture(ctx, paths, func(s *capture.Service) error { return s.CheckKey(ctx) })
		if err == nil {
			return nil
		}
		finding := Finding{Status: Fault, Message: err.Error(), Remedy: "Make the file yours, and readable."}
		if errors.Is(err, capture.ErrKeyLost) {
			finding.Remedy = "Put the file back from a backup. Or run `tacit doctor --fix`: only the sessions that had private text then stay masked."
			finding.Fix = func(ctx context.Context) error {
				return withCapture(ctx, paths, func(s *capture.Service) error { return s.GiveUpKey(ctx) })
			}
		}
		return []Finding{finding}
	}}
}
