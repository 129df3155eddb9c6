package opencode

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

const jsonSuffix = ".json"

var (
	errNotSession = errors.New("it is not a session of OpenCode's")
	errTooLarge   = errors.New("it is one JSON document, and over the limit of 64 MiB")
)

// A sessionFile is the [source] of a session in JSON files, which is one of:
//
//	anything.json, from `opencode export`   with its messages and parts in it
//	storage/session/PROJECT/SESSION.json    beside storage/message/SESSION and storage/part/MESSAGE, before the database
//	storage/session/info/SESSION.json       beside message/SESSION and part/SESSION/MESSAGE, before that
type sessionFile struct {
	path string

	loaded   bool
	info     session
	list     []message // in order
	exported map[string][]part
	count    agent.LineCount // of what was loaded, until it is handed on
}

func readJSON(path string) ([]byte, error) {
	stamp, err := agent.StatFile(path)
	if err != nil {
		return nil, err
	}
	if stamp.Size > agent.MaxLineBytes {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errTooLarge}
	}
	data, err := os.ReadFile(path)
	return bytes.TrimPrefix(data, []byte("\uFEFF")), err
}

// readEach hands the JSON files of a folder to decode, in the order of their names. A folder that is not there has none.
func readEach(dir string, decode func(id string, data []byte)) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		id, isJSON := strings.CutSuffix(entry.Name(), jsonSuffix)
		if !isJSON {
			continue
		}
		data, err := readJSON(filepath.Join(dir, entry.Name()))
		if err != nil && !errors.Is(err, errTooLarge) {
			return err
		}
		decode(id, data)
	}
	return err
}

// folders returns where the session's messages are, and the folders of their parts.
func (f *sessionFile) folders() (messages, parts string) {
	id, dir := strings.TrimSuffix(filepath.Base(f.path), jsonSuffix), filepath.Dir(f.path)
	if filepath.Base(dir) == "info" {
		return filepath.Join(dir, "..", "message", id), filepath.Join(dir, "..", "part", id)
	}
	return filepath.Join(dir, "..", "..", "message", id), filepath.Join(dir, "..", "..", "part")
}

func (f *sessionFile) load() error {
	if f.loaded {
		return nil
	}
	data, err := readJSON(f.path)
	if err != nil {
		return err
	}
	var file struct {
		session
		Info     session `json:"info"`
		Messages []struct {
			Info  jsonl.Deferred   `json:"info"`
			Parts []jsonl.Deferred `json:"parts"`
		} `json:"messages"`
	}
	if jsonl.Decode(data, &file) != nil || !isSessionID(cmp.Or(file.Info.ID, file.ID)) {
		return &fs.PathError{Op: "read", Path: f.path, Err: errNotSession}
	}
	if file.Info.ID != "" {
		f.info, f.exported = file.Info, map[string][]part{}
		for _, exported := range file.Messages {
			m := decodeMessage(exported.Info.In(data), &f.count)
			f.list = append(f.list, m)
			for _, p := range exported.Parts {
				f.exported[m.ID] = append(f.exported[m.ID], decodePart(p.In(data), &f.count))
			}
		}
	} else {
		f.info = file.session
		err = f.loadMessages()
	}
	for i := range f.list {
		f.info.Directory = cmp.Or(f.info.Directory, f.list[i].Path.Cwd) // the oldest sessions name none
	}
	slices.SortFunc(f.list, func(a, b message) int { return a.position().compare(b.position()) })
	f.loaded = err == nil
	return err
}

func (f *sessionFile) loadMessages() error {
	dir, _ := f.folders()
	var previous instant
	return readEach(dir, func(id string, data []byte) {
		m := decodeMessage(data, &f.count)
		m.ID, m.Time.Created = id, cmp.Or(m.Time.Created, previous) // one that cannot be read keeps its place
		f.list, previous = append(f.list, m), m.Time.Created
	})
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.Created, other.Created), cmp.Compare(p.ID, other.ID))
}

func (f *sessionFile) relative(id string) source {
	return &sessionFile{path: filepath.Join(filepath.Dir(f.path), id+jsonSuffix)}
}

func (f *sessionFile) session() (session, error) {
	err := f.load()
	return f.info, err
}

// stamp is the session's own file's, which the client writes again as the session goes on.
func (f *sessionFile) stamp() (agent.Stamp, error) { return agent.StatFile(f.path) }

func (f *sessionFile) has(messageID string) (bool, error) {
	err := f.load()
	return slices.ContainsFunc(f.list, func(m message) bool { return m.ID == messageID }), err
}

func (f *sessionFile) messages(after position, limit int, count *agent.LineCount) ([]message, error) {
	err := f.load()
	count.Add(f.count)
	f.count = agent.LineCount{}
	start, found := slices.BinarySearchFunc(f.list, after, func(m message, p position) int { return m.position().compare(p) })
	for found && start < len(f.list) && f.list[start].position() == after {
		start++
	}
	return f.list[start:min(start+limit, len(f.list))], err
}

func (f *sessionFile) parts(messageID string, count *agent.LineCount) (parts []part, err error) {
	if f.exported != nil {
		return f.exported[messageID], nil
	}
	_, dir := f.folders()
	err = readEach(filepath.Join(dir, messageID), func(_ string, data []byte) { parts = append(parts, decodePart(data, count)) })
	return parts, err
}
