package claudecode

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/project"
)

// Instructions implements [agent.InstructionLoader]. It leaves out what the client loads only later or
// after asking: the files of subfolders, rules for certain paths, and a project's imports and links that lead out of the launch folder.
func (a Agent) Instructions(root, dir string) []agent.TextFile {
	own := agent.WithImports(append(agent.TextFilesIn([]string{a.ConfigDir}, "CLAUDE.md"), rulesIn(a.ConfigDir, "")...), "")
	dirs := agent.FoldersDownTo("", dir)
	files := agent.TextFilesIn(dirs, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
	files = slices.DeleteFunc(files, func(f agent.TextFile) bool { return filepath.Dir(f.Path) == a.ConfigDir })
	if len(files) == 0 {
		files = agent.TextFilesIn(dirs, "AGENTS.md")
	}
	for _, above := range dirs {
		files = append(files, rulesIn(filepath.Join(above, ".claude"), dir)...)
	}
	files = slices.Concat(own, agent.WithImports(files, dir), a.memoryIndex(root))
	for i := range files {
		files[i].Text = withoutComments(files[i].Text)
	}
	return files
}

// rulesIn returns the files below a folder's "rules" that apply to every path. Unless linksBelow is "", links must lead into that folder.
func rulesIn(dir, linksBelow string) []agent.TextFile {
	var files []agent.TextFile
	folders, room := []string{filepath.Join(dir, "rules")}, 200 // entries, which also ends a circle of links
	for i := 0; i < len(folders) && room > 0; i++ {
		entries, _ := os.ReadDir(folders[i]) // what cannot be read is not loaded
		entries = entries[:min(len(entries), room)]
		room -= len(entries)
		for _, entry := range entries {
			path, isLink := filepath.Join(folders[i], entry.Name()), entry.Type()&fs.ModeSymlink != 0
			switch {
			case isLink && linksBelow != "" && !leadsInto(linksBelow, path):
			case strings.HasSuffix(path, ".md"):
				files = append(files, agent.TextFilesIn(folders[i:i+1], entry.Name())...)
			case isLink || entry.IsDir():
				folders = append(folders, path)
			}
		}
	}
	return slices.DeleteFunc(files, func(f agent.TextFile) bool {
		header, _ := cutFrontMatter(f.Text)
		_, forSomePaths := header.value("paths")
		return forSomePaths
	})
}

func leadsInto(dir, link string) bool {
	dir, dirErr := filepath.EvalSymlinks(dir)
	target, linkErr := filepath.EvalSymlinks(link)
	return dirErr == nil && linkErr == nil && agent.IsBelow(dir, target)
}

// memoryIndex returns the part of the client's own MEMORY.md that every version loads.
func (a Agent) memoryIndex(root string) []agent.TextFile {
	const loadedLines = 200
	if os.Getenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1" {
		return nil
	}
	folder := filepath.Join(a.ConfigDir, "projects", folderNameOf(project.InMainWorktree(root)), memoryFolder)
	files := agent.TextFilesIn([]string{folder}, memoryIndexFile)
	for i, file := range files {
		lines := strings.Split(file.Text, "\n")
		files[i].Text = strings.Join(lines[:min(len(lines), loadedLines)], "\n")
	}
	return files
}

// withoutComments removes HTML comments, which the model does not get.
func withoutComments(markdown string) string {
	var kept strings.Builder
	for markdown != "" {
		before, comment, _ := strings.Cut(markdown, "<!--")
		kept.WriteString(before)
		_, markdown, _ = strings.Cut(comment, "-->")
	}
	return kept.String()
}

// A frontMatter is the YAML between the dashes that open a Markdown file.
type frontMatter string

func cutFrontMatter(markdown string) (header frontMatter, body string) {
	rest, opens := strings.CutPrefix(markdown, "---\n")
	yaml, body, closes := strings.Cut(rest, "\n---")
	if !opens || !closes {
		return "", markdown
	}
	return frontMatter(yaml), body
}

// value returns what stands on a key's line, at whatever depth.
func (f frontMatter) value(key string) (value string, found bool) {
	for line := range strings.Lines(string(f)) {
		if value, found := strings.CutPrefix(strings.TrimSpace(line), key+":"); found {
			return strings.Trim(value, ` "'`), true
		}
	}
	return "", false
}
