package sqlite

import (
	"context"
	"database/sql"
	"slices"
	"strings"
)

// A tree is the b-tree of a table or of one of its indexes.
type tree struct {
	name, table string
	columns     []column // in the order of a record's values
	hasRowid    bool
	partial     bool // an index that leaves rows out
}

type column struct {
	name, declared string
	optional       bool // a row that is older than the column lacks it
	key            bool // of the table
}

func (t tree) isTable() bool { return t.name == t.table }

// readTrees lists the b-trees of a sound database's ordinary tables.
func readTrees(ctx context.Context, db *sql.DB) ([]*tree, error) {
	// An index's last column is the row id, which is the table's integer key if it has one.
	rows, err := db.QueryContext(ctx, `WITH t AS (SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%')
		SELECT t.name, t.name, TRUE, FALSE, c.cid, c.name, c.type, c.dflt_value IS NOT NULL OR NOT c."notnull", c.pk > 0
			FROM t, pragma_table_info(t.name) c WHERE NOT t.wr
		UNION ALL SELECT iif(t.wr AND i.origin = 'pk', t.name, i.name), t.name, FALSE, i.partial, x.seqno,
				coalesce(c.name, ''), coalesce(c.type, 'INTEGER'), t.wr AND i.origin = 'pk' AND c.dflt_value IS NOT NULL, coalesce(c.pk > 0, FALSE)
			FROM t, pragma_index_list(t.name) i, pragma_index_xinfo(i.name) x
			LEFT JOIN pragma_table_info(t.name) c ON c.cid = x.cid OR x.cid = -1 AND c.pk AND c.type = 'INTEGER'
		ORDER BY 1, 5`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var trees []*tree
	for rows.Next() {
		var (
			t tree
			c column
		)
		if err := rows.Scan(&t.name, &t.table, &t.hasRowid, &t.partial, new(int), &c.name, &c.declared, &c.optional, &c.key); err != nil {
			return nil, err
		}
		if len(trees) == 0 || trees[len(trees)-1].name != t.name {
			trees = append(trees, &t)
		}
		last := trees[len(trees)-1]
		last.columns = append(last.columns, c)
	}
	return trees, rows.Err()
}

// row returns a record's values as the tree's columns, or nil if it cannot be one of the tree's.
func (t tree) row(r record) []any {
	if r.hasRowid != t.hasRowid || len(r.values) > len(t.columns) {
		return nil
	}
	values := slices.Clone(r.values)
	for i, c := range t.columns {
		if i >= len(values) {
			if !c.optional {
				return nil
			}
			continue
		}
		if t.hasRowid && c.key && c.declared == "INTEGER" && values[i] == nil {
			values[i] = r.rowid
		}
		if !c.holds(values[i]) {
			return nil
		}
	}
	return values
}

func (c column) holds(value any) bool {
	switch value.(type) {
	case string:
		return c.declared == "TEXT"
	case []byte:
		return c.declared == "BLOB"
	case float64:
		return strings.HasPrefix(c.declared, "DOUBLE")
	case int64:
		return c.declared != "TEXT" && c.declared != "BLOB"
	}
	return c.optional
}

// insert is the statement for a table's row of so many values.
func (t tree) insert(values int) string {
	names := make([]string, values)
	for i := range names {
		names[i] = t.columns[i].name
	}
	return "INSERT OR IGNORE INTO " + t.table + " (" + strings.Join(names, ", ") + ") VALUES (?" + strings.Repeat(", ?", values-1) + ")"
}

func (c column) zero() any {
	if c.declared == "TEXT" {
		return ""
	}
	return 0
}
