package store

import (
	"context"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/terms"
)

// The search index maps tokens to the numbers of the memories that hold them.
// A token is a term within one project, so the cost of a look-up and what it
// tells of a term's rarity depend on no other project.

// tokenLetters is how many bytes of a term its token spells out; a checksum
// stands for the rest. FTS5 labels its pages with the start of their first
// token and keeps the label when that token is erased, so this bounds what can stay.
const tokenLetters = 6

func tokenStart(projectID int64, term string) string {
	if len(term) > tokenLetters {
		term = strings.ToValidUTF8(term[:tokenLetters], "")
	}
	return strconv.FormatInt(projectID, 36) + "_" + term
}

func token(projectID int64, term string) string {
	if len(term) <= tokenLetters {
		return tokenStart(projectID, term)
	}
	const fiveDigits = 36 * 36 * 36 * 36 * 36
	sum := fnv.New32a()
	_, _ = sum.Write([]byte(term))
	return tokenStart(projectID, term) + strconv.FormatUint(uint64(sum.Sum32()%fiveDigits), 36)
}

// tokens returns an entry's distinct tokens, space-separated.
func (e indexed) tokens() string {
	document := terms.ParseDocument(e.terms)
	var tokens []string
	seen := map[string]bool{}
	for _, field := range [...]string{document.Head, document.Body, document.Labels} {
		for term := range strings.FieldsSeq(field) {
			if !seen[term] {
				seen[term] = true
				tokens = append(tokens, token(e.projectID, term))
			}
		}
	}
	slices.Sort(tokens)
	return strings.Join(slices.Compact(tokens), " ")
}

// index adds a memory to the search index.
func (tx *Tx) index(ctx context.Context, entry indexed) error {
	err := tx.run(ctx, tx.dialect.pick(
		"INSERT INTO search (rowid, tokens) VALUES (?, ?)",
		"INSERT INTO search (num, token) SELECT ?, unnest(string_to_array(?, ' '))"), entry.num, entry.tokens())
	if err != nil {
		return err
	}
	return tx.countIndexed(ctx, entry, 1)
}

// unindex takes out exactly what index put in.
func (tx *Tx) unindex(ctx context.Context, entry indexed) error {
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
	return tx.run(ctx, `UPDATE projects SET indexed_count = indexed_count + ?, indexed_bytes = indexed_bytes + ?,
		indexed_num_sum = indexed_num_sum + ?, indexed_last = `+tx.dialect.pick("max", "greatest")+`(indexed_last, ?) WHERE id = ?`,
		sign, sign*int64(len(entry.terms)), sign*entry.num, entry.num, entry.projectID)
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
