package capture

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A FileCount says what became of the files of an import.
type FileCount struct {
	Read     int `json:"read"`
	Empty    int `json:"empty"`    // with no conversation in them
	Withheld int `json:"withheld"` // of excluded projects, or of sessions that were off or forgotten
	// Orphaned are subagents' files without their parent's, which alone could show that the user skipped the turn.
	Orphaned   int `json:"orphaned"`
	Unreadable int `json:"unreadable"`
}

// ImportOptions say whom [Service.Import] keeps informed.
type ImportOptions struct {
	Progress func(done, total int64) // in bytes
	Warn     func(error)             // of a file that could not be read, or not wholly
}

// ErrLineTooLong reports that a transcript's other lines were read.
var ErrLineTooLong = errors.New("a transcript line over the limit of 64 MiB was passed over")

type importFile struct {
	memory.Journal
	size     int64
	modified time.Time
	settings *config.Config // if it is to be rehearsed
}

// Import reads transcripts through the same steps as the hooks, however old they
// are, resuming where earlier readings stopped. Only a fault of the store ends it early.
func (s *Service) Import(ctx context.Context, paths []string, options ImportOptions) (FileCount, error) {
	var count FileCount
	files, total := s.survey(paths, &count, options.Warn)
	if err := s.chooseRehearsals(ctx, files); err != nil {
		return count, err
	}
	rehearsals := make(chan *rehearsal, filesAhead)
	var rehearsing sync.WaitGroup
	defer rehearsing.Wait()
	stageCtx, stop := context.WithCancel(ctx)
	defer stop()
	rehearsing.Go(func() { rehearse(stageCtx, s.Journals, files, rehearsals) })

	var done int64
	for _, file := range files {
		before := s.Tally.Lines.Oversized
		how := reading{finished: true, ahead: <-rehearsals, progress: func(read int64) { options.Progress(done+read, total) }}
		err := s.importFile(ctx, file.Journal, &count, how)
		if how.ahead != nil {
			how.ahead.cancel()
		}
		if _, ofFile := errors.AsType[*fs.PathError](err); ofFile {
			count.Unreadable++
			options.Warn(err)
		} else if err != nil {
			return count, err
		}
		if s.Tally.Lines.Oversized > before {
			options.Warn(&fs.PathError{Op: "read", Path: file.Path, Err: ErrLineTooLong})
		}
		done += file.size
		options.Progress(done, total)
		if err := ctx.Err(); err != nil {
			return count, err
		}
	}
	return count, s.expire(ctx, s.Settings(""))
}

// survey puts files in the order that they were written in, subagents last. An
// original thus comes before its fork, and a turn before the work that it delegated.
func (s *Service) survey(paths []string, count *FileCount, warn func(error)) (files []importFile, total int64) {
	for _, path := range paths {
		info, err := os.Stat(path)
		var journal memory.Journal
		if err == nil {
			journal, err = s.Journals.Identify(path)
		}
		switch {
		case err != nil:
			count.Unreadable++
			warn(err)
		case journal.SessionID == "":
			count.Empty++
			s.Tally.Lines.Add(journal.Lines)
		default:
			files, total = append(files, importFile{Journal: journal, size: info.Size(), modified: info.ModTime()}), total+info.Size()
		}
	}
	slices.SortStableFunc(files, func(a, b importFile) int {
		switch {
		case a.Subagent && !b.Subagent:
			return 1
		case b.Subagent && !a.Subagent:
			return -1
		}
		return cmp.Or(a.Began.Compare(b.Began), a.modified.Compare(b.modified))
	})
	return files, total
}

// chooseRehearsals picks the sessions that are new to the store, whose folder and settings are therefore the file's.
func (s *Service) chooseRehearsals(ctx context.Context, files []importFile) error {
	chosen := map[string]bool{}
	for i, file := range files {
		if file.Subagent || chosen[file.SessionID] {
			continue
		}
		ses, err := s.load(ctx, file.Journal, memory.OriginImport)
		if err != nil {
			return err
		}
		if chosen[file.SessionID] = true; ses.record.State == "" && ses.capturable() {
			files[i].settings = &ses.settings
		}
	}
	return nil
}

// giveWay leaves the write lock free now and then, for longer than a waiting hook sleeps between its tries.
func (s *Service) giveWay(writeBegan time.Time) {
	const stint, pause = 40 * time.Millisecond, 2200 * time.Microsecond
	if s.writing += time.Since(writeBegan); s.writing > stint {
		s.writing = 0
		time.Sleep(pause)
	}
}

func (s *Service) importFile(ctx context.Context, journal memory.Journal, count *FileCount, how reading) error {
	ses, err := s.load(ctx, journal, memory.OriginImport)
	switch {
	case err != nil:
		return err
	case !ses.capturable():
		count.Withheld++
		return nil
	case journal.Subagent && ses.record.State == "":
		count.Orphaned++
		return nil
	}
	if err := s.recallPrivate(ctx, ses); err != nil {
		return err
	}
	known := !ses.record.StartedAt.IsZero()
	if _, err := s.catchUp(ctx, ses, journal.Path, how); err != nil {
		return err
	}
	count.Read++
	if !known && !ses.record.StartedAt.IsZero() {
		s.Tally.Sessions++
	}
	if ses.record.State != store.SessionOpen {
		return nil
	}
	return s.write(ctx, ses, func(r *recorder) error { return r.finalize(ctx, false) })
}
