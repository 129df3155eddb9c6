package sqlite

import (
	"database/sql/driver"
	"reflect"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// stabilizePlans makes SQLite plan a statement without looking at its arguments. Otherwise it compiles
// the statement again when they change, which FTS5's own do for each term that is looked up.
// A query that wants a partial index must therefore spell out the index's condition.
//
// The driver has no option for this and does not export its handle. Should that move, only speed is lost, and a test says so.
func stabilizePlans(conn driver.Conn) {
	value := reflect.Indirect(reflect.ValueOf(conn))
	if value.Kind() != reflect.Struct {
		return
	}
	handle := value.FieldByName("db")
	if handle.Kind() != reflect.Uintptr {
		return
	}
	tls := libc.NewTLS()
	defer tls.Close()
	args := libc.NewVaList(int32(1), uintptr(0))
	defer libc.Xfree(tls, args)
	sqlite3.Xsqlite3_db_config(tls, uintptr(handle.Uint()), sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG, args)
}
