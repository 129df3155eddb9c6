package backup

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

// repeatErasures does to a backup's store, made at a time, what has been done to the present one and must not be undone:
// forgetting memories, sessions and projects, revoking tokens, and turning capture off. Doing it twice changes nothing.
// The backup owes a remote only the erasures that the present store owes it.
func repeatErasures(ctx context.Context, present, backup *store.Store, made time.Time) error {
	orgs, err := present.Orgs(ctx)
	if err != nil {
		return err
	}
	return backup.Paced(ctx, func(backup *store.Store) error {
		e := erasures{present: present.Reader, backup: backup, made: made}
		for _, org := range orgs {
			if err := e.ofOrg(ctx, org); err != nil {
				return err
			}
		}
		return backup.Write(ctx, func(tx *store.Tx) error { return e.ofCapture(ctx, tx) })
	})
}

type erasures struct {
	present store.Reader
	backup  *store.Store
	made    time.Time
}

func (e erasures) ofOrg(ctx context.Context, org store.Org) error {
	tokens, err := e.present.Tokens(ctx, org.ID)
	if err != nil {
		return err
	}
	for _, token := range slices.DeleteFunc(tokens, func(t store.Token) bool { return !t.Revoked() }) {
		if err := e.backup.Write(ctx, func(tx *store.Tx) error { return tx.RevokeToken(ctx, token.ID, token.RevokedAt) }); err != nil {
			return err
		}
	}
	projects, err := e.present.Projects(ctx, store.Scope{OrgID: org.ID})
	for _, p := range projects {
		if err := e.ofProject(ctx, org, p); err != nil {
			return err
		}
	}
	return err
}

func (e erasures) ofProject(ctx context.Context, org store.Org, p memory.Project) error {
	forgottenAt, forgottenErr := e.present.ProjectForgottenAt(ctx, p.ID)
	tombstones, tombstonesErr := e.present.Tombstones(ctx, p.ID)
	sessions, sessionsErr := e.present.SessionsOff(ctx, p.ID)
	if err := errors.Join(forgottenErr, tombstonesErr, sessionsErr); err != nil || forgottenAt.IsZero() && len(tombstones)+len(sessions) == 0 {
		return err
	}
	target, err := e.counterpart(ctx, org, p, forgottenAt)
	if err != nil {
		return err
	}
	for _, session := range sessions {
		if err := e.ofSession(ctx, session, target); err != nil {
			return err
		}
	}
	return e.backup.Write(ctx, func(tx *store.Tx) error {
		for _, tombstone := range tombstones {
			// The memory may be in another project there, if two were merged since.
			m, err := tx.Memory(ctx, tombstone.ID)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return err
			}
			tombstone.ProjectID = cmp.Or(m.ProjectID, target.ID)
			if err := retain.Erase(ctx, tx, tombstone); err != nil {
				return err
			}
		}
		return nil
	})
}

// counterpart finds or creates a project in the backup, and forgets it there if that was done after the backup was made.
func (e erasures) counterpart(ctx context.Context, org store.Org, p memory.Project, forgottenAt time.Time) (memory.Project, error) {
	var (
		target memory.Project
		known  time.Time
	)
	err := e.backup.Write(ctx, func(tx *store.Tx) error {
		org, err := tx.EnsureOrg(ctx, org.Name)
		if err != nil {
			return err
		}
		target, err = tx.EnsureProject(ctx, org.ID, memory.Place{Name: p.Name, Aliases: p.Aliases})
		if err != nil {
			return err
		}
		known, err = tx.ProjectForgottenAt(ctx, target.ID)
		return err
	})
	if err != nil || !forgottenAt.After(known) || forgottenAt.Before(e.made) {
		return target, err
	}
	service := retain.Service{Store: e.backup, Local: true, Now: func() time.Time { return forgottenAt }}
	if _, err := service.ForgetProject(ctx, target); err != nil {
		return target, err
	}
	return e.backup.ProjectNamed(ctx, target.OrgID, target.Name)
}

// ofSession turns a session off in the backup, and erases it there if it was erased and not just turned off.
func (e erasures) ofSession(ctx context.Context, session store.SessionRecord, target memory.Project) error {
	session.ProjectID = target.ID
	if err := e.backup.Write(ctx, func(tx *store.Tx) error { return tx.PutSession(ctx, session) }); err != nil {
		return err
	}
	kept, presentErr := e.present.Turns(ctx, session.ID)
	left, backupErr := e.backup.Turns(ctx, session.ID)
	if err := errors.Join(presentErr, backupErr); err != nil || len(kept) > 0 || len(left) == 0 {
		return err
	}
	_, err := retain.Service{Store: e.backup, Local: true}.ForgetSession(ctx, session.ID)
	return err
}

// ofCapture keeps hooks from catching up with what happened while Tacit was not installed.
func (e erasures) ofCapture(ctx context.Context, tx *store.Tx) error {
	names, err := e.present.AgentMarkNames(ctx)
	if err != nil {
		return err
	}
	for _, name := range append(names, store.MetaInstalledAt, store.MetaReinstalledAt, store.MetaUninstalledAt) {
		present, presentErr := e.present.MetaTime(ctx, name)
		backup, err := tx.MetaTime(ctx, name)
		switch {
		case err != nil || presentErr != nil:
			err = errors.Join(err, presentErr)
		case present.After(backup):
			err = tx.SetMetaTime(ctx, name, present)
		case present.IsZero() && name == store.MetaUninstalledAt:
			err = tx.SetMeta(ctx, name, "")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
