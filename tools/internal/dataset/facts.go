package dataset

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// Facts is the file of the lasting facts of whole sessions.
const Facts = "facts-dev.jsonl"

// A Fact is something of a session that a later one should be told.
type Fact struct {
	Session string     `json:"session"` // its transcript, below the folder of its source
	Kind    string     `json:"kind"`
	Text    string     `json:"fact"`
	Must    [][]string `json:"must"`
}

// Source names the repository that the fact's session worked in.
func (f Fact) Source() string {
	source, _, _ := strings.Cut(f.Session, "/")
	return source
}

// CarriedBy reports whether a line holds one substring of each of the fact's groups.
func (f Fact) CarriedBy(line string) bool {
	line = strings.ToLower(strings.NewReplacer("`", "", "*", "").Replace(line))
	return !slices.ContainsFunc(f.Must, func(group []string) bool {
		return !slices.ContainsFunc(group, func(part string) bool { return strings.Contains(line, part) })
	})
}

// A Session is a whole real session with its facts.
type Session struct {
	Source string
	Turns  []memory.Exchange
	Facts  []Fact
}

// Sessions reads, as capture does, the transcripts that the facts are of.
func Sessions(ctx context.Context, facts []Fact, transcripts string) ([]Session, error) {
	var sessions []Session
	var paths []string
	for _, f := range facts {
		if !slices.Contains(paths, f.Session) {
			turns, err := exchanges(ctx, filepath.Join(transcripts, f.Session))
			if err != nil {
				return nil, err
			}
			paths, sessions = append(paths, f.Session), append(sessions, Session{Source: f.Source(), Turns: turns})
		}
		s := &sessions[slices.Index(paths, f.Session)]
		s.Facts = append(s.Facts, f)
	}
	return sessions, nil
}

func exchanges(ctx context.Context, transcript string) ([]memory.Exchange, error) {
	dir, err := os.MkdirTemp("", "tacit-train")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	db, err := store.Open(ctx, filepath.Join(dir, "tacit.db"), store.Options{})
	if err != nil {
		return nil, err
	}
	defer db.Close()
	service := capture.Service{
		Store: db, DataDir: dir, Agents: registry.Agents(config.Paths{ClaudeDir: dir})[:1],
		Settings: func(string) config.Config { return config.Default() },
	}
	found, err := service.Find(transcript)
	if err != nil {
		return nil, err
	}
	if _, err := service.Import(ctx, found, capture.ImportOptions{Progress: func(_, _ int64) {}, Warn: func(error) {}}); err != nil {
		return nil, err
	}
	sessions, err := db.Sessions(ctx, store.Scope{}, 0, 0)
	if err != nil {
		return nil, err
	}
	var all []memory.Exchange
	for _, s := range sessions {
		record, err := db.SessionRecord(ctx, s.ID)
		if err != nil {
			return nil, err
		}
		err = service.Reread(ctx, record, func(t capture.TurnText) error {
			all = append(all, t.Exchange)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}
