package exports_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/upstream/exports"
)

// summed writes what matters of each row on a line.
func summed(rows []exports.Row) string {
	var lines []string
	for _, row := range rows {
		m := row.Memory
		switch {
		case row.Err != nil:
			lines = append(lines, fmt.Sprint("line ", row.Line, ": ", row.Err))
		case row.Key == "":
			lines = append(lines, "plain "+string(row.Fields["content"]))
		default:
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s %q",
				m.Project, m.Type, m.Status, m.CreatedAt.Format(time.DateOnly), m.Content)), " "))
		}
	}
	return strings.Join(lines, "\n")
}

func TestDocuments(t *testing.T) {
	for name, c := range map[string]struct{ file, want string }{
		"MCP Memory Service's projects and types": {`{"export_metadata":{},"memories":[
			{"content":"a","tags":["auto-captured","smart-ingest","error","shop","source:desk"],"memory_type":"observation","created_at":86400.5},
			{"content":"b","tags":["claude-code-session","session-consolidation","Billing","language:go"],"memory_type":"session-summary"},
			{"content":"c","tags":"todo,Billing","memory_type":null,"metadata":{"superseded_by":"9f"}},
			{"content":"d","tags":["project:infra"],"memory_type":"rule","embedding":[0.1]},
			{"content":"e","tags":["todo"],"memory_type":"note"}]}`,
			`shop error 1970-01-02 "a"` + "\n" + `billing context 0001-01-01 "b"` + "\n" + `billing retired 0001-01-01 "c"` + "\n" +
				`infra context 0001-01-01 "d"` + "\n" + `context 0001-01-01 "e"`},
		"its chunks, newest first, across two pages": {`{"memories":[
			{"content":"over the lazy dog, twice.","content_hash":"2","metadata":{"original_hash":"w","chunk_index":1}}],"has_more":true}
			{"memories":[{"content":"The fox jumps over the lazy","content_hash":"1","metadata":{"original_hash":"w","chunk_index":0}}]}`,
			`0001-01-01 "The fox jumps over the lazy dog, twice."`},
		"claude-mem": {`{"exportedAt":"x","observations":[{"project":"shop/fix-1","type":"discovery","subtitle":"s","narrative":"n",
			"facts":"[\"f\",\"g\"]","created_at_epoch":86400000}],
			"summaries":[{"project":"shop","request":"r","learned":"l","notes":null,"created_at":"2026-01-02T03:04:05.000Z"}],
			"prompts":[{"prompt_text":"never"}]}`,
			`shop learning 1970-01-02 "s\n\nn\n\n- f\n- g"` + "\n" + `shop context 2026-01-02 "Request: r\n\nLearned: l"`},
		"engram": {`{"exported_at":"x","sessions":[{"id":"s","project":"shop"}],"observations":[
			{"session_id":"s","type":"architecture","content":"a","created_at":"2026-02-01 23:59:00"},
			{"session_id":"s","type":"preference","content":"b","project":"shop","scope":"personal"},
			{"session_id":"s","type":"bugfix","content":"c","project":"api","deleted_at":"2026-02-02 10:00:00"}],"prompts":null}`,
			`shop decision 2026-02-01 "a"` + "\n" + `(personal) context 0001-01-01 "b"` + "\n" + `api error retired 0001-01-01 "c"`},
		"an empty engram": {`{"version":"0.1.0","exported_at":"x","sessions":null,"observations":null,"prompts":null}`, ""},
		"a list, with comments and a trailing comma": {`[ // mine
			"a", {"content":"b"}, {"namespace":"shop","content":"c","invalidAt":"2026-01-01T00:00:00Z"},
			7, {"content":"d","memory_type":"note","created_at":"yesterday"},
			{"content":5,"memory_type":"note"},]`,
			`plain "a"` + "\n" + `plain "b"` + "\n" + `shop retired 0001-01-01 "c"` + "\nline 3: an entry of the list is neither an object nor a text\n" +
				"line 3: a time must be seconds since 1970, or such as 2026-01-31T09:30:00Z\n" + `line 4: "content" has a value of the wrong kind`},
		"indented rows": {"{\n\"content\": \"a\"\n}\n{\n\"content\": \"b\"\n}", `plain "a"` + "\n" + `plain "b"`},
	} {
		rows, err := exports.ReadDocument([]byte(c.file))
		if got := summed(rows); err != nil || got != c.want || !exports.IsDocument([]byte(c.file)) {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestAFaultyDocumentHasNoRows(t *testing.T) {
	for file, want := range map[string]string{
		`{"memories":[{"content":"a"},{"content":"cut`: "ends in the middle",
		"[\n{\"content\":\"a\"},\n{content: 1}]":       "line 3",
		"[\"Gr\xf6\xdfe\"]":                            "UTF-8",
	} {
		if rows, err := exports.ReadDocument([]byte(file)); len(rows) > 0 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %d rows, %v", file, len(rows), err)
		}
	}
}

func TestFilesOfLinesAreNoDocuments(t *testing.T) {
	for _, file := range []string{"", "words", `{"content":"a","memories":[]}`, `{"namespace":"shop","content":"a"}`, "[\n{\"content\":\"a\"},\n]"} {
		if exports.IsDocument([]byte(file)) {
			t.Errorf("%q", file)
		}
	}
}

func FuzzReadDocument(f *testing.F) {
	samples, _ := filepath.Glob("testdata/*json")
	for _, name := range samples {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		rows, _ := exports.ReadDocument(data)
		for _, row := range rows {
			if row.Line < 1 || len(row.Memory.Metadata) > 0 && !json.Valid(row.Memory.Metadata) {
				t.Errorf("%+v", row)
			}
		}
	})
}
