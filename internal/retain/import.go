package retain

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/upstream/exports"
)

// A batch is kept small, so that a hook never waits long for the write lock.
const (
	batchRows  = 100
	batchBytes = 1 << 20
)

const (
	maxLineBytes = 64 << 20
	errLongLine  = memory.InvalidError("the line is over the limit of 64 MiB")
)

// ImportOptions say where rows go, and who hears of those that are faulty.
type ImportOptions struct {
	OrgID int64        // 0: the local organisation
	Place memory.Place // whose project takes the rows that name none
	Force bool         // it takes all rows, whatever project they name
	Size  int64        // of the input in bytes, if it is known, for the progress

	// Mask, if set, takes private tokens out of each row.
	Mask func(memory.Memory) memory.Memory

	// Report, if set, is told of each refused row, and once of each key that is not Tacit's and is left out.
	Report func(line int, problem error)
}

// Imported counts what became of a file's rows.
type Imported struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`   // the row was newer than the stored memory
	Present   int `json:"present"`   // already stored
	Forgotten int `json:"forgotten"` // erased earlier, and so not stored
	Refused   int `json:"refused"`
	Unplaced  int `json:"unplaced,omitempty"` // of those added: another tool's rows that name no project
}

// Import restores memories as they are written, with no write decision, from JSON Lines, a JSON list
// or another tool's export. A faulty row is reported and counted, and the others are still read.
// It gives way to other writers, and one that was cut short is resumed by running it again.
func (s Service) Import(ctx context.Context, r io.Reader, options ImportOptions) (counts Imported, err error) {
	err = s.Store.Paced(ctx, func(db *store.Store) error {
		s.Store = db
		counts, err = s.importFile(ctx, r, options)
		return err
	})
	return counts, err
}

func (s Service) importFile(ctx context.Context, r io.Reader, options ImportOptions) (Imported, error) {
	if options.Report == nil {
		options.Report = func(int, error) {}
	}
	if options.Mask == nil {
		options.Mask = func(m memory.Memory) memory.Memory { return m }
	}
	options.OrgID = max(options.OrgID, memory.LocalOrg)
	im := importer{store: s.Store, options: options, byAgent: s.ByAgent, now: s.now(), projects: map[string]memory.Project{}, foreign: map[string]bool{}}
	input := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), 64<<10)
	head, err := input.Peek(input.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return im.counts, err
	}
	add := im.addLines
	if exports.IsDocument(pastComments(head)) {
		add = im.addDocument
	}
	if err := add(ctx, input, s.progress); err != nil {
		return im.counts, err
	}
	if err := im.flush(ctx); err != nil {
		return im.counts, err
	}
	return im.counts, s.Store.CompactIndex(ctx, im.counts.Added)
}

// pastComments returns the start of a file without the comments that open it.
func pastComments(head []byte) []byte {
	var comments commentSkipper
	for len(head) > 0 {
		line, rest, _ := bytes.Cut(head, []byte("\n"))
		if left := comments.skip(line); len(left) > 0 {
			return slices.Concat(left, []byte("\n"), rest)
		}
		head = rest
	}
	return nil
}

func (im *importer) addLines(ctx context.Context, lines *bufio.Reader, progress func(done, total int)) error {
	var comments commentSkipper
	read := 0
	for number := 1; ; number++ {
		line, err := readLine(lines)
		read += len(line)
		progress(read, int(im.options.Size))
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = im.addLine(ctx, number, comments.skip(line))
		}
		if err := im.note(number, err); err != nil {
			return err
		}
	}
}

// note counts and reports a row's own fault, and returns any other error.
func (im *importer) note(line int, err error) error {
	if !errors.As(err, new(memory.InvalidError)) {
		return err
	}
	im.counts.Refused++
	im.options.Report(line, err)
	return nil
}

// readLine returns the next line. One that is too long is read to its end, but not held.
func readLine(r *bufio.Reader) ([]byte, error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := r.ReadSlice('\n')
		size += len(part)
		if size <= maxLineBytes {
			parts = append(parts, bytes.Clone(part))
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil && (size == 0 || !errors.Is(err, io.EOF)):
			return nil, err
		case size > maxLineBytes:
			return nil, errLongLine
		default:
			return slices.Concat(parts...), nil
		}
	}
}

type importer struct {
	store   *store.Store
	options ImportOptions
	byAgent bool
	now     time.Time
	counts  Imported

	projects map[string]memory.Project // by the name and aliases that rows give
	foreign  map[string]bool           // keys already reported
	inList   bool                      // the rows are in a JSON list, as programs write them

	batch []pendingRow
	bytes int
}

// A pendingRow waits for its batch to be written.
type pendingRow struct {
	clean    privacy.Clean[memory.Memory]
	foreign  bool // it is another tool's
	unplaced bool
}

func (im *importer) addLine(ctx context.Context, number int, line []byte) error {
	if len(line) == 0 || string(line) == "[" || string(line) == "]" {
		im.inList = im.inList || string(line) == "["
		return nil
	}
	fields, err := members(line)
	if err != nil {
		return err
	}
	return im.addRow(ctx, number, exports.Convert(fields))
}

func (im *importer) addRow(ctx context.Context, number int, entry exports.Row) error {
	if entry.Err != nil {
		return entry.Err
	}
	if entry.Key != "" {
		return im.addForeign(ctx, entry)
	}
	if im.inList {
		entry.Fields.SplitTags()
	}
	parsed, err := parseRow(entry.Fields)
	if err != nil {
		return err
	}
	for _, key := range parsed.foreign {
		if !im.foreign[key] {
			im.foreign[key] = true
			im.options.Report(number, errors.New("the key "+quoteKey(key)+" is not one of Tacit's, and is left out"))
		}
	}
	parsed.Memory = im.options.Mask(parsed.Memory)
	m, err := parsed.restored(im.now, im.inList || im.byAgent)
	if err != nil {
		return err
	}
	project, err := im.project(ctx, parsed.row)
	if err != nil {
		return err
	}
	m.ProjectID = project.ID
	if parsed.ID == "" {
		m.ID = parsed.derivedID(project)
	}
	return im.queue(ctx, pendingRow{clean: scrubbed(m)})
}

func (im *importer) queue(ctx context.Context, pending pendingRow) error {
	m := pending.clean.Value()
	im.batch = append(im.batch, pending)
	im.bytes += len(m.Content) + len(m.Metadata)
	if len(im.batch) < batchRows && im.bytes < batchBytes {
		return nil
	}
	return im.flush(ctx)
}

// A commentSkipper follows comments from line to line.
type commentSkipper struct{ inComment bool }

// skip returns what is left of a line after the comments before its row.
func (c *commentSkipper) skip(line []byte) []byte {
	for {
		if c.inComment {
			var closed bool
			_, line, closed = bytes.Cut(line, []byte("*/"))
			if !closed {
				return nil
			}
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))) // concatenated files each have a byte order mark
		if bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("#")) {
			line = nil
		}
		line, c.inComment = bytes.CutPrefix(line, []byte("/*"))
		if !c.inComment {
			return line
		}
	}
}

func (im *importer) flush(ctx context.Context) error {
	if len(im.batch) == 0 {
		return nil
	}
	var counts Imported
	err := im.store.Write(ctx, func(tx *store.Tx) error {
		counts = im.counts
		for _, pending := range im.batch {
			if err := im.restore(ctx, tx, pending, &counts); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		im.counts, im.batch, im.bytes = counts, im.batch[:0], 0
	}
	return err
}

func (im *importer) restore(ctx context.Context, tx *store.Tx, pending pendingRow, counts *Imported) error {
	clean, m := pending.clean, pending.clean.Value()
	if err := tx.LockProject(ctx, m.ProjectID); err != nil {
		return err
	}
	old, err := tx.Memory(ctx, m.ID)
	switch {
	case err == nil && old.ProjectID == m.ProjectID && m.UpdatedAt.After(old.UpdatedAt) && m.CreatedAt.Equal(old.CreatedAt) &&
		(!pending.foreign || takesForeignUpdate(old)) && (!im.byAgent || !old.IsPersons() && !m.IsPersons()):
		counts.Updated++
		if !sameText(old, m) {
			if err := NoteRewording(ctx, tx, old, m, "import", im.now); err != nil {
				return err
			}
		}
		return tx.PutMemory(ctx, clean)
	case err == nil:
		counts.Present++
		return nil
	case !errors.Is(err, store.ErrNotFound):
		return err
	}
	forgotten, err := tx.ForgottenSince(ctx, m, time.Time{})
	if err != nil || forgotten {
		counts.Forgotten++
		return err
	}
	if pending.foreign {
		if held, err := holdsAlready(ctx, tx, m); err != nil || held {
			counts.Present++
			return err
		}
	}
	counts.Added++
	if pending.unplaced {
		counts.Unplaced++
	}
	if m.Unnoted {
		if err := tx.SetMeta(ctx, store.MetaNotesDue, "imported"); err != nil {
			return err
		}
	}
	return tx.PutMemory(ctx, clean)
}

func (im *importer) project(ctx context.Context, r row) (memory.Project, error) {
	if im.options.Force || strings.TrimSpace(r.Project) == "" {
		r.Project, r.ProjectAliases = "", nil
	}
	key := strings.Join(append([]string{r.Project}, r.ProjectAliases...), "\n")
	if p, ok := im.projects[key]; ok {
		return p, nil
	}
	var p memory.Project
	err := im.store.Write(ctx, func(tx *store.Tx) (err error) {
		if r.Project == memory.PersonalProject {
			p, err = tx.EnsureProject(ctx, im.options.OrgID, memory.PersonalPlace())
		} else if r.Project != "" {
			p, err = im.namedProject(ctx, tx, r)
		} else if im.options.Place.Name == "" {
			err = memory.InvalidError(`the row names no "project"`)
		} else {
			p, err = tx.EnsureProject(ctx, im.options.OrgID, im.options.Place)
		}
		return err
	})
	if err == nil {
		im.projects[key] = p
	}
	return p, err
}

// namedProject finds a row's project by its aliases, else by its name, unless the two are namesakes.
func (im *importer) namedProject(ctx context.Context, tx *store.Tx, r row) (memory.Project, error) {
	name, err := ProjectName(r.Project)
	if err != nil {
		return memory.Project{}, err
	}
	org, place := im.options.OrgID, memory.Place{Name: name}
	for _, alias := range r.ProjectAliases {
		place.Aliases = append(place.Aliases, privacy.Mask(alias))
	}
	if _, err := tx.FindProject(ctx, org, place); !errors.Is(err, store.ErrNotFound) {
		return tx.EnsureProject(ctx, org, place)
	}
	p, err := tx.ProjectNamed(ctx, org, name)
	if errors.Is(err, store.ErrNotFound) && name == im.options.Place.Name && !areNamesakes(place, im.options.Place.Aliases) {
		p, err = tx.EnsureProject(ctx, org, im.options.Place)
	}
	if errors.Is(err, store.ErrNotFound) {
		return tx.EnsureProject(ctx, org, place)
	}
	if err != nil {
		return p, err
	}
	namesakes, err := tx.Projects(ctx, store.In(p))
	if err != nil {
		return p, err
	}
	if areNamesakes(place, namesakes[0].Aliases) {
		return tx.EnsureProject(ctx, org, place)
	}
	return p, tx.AddAliases(ctx, p, place.Aliases)
}

// areNamesakes reports whether an exported project is another than the one of its name that has some aliases.
// An export gives a folder of the project's own name only if that name is ambiguous.
func areNamesakes(exported memory.Place, aliases []string) bool {
	if slices.ContainsFunc(exported.Aliases, func(alias string) bool { return slices.Contains(aliases, alias) }) {
		return false
	}
	ambiguous := slices.ContainsFunc(exported.Aliases, func(alias string) bool { return folderName(alias) == exported.Name })
	return ambiguous && len(aliases) > 0 || slices.ContainsFunc(exported.Aliases, memory.IsRemoteAlias) && slices.ContainsFunc(aliases, memory.IsRemoteAlias)
}
