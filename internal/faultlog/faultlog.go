// Package faultlog is the bounded log of what went wrong in hooks, which may
// not say so themselves. It is a file of JSON lines beside the database, so
// that it works when the database does not.
package faultlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/privacy"
)

const (
	maxFileBytes    = 256 << 10 // then it becomes the one older file that is kept
	maxMessageBytes = 2 << 10
	olderSuffix     = ".1"
)

// Level says what an entry is.
type Level string

// The levels.
const (
	Fault  Level = "fault"
	Debug  Level = "debug"
	Warned Level = "warned" // the user was told of a fault in this session
)

// An Entry is one line of the log.
type Entry struct {
	At         time.Time   `json:"at"`
	Level      Level       `json:"level"`
	Session    string      `json:"session,omitempty"`
	Event      string      `json:"event,omitempty"` // the hook's event, or the command
	Message    string      `json:"message"`
	Unrecorded *Unrecorded `json:"unrecorded,omitempty"`
}

// Unrecorded is set on a fault that kept a hook's payload from the store. It is lost unless its transcript turns up.
type Unrecorded struct {
	Agent      string `json:"agent"`
	Transcript string `json:"transcript"`
}

// Append adds an entry, scrubbed and timed. Processes may append at once.
func Append(path string, entry Entry) error {
	entry.At = time.Now().UTC()
	entry.Message = new(privacy.Scrubber).Text(entry.Message).Value()
	entry.Message = entry.Message[:min(len(entry.Message), maxMessageBytes)]
	entry.Session, entry.Event = entry.Session[:min(len(entry.Session), 100)], entry.Event[:min(len(entry.Event), 100)]
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		_ = os.Rename(path, path+olderSuffix) // another process may have just done so
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// Read returns the entries of one level since a time, oldest first.
func Read(path string, level Level, since time.Time) ([]Entry, error) {
	var entries []Entry
	for _, name := range []string{path + olderSuffix, path} {
		data, err := os.ReadFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			var entry Entry
			if bytes.Contains(line, []byte(`"`+level+`"`)) && json.Unmarshal(line, &entry) == nil &&
				entry.Level == level && !entry.At.Before(since) {
				entries = append(entries, entry)
			}
		}
	}
	return entries, nil
}
