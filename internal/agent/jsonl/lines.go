package jsonl

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/tacit/tacit/internal/agent"
)

const lineBufferBytes = 64 << 10

// A lineReader reads a file's lines without ever holding one that is over the limit.
type lineReader struct {
	file   *os.File
	stamp  agent.Stamp
	buffer *bufio.Reader
	offset int64  // of the next line
	long   []byte // reused for lines that overflow the buffer
}

// A rawLine is valid until the next is read.
type rawLine struct {
	text       []byte
	start, end int64
	whole      bool // it ends in a newline
	oversized  bool // and text is only its start
}

func openLines(path string) (*lineReader, error) {
	stamp, err := agent.StatFile(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	return &lineReader{file: file, stamp: stamp}, err
}

// seek starts reading at an offset. What is appended after the file was opened is left for the next reader.
func (r *lineReader) seek(offset int64) {
	rest := r.stamp.Size - offset
	r.offset = offset
	r.buffer = bufio.NewReaderSize(io.NewSectionReader(r.file, offset, rest), int(min(lineBufferBytes, rest+1)))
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
	if length > agent.MaxLineBytes {
		line.oversized, length = true, lineBufferBytes
	} else if length == int64(len(line.text)) {
		return line, nil
	}
	// Measuring first and reading again takes one buffer of the right size, and no garbage.
	if int64(cap(r.long)) < length {
		r.long = make([]byte, length)
	}
	line.text = r.long[:length]
	_, err = r.file.ReadAt(line.text, line.start)
	return line, err
}
