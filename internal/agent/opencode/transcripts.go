package opencode

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// A source is where one session is kept. One that is not there is [fs.ErrNotExist].
type source interface {
	session() (session, error)
	stamp() (agent.Stamp, error)
	has(messageID string) (bool, error)
	messages(after position, limit int, count *agent.LineCount) ([]message, error)
	parts(messageID string, count *agent.LineCount) ([]part, error)
	// relative returns another session that is kept in the same place.
	relative(id string) source
}

func openSource(path string) (source, error) {
	if strings.HasSuffix(path, jsonSuffix) {
		return &sessionFile{path: path}, nil
	}
	return openStored(path)
}

func openStored(path string) (storedSession, error) {
	db, err := openDatabase(filepath.Dir(path))
	return storedSession{db, filepath.Base(path)}, err
}

// decodeRecord counts a message or a part. No data stands for one that is over the limit.
func decodeRecord[T any](data []byte, count *agent.LineCount) (record T) {
	switch {
	case data == nil:
		count.Oversized++
	case jsonl.Decode(data, &record) != nil:
		count.Unreadable++
		return *new(T)
	default:
		count.Read++
	}
	return record
}

func decodeMessage(data []byte, count *agent.LineCount) message {
	return decodeRecord[message](data, count)
}

func decodePart(data []byte, count *agent.LineCount) part {
	p := decodeRecord[part](data, count)
	p.document = data
	return p
}

// Find implements [agent.Transcripts]. A session that the client has moved from its older files into a database is listed once.
func (a Agent) Find(path string) ([]string, error) {
	roots := []string{path}
	if path == "" {
		roots, _ = filepath.Glob(filepath.Join(escapeGlob(a.DataDir), "project", "*", "storage"))
		databases, _ := filepath.Glob(filepath.Join(escapeGlob(a.DataDir), "opencode*.db"))
		roots = slices.Concat([]string{a.databaseFile()}, databases, []string{filepath.Join(a.DataDir, "storage", "session")}, roots)
	}
	var found []string
	var faults error
	for _, root := range roots {
		paths, err := transcriptsUnder(root)
		if path != "" || !errors.Is(err, fs.ErrNotExist) {
			found, faults = append(found, paths...), errors.Join(faults, err)
		}
	}
	listed := map[string]bool{}
	return slices.DeleteFunc(found, func(path string) bool {
		id := strings.TrimSuffix(filepath.Base(path), jsonSuffix)
		repeated := listed[id]
		listed[id] = isSessionID(id)
		return repeated
	}), faults
}

func escapeGlob(path string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
}

func transcriptsUnder(root string) (paths []string, faults error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return transcriptsIn(root)
	}
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		faults = errors.Join(faults, err)
		switch {
		case entry == nil:
		case entry.IsDir() && slices.Contains([]string{"message", "part"}, entry.Name()):
			return filepath.SkipDir
		case strings.HasSuffix(path, jsonSuffix), strings.HasPrefix(entry.Name(), name) && strings.HasSuffix(path, ".db"):
			found, fault := transcriptsIn(path)
			paths, faults = append(paths, found...), errors.Join(faults, fault)
		}
		return nil
	})
	return paths, errors.Join(faults, err)
}

// transcriptsIn tells a database or a session from other files by its first bytes.
func transcriptsIn(path string) ([]string, error) {
	if _, err := agent.StatFile(path); err != nil {
		return nil, nil // a pipe or a broken link is no session
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 128))
	if bytes.HasPrefix(start, []byte("SQLite format 3\x00")) {
		db, err := openDatabase(path)
		if err != nil {
			return nil, err
		}
		return db.all()
	}
	opening := strings.Join(strings.Fields(strings.TrimPrefix(string(start), "\uFEFF")), "")
	if strings.HasSuffix(path, jsonSuffix) && agent.HasAnyPrefix(opening, `{"id":"ses_`, `{"info":{"id":"ses_`) {
		return []string{path}, nil
	}
	return nil, err
}

// Stat implements [agent.Transcripts].
func (Agent) Stat(path string) (agent.Stamp, error) {
	from, err := openSource(path)
	if err != nil {
		return agent.Stamp{}, err
	}
	return from.stamp()
}

// Keeps implements [agent.Prober]. It only looks for the database: opening it adds a third to a hook that has nothing else to do.
func (Agent) Keeps(path string) bool {
	_, err := agent.StatFile(filepath.Dir(path))
	return err == nil
}

// Open implements [agent.Transcripts].
func (Agent) Open(path, bookmark string, finished bool) (agent.Reader, error) {
	from, err := openSource(path)
	if err != nil {
		return nil, err
	}
	return newReader(from, bookmark, finished)
}

// Tail implements [agent.Transcripts]. It reads the last few hundred messages of a session in a database.
func (Agent) Tail(path string) ([]agent.Observation, error) {
	const messages = 300
	stored, err := openStored(path)
	if err != nil {
		return nil, err
	}
	r, err := newReader(stored, "", true)
	if err == nil {
		r.Last, err = stored.fromEnd(messages)
	}
	var observed []agent.Observation
	for batch := (agent.Batch{}); err == nil && !batch.Last; {
		batch, err = r.Next()
		observed = append(observed, batch.Observations...)
	}
	return observed, err
}

// maxDepth bounds how deep subagents are followed, in case the parents in a damaged file form a ring.
const maxDepth = 8

// Identify implements [agent.Transcripts].
func (Agent) Identify(path string) (agent.Transcript, error) {
	t := agent.Transcript{Path: path}
	from, err := openSource(path)
	if err != nil {
		return t, err
	}
	own, err := from.session()
	if err != nil {
		return t, err
	}
	first, err := from.messages(position{}, 1, new(agent.LineCount))
	if len(first) == 0 {
		return t, err
	}
	t.SessionID, t.Dir, t.Began, t.Subagent = own.ID, own.Directory, own.Time.Created.time(), own.ParentID != ""
	if !filepath.IsAbs(t.Dir) { // of another system, so it must not be read as relative to ours
		t.Dir = filepath.Join(string(filepath.Separator), strings.ReplaceAll(t.Dir, `\`, "/"))
	}
	for depth := 0; isSessionID(own.ParentID) && depth < maxDepth; depth++ {
		t.SessionID = own.ParentID
		own, _ = from.relative(own.ParentID).session() // without its parent it is an orphan
	}
	return t, nil
}

// Subagents lists a session's subagents and theirs. Those in files are found by an import, as any session is.
func (Agent) Subagents(path string) []string {
	var all []string
	for depth, parents := 0, []string{path}; len(parents) > 0 && depth < maxDepth; depth++ {
		known := len(all)
		for _, parent := range parents {
			if stored, err := openStored(parent); err == nil {
				children, _ := stored.subagents() // reading the session reports the database's faults
				all = append(all, children...)
			}
		}
		parents = all[known:]
	}
	return all
}

// Neighbours implements [agent.Transcripts].
func (Agent) Neighbours(path string) []string {
	stored, err := openStored(path)
	if err != nil {
		return nil
	}
	paths, _ := stored.neighbours() // reading the session reports the database's faults
	return paths
}
