package capture

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// KeyFile, in the data folder, holds the key under which the tokens of private spans are hashed.
const KeyFile = "private.key"

const metaKeyID = "private_key_id"

// ErrKeyLost reports that the stored private tokens can no longer be recognised.
var ErrKeyLost = errors.New(KeyFile + " is missing, empty or replaced, so sessions with private text have every distinctive word masked")

// A privateKey is read once, when a private token is first met.
type privateKey struct {
	loaded bool
	bytes  []byte
	err    error
}

func (k privateKey) id() string { return memory.DeriveID("key", string(k.bytes)) }

// noteUse records which key made the digests, so that another is noticed.
func (k privateKey) noteUse(ctx context.Context, tx *store.Tx, learned []privacy.Digest) error {
	if len(learned) == 0 || k.bytes == nil {
		return nil
	}
	return tx.SetMeta(ctx, metaKeyID, k.id())
}

// CheckKey returns [ErrKeyLost], or why the key cannot be read, if the store has private tokens. It creates no key.
func (s *Service) CheckKey(ctx context.Context) error {
	_, err := s.readKey(ctx)
	return err
}

// readKey returns nothing if there is no key and none is needed.
func (s *Service) readKey(ctx context.Context) ([]byte, error) {
	// The store comes first, since another hook makes the key before it stores any token.
	needed, err := s.Store.HasPrivateTokens(ctx)
	if err != nil {
		return nil, err
	}
	wanted, err := s.Store.Meta(ctx, metaKeyID)
	if err != nil {
		return nil, err
	}
	key, err := os.ReadFile(filepath.Join(s.DataDir, KeyFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the key for private tokens: %w", err)
	}
	if needed && (len(key) == 0 || wanted != "" && wanted != (privateKey{bytes: key}).id()) {
		return nil, ErrKeyLost
	}
	return key, nil
}

func (s *Service) loadKey(ctx context.Context) privateKey {
	if !s.key.loaded {
		key, err := s.readKey(ctx)
		if err == nil && len(key) == 0 {
			key, err = s.makeKey()
		}
		s.key = privateKey{loaded: true, bytes: key, err: err}
	}
	return s.key
}

func (s *Service) makeKey() ([]byte, error) {
	key, path := []byte(rand.Text()+rand.Text()), filepath.Join(s.DataDir, KeyFile)
	if s.DryRun {
		return key, nil
	}
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		_ = os.Remove(path) // if it stays, the key is read back empty
	}
	if err := atomicfile.Create(path, key); err != nil {
		return nil, fmt.Errorf("make the key for private tokens: %w", err)
	}
	key, err := os.ReadFile(path) // another hook may have been first
	if err != nil || len(key) == 0 {
		return nil, errors.Join(ErrKeyLost, err)
	}
	return key, nil
}

// GiveUpKey accepts that the key is lost. The sessions that had private text go on masking
// every distinctive word, and all others are free of it.
func (s *Service) GiveUpKey(ctx context.Context) error {
	return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.DropPrivateTokens(ctx) })
}

// Scrubber returns the scrubber of text that is written to a project from within a session, or from none.
// It is nil if no token is private there.
func (s *Service) Scrubber(ctx context.Context, projectID int64, session store.SessionRecord) (*privacy.Scrubber, error) {
	known, err := s.Store.PrivateTokens(ctx, projectID, "")
	if err != nil {
		return nil, err
	}
	if session.ID != "" {
		own, err := s.Store.PrivateTokens(ctx, session.ProjectID, session.ID)
		if err != nil {
			return nil, err
		}
		known = append(known, own...)
	}
	if len(known) == 0 {
		return nil, nil
	}
	key := s.loadKey(ctx)
	return privacy.NewScrubber(key.bytes, known), key.err
}

// loadPrivate teaches the scrubber the tokens that the session must mask. A
// fork has no link to its parent, so only a session that was seen to begin
// empty is spared the private tokens of the project's other sessions.
func (s *Service) loadPrivate(ctx context.Context, ses *session) error {
	projectID := ses.record.ProjectID
	if projectID == 0 {
		p, err := s.Store.FindProject(ctx, memory.LocalOrg, ses.place)
		if found, err := present(err); !found {
			return err
		}
		projectID = p.ID
	}
	read := s.Store.InheritedPrivateTokens
	if ses.record.Fresh {
		read = s.Store.PrivateTokens
	}
	known, err := read(ctx, projectID, ses.record.ID)
	if len(known) > 0 {
		s.keyScrubber(ctx, ses, known)
	}
	return err
}

// keyScrubber gives the session a scrubber that can learn. Without the key it masks all that may be a private token.
func (s *Service) keyScrubber(ctx context.Context, ses *session, known []privacy.Digest) {
	key := s.loadKey(ctx)
	if key.err != nil {
		known = []privacy.Digest{privacy.Overflow}
	}
	ses.scrubber, ses.keyed = privacy.NewScrubber(key.bytes, known), true
}

// learn notes the distinctive tokens of a text's private spans.
func (s *Service) learn(ctx context.Context, ses *session, text string) {
	if !hasPrivateSpan(text) {
		return
	}
	if !ses.keyed {
		s.keyScrubber(ctx, ses, nil)
	}
	learned := ses.scrubber.Learn(text)
	if s.key.err != nil {
		learned = []privacy.Digest{privacy.Overflow}
	}
	ses.learned = slices.Concat(ses.learned, learned)
}

// learnCredentials has the session mask a text's credentials from now on, also where nothing gives them away.
// Without the key they cannot be remembered, which is no reason to mask everything else.
func (s *Service) learnCredentials(ctx context.Context, ses *session, text string) {
	if s.loadKey(ctx).err != nil {
		return
	}
	if !ses.keyed {
		s.keyScrubber(ctx, ses, nil)
	}
	ses.learned = slices.Concat(ses.learned, ses.scrubber.LearnCredentials(privacy.Ends(text)))
}

func hasPrivateSpan(text string) bool { return len(privacy.StripPrivate(text)) < len(text) }
