package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"reflect"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// compileOnce makes SQLite connections that compile each statement once, which is most of what a small one costs.
type compileOnce struct{ driver.Connector }

func (c compileOnce) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := stabilizePlans(conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &cachingConn{fullConn: conn.(fullConn), statements: map[string]fullStmt{}}, nil //nolint:forcetypeassert // the driver is ours to choose
}

// stabilizePlans stops SQLite, as the driver builds it, from compiling a statement again each
// time an indexed column's argument is bound, which FTS5 does for every term in every segment.
func stabilizePlans(conn driver.Conn) error {
	// The driver has no option for this, and does not export its handle.
	handle := uintptr(reflect.ValueOf(conn).Elem().FieldByName("db").Uint())
	tls := libc.NewTLS()
	defer tls.Close()
	args := libc.NewVaList(int32(1), uintptr(0))
	defer libc.Xfree(tls, args)
	if code := sqlite3.Xsqlite3_db_config(tls, handle, sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG, args); code != sqlite3.SQLITE_OK {
		return fmt.Errorf("configure SQLite's planner: error %d", code)
	}
	return nil
}

type fullConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.SessionResetter
	driver.Validator
	driver.Pinger
}

type fullStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// maxStatements bounds a connection's cache, since lists of arguments make statements without end.
const maxStatements = 200

// A cachingConn keeps its statements. That is safe because the store reads each query to its end before the next begins.
type cachingConn struct {
	fullConn
	statements map[string]fullStmt
}

func (c *cachingConn) statement(query string) (fullStmt, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	if len(c.statements) == maxStatements {
		c.closeStatements()
	}
	statement, err := c.Prepare(query)
	if err != nil {
		return nil, err
	}
	c.statements[query] = statement.(fullStmt) //nolint:forcetypeassert // as above
	return c.statements[query], nil
}

func (c *cachingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	statement, err := c.statement(query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args)
}

func (c *cachingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	statement, err := c.statement(query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args)
}

func (c *cachingConn) closeStatements() {
	for _, statement := range c.statements {
		_ = statement.Close() // it can only repeat the error of its last run
	}
	clear(c.statements)
}

func (c *cachingConn) Close() error {
	c.closeStatements()
	return c.fullConn.Close()
}
