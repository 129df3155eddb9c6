package claudecode_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/claudecode"
)

// readOn writes a transcript and reads it to its end from a bookmark.
func readOn(t testing.TB, path string, content []byte, from string, finished bool) ([]agent.Observation, string) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)); err != nil { // the time of lines that have none
		t.Fatal(err)
	}
	reader, err := claudecode.Agent{}.Open(path, from, finished)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	var observed []agent.Observation
	for {
		batch, err := reader.Next()
		if err != nil {
			t.Fatal(err)
		}
		if observed = append(observed, batch.Observations...); batch.Last {
			return observed, batch.Bookmark
		}
	}
}

func recordedFiles(t testing.TB, pattern string) [][]byte {
	t.Helper()
	paths, _ := filepath.Glob("../../../testdata/recordings/*/" + pattern)
	if len(paths) == 0 {
		t.Fatalf("no recording has %s", pattern)
	}
	var files [][]byte
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, content)
	}
	return files
}

func TestReadingAsTheFileGrowsEqualsReadingItWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.jsonl")
	for i, content := range append(recordedFiles(t, "transcript*.jsonl"), recordedFiles(t, "subagents/*.jsonl")...) {
		want, _ := readOn(t, path, content, "", true)
		var got, more []agent.Observation
		var mark string
		for size := 0; size < len(content); {
			size = min(size+701, len(content))
			more, mark = readOn(t, path, content[:size], mark, size == len(content))
			got = append(got, more...)
		}
		if len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("file %d:\ngot  %+v\nwant %+v", i, got, want)
		}
	}
}

func TestWhatCountsAsSaid(t *testing.T) {
	user := func(fields, text string) string {
		return `{"type":"user","uuid":"u",` + fields + `"message":{"content":"` + text + `"}}`
	}
	assistant := func(fields string) string {
		return `{"type":"assistant",` + fields + `"message":{"content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"Reply"}]}}`
	}
	for name, tc := range map[string]struct {
		lines []string
		want  []string
	}{
		"a prompt and a reply":    {[]string{user("", "Hello"), assistant("")}, []string{"Hello", "Reply"}},
		"a lone surrogate":        {[]string{user("", `cut \ud83d`)}, []string{"cut \uFFFD"}},
		"an editor's additions":   {[]string{user("", "<ide_opened_file>a.go</ide_opened_file>Hello<system-reminder>x</system-reminder>")}, []string{"Hello"}},
		"a command's expansion":   {[]string{user(`"isMeta":true,`, "Audit it")}, nil},
		"a compaction's summary":  {[]string{user(`"isCompactSummary":true,`, "We decided")}, nil},
		"an API error":            {[]string{assistant(`"isApiErrorMessage":true,`)}, nil},
		"a shell escape":          {[]string{user("", "<bash-input>ls</bash-input>")}, nil},
		"a request's copy":        {[]string{`{"type":"api-request-blob","message":{"role":"user","content":"Hello"}}`}, nil},
		"injected context":        {[]string{`{"type":"attachment","attachment":{"type":"hook_additional_context","prompt":"Hello"}}`}, nil},
		"a local command":         {[]string{user("", "<command-name>/clear</command-name>"), user("", "<local-command-stdout>")}, nil},
		"a command for the model": {[]string{user("", "<command-name>/audit</command-name><command-args>cart</command-args>"), assistant("")}, []string{"/audit cart", "Reply"}},
	} {
		observed, _ := readOn(t, filepath.Join(t.TempDir(), "t.jsonl"), []byte(strings.Join(tc.lines, "\n")), "", true)
		var got []string
		for _, o := range observed {
			if o.Text != "" {
				got = append(got, o.Text)
			}
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

// FuzzTranscript holds that any bytes can be read, and that reading on from their end finds nothing more.
func FuzzTranscript(f *testing.F) {
	for _, content := range recordedFiles(f, "transcript.jsonl") {
		lines := slices.DeleteFunc(slices.Collect(bytes.Lines(content)), func(line []byte) bool { return !bytes.Contains(line, []byte(`"parentUuid"`)) })
		for chunk := range slices.Chunk(lines, 8) {
			f.Add(bytes.Join(chunk, nil))
		}
	}
	path := filepath.Join(f.TempDir(), "t.jsonl")
	f.Fuzz(func(t *testing.T, content []byte) {
		_, mark := readOn(t, path, content, "", true)
		if again, _ := readOn(t, path, content, mark, true); len(again) > 0 {
			t.Fatalf("read again: %+v", again)
		}
	})
}
