package gemini

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// documentSuffix ends the name of a transcript from before April 2026, which is one JSON document and is rewritten whole.
const documentSuffix = ".json"

type document struct {
	header
	Messages []jsonl.Deferred `json:"messages"`

	text []byte
}

var (
	errDocumentTooLarge = errors.New("the transcript is one JSON document, and over the limit of 64 MiB")
	errNotDocument      = errors.New("the transcript is not valid JSON")
)

func readDocument(path string) (document, error) {
	stamp, err := agent.StatFile(path)
	if err != nil {
		return document{}, err
	}
	if stamp.Size > agent.MaxLineBytes {
		return document{}, &fs.PathError{Op: "read", Path: path, Err: errDocumentTooLarge}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return document{}, err
	}
	d := document{text: bytes.TrimPrefix(data, []byte("\uFEFF"))}
	if jsonl.Decode(d.text, &d) != nil {
		return document{}, &fs.PathError{Op: "read", Path: path, Err: errNotDocument}
	}
	return d, nil
}

// A documentMark is the bookmark in a document: the last message that was read, which may since have gained tool calls.
type documentMark struct {
	Index int    `json:"index"`
	ID    string `json:"id"`
}

type documentReader struct {
	document
	parser    conversation
	next      int
	finished  bool
	restarted bool
}

func openDocument(path, dir, bookmark string, finished bool) (agent.Reader, error) {
	d, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	mark := jsonl.Shaped[documentMark]([]byte(bookmark))
	r := &documentReader{document: d, parser: conversation{path: path, dir: dir}, next: mark.Index, finished: finished}
	if mark.ID != "" && r.idAt(mark.Index) != mark.ID {
		r.next, r.restarted = 0, true
	}
	return r, nil
}

func (d document) idAt(index int) string {
	if index >= len(d.Messages) {
		return ""
	}
	r, _ := parseRecord(d.Messages[index].In(d.text))
	return r.ID
}

func (r *documentReader) Close() error { return nil }

func (r *documentReader) Next() (agent.Batch, error) {
	batch := agent.Batch{Restarted: r.restarted}
	r.restarted = false
	for ; r.next < len(r.Messages) && len(r.parser.observed) < agent.BatchObservations; r.next++ {
		message := r.Messages[r.next]
		r.parser.Parse(message.In(r.text), message.Offset()).Count(&batch.Lines)
		batch.Done = message.Offset()
	}
	batch.Last = r.next >= len(r.Messages)
	if batch.Last && r.finished {
		r.parser.Finish()
	}
	last := max(0, r.next-1)
	mark, err := json.Marshal(documentMark{Index: last, ID: r.idAt(last)}, jsonl.Lenient())
	batch.Observations, batch.Bookmark = r.parser.Take(), string(mark)
	return batch, err
}
