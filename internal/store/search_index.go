package store

import (
	"context"
	"errors"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
)

// The search index maps tokens to the numbers of the memories that hold them. A token is a term within
// a partition: a project's live memories, or its others. So neither another project nor a pile of retired
// memories adds to the cost of a look-up, makes a term seem common, or pushes a live memory out of reach.

type partition struct {
	projectID int64
	live      bool
}

// tokenLetters is how many bytes of a term its token spells out; a checksum
// stands for the rest. FTS5 labels its pages with the start of their first
// token and keeps the label when that token is erased, so this bounds what can stay.
const tokenLetters = 6

func (p partition) tokenStart(term string) string {
	if len(term) > tokenLetters {
		term = strings.ToValidUTF8(term[:tokenLetters], "")
	}
	separator := "_"
	if !p.live {
		separator = "-"
	}
	return strconv.FormatInt(p.projectID, 36) + separator + term
}

func (p partition) token(term string) string {
	if len(term) <= tokenLetters {
		return p.tokenStart(term)
	}
	const fiveDigits = 36 * 36 * 36 * 36 * 36
	sum := fnv.New32a()
	_, _ = sum.Write([]byte(term))
	return p.tokenStart(term) + strconv.FormatUint(uint64(sum.Sum32()%fiveDigits), 36)
}

// indexed is a memory's entry in the search index.
type indexed struct {
	num       int64
	projectID int64
	terms     string
}

func (r Reader) indexEntry(ctx context.Context, id string) (indexed, error) {
	return one(ctx, r, func(e *indexed) []any { return []any{&e.num, &e.projectID, &e.terms} },
		"SELECT num, project_id, terms FROM memories WHERE id = ?", id)
}

// notLive ends the terms of an entry that is in the partition of memories that are not live.
const notLive = " -gone"

func entryOf(m memory.Memory) indexed {
	return indexed{projectID: m.ProjectID, terms: search.Index(m)}.asLive(m.Live())
}

func (e indexed) asLive(live bool) indexed {
	e.terms = strings.TrimSuffix(e.terms, notLive)
	if !live {
		e.terms += notLive
	}
	return e
}

// tokens returns an entry's distinct tokens, space-separated.
func (e indexed) tokens() string {
	document, gone := strings.CutSuffix(e.terms, notLive)
	tokens := slices.Compact(slices.Sorted(search.Terms(document)))
	for i, term := range tokens {
		tokens[i] = partition{e.projectID, !gone}.token(term)
	}
	slices.Sort(tokens)
	return strings.Join(slices.Compact(tokens), " ")
}

// indexAsLive moves a memory to the partition of its new status.
func (tx *Tx) indexAsLive(ctx context.Context, id string, live bool) error {
	old, err := tx.indexEntry(ctx, id)
	if err != nil {
		return err
	}
	return tx.rewriteEntry(ctx, old, old.asLive(live))
}

// rewriteEntry is replaceEntry for a memory whose row is not being written anyway.
func (tx *Tx) rewriteEntry(ctx context.Context, old, entry indexed) error {
	if entry.terms == old.terms {
		return nil
	}
	if err := tx.run(ctx, "UPDATE memories SET terms = ? WHERE num = ?", entry.terms, old.num); err != nil {
		return err
	}
	return tx.replaceEntry(ctx, old, entry)
}

func (tx *Tx) replaceEntry(ctx context.Context, old, entry indexed) error {
	entry.num = old.num
	if entry == old {
		return nil
	}
	if err := tx.unindex(ctx, old); err != nil {
		return err
	}
	return tx.index(ctx, entry)
}

// indexNew indexes a memory that was just inserted. A store whose first memory that is has nothing to rebuild.
func (tx *Tx) indexNew(ctx context.Context, entry indexed) error {
	if entry.num == 1 {
		if err := tx.setIndexState(ctx, 0); err != nil {
			return err
		}
	}
	return tx.index(ctx, entry)
}

// index adds a memory to the search index.
func (tx *Tx) index(ctx context.Context, entry indexed) error {
	if tx.dialect == postgres {
		tx.unwritten.nums, tx.unwritten.tokens = append(tx.unwritten.nums, entry.num), append(tx.unwritten.tokens, entry.tokens())
	} else if err := tx.run(ctx, "INSERT INTO search (rowid, tokens) VALUES (?, ?)", entry.num, entry.tokens()); err != nil {
		return err
	}
	if len(tx.unwritten.nums) >= maxUnwritten {
		if err := tx.writeIndex(ctx); err != nil {
			return err
		}
	}
	return tx.countIndexed(ctx, entry, 1)
}

const maxUnwritten = 100

// writeIndex must come before each use of the table search, and before the commit.
// Rows that are inserted in the order of the index share its pages.
func (r Reader) writeIndex(ctx context.Context) error {
	if r.unwritten == nil || len(r.unwritten.nums) == 0 {
		return nil
	}
	nums, tokens := r.unwritten.nums, r.unwritten.tokens
	r.unwritten.nums, r.unwritten.tokens = nil, nil
	return r.run(ctx, `INSERT INTO search (token, num) SELECT token, num FROM unnest(?::bigint[], ?::text[]) e (num, tokens),
		unnest(string_to_array(tokens, ' ')) token ORDER BY token COLLATE "C", num`, nums, tokens)
}

// unindex takes out exactly what index put in.
func (tx *Tx) unindex(ctx context.Context, entry indexed) error {
	if err := tx.writeIndex(ctx); err != nil {
		return err
	}
	err := tx.run(ctx, tx.dialect.pick(
		"INSERT INTO search (search, rowid, tokens) VALUES ('delete', ?, ?)",
		"DELETE FROM search WHERE num = ? AND token = ANY (string_to_array(?, ' '))"), entry.num, entry.tokens())
	if err != nil {
		return err
	}
	return tx.countIndexed(ctx, entry, -1)
}

// countIndexed keeps the totals of a [Corpus] in the project's row, which every write changes anyway.
func (tx *Tx) countIndexed(ctx context.Context, entry indexed, sign int64) error {
	tx.own.noteEntry(entry, sign)
	p, err := tx.hold(ctx, entry.projectID)
	if errors.Is(err, ErrNotFound) { // a salvaged memory may have none
		return nil
	}
	if err != nil {
		return err
	}
	p.add(entry, sign)
	p.last = max(p.last, entry.num)
	return nil
}

// CompactIndex merges SQLite's search index into one segment, since each is another seek for every term looked up.
// That rewrites it all, so it is done only if the memories just added are many and a good part of the
// store, and in steps short enough for hooks to write between them.
func (s *Store) CompactIndex(ctx context.Context, added int) error {
	const fewestAdded, leastShare = 1000, 0.1
	if s.dialect != sqlite || added < fewestAdded {
		return nil
	}
	total, err := one(ctx, s.Reader, column[float64], "SELECT total(indexed_count) FROM projects")
	if err != nil || float64(added) < leastShare*total {
		return err
	}
	first := true
	return s.WriteSteps(ctx, func(tx *Tx) (more bool, err error) {
		more, err = tx.CompactIndexStep(ctx, first)
		first = false
		return more, err
	})
}
