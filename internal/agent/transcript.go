package agent

import (
	"errors"
	"io/fs"
	"os"
	"time"
)

// Transcripts finds and reads an agent's records of its sessions. A transcript is named by a
// path, which is a file's unless the agent keeps its sessions in a database.
type Transcripts interface {
	// Find lists the agent's transcripts in a folder or a file, or with "" all of the user's.
	// It may return some together with an error. A file that is not the agent's gives none.
	Find(path string) ([]string, error)
	// Stat tells cheaply whether a transcript has changed. One that is not there is [fs.ErrNotExist].
	Stat(path string) (Stamp, error)
	// Identify reads as much of a transcript as it takes to learn its session. One with no conversation has no SessionID.
	Identify(path string) (Transcript, error)
	// Open reads on from a bookmark that an earlier [Batch] gave, or from the start with "". If the
	// session is finished, nothing is held back in wait for later lines.
	Open(path, bookmark string, finished bool) (Reader, error)
	// Tail returns what the end of a transcript tells, for when there is no time to read up to it.
	Tail(path string) ([]Observation, error)
	// Subagents lists the transcripts of a session's subagents.
	Subagents(path string) []string
	// Neighbours lists a few more transcripts that are worth catching up with when this one's session starts.
	Neighbours(path string) []string
}

// A Continuer is an agent that can move a session to a new transcript.
type Continuer interface {
	// Earlier lists the transcripts that the session had before this one, oldest first.
	Earlier(path string) []string
}

// A Prober is an agent that can tell whether it keeps a transcript more cheaply than by [Transcripts.Stat].
type Prober interface {
	Keeps(path string) bool
}

// HasTranscript reports whether there is a transcript to catch up from.
func HasTranscript(owner Transcripts, path string) bool {
	if prober, can := owner.(Prober); can {
		return prober.Keeps(path)
	}
	_, err := owner.Stat(path)
	return err == nil
}

// A Transcript is an agent's record of one session, or of one subagent of it.
type Transcript struct {
	Path      string
	SessionID string
	Dir       string // where the session was launched
	Subagent  bool
	Began     time.Time
	Lines     LineCount // of a file that turns out to tell of no session
}

// A Stamp changes whenever its transcript does.
type Stamp struct {
	Size     int64
	Modified time.Time
}

// StatFile is [Transcripts.Stat] for a file. It refuses pipes and devices, which could keep a reader waiting for ever.
func StatFile(path string) (Stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}, err
	}
	if !info.Mode().IsRegular() {
		return Stamp{}, &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime()}, nil
}

// A Reader reads a transcript a batch at a time.
type Reader interface {
	Next() (Batch, error)
	Close() error
}

// A Batch is the next stretch of a transcript. It is small, because it is written in one transaction that hooks wait for.
type Batch struct {
	Observations []Observation
	// Bookmark says where to read on. Only the agent knows its form, and it holds no text of the conversation.
	Bookmark  string
	Done      int64 // how much of [Stamp.Size] is behind it
	Restarted bool  // the transcript was replaced, so this is its start
	Last      bool
	HoldsBack bool // some of what was read will only be told with later lines, or once the session is finished
	Lines     LineCount
}

// BatchObservations is the number of observations at which a [Batch] is full.
const BatchObservations = 200

// LineCount tallies the lines of transcripts.
type LineCount struct {
	Read       int `json:"read"`
	Unknown    int `json:"unknown"`    // of a type that Tacit does not know
	Unreadable int `json:"unreadable"` // not JSON
	Oversized  int `json:"oversized"`  // over [MaxLineBytes]
}

// Add adds other to the count.
func (c *LineCount) Add(other LineCount) {
	c.Read += other.Read
	c.Unknown += other.Unknown
	c.Unreadable += other.Unreadable
	c.Oversized += other.Oversized
}
