package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/store"
)

// Uninstall takes Tacit out of the agents' settings, and keeps the memories and the binary.
// It goes on past a file that it cannot change, and reports that at the end.
func (s *Setup) Uninstall(ctx context.Context, options Options) (Result, error) {
	installers, err := s.named(options.Agents)
	if err != nil {
		return Result{}, err
	}
	binary, err := locateBinary(s.Paths)
	if err != nil {
		return Result{}, err
	}
	scopes := agent.Scopes()
	if options.Scope != "" {
		scopes = []agent.Scope{options.Scope}
	}
	var result Result
	var failures []error
	for _, in := range installers {
		for _, scope := range scopes {
			plan, err := s.unregister(in, scope)
			if err != nil {
				failures = append(failures, fmt.Errorf("%s scope: %w; mend the file and run this again", scope, err))
				continue
			}
			failures = append(failures, s.apply(plan, Removed, Options{Scope: scope, DryRun: options.DryRun}, &result))
		}
	}
	err = errors.Join(failures...)
	if !result.Changed || options.DryRun {
		return result, err
	}
	if err := s.markUninstalled(ctx, installers); err != nil {
		result.Warnings = append(result.Warnings, fmt.Sprintf("could not note the uninstall in the store: %v", err))
	}
	if err == nil {
		result.Advice = append(result.Advice,
			fmt.Sprintf("Your memories stay in %s, and the binary at %s. Delete them to remove Tacit altogether.", s.Paths.DataDir, binary.path))
	}
	return result, err
}

// markUninstalled keeps doctor from undoing the removal of a last registration, or catching up with what follows it.
func (s *Setup) markUninstalled(ctx context.Context, installers []agent.Installer) error {
	absent := s.unregistered()
	if !exists(s.Paths.Database) {
		return nil
	}
	return s.updateStore(ctx, func(db *store.Store) error {
		return db.Write(ctx, func(tx *store.Tx) (err error) {
			for _, in := range installers {
				if err == nil && slices.Contains(absent, in.Name()) {
					err = tx.MarkAgent(ctx, in.Name(), store.AgentUninstalled, time.Now())
				}
			}
			if err != nil || len(absent) < len(s.Installers) {
				return err
			}
			return tx.SetMetaTime(ctx, store.MetaUninstalledAt, time.Now())
		})
	})
}
