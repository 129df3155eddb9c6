package claudecode

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"github.com/tacit/tacit/internal/memory"
)

const (
	transcriptSuffix = ".jsonl"
	subagentPrefix   = "agent-"
)

// Transcripts finds and reads Claude Code's transcript files.
type Transcripts struct{}

// TranscriptsDir returns the folder of all transcripts, given Claude Code's configuration folder.
func TranscriptsDir(claudeDir string) string { return filepath.Join(claudeDir, "projects") }

// Source returns the source kind of what is captured from these transcripts.
func (Transcripts) Source() string { return memory.SourceClaudeCode }

// Identify reads as much of a transcript as it takes to learn its session. A
// file with no conversation, or a subagent's that the client runs for itself, has none.
func (Transcripts) Identify(path string) (memory.Journal, error) {
	journal := memory.Journal{Path: path, Subagent: strings.HasPrefix(filepath.Base(path), subagentPrefix)}
	file, info, err := openRegular(path)
	if err != nil || isHousekeeping(path) {
		if file != nil {
			err = file.Close()
		}
		return journal, err
	}
	defer file.Close()
	for lines := newLineReader(file, 0, info.Size()); ; {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			return journal, nil
		}
		if err != nil {
			return journal, err
		}
		e, readable := parseEntry(line.text)
		if tally(&journal.Lines, line, &e, readable); readable && e.isConversation() {
			journal.SessionID, journal.Dir, journal.Began, journal.Lines = e.SessionID, launchDir(e.Cwd, path), e.time(), memory.LineCount{}
			// Older clients begin a resumed session's file with lines that name the first session.
			if name := strings.TrimSuffix(filepath.Base(path), transcriptSuffix); !journal.Subagent &&
				(e.SessionID == "" || len(name) == len(uuid.Nil.String()) && uuid.Validate(name) == nil) {
				journal.SessionID = name
			}
			return journal, nil
		}
	}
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
	return hasAnyPrefix(filepath.Base(path), "agent-acompact", "agent-aprompt_suggestion", "agent-aside_question")
}

func subagentsDir(path string) string {
	return filepath.Join(strings.TrimSuffix(path, transcriptSuffix), "subagents")
}

// Subagents lists the transcripts of a session's subagents.
func (Transcripts) Subagents(path string) []string {
	return transcriptsIn(subagentsDir(path))
}

// Neighbours lists the transcripts in the same folder as this one: those of the same launch directory.
func (Transcripts) Neighbours(path string) []string { return transcriptsIn(filepath.Dir(path)) }

func transcriptsIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // a folder that is not there has none
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, transcriptSuffix) && !isHousekeeping(name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func hasOwnTranscript(parent, agentID string) bool {
	for _, dir := range []string{subagentsDir(parent), filepath.Dir(parent), filepath.Join(filepath.Dir(parent), "subagents")} {
		if _, err := os.Stat(filepath.Join(dir, subagentPrefix+filepath.Base(agentID)+transcriptSuffix)); err == nil {
			return true
		}
	}
	return false
}

// IsTranscript reports whether a file is empty or has a line that only a transcript would have.
func IsTranscript(path string) (bool, error) {
	file, info, err := openRegular(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	for lines := newLineReader(file, 0, info.Size()); ; {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			return info.Size() == 0, nil
		}
		if e, readable := parseEntry(line.text); err != nil || readable && (e.isKnown() || e.SessionID != "") {
			return err == nil, err
		}
	}
}

// FindTranscripts lists the transcripts under a folder, which may be a link.
func FindTranscripts(dir string) ([]string, error) {
	var paths []string
	var faults error
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if faults = errors.Join(faults, err); err == nil && !entry.IsDir() && strings.HasSuffix(path, transcriptSuffix) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths, errors.Join(faults, err)
}
