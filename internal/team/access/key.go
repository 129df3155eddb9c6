package access

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/store"
)

// KeyFile is the name of the vault's key in the data folder.
const KeyFile = "vault.key"

const keyBytes = 32

// A key seals and opens secrets with AES-256-GCM.
type key struct {
	aead cipher.AEAD
	id   string // tells keys apart without giving one away
}

func parseKey(digits, source string) (key, error) {
	raw, err := hex.DecodeString(strings.TrimSpace(strings.TrimPrefix(digits, "\uFEFF")))
	if err != nil || len(raw) != keyBytes {
		return key{}, fmt.Errorf("%s must hold 64 hex digits, as from `openssl rand -hex 32`", source)
	}
	block, err := aes.NewCipher(raw)
	if err != nil {
		return key{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	sum := sha256.Sum256(append([]byte("tacit vault key "), raw...))
	return key{aead: aead, id: hex.EncodeToString(sum[:8])}, err
}

// loadKey takes the key from the environment, or else from a file. It makes
// the file only for an empty vault: a new key would not open the old secrets.
func loadKey(ctx context.Context, s *store.Store, path string) (key, error) {
	for _, name := range []string{"TACIT_VAULT_KEY", "ZEKRA_SECRETS_KEY"} {
		if digits := os.Getenv(name); digits != "" {
			return parseKey(digits, name)
		}
	}
	k, err := readKey(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return k, err
	}
	inUse, err := s.VaultKeyID(ctx)
	if err != nil {
		return key{}, err
	}
	if inUse != "" {
		return key{}, fmt.Errorf("the database holds secrets, but their key is not at %s: copy it there, or set TACIT_VAULT_KEY", path)
	}
	if err := atomicfile.Create(path, []byte(randomHex(keyBytes)+"\n")); err != nil {
		return key{}, fmt.Errorf("create its key: %w", err)
	}
	return readKey(path)
}

func readKey(path string) (key, error) {
	info, err := os.Stat(path)
	if err != nil {
		return key{}, err
	}
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return key{}, fmt.Errorf("other users have access to its key: run `chmod 600 %s`", path)
	}
	digits, err := os.ReadFile(path)
	if err != nil {
		return key{}, err
	}
	return parseKey(string(digits), path)
}
