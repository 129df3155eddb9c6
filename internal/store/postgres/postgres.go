// Package postgres opens a store in PostgreSQL. Only a server and the --db flag need it, so a hook does not import it.
package postgres

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/dberr"
)

// IsURL reports whether location names a PostgreSQL database rather than a file.
func IsURL(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Open is [store.Open] for a location that may also be a postgres:// URL.
func Open(ctx context.Context, location string, options store.Options) (*store.Store, error) {
	if !IsURL(location) {
		return store.Open(ctx, location, options)
	}
	config, err := pgx.ParseConfig(location)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	pooled, err := inspect(ctx, config)
	if err != nil {
		return nil, err
	}
	if pooled && config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		if pooled {
			return nil
		}
		// The planner overrates a search's cost, and compiling the query then takes longer than running it.
		_, err := conn.Exec(ctx, "SET jit = off")
		return err
	}))
	const connections = 16
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return store.OnPostgres(ctx, db, causeOf, options)
}

// inspect refuses a database that cannot hold every text, and reports whether a pooler such as PgBouncer stands before it.
// A pooler may give each transaction another session, which rules out settings and prepared statements.
// Those save so much that they are not given up everywhere.
func inspect(ctx context.Context, config *pgx.ConnConfig) (pooled bool, err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, fmt.Errorf("%w: %w", dberr.Unavailable, err)
	}
	defer conn.Close(ctx)
	var (
		encoding string
		backend  int64
	)
	err = conn.QueryRow(ctx, "SELECT current_setting('server_encoding'), pg_backend_pid()", pgx.QueryExecModeSimpleProtocol).Scan(&encoding, &backend)
	if err != nil {
		return false, fmt.Errorf("%w: %w", dberr.Unavailable, err)
	}
	if encoding != "UTF8" {
		return false, fmt.Errorf("the database's encoding is %s, and Tacit needs UTF-8: create one with "+
			"`createdb --encoding=UTF8 --locale=C --template=template0 NAME`, and restore any data into it", encoding)
	}
	return backend != int64(conn.PgConn().PID()), nil // a pooler tells its clients a process id of its own
}

func causeOf(err error) dberr.Cause {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return causeOfState(e.Code)
	}
	_, cannotConnect := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[*net.OpError](err)
	if cannotConnect || network || errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, pgconn.ErrConnClosed) {
		return dberr.Unavailable
	}
	return ""
}

func causeOfState(state string) dberr.Cause {
	switch {
	case state == "23505":
		return dberr.Conflict
	case state == "40001", state == "40P01": // a serialisation failure or a deadlock: try again
		return dberr.Locked
	case state == "25006":
		return dberr.ReadOnly
	case state == "53100":
		return dberr.Full
	case strings.HasPrefix(state, "08"), strings.HasPrefix(state, "57P"), state == "53300":
		return dberr.Unavailable
	}
	return ""
}
