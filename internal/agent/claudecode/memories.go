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
func (Agent) ReadMemories(folder string, scrub func(string) string) ([]agent.OwnMemory, error) {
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
		header, body := cutFrontMatter(scrub(file.Text))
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

// listedIn returns the items, paragraphs and table rows of a file of many facts, each after its heading and with its code.
func listedIn(markdown string, base agent.OwnMemory) []agent.OwnMemory {
	var memories []agent.OwnMemory
	var columns []string
	heading, open := "", false // open: what follows may belong to the last memory
	for _, block := range text.Blocks(markdown) {
		fact := block.Text
		switch block.Kind {
		case text.Code:
			fact = "\n```" + block.Info + "\n" + block.Text + "\n```"
		case text.TableRow:
			fact = withColumns(block.Cells(), columns)
		case text.TableHead:
			columns = block.Cells()
		case text.Heading, text.Item, text.Paragraph, text.Quote:
			columns = nil
		}
		switch {
		case block.Kind == text.Heading && block.Line > 0: // the first line is the file's title
			heading, open = strings.TrimRight(text.Plain(block.Text), ":")+": ", false
		case block.Kind == text.Heading, block.Kind == text.TableHead, block.Kind != text.Code && isIndexLine(fact):
			open = false
		case open && block.Kind == text.Code:
			memories[len(memories)-1].Text += fact
		case open && block.Indented:
			memories[len(memories)-1].Text += "\n- " + fact
		default:
			base.Key, base.Text = block.Text, heading+fact
			memories, open = append(memories, base), block.Kind != text.TableRow
		}
	}
	return memories
}

// withColumns names the column of each cell, so that a row stands without its table.
func withColumns(cells, columns []string) string {
	var named []string
	for i, cell := range cells {
		switch {
		case cell == "":
		case i < len(columns) && columns[i] != "":
			named = append(named, columns[i]+": "+cell)
		default:
			named = append(named, cell)
		}
	}
	return strings.Join(named, "; ")
}

// isIndexLine reports whether a line only points to a topic's file: it links to one in this folder, after a label at most.
func isIndexLine(line string) bool {
	const longestLabel = 2 // words
	before, rest, _ := strings.Cut(line, "](")
	label, _, opened := strings.Cut(before, "[")
	target, _, closed := strings.Cut(strings.TrimPrefix(rest, "./"), ")")
	target, _, _ = strings.Cut(target, "#")
	return opened && closed && strings.HasSuffix(target, ".md") && !strings.Contains(target, "/") && len(strings.Fields(label)) <= longestLabel
}
