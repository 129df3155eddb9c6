package gemini

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// A session's transcript is tmp/PROJECT/chats/session-*.jsonl, and a subagent's is tmp/PROJECT/chats/SESSION/*.jsonl.
const chatsDir = "chats"

// Find implements [agent.Transcripts].
func (a Agent) Find(path string) ([]string, error) {
	if path != "" {
		return transcriptsUnder(path)
	}
	root := filepath.Join(a.ConfigDir, "tmp")
	projects, err := os.ReadDir(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []string
	for _, project := range projects {
		chats := filepath.Join(root, project.Name(), chatsDir)
		if _, absent := os.Stat(chats); absent == nil {
			paths, fault := transcriptsUnder(chats)
			all, err = append(all, paths...), errors.Join(err, fault)
		}
	}
	return all, err
}

func transcriptsUnder(root string) (paths []string, faults error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		root += string(filepath.Separator) // so that a link is followed
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		faults = errors.Join(faults, err)
		if err == nil && !entry.IsDir() && isCurrent(path) && readHeader(path).isHeader() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths, errors.Join(faults, err)
}

// isCurrent reports whether a file could be a transcript, and is not a document that resuming has copied into lines.
func isCurrent(path string) bool {
	if !isDocument(path) {
		return strings.HasSuffix(path, jsonl.Suffix)
	}
	_, err := os.Stat(path + "l")
	return err != nil
}

func isDocument(path string) bool { return strings.HasSuffix(path, documentSuffix) }

// readHeader reads the fields that open a transcript of either form. Any other file gives none.
func readHeader(path string) header {
	const longest = 4 << 10
	var h header
	if _, err := agent.StatFile(path); err != nil {
		return h
	}
	file, err := os.Open(path)
	if err != nil {
		return h
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, longest))
	decoder := jsontext.NewDecoder(strings.NewReader(strings.TrimPrefix(string(start), "\uFEFF")), jsonl.Lenient())
	if opening, _ := decoder.ReadToken(); opening.Kind() != '{' {
		return h
	}
	fields := map[string]*string{"sessionId": &h.SessionID, "projectHash": &h.ProjectHash, "startTime": &h.StartTime, "kind": &h.Kind}
	for decoder.PeekKind() == '"' {
		name, _ := decoder.ReadToken()
		field := fields[name.String()]
		value, err := decoder.ReadValue()
		if err != nil {
			break
		}
		if field != nil {
			*field = jsonl.Shaped[string](value)
		}
	}
	return h
}

// Stat implements [agent.Transcripts].
func (Agent) Stat(path string) (agent.Stamp, error) { return agent.StatFile(path) }

// Open implements [agent.Transcripts].
func (a Agent) Open(path, bookmark string, finished bool) (agent.Reader, error) {
	if isDocument(path) {
		return openDocument(path, a.launchDir(path), bookmark, finished)
	}
	return jsonl.Open(path, bookmark, finished, newConversation(path, a.launchDir(path)))
}

// Tail implements [agent.Transcripts].
func (a Agent) Tail(path string) ([]agent.Observation, error) {
	if !isDocument(path) {
		return jsonl.Tail(path, newConversation(path, a.launchDir(path)))
	}
	c := conversation{path: path}
	_, err := scan(path, new(agent.LineCount), func(r *record) bool {
		c.read(r, 0)
		return true
	})
	return c.Take(), err
}

// scan hands the records of a transcript of either form to visit, until that reports false.
func scan(path string, count *agent.LineCount, visit func(*record) (more bool)) (h header, err error) {
	each := func(line []byte) bool {
		r, kind := parseRecord(line)
		kind.Count(count)
		if r.isHeader() && !h.isHeader() {
			h = r.header
		}
		return kind != jsonl.Known || visit(&r)
	}
	if !isDocument(path) {
		err = jsonl.Scan(path, count, each)
		return h, err
	}
	d, err := readDocument(path)
	for _, message := range d.Messages {
		if !each(message.In(d.text)) {
			break
		}
	}
	return d.header, err
}

// Identify implements [agent.Transcripts]. The stub that resuming leaves has no conversation, and so no session.
func (a Agent) Identify(path string) (agent.Transcript, error) {
	t := agent.Transcript{Path: path}
	spoken := false
	h, err := scan(path, &t.Lines, func(r *record) bool {
		spoken = r.Type == "gemini" || r.Type == "user" && asTyped(r.Content.text) != ""
		return !spoken
	})
	if err != nil || !spoken {
		return t, err
	}
	t.SessionID, t.Dir, t.Began, t.Lines = h.SessionID, a.launchDir(path), parseTime(h.StartTime), agent.LineCount{}
	if h.isSubagent() { // only its folder names its parent
		t.SessionID, t.Subagent = filepath.Base(filepath.Dir(path)), true
	}
	return t, nil
}

// Subagents implements [agent.Transcripts].
func (Agent) Subagents(path string) []string {
	id := readHeader(path).SessionID
	if !filepath.IsLocal(id) {
		return nil
	}
	return transcriptsIn(filepath.Join(filepath.Dir(path), id))
}

// Neighbours lists the transcripts of the same launch folder.
func (Agent) Neighbours(path string) []string { return transcriptsIn(filepath.Dir(path)) }

func transcriptsIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // a folder that is not there has none
	var paths []string
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); isCurrent(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
