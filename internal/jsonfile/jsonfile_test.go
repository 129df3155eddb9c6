package jsonfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/jsonfile"
)

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// edit makes a change on disk and returns the file's new text.
func edit(t *testing.T, path string, change func(*jsonfile.File) error) string {
	t.Helper()
	file, err := jsonfile.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(change(file), file.Save(0o600)); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEditsFollowTheFilesStyleAndUndoExactly(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"empty":          {"{}\n", "{\n  \"b\": [\n    1\n  ]\n}\n"},
		"tabs":           {"{\n\t\"a\": 0\n}", "{\n\t\"a\": 0,\n\t\"b\": [\n\t\t1\n\t]\n}"},
		"BOM and CRLF":   {"\ufeff{\r\n \"a\": 0\r\n}\r\n", "\ufeff{\r\n \"a\": 0,\r\n \"b\": [\r\n  1\r\n ]\r\n}\r\n"},
		"trailing comma": {"{\n  \"a\": 0,\n}", "{\n  \"a\": 0,\n  \"b\": [\n    1\n  ],\n}"},
		"comment":        {"{\n  \"a\": 0 // why\n}", "{\n  \"a\": 0, // why\n  \"b\": [\n    1\n  ]\n}"},
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, c.before)
			if got := edit(t, path, func(f *jsonfile.File) error { return f.Append(1, "b") }); got != c.after {
				t.Errorf("after adding: %q, want %q", got, c.after)
			}
			got := edit(t, path, func(f *jsonfile.File) error {
				f.Delete("b", "0")
				f.Prune("b")
				return nil
			})
			if got != c.before {
				t.Errorf("after removing: %q, want %q", got, c.before)
			}
		})
	}
}

func TestReadTakesWhatEditorsSave(t *testing.T) {
	for text, keys := range map[string]int{
		"": 0, " \r\n": 0, "// nothing yet": 0,
		`{"a":1} // see {docs}`:                    1,
		`{"a":"http://x"}`:                         1,
		"\xff\xfe{\x00\"\x00\"\x00:\x001\x00}\x00": 1, // UTF-16, as PowerShell redirects
	} {
		file, err := jsonfile.Read(write(t, text))
		if err != nil || len(file.Keys()) != keys || file.Changed() {
			t.Errorf("Read(%q): %v; want %d keys and no change", text, err, keys)
		}
	}
}

func TestSyntaxErrorsGiveTheLineAndQuoteNothing(t *testing.T) {
	for text, line := range map[string]int{"{\n\"key\": hunter2\n}": 2, "{\n\"a\": 1\n\"b\": 2}": 3, "\n[]": 2} {
		_, err := jsonfile.Read(write(t, text))
		if syntax, ok := errors.AsType[*jsonfile.SyntaxError](err); !ok || syntax.Line != line || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Read(%q) = %v, want line %d", text, err, line)
		}
	}
}

func TestSaveKeepsAnotherProgramsEdit(t *testing.T) {
	path := write(t, "{}")
	file, err := jsonfile.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	edit(t, path, func(f *jsonfile.File) error { return f.Set(1, "theirs") })
	if err := errors.Join(file.Set(1, "ours"), file.Save(0o600)); !errors.Is(err, jsonfile.ErrChangedMeanwhile) {
		t.Errorf("Save = %v", err)
	}
}

// FuzzEdit checks that no layout of a file is broken by an edit.
func FuzzEdit(f *testing.F) {
	f.Add("{ // a\n\"x\": [1, // b\n], /* c */ \"y\": 2}")
	f.Add("{ // a\n\"x\": 1}")
	f.Add("{\"x\": 1 // a\n, \"y\": 2}")
	f.Fuzz(func(t *testing.T, text string) {
		path := write(t, text)
		if _, err := jsonfile.Read(path); err != nil {
			return
		}
		edit(t, path, func(f *jsonfile.File) error { f.Delete("y"); f.Delete("x"); return nil })
		edit(t, path, func(f *jsonfile.File) error { return f.Set("set", "z") })
		if file, err := jsonfile.Read(path); err != nil || string(jsonfile.Standard(file.Get("z"))) != `"set"` {
			t.Errorf("after editing %q: %v", text, err)
		}
	})
}
