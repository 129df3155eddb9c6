package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
)

// A Damaged is a database that is read page by page, so that each damaged page costs only its own rows.
type Damaged struct {
	pages  *pages
	schema map[string]definition // by name, as far as it can be read
}

type definition struct {
	root uint32
	sql  string
}

// OpenDamaged opens a database and its write-ahead log for reading, whatever state they are in. It changes neither.
func OpenDamaged(path string) (*Damaged, error) {
	p, err := openPages(path)
	if err != nil {
		return nil, err
	}
	d := &Damaged{pages: p, schema: map[string]definition{}}
	// The schema is looked for on every page, in case its root is lost.
	for number := range p.count {
		for _, r := range p.node(number + 1).records {
			d.noteDefinition(r)
		}
	}
	return d, nil
}

func (d *Damaged) noteDefinition(r record) {
	if !r.hasRowid || len(r.values) != 5 || r.values[0] != "table" && r.values[0] != "index" {
		return
	}
	name, _ := r.values[1].(string)
	root, _ := r.values[3].(int64)
	statement, _ := r.values[4].(string)
	d.schema[name] = definition{uint32(root), statement}
}

// Close releases the files.
func (d *Damaged) Close() error { return d.pages.close() }

// HasSchemaOf reports whether no table that both have is defined differently in db.
func (d *Damaged) HasSchemaOf(ctx context.Context, db *sql.DB) (bool, error) {
	for name, found := range d.schema {
		var differs bool
		err := db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ? AND sql <> ?)", name, found.sql).Scan(&differs)
		if err != nil || differs {
			return false, err
		}
	}
	return true, nil
}

// A Loss is what could not be read of a table.
type Loss struct {
	Table string
	Rows  int
	Exact bool // a sound index gave the count; otherwise Rows is a lower bound
}

// CopyInto replaces the rows of a database of the same schema with those that can be read, and returns what is missing.
// For the tables that are named, a lost row is made up of what their indexes hold of it, with zero values for the rest.
func (d *Damaged) CopyInto(ctx context.Context, db *sql.DB, fromIndexes ...string) ([]Loss, error) {
	trees, err := readTrees(ctx, db)
	if err != nil {
		return nil, err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // a no-op after the commit
	s := &salvage{
		Damaged: d, tx: tx, trees: trees, fromIndexes: fromIndexes,
		visited: map[uint32]bool{}, damaged: map[string]bool{}, found: map[string]int{}, indexed: map[string]map[string]map[string]any{},
	}
	if err := s.copy(ctx); err != nil {
		return nil, err
	}
	return s.losses(), tx.Commit()
}

// A salvage is one run of [Damaged.CopyInto].
type salvage struct {
	*Damaged
	tx          *sql.Tx
	trees       []*tree
	fromIndexes []string

	visited map[uint32]bool
	damaged map[string]bool                      // by tree
	found   map[string]int                       // records, by tree
	indexed map[string]map[string]map[string]any // by table, key and column
}

func (s *salvage) copy(ctx context.Context) error {
	for name, found := range s.schema { // the search index, for one, is not copied, and its root is no orphan
		if !slices.ContainsFunc(s.trees, func(t *tree) bool { return t.name == name }) {
			s.visited[found.root] = true
		}
	}
	for _, t := range s.trees {
		if t.isTable() {
			if _, err := s.tx.ExecContext(ctx, "DELETE FROM "+t.table); err != nil {
				return err
			}
		}
		if err := s.walk(ctx, t); err != nil {
			return err
		}
	}
	if err := s.adoptOrphans(ctx); err != nil {
		return err
	}
	return s.rebuildFromIndexes(ctx)
}

func (s *salvage) walk(ctx context.Context, t *tree) error {
	for queue := []uint32{s.schema[t.name].root}; len(queue) > 0; queue = queue[1:] {
		if s.visited[queue[0]] {
			s.damaged[t.name] = true
			continue
		}
		n := s.pages.node(queue[0])
		s.visited[queue[0]] = true
		for _, r := range n.records {
			values := t.row(r)
			if values == nil {
				n.damaged = true
			} else if err := s.keep(ctx, t, values); err != nil {
				return err
			}
		}
		s.damaged[t.name] = s.damaged[t.name] || n.damaged
		queue = append(queue, n.children...)
	}
	return nil
}

// adoptOrphans reads the pages that a lost parent has cut off, and gives each record to the one damaged tree that it fits.
func (s *salvage) adoptOrphans(ctx context.Context) error {
	for number := uint32(1); number <= s.pages.count; number++ {
		if s.visited[number] {
			continue
		}
		for _, r := range s.pages.node(number).records {
			fitting := slices.DeleteFunc(slices.Clone(s.trees), func(t *tree) bool { return !s.damaged[t.name] || t.row(r) == nil })
			if len(fitting) != 1 {
				continue
			}
			if err := s.keep(ctx, fitting[0], fitting[0].row(r)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *salvage) keep(ctx context.Context, t *tree, values []any) error {
	if !t.isTable() {
		s.found[t.name]++
		s.noteIndexed(t, values)
		return nil
	}
	result, err := s.tx.ExecContext(ctx, t.insert(len(values)), values...)
	if err != nil {
		return err
	}
	added, err := result.RowsAffected()
	s.found[t.name] += int(added)
	return err
}

func (s *salvage) noteIndexed(index *tree, values []any) {
	if !slices.Contains(s.fromIndexes, index.table) {
		return
	}
	key := ""
	for i, c := range index.columns {
		if c.key {
			key += fmt.Sprint(values[i], "\x00")
		}
	}
	if s.indexed[index.table] == nil {
		s.indexed[index.table] = map[string]map[string]any{}
	}
	rows := s.indexed[index.table]
	if rows[key] == nil {
		rows[key] = map[string]any{}
	}
	for i, c := range index.columns {
		rows[key][c.name] = values[i]
	}
}

func (s *salvage) rebuildFromIndexes(ctx context.Context) error {
	for _, t := range s.trees {
		if !s.damaged[t.name] {
			continue
		}
		for _, known := range s.indexed[t.name] {
			values := make([]any, len(t.columns))
			for i, c := range t.columns {
				values[i] = known[c.name]
				if values[i] == nil {
					values[i] = c.zero()
				}
			}
			if err := s.keep(ctx, t, values); err != nil {
				return err
			}
		}
	}
	return nil
}

// losses compares each damaged table with its indexes.
func (s *salvage) losses() []Loss {
	var losses []Loss
	for _, t := range s.trees {
		if !t.isTable() || !s.damaged[t.name] {
			continue
		}
		loss := Loss{Table: t.table}
		for _, index := range s.trees {
			if index.table == t.table && !index.isTable() {
				loss.Rows = max(loss.Rows, s.found[index.name]-s.found[t.name])
				loss.Exact = loss.Exact || !index.partial && !s.damaged[index.name]
			}
		}
		if loss.Rows > 0 || !loss.Exact {
			losses = append(losses, loss)
		}
	}
	return losses
}
