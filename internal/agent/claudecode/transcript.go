package claudecode

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"os"

	"github.com/tacit/tacit/internal/memory"
)

// A passage is kept small, because it is written in one transaction that hooks have to wait for.
const (
	passageBytes        = 4 << 20
	passageObservations = 200
)

const (
	anchorBytes = 1 << 10
	// maxLookBack bounds what is read again for the sake of a call without a result.
	maxLookBack = 2 * memory.MaxLineBytes
)

type transcriptReader struct {
	lines *lineReader
	conversation
	mark      memory.Bookmark
	info      os.FileInfo
	restarted bool
	finished  bool
}

// Open reads a transcript on from a bookmark, or from its start if it is no
// longer the file that the bookmark was made in. If the session is finished,
// a subagent's last text is taken as its report.
func (Transcripts) Open(path string, from memory.Bookmark, finished bool) (memory.JournalReader, error) {
	file, info, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	r := &transcriptReader{conversation: conversation{path: path, now: info.ModTime()}, mark: from, info: info, finished: finished}
	if sum, err := anchor(file, from.Seen); err != nil || sum != from.Anchor {
		r.mark, r.restarted = memory.Bookmark{}, true
	}
	r.lines = newLineReader(file, r.mark.Offset, info.Size())
	return r, nil
}

// tailBytes is more than nearly any turn takes, and quick to read.
const tailBytes = 8 << 20

// Tail returns what the end of a transcript tells, for when there is no time to read up to it.
func (Transcripts) Tail(path string) ([]memory.Observation, error) {
	file, info, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	c := conversation{path: path, now: info.ModTime()}
	for lines := newLineReader(file, max(0, info.Size()-tailBytes), info.Size()); ; {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			return c.observed, nil
		}
		if err != nil {
			return nil, err
		}
		if e, readable := parseEntry(line.text); readable {
			c.read(&e, line.start)
		}
	}
}

// openRegular refuses pipes and devices, which could keep a reader waiting for ever.
func openRegular(path string) (*os.File, os.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, &os.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	file, err := os.Open(path)
	return file, info, err
}

func anchor(file *os.File, offset int64) (uint32, error) {
	before := make([]byte, min(offset, anchorBytes))
	_, err := file.ReadAt(before, offset-int64(len(before)))
	return crc32.ChecksumIEEE(before), err
}

func (r *transcriptReader) Close() error { return r.lines.file.Close() }

func (r *transcriptReader) Next() (memory.Passage, error) {
	passage := memory.Passage{Restarted: r.restarted}
	r.restarted = false
	for limit := r.lines.offset + passageBytes; !passage.Last && r.lines.offset < limit && len(r.observed) < passageObservations; {
		line, err := r.lines.next()
		if err != nil && !errors.Is(err, io.EOF) {
			return passage, err
		}
		passage.Last = err != nil || !r.take(line, &passage.Lines)
	}
	if passage.Last {
		if r.finished {
			r.endSubagents()
		}
		r.mark.Size, r.mark.Modified = r.info.Size(), r.info.ModTime().UnixNano()
	}
	r.abandon(r.mark.Seen - maxLookBack)
	r.mark.Offset = r.resumeAt(min(r.lines.offset, r.mark.Seen))
	var err error
	r.mark.Anchor, err = anchor(r.lines.file, r.mark.Seen)
	passage.Mark, passage.Observations, r.observed = r.mark, r.observed, nil
	return passage, err
}

// take reads a line, or reports false for a last line that is still being written.
func (r *transcriptReader) take(line rawLine, count *memory.LineCount) bool {
	e, readable := parseEntry(line.text)
	if !line.whole && !readable && !line.oversized {
		return false
	}
	observed := len(r.observed)
	if readable {
		r.read(&e, line.start)
	}
	if line.start < r.mark.Seen { // read before, and now only for what it leaves held back
		r.observed = r.observed[:observed]
		r.mark.Seen = max(r.mark.Seen, line.end)
		return true
	}
	r.mark.Seen = line.end
	tally(count, line, &e, readable)
	return true
}

func tally(count *memory.LineCount, line rawLine, e *entry, readable bool) {
	switch {
	case line.oversized:
		count.Oversized++
	case len(bytes.TrimSpace(line.text)) == 0:
	case !readable:
		count.Unreadable++
	case !e.isKnown():
		count.Unknown++
	default:
		count.Read++
	}
}
