package capture

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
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
	// Rename lets TACIT_PROJECT name the project of new sessions, as it should for paths that the user chose.
	Rename bool
}

// ErrLineTooLong reports that a transcript's other lines were read.
var ErrLineTooLong = errors.New("a transcript line over the limit of 64 MiB was passed over")

type importFile struct {
	Source
	agent.Stamp
}

// Find returns the transcripts in a folder or a file, or with "" all of the user's, each with its agent.
// A file belongs to the last agent that claims it, since the first takes any file of JSON lines in a folder.
func (s *Service) Find(path string) (found []Source, faults error) {
	claimed := map[string]bool{}
	for _, owner := range slices.Backward(s.Agents) {
		paths, err := owner.Find(path)
		faults = errors.Join(faults, err)
		for _, path := range paths {
			if !claimed[path] {
				claimed[path] = true
				found = append(found, Source{owner, agent.Transcript{Path: path}})
			}
		}
	}
	return found, faults
}

// Import reads what [Service.Find] found through the same steps as the hooks, however old
// it is, resuming where earlier readings stopped. Only a fault of the store ends it early.
func (s *Service) Import(ctx context.Context, found []Source, options ImportOptions) (FileCount, error) {
	var count FileCount
	files, total := s.survey(found, &count, options.Warn)
	var done int64
	for _, file := range files {
		before := s.Tally.Lines.Oversized
		err := s.importFile(ctx, file.Source, &count, options.Rename, func(read int64) { options.Progress(done+read, total) })
		if _, ofFile := errors.AsType[*fs.PathError](err); ofFile {
			count.Unreadable++
			options.Warn(err)
		} else if err != nil {
			return count, err
		}
		if s.Tally.Lines.Oversized > before {
			options.Warn(&fs.PathError{Op: "read", Path: file.Path, Err: ErrLineTooLong})
		}
		done += file.Size
		options.Progress(done, total)
		if err := ctx.Err(); err != nil {
			return count, err
		}
	}
	if s.key.err != nil {
		options.Warn(s.key.err)
	}
	return count, s.expire(ctx, s.Settings(""))
}

// survey puts files in the order that they were written in, subagents last. An
// original thus comes before its fork, and a turn before the work that it delegated.
func (s *Service) survey(found []Source, count *FileCount, warn func(error)) (files []importFile, total int64) {
	for _, from := range found {
		stamp, err := from.Agent.Stat(from.Path)
		if err == nil {
			from.Transcript, err = from.Agent.Identify(from.Path)
		}
		switch {
		case err != nil:
			count.Unreadable++
			warn(err)
		case from.SessionID == "":
			count.Empty++
			s.Tally.Lines.Add(from.Lines)
		default:
			files, total = append(files, importFile{from, stamp}), total+stamp.Size
		}
	}
	slices.SortStableFunc(files, func(a, b importFile) int {
		switch {
		case a.Subagent && !b.Subagent:
			return 1
		case b.Subagent && !a.Subagent:
			return -1
		}
		return cmp.Or(a.Began.Compare(b.Began), a.Modified.Compare(b.Modified))
	})
	return files, total
}

// giveWay leaves the write lock free now and then, for longer than a waiting hook sleeps between its tries.
func (s *Service) giveWay(writeBegan time.Time) {
	const stint, pause = 40 * time.Millisecond, 2200 * time.Microsecond
	s.writing += time.Since(writeBegan)
	if s.writing > stint {
		s.writing = 0
		time.Sleep(pause)
	}
}

func (s *Service) importFile(ctx context.Context, from Source, count *FileCount, rename bool, progress func(int64)) error {
	ses, err := s.load(ctx, from, memory.OriginImport)
	switch {
	case err != nil:
		return err
	case !ses.capturable():
		count.Withheld++
		return nil
	case from.Subagent && ses.record.State == "":
		count.Orphaned++
		return nil
	}
	if rename {
		ses.place = project.Renamed(ses.place)
	}
	if err := s.loadPrivate(ctx, ses); err != nil {
		return err
	}
	known := !ses.record.StartedAt.IsZero()
	if _, err := s.catchUp(ctx, ses, from.Path, readOptions{finished: true, progress: progress}); err != nil {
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
