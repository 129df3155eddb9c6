// Package jsonl reads transcripts that are append-only files of JSON lines. It keeps the
// bookmark, notices a replaced file, and copes with lines that are half written, torn or huge.
// An agent supplies a [Parser] for what the lines mean.
package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"

	"github.com/tacit/tacit/internal/agent"
)

// A Parser turns one agent's records into observations.
type Parser interface {
	// Parse reads the record at an offset, and says what kind of line it was. The bytes are not its to keep.
	Parse(record []byte, offset int64) LineKind
	// Torn is told of the start of a record whose end is missing.
	Torn(start []byte, offset int64)
	// Take returns what has been observed since the last call.
	Take() []agent.Observation
	// HeldFrom returns the offset of the first record that awaits a later one, or else end. Reading
	// resumes there next time, so a parser need not store what it holds. It gives up on what lies before floor.
	HeldFrom(floor, end int64) int64
	// Finish releases what is held back, because no more will come.
	Finish()
	// State returns the few ids that the next [NewParser] needs. It holds no text of the conversation.
	State() string
}

// NewParser makes the parser of one file, with the state that an earlier one had after its last record.
type NewParser func(stamp agent.Stamp, state string) Parser

// LineKind says what a parser made of a record.
type LineKind int

// The kinds of line.
const (
	Known      LineKind = iota
	Unknown             // of a type that the agent is not known to write
	Unreadable          // not JSON, or a broken line of the conversation
)

// Count adds a line of this kind to a tally.
func (k LineKind) Count(count *agent.LineCount) {
	switch k {
	case Known:
		count.Read++
	case Unknown:
		count.Unknown++
	case Unreadable:
		count.Unreadable++
	}
}

const (
	batchBytes  = 4 << 20
	anchorBytes = 1 << 10
	// maxLookBack bounds what is read again for the sake of a record that is held back.
	maxLookBack = 2 * agent.MaxLineBytes
	// tailBytes is more than nearly any turn takes, and quick to read.
	tailBytes = 8 << 20
)

type bookmark struct {
	// Seen is where the unread lines start. Reading resumes at Offset, which is earlier while a record is held back.
	Offset int64 `json:"offset"`
	Seen   int64 `json:"seen"`
	// Anchor is a checksum of the bytes before Seen, which shows a replaced file.
	Anchor uint32 `json:"anchor"`
	State  string `json:"state,omitempty"`
}

type reader struct {
	lines     *lineReader
	parser    Parser
	mark      bookmark
	restarted bool
	finished  bool
}

// Open implements [agent.Transcripts.Open]. It reads from the start if the file is no longer the one that the bookmark was made in.
func Open(path, from string, finished bool, newParser NewParser) (agent.Reader, error) {
	lines, err := openLines(path)
	if err != nil {
		return nil, err
	}
	r := &reader{lines: lines, mark: Shaped[bookmark]([]byte(from)), finished: finished}
	if sum, err := r.anchor(); err != nil || sum != r.mark.Anchor {
		r.mark, r.restarted = bookmark{}, true
	}
	r.parser = newParser(lines.stamp, r.mark.State)
	lines.seek(r.mark.Offset)
	return r, nil
}

func (r *reader) anchor() (uint32, error) {
	before := make([]byte, min(r.mark.Seen, anchorBytes))
	_, err := r.lines.file.ReadAt(before, r.mark.Seen-int64(len(before)))
	return crc32.ChecksumIEEE(before), err
}

func (r *reader) Close() error { return r.lines.file.Close() }

func (r *reader) Next() (agent.Batch, error) {
	batch := agent.Batch{Restarted: r.restarted}
	r.restarted = false
	limit := max(r.lines.offset, r.mark.Seen) + batchBytes
	for !batch.Last && r.lines.offset < limit && len(batch.Observations) < agent.BatchObservations {
		line, err := r.lines.next()
		if err != nil && !errors.Is(err, io.EOF) {
			return batch, err
		}
		batch.Last = err != nil || !r.take(line, &batch)
	}
	if batch.Last && r.finished {
		r.parser.Finish()
		batch.Observations = append(batch.Observations, r.parser.Take()...)
	}
	r.mark.Offset, r.mark.State = r.parser.HeldFrom(r.mark.Seen-maxLookBack, r.mark.Seen), r.parser.State()
	var err error
	if r.mark.Anchor, err = r.anchor(); err != nil {
		return batch, err
	}
	encoded, err := json.Marshal(r.mark)
	batch.Bookmark, batch.Done, batch.HoldsBack = string(encoded), r.mark.Seen, r.mark.Offset < r.mark.Seen
	return batch, err
}

// take adds a line to the batch, or reports false for a last line that is still being written.
func (r *reader) take(line rawLine, batch *agent.Batch) bool {
	var count agent.LineCount
	if !parse(r.parser, line, &count) {
		return false
	}
	observed := r.parser.Take()
	if line.start >= r.mark.Seen { // an earlier line is read again only for what it leaves held back
		batch.Observations = append(batch.Observations, observed...)
		batch.Lines.Add(count)
	}
	r.mark.Seen = max(r.mark.Seen, line.end)
	return true
}

func parse(parser Parser, line rawLine, count *agent.LineCount) (complete bool) {
	if line.oversized {
		count.Oversized++
		parser.Torn(line.text, line.start)
		return true
	}
	text := bytes.TrimSpace(bytes.TrimPrefix(line.text, []byte("\uFEFF")))
	if len(text) == 0 {
		return line.whole
	}
	kind := parser.Parse(text, line.start)
	if kind == Unreadable && !line.whole {
		return false
	}
	kind.Count(count)
	if kind == Unreadable {
		torn, records := splitTorn(text)
		parser.Torn(torn, line.start)
		for _, record := range records {
			parser.Parse(record, line.start).Count(count)
		}
	}
	return true
}

// Tail implements [agent.Transcripts.Tail].
func Tail(path string, newParser NewParser) ([]agent.Observation, error) {
	return TailOf(path, tailBytes, newParser)
}

// TailOf returns what the whole lines among a transcript's last bytes tell.
func TailOf(path string, size int64, newParser NewParser) ([]agent.Observation, error) {
	lines, err := openLines(path)
	if err != nil {
		return nil, err
	}
	defer lines.file.Close()
	parser := newParser(lines.stamp, "")
	from := max(0, lines.stamp.Size-size)
	lines.seek(from)
	for {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			return parser.Take(), nil
		}
		if err != nil {
			return nil, err
		}
		if from == 0 || line.start > from { // the first is only the end of a line
			parse(parser, line, new(agent.LineCount))
		}
	}
}

// Scan hands a file's lines to visit from its start, until visit reports false. It counts those that are over the limit.
func Scan(path string, count *agent.LineCount, visit func(line []byte) (more bool)) error {
	lines, err := openLines(path)
	if err != nil {
		return err
	}
	defer lines.file.Close()
	lines.seek(0)
	for {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		text := bytes.TrimSpace(bytes.TrimPrefix(line.text, []byte("\uFEFF")))
		switch {
		case err != nil:
			return err
		case line.oversized:
			count.Oversized++
		case len(text) > 0 && !visit(text):
			return nil
		}
	}
}
