package setup

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
)

// checkHooks finds the agents that have Tacit in their settings, and yet have had sessions of which no hook told.
func (s *Setup) checkHooks(ctx context.Context) (findings []doctor.Finding) {
	// The database check says why a store cannot be read.
	_ = doctor.WithStore(ctx, s.Paths.Database, func(db *store.Store) error {
		service := app.Local(db, s.Paths).Capture()
		for _, in := range s.Installers {
			registrations, _ := in.Registrations()
			if len(registrations) == 0 {
				continue
			}
			unhooked, err := service.Unhooked(ctx, in.Name())
			if err != nil {
				return err
			}
			missed := slices.DeleteFunc(unhooked.Sessions, func(t agent.Transcript) bool { return !s.reaches(registrations, t.Dir) })
			if len(missed) > 0 {
				findings = append(findings, silentHooks(in.Title(), unhooked.LastHook, missed[len(missed)-1]))
			}
		}
		return nil
	})
	return findings
}

// reaches reports whether any of the registrations applies to a session in dir.
func (s *Setup) reaches(registrations []agent.Registration, dir string) bool {
	return slices.ContainsFunc(registrations, func(r agent.Registration) bool { return r.Scope == agent.ScopeUser }) ||
		project.Resolve(dir) == filepath.Clean(s.ProjectDir)
}

func silentHooks(title string, lastHook time.Time, latest agent.Transcript) doctor.Finding {
	silence := "have never fired"
	if !lastHook.IsZero() {
		silence = "have not fired since " + lastHook.UTC().Format(time.RFC3339)
	}
	return doctor.Finding{
		Status:  doctor.Warning,
		Message: fmt.Sprintf("%s's hooks %s, though a session began at %s in %s", title, silence, latest.Began.UTC().Format(time.RFC3339), latest.Dir),
		Remedy:  "Restart " + title + ", and see that it trusts the hooks and that folder, and has the same TACIT_HOME as this shell.",
	}
}
