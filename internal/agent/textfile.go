package agent

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxTextFileBytes is how much is read of a file of instructions or memories.
const MaxTextFileBytes = 256 << 10

// A TextFile is a file that a person or an agent wrote.
type TextFile struct {
	Path string
	Text string // in UTF-8, with plain line ends
}

// ReadTextFile reads up to [MaxTextFileBytes] of a file, however its editor saved it.
func ReadTextFile(path string) (TextFile, error) {
	if _, err := StatFile(path); err != nil {
		return TextFile{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return TextFile{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxTextFileBytes))
	return TextFile{Path: path, Text: strings.ToValidUTF8(strings.ReplaceAll(string(data), "\r\n", "\n"), "\uFFFD")}, err
}

// TextFilesIn returns those of the named files of each folder that can be read and are not empty.
func TextFilesIn(dirs []string, names ...string) []TextFile {
	var files []TextFile
	for _, dir := range dirs {
		for _, name := range names {
			file, err := ReadTextFile(filepath.Join(dir, filepath.FromSlash(name)))
			if err == nil && strings.TrimSpace(file.Text) != "" {
				files = append(files, file)
			}
		}
	}
	return files
}

// FoldersDownTo lists the folders from top down to dir. If top is not above dir, they start at the file system's root.
func FoldersDownTo(top, dir string) []string {
	dirs := []string{dir}
	for dir != top && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	slices.Reverse(dirs)
	return dirs
}

// WithImports adds the files that some files import by a word such as @docs/style.md or @~/rules.md.
// Unless below is "", they must lie below that folder.
func WithImports(files []TextFile, below string) []TextFile {
	const mostFiles = 64
	for i := 0; i < len(files); i++ {
		for _, name := range importsOf(files[i].Text) {
			path := importedPath(filepath.Dir(files[i].Path), name)
			known := slices.ContainsFunc(files, func(f TextFile) bool { return f.Path == path })
			if (below == "" || IsBelow(below, path)) && !known && len(files) < mostFiles {
				files = append(files, TextFilesIn([]string{filepath.Dir(path)}, filepath.Base(path))...)
			}
		}
	}
	return files
}

func importedPath(dir, name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return filepath.Clean(Resolve(dir, name))
}

// IsBelow reports whether a path lies in a folder, going by their names alone.
func IsBelow(dir, path string) bool {
	inside, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(inside)
}

// importsOf leaves out what is in code spans and fences. A fence has an odd number of backticks, as a span's mark has.
func importsOf(markdown string) []string {
	var names []string
	for i, prose := range strings.Split(markdown, "`") {
		for word := range strings.FieldsSeq(prose) {
			if name, ok := strings.CutPrefix(word, "@"); ok && i%2 == 0 && name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}
