package sqlite

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
)

// The layout of a database and its write-ahead log, from https://sqlite.org/fileformat2.html.
const (
	pageSize        = 4096 // SQLite's default, which Tacit has never changed
	magic           = "SQLite format 3\x00"
	fileHeaderSize  = 100
	userVersionAt   = 60
	logHeaderSize   = 32
	frameHeaderSize = 24
)

// UserVersion returns the user_version in a file's header, and false if the file does not start like a database.
// It opens the file, which drops this process's locks on it: no connection to it may be open.
func UserVersion(path string) (version int, ok bool) {
	file, err := os.Open(path)
	if err != nil {
		return 0, false
	}
	defer file.Close()
	header := make([]byte, fileHeaderSize)
	_, err = io.ReadFull(file, header)
	return int(binary.BigEndian.Uint32(header[userVersionAt:])), err == nil && string(header[:len(magic)]) == magic
}

// pages reads a database's pages without SQLite, which gives up at the first damaged one.
type pages struct {
	file, log *os.File
	count     uint32
	inLog     map[uint32]int64 // where the log has a page's last committed version
}

func openPages(path string) (*pages, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	p := &pages{file: file, inLog: map[uint32]int64{}}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, p.close())
	}
	p.count = uint32((info.Size() + pageSize - 1) / pageSize)
	p.log, err = os.Open(path + "-wal")
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	}
	if err != nil {
		return nil, errors.Join(err, p.close())
	}
	p.readLog()
	return p, nil
}

func (p *pages) close() error {
	if p.log == nil {
		return p.file.Close()
	}
	return errors.Join(p.file.Close(), p.log.Close())
}

// readLog finds the log's committed frames. They end where the running checksum first fails.
func (p *pages) readLog() {
	header, frame := make([]byte, logHeaderSize), make([]byte, frameHeaderSize+pageSize)
	if _, err := p.log.ReadAt(header, 0); err != nil {
		return
	}
	sum := logChecksum{order: binary.LittleEndian}
	if header[3]&1 == 1 {
		sum.order = binary.BigEndian
	}
	sum.add(header[:24])
	uncommitted := map[uint32]int64{}
	for offset := int64(logHeaderSize); ; offset += int64(len(frame)) {
		if _, err := p.log.ReadAt(frame, offset); err != nil {
			return
		}
		sum.add(frame[:8])
		sum.add(frame[frameHeaderSize:])
		if sum.a != binary.BigEndian.Uint32(frame[16:]) || sum.b != binary.BigEndian.Uint32(frame[20:]) {
			return
		}
		uncommitted[binary.BigEndian.Uint32(frame)] = offset + frameHeaderSize
		if sizeAfterCommit := binary.BigEndian.Uint32(frame[4:]); sizeAfterCommit > 0 {
			p.count = sizeAfterCommit
			maps.Copy(p.inLog, uncommitted)
			clear(uncommitted)
		}
	}
}

type logChecksum struct {
	order binary.ByteOrder
	a, b  uint32
}

func (c *logChecksum) add(data []byte) {
	for ; len(data) > 0; data = data[8:] {
		c.a += c.order.Uint32(data) + c.b
		c.b += c.order.Uint32(data[4:]) + c.a
	}
}

// read returns a page, with zeros for what is cut off or unreadable.
func (p *pages) read(number uint32) []byte {
	page := make([]byte, pageSize)
	if offset, ok := p.inLog[number]; ok {
		_, _ = p.log.ReadAt(page, offset)
	} else if number > 0 {
		_, _ = p.file.ReadAt(page, int64(number-1)*pageSize)
	}
	return page
}
