package gemini

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/jsonfile"
)

// projectDir returns the client's own folder for the project that a transcript is of.
func projectDir(transcript string) string {
	dir := filepath.Dir(transcript)
	if filepath.Base(filepath.Dir(dir)) == chatsDir {
		dir = filepath.Dir(dir)
	}
	if filepath.Base(dir) == chatsDir {
		dir = filepath.Dir(dir)
	}
	return dir
}

// launchDir returns the folder that a session was started in. A transcript has only its hash, and clients
// before February 2026 wrote the folder nowhere, so it is then looked for among the folders that are known.
func (a Agent) launchDir(transcript string) string {
	marked, _ := os.ReadFile(filepath.Join(projectDir(transcript), ".project_root"))
	if dir := strings.TrimSpace(string(marked)); filepath.IsAbs(dir) {
		return dir
	}
	hash := readHeader(transcript).ProjectHash
	for _, known := range a.knownFolders() {
		if dir := hashedFolder(known, hash); dir != "" {
			return dir
		}
	}
	var found, firstEdited string
	_, _ = scan(transcript, new(agent.LineCount), func(r *record) bool { // whoever reads it reports its faults
		for _, call := range r.ToolCalls {
			if path := jsonl.Shaped[toolInput](call.Args.In(r.document)).FilePath; filepath.IsAbs(path) {
				found, firstEdited = cmp.Or(found, hashedFolder(path, hash)), cmp.Or(firstEdited, filepath.Dir(path))
			}
		}
		return found == ""
	})
	return cmp.Or(found, firstEdited, filepath.Join(string(filepath.Separator), name+"-"+hash[:min(len(hash), 8)]))
}

// knownFolders lists the working directory, and those that the client has a record of.
func (a Agent) knownFolders() []string {
	here, _ := os.Getwd()
	folders := []string{here}
	if file, err := jsonfile.Read(filepath.Join(a.ConfigDir, "projects.json")); err == nil {
		folders = append(folders, file.Keys("projects")...)
	}
	if file, err := jsonfile.Read(trustFile(a.ConfigDir)); err == nil {
		folders = append(folders, file.Keys()...)
	}
	return folders
}

// hashedFolder returns path or the folder above it that has this hash, or "".
func hashedFolder(path, hash string) string {
	for {
		sum := sha256.Sum256([]byte(path))
		if hex.EncodeToString(sum[:]) == hash {
			return path
		}
		if path == filepath.Dir(path) {
			return ""
		}
		path = filepath.Dir(path)
	}
}
