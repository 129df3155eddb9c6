package opencode

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// A database is the client's own, opened read-only. It also holds the user's credentials, so every
// query is in this file, and they read only the tables session, message and part.
type database struct {
	path string
	pool *sql.DB
}

// pools has a *sql.DB for each file, since a hook asks several things of one and opening it costs the most. An idle pool holds no file open.
var pools sync.Map

func openDatabase(path string) (database, error) {
	if _, err := agent.StatFile(path); err != nil {
		return database{}, err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return database{}, err
	}
	if pool, open := pools.Load(path); open {
		return database{path, pool.(*sql.DB)}, nil //nolint:forcetypeassert // it holds nothing else
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro&_pragma=busy_timeout(300)"}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return database{}, err
	}
	pool.SetConnMaxIdleTime(time.Second)
	pools.Store(path, pool)
	return database{path, pool}, nil
}

// query calls scan for each row. Its errors are of the file, so that an import goes on to the next.
func (d database) query(query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := d.pool.QueryContext(context.Background(), query, args...)
	if err == nil {
		defer rows.Close()
		for err == nil && rows.Next() {
			err = scan(rows)
		}
		err = errors.Join(err, rows.Err())
	}
	if err != nil {
		return &fs.PathError{Op: "read", Path: d.path, Err: err}
	}
	return nil
}

// transcripts names the sessions whose ids a query selects.
func (d database) transcripts(query string, args ...any) (paths []string, err error) {
	err = d.query(query, args, func(rows *sql.Rows) error {
		var id string
		err := rows.Scan(&id)
		if isSessionID(id) {
			paths = append(paths, filepath.Join(d.path, id))
		}
		return err
	})
	return paths, err
}

func (d database) all() ([]string, error) {
	return d.transcripts("SELECT id FROM session ORDER BY time_created")
}

// A storedSession is the [source] of one session in a database.
type storedSession struct {
	database
	id string
}

func (s storedSession) missing() error {
	return &fs.PathError{Op: "read", Path: filepath.Join(s.path, s.id), Err: fs.ErrNotExist}
}

func (s storedSession) subagents() ([]string, error) {
	return s.transcripts("SELECT id FROM session WHERE parent_id = ? ORDER BY time_created", s.id)
}

// neighbours lists the latest few sessions of the same folder.
func (s storedSession) neighbours() ([]string, error) {
	return s.transcripts(`SELECT other.id FROM session own JOIN session other USING (project_id, directory)
		WHERE own.id = ? AND other.parent_id IS NULL ORDER BY other.time_updated DESC LIMIT 10`, s.id)
}

func (s storedSession) relative(id string) source { return storedSession{s.database, id} }

func (s storedSession) session() (found session, err error) {
	const query = "SELECT id, coalesce(parent_id, ''), directory, time_created, permission FROM session WHERE id = ?"
	err = s.query(query, []any{s.id}, func(rows *sql.Rows) error {
		var rules []byte
		err := rows.Scan(&found.ID, &found.ParentID, &found.Directory, &found.Time.Created, &rules)
		found.Permission.Value = jsonl.Shaped[[]permission](rules)
		return err
	})
	if err == nil && found.ID == "" {
		err = s.missing()
	}
	return found, err
}

// stamp counts messages. Only the last few can still change: a reply, and the prompts that were typed during it.
func (s storedSession) stamp() (agent.Stamp, error) {
	const query = `SELECT (SELECT count(*) FROM message WHERE session_id = ?1), coalesce((SELECT max(time_updated) FROM
		(SELECT time_updated FROM message WHERE session_id = ?1 ORDER BY time_created DESC LIMIT 4)), 0), time_updated FROM session WHERE id = ?1`
	var stamp agent.Stamp
	err := s.query(query, []any{s.id}, func(rows *sql.Rows) error {
		var ofMessages, ofSession instant
		err := rows.Scan(&stamp.Size, &ofMessages, &ofSession)
		stamp.Modified = max(ofMessages, ofSession).time()
		return err
	})
	if err == nil && stamp.Modified.IsZero() {
		err = s.missing()
	}
	return stamp, err
}

func (s storedSession) has(messageID string) (present bool, err error) {
	err = s.query("SELECT 1 FROM message WHERE id = ?", []any{messageID}, func(*sql.Rows) error {
		present = true
		return nil
	})
	return present, err
}

func (s storedSession) messages(after position, limit int, count *agent.LineCount) (page []message, err error) {
	const query = `SELECT id, time_created, CASE WHEN octet_length(data) <= ? THEN data END FROM message
		WHERE session_id = ? AND (time_created, id) > (?, ?) ORDER BY time_created, id LIMIT ?`
	err = s.query(query, []any{agent.MaxLineBytes, s.id, int64(after.Created), after.ID, limit}, func(rows *sql.Rows) error {
		var at position
		var data sql.RawBytes
		err := rows.Scan(&at.ID, &at.Created, &data)
		m := decodeMessage(data, count)
		m.ID, m.Time.Created = at.ID, at.Created
		page = append(page, m)
		return err
	})
	return page, err
}

func (s storedSession) parts(messageID string, count *agent.LineCount) (parts []part, err error) {
	const query = "SELECT id, CASE WHEN octet_length(data) <= ? THEN data END FROM part WHERE message_id = ? ORDER BY id"
	err = s.query(query, []any{agent.MaxLineBytes, messageID}, func(rows *sql.Rows) error {
		var id string
		var data []byte
		err := rows.Scan(&id, &data)
		p := decodePart(data, count)
		p.ID = id
		parts = append(parts, p)
		return err
	})
	return parts, err
}

// fromEnd returns the position that so many messages follow, or the start.
func (s storedSession) fromEnd(messages int) (at position, err error) {
	const query = "SELECT time_created, id FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT 1 OFFSET ?"
	err = s.query(query, []any{s.id, messages}, func(rows *sql.Rows) error { return rows.Scan(&at.Created, &at.ID) })
	return at, err
}
