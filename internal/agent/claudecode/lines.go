package claudecode

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/tacit/tacit/internal/memory"
)

const lineBufferBytes = 64 << 10

// A lineReader reads a file's lines without ever holding one that is over the limit.
type lineReader struct {
	file   *os.File
	buffer *bufio.Reader
	offset int64  // of the next line
	long   []byte // reused for lines that overflow the buffer
}

// A rawLine is valid until the next is read.
type rawLine struct {
	text       []byte
	start, end int64
	whole      bool // it ends in a newline
	oversized  bool // and text is nil
}

func newLineReader(file *os.File, from, to int64) *lineReader {
	size := int(min(lineBufferBytes, to-from+1))
	return &lineReader{file: file, offset: from, buffer: bufio.NewReaderSize(io.NewSectionReader(file, from, to-from), size)}
}

// next returns io.EOF after the last line.
func (r *lineReader) next() (rawLine, error) {
	line := rawLine{start: r.offset}
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		line.text, err = r.buffer.ReadSlice('\n')
		r.offset += int64(len(line.text))
	}
	line.end, line.whole = r.offset, err == nil
	length := line.end - line.start
	if err != nil && (!errors.Is(err, io.EOF) || length == 0) {
		return line, err
	}
	if length > memory.MaxLineBytes {
		line.text, line.oversized = nil, true
	} else if length > int64(len(line.text)) {
		// Measuring first and reading again takes one buffer of the right size, and no garbage.
		if int64(cap(r.long)) < length {
			r.long = make([]byte, length)
		}
		line.text = r.long[:length]
		if _, err := r.file.ReadAt(line.text, line.start); err != nil {
			return line, err
		}
	}
	return line, nil
}
