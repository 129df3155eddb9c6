package web

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

// tokenDoor lets in whoever holds a server's token. The database keeps the token sealed with the
// cookie, so any replica can check it afresh on each request, and neither half is a key to the API.
type tokenDoor struct{ access *access.Service }

func signInHash(cookie string) string {
	sum := sha256.Sum256([]byte("tacit sign-in id " + cookie))
	return hex.EncodeToString(sum[:])
}

func signInCipher(cookie string) (cipher.AEAD, error) {
	key := sha256.Sum256([]byte("tacit sign-in key " + cookie))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (d tokenDoor) enter(ctx context.Context, token string) (string, error) {
	if _, err := d.access.Authenticate(ctx, token); err != nil {
		return "", err
	}
	cookie := rand.Text()
	aead, err := signInCipher(cookie)
	if err != nil {
		return "", err
	}
	return cookie, d.access.Store.Write(ctx, func(tx *store.Tx) error {
		return tx.AddSignIn(ctx, signInHash(cookie), aead.Seal(nil, nil, []byte(token), nil), time.Now(), signInLife)
	})
}

func (d tokenDoor) identify(ctx context.Context, cookie string) (access.Principal, error) {
	sealed, err := d.access.Store.SignIn(ctx, signInHash(cookie), time.Now(), signInLife)
	if errors.Is(err, store.ErrNotFound) {
		err = access.ErrUnauthenticated
	}
	if err != nil {
		return access.Principal{}, err
	}
	aead, err := signInCipher(cookie)
	if err != nil {
		return access.Principal{}, err
	}
	token, err := aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return access.Principal{}, access.ErrUnauthenticated
	}
	who, err := d.access.Authenticate(ctx, string(token))
	if err == nil {
		err = d.access.Throttle(who)
	}
	return who, err
}

func (d tokenDoor) leave(ctx context.Context, cookie string) error {
	return d.access.Store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteSignIn(ctx, signInHash(cookie)) })
}
