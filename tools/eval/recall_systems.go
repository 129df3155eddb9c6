package main

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
)

// withRecallers loads the memories into the baseline and into Tacit, and calls use with each.
func withRecallers(ctx context.Context, memories []recallRow, use func(name string, r recaller) error) error {
	dir, err := os.MkdirTemp("", "tacit-eval")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	db, err := sql.Open("sqlite", filepath.Join(dir, "baseline.db"))
	if err != nil {
		return err
	}
	defer db.Close()
	baseline := plainFTS{db: db, rows: memories, tables: map[string]string{}}
	if err := baseline.load(ctx); err != nil {
		return err
	}
	if err := use("FTS5 baseline", baseline); err != nil {
		return err
	}

	s, err := store.Open(ctx, filepath.Join(dir, "tacit.db"), store.Options{})
	if err != nil {
		return err
	}
	defer s.Close()
	shipped := newShippedRecall(s, memories)
	if err := s.Write(ctx, func(tx *store.Tx) error { return shipped.load(ctx, tx) }); err != nil {
		return err
	}
	if err := use("Tacit", shipped); err != nil {
		return err
	}
	shipped.nearMisses = true
	return use("Tacit, with near misses", shipped)
}

// shippedRecall is package recall over a real store.
type shippedRecall struct {
	service    recall.Service
	rows       []recallRow // a memory's id is its place here
	projects   map[string]memory.Project
	nearMisses bool
}

// newShippedRecall sets the clock to just after the last memory.
func newShippedRecall(s *store.Store, rows []recallRow) shippedRecall {
	now := slices.MaxFunc(rows, func(a, b recallRow) int { return a.CreatedAt.Compare(b.CreatedAt) }).CreatedAt.Add(time.Hour)
	return shippedRecall{recall.Service{Store: s, Now: func() time.Time { return now }}, rows, map[string]memory.Project{}, false}
}

// load stores every memory as it is: a write decision would merge some that the queries tell apart.
func (r shippedRecall) load(ctx context.Context, tx *store.Tx) error {
	for i, row := range r.rows {
		project, ok := r.projects[row.Project]
		if !ok {
			var err error
			if project, err = tx.EnsureProject(ctx, memory.LocalOrg, memory.Place{Name: row.Project}); err != nil {
				return err
			}
			r.projects[row.Project] = project
		}
		d := extract.Describe(row.Content)
		err := tx.PutMemory(ctx, new(privacy.Scrubber).Memory(memory.Memory{
			ID: fmt.Sprintf("%08d", i), ProjectID: project.ID, Status: memory.StatusActive, Type: d.Type, Title: d.Title, Gist: d.Gist,
			Importance: d.Importance, Content: row.Content, SourceRef: row.Session, CreatedAt: row.CreatedAt,
		}))
		if err != nil {
			return err
		}
	}
	return nil
}

func (r shippedRecall) search(ctx context.Context, q recallRow, limit int) ([]recallRow, error) {
	filter := store.Filter{Scope: store.In(r.projects[q.Project]), Limit: limit}
	return r.rowsOf(r.service.Search(ctx, recall.Query{Text: q.Query, Filter: filter}))
}

func (r shippedRecall) inject(ctx context.Context, q recallRow) ([]recallRow, error) {
	scene := recall.Scene{ProjectID: r.projects[q.Project].ID, Rules: memory.DefaultRecallRules(), DryRun: true}
	scene.Rules.NearMisses = r.nearMisses
	injection, err := r.service.ForPrompt(ctx, scene, q.Query)
	return r.rowsOf(injection.Hits, err)
}

func (r shippedRecall) rowsOf(hits []recall.Hit, err error) ([]recallRow, error) {
	var rows []recallRow
	for _, hit := range hits {
		i, err := strconv.Atoi(hit.Memory.ID)
		if err != nil {
			return nil, err
		}
		rows = append(rows, r.rows[i])
	}
	return rows, err
}

// plainFTS is the baseline: an FTS5 table for each project, with Porter stems, all words ORed, and BM25.
type plainFTS struct {
	db     *sql.DB
	rows   []recallRow
	tables map[string]string
}

// baselineThreshold is the BM25 score that serves the baseline best on the coding set.
const baselineThreshold = 6.118

func (b plainFTS) load(ctx context.Context) error {
	tx, err := b.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // a no-op after the commit
	for i, row := range b.rows {
		if b.tables[row.Project] == "" {
			b.tables[row.Project] = fmt.Sprint("project", len(b.tables))
			if _, err := tx.ExecContext(ctx, "CREATE VIRTUAL TABLE "+b.tables[row.Project]+" USING fts5(content, tokenize=porter)"); err != nil {
				return err
			}
		}
		if _, err := tx.ExecContext(ctx, "INSERT INTO "+b.tables[row.Project]+" (rowid, content) VALUES (?, ?)", i, row.Content); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func (b plainFTS) search(ctx context.Context, q recallRow, limit int) ([]recallRow, error) {
	return b.best(ctx, q, limit, 0)
}

func (b plainFTS) inject(ctx context.Context, q recallRow) ([]recallRow, error) {
	return b.best(ctx, q, 3, baselineThreshold)
}

func (b plainFTS) best(ctx context.Context, q recallRow, limit int, threshold float64) ([]recallRow, error) {
	words := strings.FieldsFunc(strings.ToLower(q.Query), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(words)
	table := b.tables[q.Project]
	if table == "" {
		return nil, nil
	}
	rows, err := b.db.QueryContext(ctx, "SELECT rowid, -rank FROM "+table+"(?) ORDER BY rank LIMIT ?",
		`"`+strings.Join(slices.Compact(words), `" OR "`)+`"`, limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []recallRow
	for rows.Next() {
		var i int
		var score float64
		if err := rows.Scan(&i, &score); err != nil {
			return nil, err
		}
		if score >= threshold {
			found = append(found, b.rows[i])
		}
	}
	return found, rows.Err()
}
