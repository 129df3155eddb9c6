// Package jsonfile reads and edits JSON files that people also edit.
//
// [Read] accepts what editors save: a byte order mark, CRLF, comments and trailing commas.
// Edits leave every other byte as it was, and [File.Save] replaces the file atomically.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tacit/tacit/internal/atomicfile"
)

const utf8BOM = "\xef\xbb\xbf"

// A File is a JSON object as it stands on disk, with any edits not yet saved.
type File struct {
	Path string
	// Original is the file's bytes when it was read; nil if there was no file.
	Original []byte

	root hujson.Value
	text []byte // what root was parsed from
}

// A SyntaxError says where a file stops being a JSON object. It never quotes the file, which may hold keys.
type SyntaxError struct {
	Path         string
	Line, Column int
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Reason())
}

// Reason is the error without its file and line.
func (e *SyntaxError) Reason() string {
	return fmt.Sprintf("not a valid JSON object at line %d, column %d; look for a missing comma, quote or brace", e.Line, e.Column)
}

// Read parses the file at path. A missing file, or one of only space and comments, is an empty object.
func Read(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &File{Path: path, root: hujson.Value{Value: &hujson.Object{}, AfterExtra: hujson.Extra("\n")}, text: []byte("{}\n")}, nil
	}
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("decode %s: %w", path, err)
	}
	if bytes.Contains(text[bytes.LastIndexByte(text, '\n')+1:], []byte("//")) {
		text = append(text, '\n') // the parser wants a last line's comment ended
	}
	if hujson.Extra(text).IsValid() {
		text = append(text, "{}\n"...)
	}
	f := &File{Path: path, Original: data, text: text}
	f.root, err = hujson.Parse(text)
	if err != nil {
		syntax := &SyntaxError{Path: path}
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &syntax.Line, &syntax.Column)
		return nil, syntax
	}
	if f.root.Value.Kind() != '{' {
		return nil, &SyntaxError{Path: path, Line: f.Line(&f.root), Column: 1}
	}
	return f, nil
}

// Get returns the value under keys, or nil. A key into an array is a decimal index.
// Of a repeated name the last counts, as it does for every JSON reader.
func (f *File) Get(keys ...string) *hujson.Value {
	v := &f.root
	for _, key := range keys {
		i := index(v, key)
		if i < 0 {
			return nil
		}
		switch parent := v.Value.(type) {
		case *hujson.Object:
			v = &parent.Members[i].Value
		case *hujson.Array:
			v = &parent.Elements[i]
		}
	}
	return v
}

// index returns the position of key within v, or -1.
func index(v *hujson.Value, key string) int {
	switch parent := v.Value.(type) {
	case *hujson.Object:
		for i := len(parent.Members) - 1; i >= 0; i-- {
			if Name(&parent.Members[i]) == key {
				return i
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(key); err == nil && i < len(parent.Elements) {
			return i
		}
	}
	return -1
}

// Keys returns the names of the object under keys, or the indexes of the array, in the file's order.
func (f *File) Keys(keys ...string) []string {
	v := f.Get(keys...)
	if v == nil {
		return nil
	}
	var names []string
	switch parent := v.Value.(type) {
	case *hujson.Object:
		for i := range parent.Members {
			names = append(names, Name(&parent.Members[i]))
		}
	case *hujson.Array:
		for i := range parent.Elements {
			names = append(names, strconv.Itoa(i))
		}
	}
	return names
}

// Name returns the name of an object's member.
func Name(member *hujson.ObjectMember) string {
	name, _ := member.Name.Value.(hujson.Literal)
	return name.String()
}

// Line returns the line on which a value that was read from the file starts.
func (f *File) Line(v *hujson.Value) int {
	return 1 + bytes.Count(f.text[:v.StartOffset], []byte("\n"))
}

// Standard returns v as plain, compact JSON.
func Standard(v *hujson.Value) json.RawMessage {
	plain := v.Clone()
	plain.Minimize()
	return plain.Pack()
}

// Changed reports whether there are edits to save.
func (f *File) Changed() bool { return !bytes.Equal(f.root.Pack(), f.text) }

// Bytes returns the content that [File.Save] leaves on disk. Without edits that is Original.
func (f *File) Bytes() []byte {
	switch {
	case !f.Changed():
		return f.Original
	case bytes.HasPrefix(f.Original, []byte(utf8BOM)):
		return append([]byte(utf8BOM), f.root.Pack()...)
	}
	return f.root.Pack()
}

// ErrChangedMeanwhile is returned by [File.Save] in place of overwriting another program's edit.
var ErrChangedMeanwhile = errors.New("another program changed it meanwhile; try again")

// Save writes the edits, if any. The file keeps its permissions and a link stays a link; a new file gets perm.
func (f *File) Save(perm fs.FileMode) error {
	if !f.Changed() {
		return nil
	}
	if current, _ := os.ReadFile(f.Path); !bytes.Equal(current, f.Original) {
		return fmt.Errorf("write %s: %w", f.Path, ErrChangedMeanwhile)
	}
	if err := atomicfile.Write(f.Path, f.Bytes(), perm); err != nil {
		return fmt.Errorf("write %s: %w", f.Path, err)
	}
	return nil
}
