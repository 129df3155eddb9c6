package claudecode

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/text"
)

// The client keeps its own memories beside a project's transcripts: an index, and a file for each topic.
const (
	memoryFolder    = "memory"
	memoryIndexFile = "MEMORY.md"
)

// MemoryFolders implements [agent.MemoryKeeper].
func (a Agent) MemoryFolders(path string) []agent.MemoryFolder {
	path = cmp.Or(path, filepath.Join(a.ConfigDir, "projects"))
	var folders []agent.MemoryFolder
	for _, pattern := range []string{"", "memory/", "*/memory/", "projects/*/memory/"} {
		indexes, _ := fs.Glob(os.DirFS(path), pattern+memoryIndexFile) // only a bad pattern is an error
		for _, index := range indexes {
			folder := filepath.Dir(filepath.Join(path, index))
			folders = append(folders, agent.MemoryFolder{Path: folder, Dir: a.launchDirOf(filepath.Dir(folder))})
		}
	}
	return folders
}

// launchDirOf returns the folder that a folder of transcripts is named after. Memories outlive the transcripts that would tell.
func (a Agent) launchDirOf(transcripts string) string {
	for _, path := range transcriptsIn(transcripts) {
		if t, err := a.Identify(path); err == nil && t.SessionID != "" {
			return t.Dir
		}
	}
	return folderNamed(filepath.VolumeName(transcripts)+string(filepath.Separator), filepath.Base(transcripts))
}

// folderNamed searches dir and below for the folder to which [folderNameOf] gives this name.
func folderNamed(dir, name string) string {
	own := folderNameOf(dir)
	if own == name {
		return dir
	}
	if !strings.HasPrefix(name, strings.TrimSuffix(own, "-")+"-") {
		return ""
	}
	entries, _ := os.ReadDir(dir) // a file, or a folder that is closed to us, has none
	for _, entry := range entries {
		if found := folderNamed(filepath.Join(dir, entry.Name()), name); found != "" {
			return found
		}
	}
	return ""
}

// folderNameOf returns the name of the folder in which the client keeps what belongs to dir.
func folderNameOf(dir string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, dir)
}

// ReadMemories implements [agent.MemoryKeeper].
func (Agent) ReadMemories(folder string) ([]agent.OwnMemory, error) {
	entries, err := os.ReadDir(folder)
	var memories []agent.OwnMemory
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if !strings.HasSuffix(path, ".md") {
			continue
		}
		stamp, statErr := agent.StatFile(path)
		file, readErr := agent.ReadTextFile(path)
		if readErr != nil || statErr != nil {
			err = errors.Join(err, cmp.Or(readErr, statErr))
			continue
		}
		header, body := cutFrontMatter(file.Text)
		base := agent.OwnMemory{File: entry.Name(), Modified: stamp.Modified}
		if header == "" {
			memories = append(memories, listedIn(withoutComments(body), base)...)
			continue
		}
		kind, _ := header.value("type")
		description, _ := header.value("description")
		base.Text, base.AboutUser = cmp.Or(strings.TrimSpace(body), description), kind == "user"
		memories = append(memories, base)
	}
	return memories, err
}

// listedIn returns the items and paragraphs of a file of many facts, each after its heading. A line that points to a topic's file is none.
func listedIn(markdown string, base agent.OwnMemory) []agent.OwnMemory {
	var memories []agent.OwnMemory
	heading := ""
	for _, block := range text.Blocks(markdown) {
		last := len(memories) - 1
		switch {
		case block.Kind == text.Heading && block.Line > 0: // the first line is the file's title
			heading = strings.TrimRight(text.Plain(block.Text), ":") + ": "
		case block.Kind != text.Item && block.Kind != text.Paragraph, strings.Contains(block.Text, ".md)"):
		case block.Indented && last >= 0:
			memories[last].Text += "\n- " + block.Text
		default:
			base.Key, base.Text = block.Text, heading+block.Text
			memories = append(memories, base)
		}
	}
	return memories
}
