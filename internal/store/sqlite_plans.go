package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"reflect"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// stablePlans makes connections that plan a statement once, whatever its arguments.
// As the driver builds it, SQLite compiles a statement again each time an indexed column's
// argument is bound, which FTS5 does for every term in every segment.
type stablePlans struct{ driver.Connector }

func (c stablePlans) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	// The driver has no option for this, and does not export its handle.
	handle := uintptr(reflect.ValueOf(conn).Elem().FieldByName("db").Uint())
	tls := libc.NewTLS()
	defer tls.Close()
	args := libc.NewVaList(int32(1), uintptr(0))
	defer libc.Xfree(tls, args)
	if code := sqlite3.Xsqlite3_db_config(tls, handle, sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG, args); code != sqlite3.SQLITE_OK {
		return nil, errors.Join(fmt.Errorf("configure SQLite's planner: error %d", code), conn.Close())
	}
	return conn, nil
}
