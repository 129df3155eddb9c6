package codex

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const byteOrderMark = "\uFEFF"

// A tomlFile is edited as text, so that all but what is changed stays as the user wrote it.
type tomlFile struct {
	path     string
	original []byte // nil if there was no file
	text     []byte // without a byte order mark
}

// readTOML also decodes the file.
func readTOML[T any](path string, into *T) (*tomlFile, error) {
	original, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f := &tomlFile{path: path, original: original, text: bytes.TrimPrefix(original, []byte(byteOrderMark))}
	err = toml.Unmarshal(f.text, into)
	if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decoding.Position()
		path = fmt.Sprintf("%s:%d", path, line)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// bytes returns the file as it is to be saved.
func (f *tomlFile) bytes() []byte {
	switch body, marked := bytes.CutPrefix(f.original, []byte(byteOrderMark)); {
	case bytes.Equal(body, f.text):
		return f.original
	case marked:
		return append([]byte(byteOrderMark), f.text...)
	}
	return append([]byte{}, f.text...)
}

// appendTable adds lines at the end, after a blank one. It does nothing if the file would no longer be valid.
func (f *tomlFile) appendTable(lines ...string) {
	newline := "\n"
	if bytes.Contains(f.text, []byte("\r\n")) {
		newline = "\r\n"
	}
	table := strings.Join(lines, newline)
	switch {
	case len(f.text) == 0:
		table += newline
	case bytes.HasSuffix(f.text, []byte("\n")):
		table = newline + table + newline
	default: // it goes on having no line end, so that removing the table restores it
		table = newline + newline + table
	}
	text := slices.Concat(f.text, []byte(table))
	if toml.Unmarshal(text, new(map[string]any)) == nil {
		f.text = text
	}
}

// isInline reports whether a key has its whole value on its line, so that no table can add to it.
func (f *tomlFile) isInline(key ...string) bool {
	return slices.ContainsFunc(f.statements(), func(s statement) bool { return !s.header && slices.Equal(s.key, key) })
}

// A statement is a table's header, a key with its value, or a comment on a line of its own.
type statement struct {
	key        []string // in full; none for a comment
	header     bool
	start, end int            // of its whole lines
	value      unstable.Range // if it is a string
}

func (f *tomlFile) statements() []statement {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset(f.text)
	var statements []statement
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		s, offset := statement{header: node.Kind == unstable.Table || node.Kind == unstable.ArrayTable}, node.Raw.Offset
		if node.Kind == unstable.KeyValue {
			s.key, s.value = slices.Clone(table), node.Value().Raw
		}
		if node.Kind != unstable.Comment {
			for parts := node.Key(); parts.Next(); {
				s.key, offset = append(s.key, string(parts.Node().Data)), parts.Node().Raw.Offset
			}
		}
		if s.header {
			table = s.key
		}
		s.start = bytes.LastIndexByte(f.text[:offset], '\n') + 1
		statements = append(statements, s)
	}
	next := len(f.text)
	for i, s := range slices.Backward(statements) {
		last := len(bytes.TrimRight(f.text[:next], " \t\r\n"))
		rest, _, ended := bytes.Cut(f.text[last:next], []byte("\n"))
		statements[i].end = last + len(rest)
		if ended {
			statements[i].end++
		}
		next = s.start
	}
	return statements
}

// setString replaces the string under a key, unless that is inside an inline table.
func (f *tomlFile) setString(value string, key ...string) {
	for _, s := range f.statements() {
		if slices.Equal(s.key, key) && !s.header {
			f.text = slices.Concat(f.text[:s.value.Offset], []byte(quote(value)), f.text[s.value.Offset+s.value.Length:])
			return
		}
	}
}

// remove undoes [tomlFile.appendTable], and removes any other statement at or below a key. Comments on their own lines stay.
func (f *tomlFile) remove(key ...string) {
	unended := !bytes.HasSuffix(f.text, []byte("\n"))
	for _, s := range slices.Backward(f.statements()) {
		if len(s.key) < len(key) || !slices.Equal(s.key[:len(key)], key) {
			continue
		}
		before, after := f.text[:s.start], f.text[s.end:]
		if shorter := trimNewline(before); s.header && bytes.HasSuffix(shorter, []byte("\n")) {
			before = shorter
		} else if s.header && len(before) == 0 {
			after = bytes.TrimLeft(after, "\r\n")
		}
		f.text = slices.Concat(before, after)
	}
	if unended {
		f.text = trimNewline(f.text)
	}
}

func trimNewline(text []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
}

// quote writes a TOML string.
func quote(text string) string {
	line, _ := toml.Marshal(struct{ S string }{text}) // a string cannot fail to encode
	return strings.TrimSpace(strings.TrimPrefix(string(line), "S = "))
}
