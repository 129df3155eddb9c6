package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
)

// privateKeyFile holds the key under which the tokens of private spans are hashed.
const privateKeyFile = "private.key"

// repoSettings loads each repository's settings once.
type repoSettings struct {
	paths    config.Paths
	loaded   map[string]config.Config
	problems []config.Problem // of the first repository
}

func (r *repoSettings) of(root string) config.Config {
	settings, known := r.loaded[root]
	if !known {
		var problems []config.Problem
		if settings, problems = config.Load(r.paths, root); r.loaded == nil {
			r.loaded, r.problems = map[string]config.Config{}, problems
		}
		r.loaded[root] = settings
	}
	return settings
}

// newCapture wires the capture service to Claude Code's transcripts.
func newCapture(db *store.Store, settings *repoSettings) *capture.Service {
	return &capture.Service{
		Store: db, Journals: claudecode.Transcripts{}, Settings: settings.of,
		Key: sync.OnceValues(func() ([]byte, error) { return privateKey(filepath.Join(settings.paths.DataDir, privateKeyFile)) }),
	}
}

func privateKey(path string) ([]byte, error) {
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = atomicfile.Create(path, []byte(rand.Text()+rand.Text())); err == nil {
			key, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read the key for private tokens: %w", err)
	}
	return key, nil
}
