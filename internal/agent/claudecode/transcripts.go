package claudecode

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

const subagentPrefix = "agent-"

// Find implements [agent.Transcripts]. Every file of JSON lines in a folder is taken, so that an import can count those that are none.
func (a Agent) Find(path string) ([]string, error) {
	if path == "" {
		path = filepath.Join(a.ConfigDir, "projects")
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return jsonl.Under(path)
	}
	ours := info.Size() == 0 && strings.HasSuffix(path, jsonl.Suffix)
	err = jsonl.Scan(path, new(agent.LineCount), func(line []byte) bool {
		e, kind := parseEntry(line)
		ours = kind == jsonl.Known || e.SessionID != ""
		return !ours
	})
	if !ours {
		return nil, err
	}
	return []string{path}, err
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

// Identify implements [agent.Transcripts]. A subagent that the client runs for itself has no session.
func (Agent) Identify(path string) (agent.Transcript, error) {
	t := agent.Transcript{Path: path, Subagent: strings.HasPrefix(filepath.Base(path), subagentPrefix)}
	if isHousekeeping(path) {
		return t, nil
	}
	err := jsonl.Scan(path, &t.Lines, func(line []byte) bool {
		e, kind := parseEntry(line)
		if !e.isConversation() {
			kind.Count(&t.Lines)
			return true
		}
		t.SessionID, t.Dir, t.Began, t.Lines = e.SessionID, launchDir(e.Cwd, path), e.time(), agent.LineCount{}
		// Older clients begin a resumed session's file with lines that name the first session.
		name := strings.TrimSuffix(filepath.Base(path), jsonl.Suffix)
		if !t.Subagent && (e.SessionID == "" || len(name) == len(uuid.Nil.String()) && uuid.Validate(name) == nil) {
			t.SessionID = name
		}
		return false
	})
	return t, err
}

// launchDir keeps a folder that is missing, redacted or of another system from being read as relative to ours.
func launchDir(cwd, transcript string) string {
	if filepath.IsAbs(cwd) {
		return cwd
	}
	return filepath.Join(string(filepath.Separator), cmp.Or(strings.ReplaceAll(cwd, `\`, "/"), filepath.Base(filepath.Dir(transcript))))
}

// isHousekeeping recognises the subagents that compact a context, suggest prompts or take a side question.
func isHousekeeping(path string) bool {
	return agent.HasAnyPrefix(filepath.Base(path), "agent-acompact", "agent-aprompt_suggestion", "agent-aside_question")
}

func subagentsDir(path string) string {
	return filepath.Join(strings.TrimSuffix(path, jsonl.Suffix), "subagents")
}

// Subagents lists the transcripts of a session's subagents.
func (Agent) Subagents(path string) []string {
	return transcriptsIn(subagentsDir(path))
}

// Neighbours lists the transcripts in the same folder as this one: those of the same launch directory.
func (Agent) Neighbours(path string) []string { return transcriptsIn(filepath.Dir(path)) }

func transcriptsIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // a folder that is not there has none
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, jsonl.Suffix) && !isHousekeeping(name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func hasOwnTranscript(parent, agentID string) bool {
	for _, dir := range []string{subagentsDir(parent), filepath.Dir(parent), filepath.Join(filepath.Dir(parent), "subagents")} {
		if _, err := os.Stat(filepath.Join(dir, subagentPrefix+filepath.Base(agentID)+jsonl.Suffix)); err == nil {
			return true
		}
	}
	return false
}
