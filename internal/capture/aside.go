package capture

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/memory"
)

// A transcript that a hook could not read on in before its time ran out is set aside, or every later
// hook would fail at the same line. A file says so, since the hook may be giving up inside a transaction.
const asideDir = "set-aside"

// An Aside is a transcript that hooks leave to [Service.ReadSetAside].
type Aside struct {
	Agent     string `json:"agent"`
	SessionID string `json:"session"`
	Path      string `json:"path"`
}

func (s *Service) asideFile(path string) string {
	return filepath.Join(s.DataDir, asideDir, memory.DeriveID(path))
}

// SetAside sets aside the transcript that is being read, and reports whether one was. Any goroutine may call it.
func (s *Service) SetAside() (bool, error) {
	from := s.reading.Load()
	if from == nil {
		return false, nil
	}
	return true, writeNotice(s.asideFile(from.Path), Aside{Agent: from.Agent.Info().Name, SessionID: from.SessionID, Path: from.Path})
}

// isSetAside is always false for a service with no limit on its time.
func (s *Service) isSetAside(path string) bool {
	if s.Until.IsZero() {
		return false
	}
	_, err := os.Stat(s.asideFile(path))
	return err == nil
}

// SetAsides lists the transcripts that are set aside.
func (s *Service) SetAsides() []Aside {
	var asides []Aside
	for _, notice := range readNotices[Aside](filepath.Join(s.DataDir, asideDir)) {
		asides = append(asides, notice.value)
	}
	return asides
}

// ReadSetAside catches up with the transcripts that are set aside, however long that takes, and hands them back to the hooks.
func (s *Service) ReadSetAside(ctx context.Context) (faults error) {
	for _, aside := range s.SetAsides() {
		var err error
		if owner := s.agentNamed(aside.Agent); owner != nil {
			err = s.recoverPath(ctx, owner, aside.Path)
		}
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			err = os.Remove(s.asideFile(aside.Path))
		}
		faults = errors.Join(faults, err)
	}
	return faults
}

func (s *Service) recoverPath(ctx context.Context, owner agent.Agent, path string) error {
	transcript, err := owner.Identify(path)
	if err != nil || transcript.SessionID == "" {
		return err
	}
	return s.recoverSession(ctx, Source{owner, transcript})
}

// A notice is a small file by which one process tells another what it cannot tell through the store.
type notice[T any] struct {
	path  string
	value T
}

func writeNotice[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.Create(path, data)
}

// readNotices passes over a folder that is not there, and files that another process is removing.
func readNotices[T any](dir string) []notice[T] {
	entries, _ := os.ReadDir(dir)
	var notices []notice[T]
	for _, entry := range entries {
		n := notice[T]{path: filepath.Join(dir, entry.Name())}
		if data, err := os.ReadFile(n.path); err == nil && json.Unmarshal(data, &n.value) == nil {
			notices = append(notices, n)
		}
	}
	return notices
}
