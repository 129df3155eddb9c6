package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/text"
)

// A transcript is sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl, by local time, so paths sort by when their threads began.
const (
	filePrefix = "rollout-"
	dayLayout  = "2006/01/02"
	timeLayout = "2006-01-02T15-04-05-"
)

// Find implements [agent.Transcripts].
func (a Agent) Find(path string) ([]string, error) {
	if path == "" {
		return withoutCompressed(a.findOwn())
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	paths := []string{path}
	if info.IsDir() {
		paths, err = jsonl.EndingIn(path, jsonl.Suffix, compressedSuffix)
	}
	paths, err = withoutCompressed(paths, err)
	return slices.DeleteFunc(paths, func(path string) bool {
		_, ours := readHeader(path)
		return !ours
	}), err
}

func (a Agent) findOwn() (paths []string, faults error) {
	for _, folder := range [...]string{"sessions", "archived_sessions"} {
		found, err := jsonl.EndingIn(filepath.Join(a.Home, folder), jsonl.Suffix, compressedSuffix)
		paths = append(paths, found...)
		if !errors.Is(err, fs.ErrNotExist) {
			faults = errors.Join(faults, err)
		}
	}
	return paths, faults
}

const compressedSuffix = jsonl.Suffix + ".zst"

// withoutCompressed adds to faults how many transcripts there are only in a compressed form.
func withoutCompressed(paths []string, faults error) ([]string, error) {
	unread := 0
	paths = slices.DeleteFunc(paths, func(path string) bool {
		plain, compressed := strings.CutSuffix(path, compressedSuffix)
		if compressed && strings.HasPrefix(filepath.Base(path), filePrefix) {
			if _, err := os.Stat(plain + jsonl.Suffix); err != nil {
				unread++
			}
		}
		return compressed
	})
	if unread > 0 {
		faults = errors.Join(faults, fmt.Errorf("passed over %s of Codex (%s); unpack with `zstd -d`, and import again",
			text.Count(unread, "compressed transcript", "compressed transcripts"), compressedSuffix))
	}
	return paths, faults
}

// Stat implements [agent.Transcripts].
func (Agent) Stat(path string) (agent.Stamp, error) { return agent.StatFile(path) }

// Open implements [agent.Transcripts].
func (Agent) Open(path, bookmark string, finished bool) (agent.Reader, error) {
	return jsonl.Open(path, bookmark, finished, newConversation(path))
}

// Tail implements [agent.Transcripts].
func (Agent) Tail(path string) ([]agent.Observation, error) {
	return jsonl.Tail(path, newConversation(path))
}

// Identify implements [agent.Transcripts]. It reads up to the first turn, since a file is begun before its first prompt.
func (Agent) Identify(path string) (agent.Transcript, error) {
	t, c := agent.Transcript{Path: path}, &conversation{path: path}
	var h header
	err := jsonl.Scan(path, &t.Lines, func(line []byte) bool {
		c.Parse(line, 0).Count(&t.Lines)
		if h.ThreadID == "" {
			h, _ = parseHeader(line)
			t.Began = c.Now
		}
		if !slices.ContainsFunc(c.Take(), func(o agent.Observation) bool { return o.TurnKey != "" || o.Kind == agent.Briefed }) {
			return c.Kind != housekeeping
		}
		_, t.SessionID = h.origin()
		t.Dir, t.Subagent, t.Lines = launchDir(cmp.Or(h.Cwd, c.Dir)), c.Kind == subagent, agent.LineCount{}
		return false
	})
	return t, err
}

// threadOf returns the id in a transcript's name, and that of the file itself if it continues another.
func threadOf(path string) (threadID, fileID string) {
	rest, ours := strings.CutPrefix(strings.TrimSuffix(filepath.Base(path), jsonl.Suffix), filePrefix)
	if !ours || len(rest) <= len(timeLayout) {
		return "", ""
	}
	threadID, fileID, _ = strings.Cut(rest[len(timeLayout):], "_")
	return threadID, fileID
}

func continuationID(path string) string {
	_, fileID := threadOf(path)
	return fileID
}

// dayOf returns the folder above the years, and the day of the folder that a transcript is in.
func dayOf(path string) (root string, day time.Time, ok bool) {
	dir := filepath.ToSlash(filepath.Dir(path))
	split := max(0, len(dir)-len(dayLayout))
	day, err := time.Parse(dayLayout, dir[split:])
	return filepath.FromSlash(dir[:split]), day, err == nil
}

func dayFolder(root string, day time.Time) string {
	return filepath.Join(root, filepath.FromSlash(day.Format(dayLayout)))
}

func transcriptsIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // a folder that is not there has none
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), jsonl.Suffix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// Subagents implements [agent.Transcripts]. A subagent's file is filed by its own day, so this looks
// in the session's first day and in today. Any other is found by [Agent.Neighbours] or by an import.
func (Agent) Subagents(path string) []string {
	threadID, _ := threadOf(path)
	if threadID == "" {
		return nil
	}
	paths := transcriptsIn(filepath.Dir(path))
	if root, _, dated := dayOf(path); dated && dayFolder(root, time.Now()) != filepath.Dir(path) {
		paths = append(paths, transcriptsIn(dayFolder(root, time.Now()))...)
	}
	return slices.DeleteFunc(paths, func(other string) bool {
		if id, _ := threadOf(other); id <= threadID || !startMentions(other, threadID) {
			return true
		}
		h, _ := readHeader(other)
		kind, sessionID := h.origin()
		return kind != subagent || sessionID != threadID
	})
}

// startMentions spares other sessions' headers from being decoded: their ids come before pages of instructions.
func startMentions(path, id string) bool {
	if _, err := agent.StatFile(path); err != nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2 << 10]byte
	n, _ := file.Read(start[:])
	return bytes.Contains(start[:n], []byte(id))
}

// Earlier implements [agent.Continuer].
func (Agent) Earlier(path string) []string {
	threadID, fileID := threadOf(path)
	root, _, dated := dayOf(path)
	if fileID == "" || !dated {
		return nil
	}
	paths, _ := fs.Glob(os.DirFS(root), "*/*/*/"+filePrefix+"*-"+threadID+"*"+jsonl.Suffix)
	for i := range paths {
		paths[i] = filepath.Join(root, paths[i])
	}
	return slices.DeleteFunc(paths, func(other string) bool { return other >= path })
}

// lookBackDays is how far back the last day of work is looked for.
const lookBackDays = 7

// Neighbours lists the transcripts of this one's day, after those of the last day before it that has any.
func (Agent) Neighbours(path string) []string {
	var before []string
	root, day, dated := dayOf(path)
	for i := 1; dated && before == nil && i <= lookBackDays; i++ {
		before = transcriptsIn(dayFolder(root, day.AddDate(0, 0, -i)))
	}
	return append(before, transcriptsIn(filepath.Dir(path))...)
}
