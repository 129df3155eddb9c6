package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// A Reader runs queries, on a [Store] or inside a [Tx].
type Reader struct {
	conn     connection
	dialect  dialect
	causeOf  func(error) Error // the driver's
	asStored bool              // rows are not scrubbed as they are read

	cache     *indexCache
	own       *ownChanges // set in a transaction that may use the cache
	unwritten *unwritten  // set in a transaction
}

type connection interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// exec runs a statement and returns how many rows it changed.
func (r Reader) exec(ctx context.Context, query string, args ...any) (int64, error) {
	r.unwritten.noteWritten()
	result, err := r.conn.ExecContext(ctx, r.dialect.bind(query), args...)
	if err != nil {
		return 0, r.mapError(err)
	}
	changed, err := result.RowsAffected()
	return changed, r.mapError(err)
}

// run is exec for statements whose count of rows is of no interest.
func (r Reader) run(ctx context.Context, query string, args ...any) error {
	_, err := r.exec(ctx, query, args...)
	return err
}

// runAll runs statements that share their arguments.
func (r Reader) runAll(ctx context.Context, queries []string, args ...any) error {
	for _, query := range queries {
		if err := r.run(ctx, query, args...); err != nil {
			return err
		}
	}
	return nil
}

// all returns a query's rows; fields says where each column of a row goes.
func all[T any](ctx context.Context, r Reader, fields func(*T) []any, query string, args ...any) ([]T, error) {
	return appendAll(ctx, r, []T{}, fields, query, args...)
}

// appendAll is [all] for a caller that knows how much room the rows need.
func appendAll[T any](ctx context.Context, r Reader, values []T, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := r.conn.QueryContext(ctx, r.dialect.bind(query), args...)
	if err != nil {
		return nil, r.mapError(err)
	}
	defer rows.Close()
	var value T
	into := fields(&value)
	blank := value // fields may have set defaults
	for rows.Next() {
		value = blank
		if err := rows.Scan(into...); err != nil {
			return nil, r.mapError(err)
		}
		if !r.asStored {
			rescrub(&value)
		}
		values = append(values, value)
	}
	return values, r.mapError(rows.Err())
}

// one returns the row of a query that has at most one, or [ErrNotFound].
func one[T any](ctx context.Context, r Reader, fields func(*T) []any, query string, args ...any) (T, error) {
	values, err := all(ctx, r, fields, query, args...)
	if err == nil && len(values) > 0 {
		return values[0], nil
	}
	if err == nil {
		err = ErrNotFound
	}
	var zero T
	return zero, err
}

// column is the fields function of a query with a single column.
func column[T any](value *T) []any { return []any{value} }

// exists reports whether a query has any row.
func (r Reader) exists(ctx context.Context, query string, args ...any) (bool, error) {
	return one(ctx, r, column[bool], "SELECT EXISTS ("+query+")", args...)
}

// placeholders returns "?,?,…" for n arguments.
func placeholders(n int) string { return strings.TrimSuffix(strings.Repeat("?,", n), ",") }

// micros converts a time for storing; the zero time is 0.
func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

// timeField scans a stored time.
type timeField struct{ into *time.Time }

func (f timeField) Scan(src any) error {
	var stored sql.NullInt64
	if err := stored.Scan(src); err != nil {
		return err
	}
	*f.into = time.Time{}
	if stored.Int64 != 0 {
		*f.into = time.UnixMicro(stored.Int64).UTC()
	}
	return nil
}

// jsonField scans a JSON column; an empty one leaves the value as it is.
type jsonField[T any] struct{ into *T }

func asJSON[T any](into *T) jsonField[T] { return jsonField[T]{into} }

func (f jsonField[T]) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("%w: a JSON column holds %T", ErrCorrupt, src)
	}
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), f.into)
}

// toJSON encodes one of this package's own values, none of which can fail to encode.
func toJSON[T any](value T) string {
	encoded, _ := json.Marshal(value) //nolint:errchkjson // see above
	return string(encoded)
}

// listJSON encodes a list so that an empty one reads back as [] and not as null.
func listJSON(values []string) string {
	if len(values) == 0 {
		return "[]"
	}
	return toJSON(values)
}
