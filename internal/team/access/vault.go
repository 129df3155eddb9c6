package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// MaxSecretBytes is the size past which a secret is refused.
const MaxSecretBytes = 64 << 10

// A Vault keeps projects' secrets, sealed with a key that is not in the database.
// Without the right key it still lists and deletes them; the rest fails with [ErrSealed].
type Vault struct {
	store  *store.Store
	key    key
	keyErr error
}

// OpenVault opens a store's vault with the key in TACIT_VAULT_KEY or ZEKRA_SECRETS_KEY,
// or else in keyFile, which it creates on first use. [Vault.Check] says whether that worked.
func OpenVault(ctx context.Context, s *store.Store, keyFile string) *Vault {
	v := &Vault{store: s}
	if v.key, v.keyErr = loadKey(ctx, s, keyFile); v.keyErr != nil {
		v.keyErr = fmt.Errorf("%w: %w", ErrSealed, v.keyErr)
	}
	return v
}

// Check reports whether the vault has a key, and the one that its secrets were sealed with.
func (v *Vault) Check(ctx context.Context) error { return v.check(ctx, v.store.Reader) }

func (v *Vault) check(ctx context.Context, r store.Reader) error {
	if v.keyErr != nil {
		return v.keyErr
	}
	inUse, err := r.VaultKeyID(ctx)
	if err == nil && inUse != "" && inUse != v.key.id {
		err = fmt.Errorf("%w: its secrets were sealed with another key; every replica needs the same one", ErrSealed)
	}
	return err
}

// A SecretInfo is all that a reader learns of a secret.
type SecretInfo struct {
	store.Secret
	Hint string `json:"hint"`
}

// List returns a project's secrets without their values. It needs read access.
func (v *Vault) List(ctx context.Context, p Principal, project memory.Project) ([]SecretInfo, error) {
	if err := require(p, Read, project); err != nil {
		return nil, err
	}
	secrets, err := v.store.Secrets(ctx, project.ID)
	infos := make([]SecretInfo, len(secrets))
	for i, secret := range secrets {
		// Hints are worked out here, so that the database holds no part of a value.
		if value, err := v.open(secret); err == nil {
			infos[i].Hint = privacy.Hint(value)
		}
		secret.Sealed = nil
		infos[i].Secret = secret
	}
	return infos, err
}

func (v *Vault) open(secret store.Secret) (string, error) {
	if v.keyErr != nil {
		return "", v.keyErr
	}
	value, err := v.key.aead.Open(nil, nil, secret.Sealed, []byte(secret.Name))
	if err != nil {
		return "", fmt.Errorf("%w: the secret was sealed with another key, or has been altered", ErrSealed)
	}
	return string(value), nil
}

// Put stores a secret in place of any of its name. It needs write access.
func (v *Vault) Put(ctx context.Context, p Principal, project memory.Project, secret privacy.Secret) error {
	return v.put(ctx, p, project, secret, "", true)
}

// put stores a secret. Unless it is to replace one of its name, another value there is [privacy.ErrNameTaken].
func (v *Vault) put(ctx context.Context, p Principal, project memory.Project, secret privacy.Secret, sourceRef string, replace bool) error {
	if err := require(p, Write, project); err != nil {
		return err
	}
	name, err := CheckName("secret's name", secret.Name)
	if err != nil {
		return err
	}
	if secret.Value == "" || len(secret.Value) > MaxSecretBytes {
		return memory.InvalidError("a secret's value must have between 1 byte and 64 KiB")
	}
	return v.store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "vault"); err != nil {
			return err
		}
		if err := v.check(ctx, tx.Reader); err != nil {
			return err
		}
		old, err := tx.Secret(ctx, project.ID, name)
		if err == nil && !replace {
			return v.checkSame(old, secret.Value)
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		now := time.Now()
		return tx.PutSecret(ctx, store.Secret{
			ProjectID: project.ID, Name: name, Kind: cmp.Or(privacy.Mask(secret.Kind), "generic"), SourceRef: privacy.Mask(sourceRef),
			CreatedBy: p.Name, CreatedAt: now, UpdatedBy: p.Name, UpdatedAt: now,
			KeyID: v.key.id, Sealed: v.key.aead.Seal(nil, nil, []byte(secret.Value), []byte(name)),
		})
	})
}

func (v *Vault) checkSame(secret store.Secret, value string) error {
	stored, err := v.open(secret)
	if err != nil || stored != value {
		return privacy.ErrNameTaken
	}
	return nil
}

// Reveal returns a secret's value, once it has recorded who asked. It needs write access.
func (v *Vault) Reveal(ctx context.Context, p Principal, project memory.Project, name string) (string, error) {
	if err := require(p, Write, project); err != nil {
		return "", err
	}
	name, err := CheckName("secret's name", name)
	if err != nil {
		return "", err
	}
	secret, err := v.store.Secret(ctx, project.ID, name)
	if err != nil {
		return "", err
	}
	value, err := v.open(secret)
	if err != nil {
		return "", err
	}
	err = v.store.Write(ctx, func(tx *store.Tx) error {
		return tx.AddReveal(ctx, project.ID, store.Reveal{Name: name, Actor: p.Name, TokenID: p.TokenID, At: time.Now()})
	})
	if err != nil {
		return "", fmt.Errorf("log the reveal: %w", err)
	}
	return value, nil
}

// Reveals returns who revealed a project's secrets, newest first. It needs write access. A limit of 0 is none.
func (v *Vault) Reveals(ctx context.Context, p Principal, project memory.Project, limit int) ([]store.Reveal, error) {
	if err := require(p, Write, project); err != nil {
		return nil, err
	}
	return v.store.Reveals(ctx, project.ID, limit)
}

// Delete removes a secret. It needs write access.
func (v *Vault) Delete(ctx context.Context, p Principal, project memory.Project, name string) error {
	if err := require(p, Write, project); err != nil {
		return err
	}
	name, err := CheckName("secret's name", name)
	if err != nil {
		return err
	}
	return v.store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteSecret(ctx, project.ID, name) })
}

// maxSecretsPerText bounds the writes that one text can cause. Further secrets are masked.
const maxSecretsPerText = 100

// Extract scrubs a text, moving its credentials to the project's vault and leaving [secret:name]
// behind. It returns their names. What the vault cannot take is masked, and err says why; the text
// is safe to store either way. It writes, so it must not be called inside a transaction.
//
// No secret is overwritten: another value with the same label gets a longer name.
func (v *Vault) Extract(ctx context.Context, p Principal, project memory.Project, raw, sourceRef string) (text string, names []string, err error) {
	return v.extract(ctx, p, project, raw, sourceRef, false)
}

// ExtractReplacing is [Vault.Extract] as Zekra does it: a credential replaces the secret of its name.
func (v *Vault) ExtractReplacing(ctx context.Context, p Principal, project memory.Project, raw, sourceRef string) (text string, names []string, err error) {
	return v.extract(ctx, p, project, raw, sourceRef, true)
}

func (v *Vault) extract(ctx context.Context, p Principal, project memory.Project, raw, sourceRef string, replace bool) (text string, names []string, err error) {
	text = new(privacy.Scrubber).Vault(raw, func(secret privacy.Secret) error {
		if len(names) == maxSecretsPerText {
			err = fmt.Errorf("the text holds over %d secrets", maxSecretsPerText)
		}
		if err == nil || errors.Is(err, privacy.ErrNameTaken) {
			err = v.put(ctx, p, project, secret, sourceRef, replace)
		}
		if err == nil {
			names = append(names, secret.Name)
		}
		return err
	})
	return text, names, err
}
