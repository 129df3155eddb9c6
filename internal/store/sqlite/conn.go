package sqlite

import (
	"context"
	"database/sql/driver"
)

// compileOnce makes SQLite connections that compile each statement once, which is most of what a small one costs.
type compileOnce struct{ driver.Connector }

func (c compileOnce) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	stabilizePlans(conn)
	return &cachingConn{fullConn: conn.(fullConn), statements: map[string]fullStmt{}}, nil //nolint:forcetypeassert // the driver is ours to choose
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
