package capture_test

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/agent/codex"
	"github.com/tacit/tacit/internal/agent/gemini"
	"github.com/tacit/tacit/internal/agent/hookfile"
)

// A recordedAgent is an agent whose real client has been recorded, with a folder for each session.
type recordedAgent struct {
	name, dir string
	// steps returns what the client wrote and sent in a recording, in order.
	steps func(u *user, dir string) []scripted.Step
	// write does a step that has a file.
	write func(u *user, file string, line []byte)
	// announce, if set, writes what the client does before a new session's first hook.
	announce func(u *user, sessionID string)
	// randomIDs is set if hooks give turns no ids, so that those of their memories differ from run to run.
	randomIDs bool
}

func claudeCode() recordedAgent {
	steps := func(u *user, dir string) []scripted.Step { return u.recorded(filepath.Base(dir), time.Now()) }
	return recordedAgent{name: "claude", dir: recordingsDir, steps: steps, write: (*user).Append}
}

func codexCLI() recordedAgent {
	return recordedAgent{name: "codex", dir: "../../testdata/codex", steps: fileSteps(codex.Subscriptions()), write: (*user).Append}
}

// recordedAgents has a row for each agent.
func recordedAgents() []recordedAgent {
	return []recordedAgent{
		claudeCode(),
		codexCLI(),
		{name: "gemini", dir: "../../testdata/gemini", steps: onNoBranch(geminiSteps), write: (*user).appendNow, randomIDs: true},
		{name: "opencode", dir: "../../testdata/opencode", steps: onNoBranch(databaseSteps), write: (*user).execIn, announce: (*user).addSessionRow},
	}
}

var memoryID = regexp.MustCompile(`^memory \S+`)

// outcome is what must be the same however a session has arrived.
func (a recordedAgent) outcome(u *user) []string {
	lines := u.outcome()
	for i := range lines {
		if a.randomIDs {
			lines[i] = memoryID.ReplaceAllString(lines[i], "memory")
		}
	}
	return lines
}

// appendNow gives a line the present time, for an agent whose lines are paired with hooks by their order in time.
func (u *user) appendNow(file string, line []byte) {
	u.Append(file, timestamp.ReplaceAll(line, []byte(`"timestamp":"`+time.Now().UTC().Format(time.RFC3339Nano)+`"`)))
}

// onNoBranch is for an agent whose transcripts do not name the branch, so that only a hook could tell it.
func onNoBranch(steps func(*user, string) []scripted.Step) func(*user, string) []scripted.Step {
	return func(u *user, dir string) []scripted.Step {
		u.WriteFile("shop/.git/HEAD", strings.Repeat("0", 40)+"\n")
		return steps(u, dir)
	}
}

// play acts out steps as the agent's client would, and returns what its hooks printed.
func (a recordedAgent) play(u *user, steps []scripted.Step) (printed []string) {
	u.t.Helper()
	for _, step := range steps {
		if step.File != "" {
			a.write(u, step.File, step.Line)
			continue
		}
		result := u.Run(".", string(step.Payload), "hook", "--agent", a.name)
		if result.ExitCode != 0 || result.Stdout != "" && !json.Valid([]byte(result.Stdout)) {
			u.t.Fatalf("the hook misbehaved: %+v", result)
		}
		printed = append(printed, result.Stdout)
	}
	return printed
}

func decodeLines[T any](t *testing.T, lines [][]byte) []T {
	values := make([]T, len(lines))
	for i, line := range lines {
		if err := json.Unmarshal(line, &values[i]); err != nil {
			t.Fatal(err)
		}
	}
	return values
}

// fileSteps reads recordings that list their transcripts in files.jsonl, and in ondisk.jsonl how far one had got at each hook.
func fileSteps(subscribed []hookfile.Subscription) func(*user, string) []scripted.Step {
	type entry struct {
		File, Path, Event string
		Lines             int
	}
	return func(u *user, dir string) []scripted.Step {
		r := &recording{user: u, dir: dir}
		r.shift = time.Since(timeOf(bytes.Join(r.lines("transcript.jsonl"), nil)))
		files := decodeLines[entry](u.t, r.lines("files.jsonl"))
		unwritten, written := map[string][]scripted.Step{}, map[string]int{}
		for _, f := range files {
			unwritten[f.File] = linesOf(f.Path, r.lines(f.File))
		}
		var steps []scripted.Step
		writeTo := func(file string, lines int) {
			due := min(max(0, lines-written[file]), len(unwritten[file]))
			steps, unwritten[file] = append(steps, unwritten[file][:due]...), unwritten[file][due:]
			written[file] += due
		}
		payloads := r.lines("hooks.jsonl")
		for i, hook := range decodeLines[entry](u.t, r.lines("ondisk.jsonl")) {
			writeTo(hook.File, hook.Lines)
			for _, f := range files { // the others had all that is older than this one's last line
				for len(steps) > 0 && f.File != hook.File && len(unwritten[f.File]) > 0 && !lineTime(unwritten[f.File]).After(lastTime(steps)) {
					writeTo(f.File, written[f.File]+1)
				}
			}
			if slices.ContainsFunc(subscribed, func(s hookfile.Subscription) bool { return s.Event == hook.Event }) {
				steps = append(steps, scripted.Step{Event: hook.Event, Payload: payloads[i]})
			}
		}
		for _, f := range files {
			steps = append(steps, unwritten[f.File]...)
		}
		return steps
	}
}

func geminiSteps(u *user, dir string) []scripted.Step {
	u.WriteFile(".gemini/tmp/shop/.project_root", u.repo)
	return fileSteps(gemini.Subscriptions())(u, dir)
}

// lineTime returns the time of the first of some lines that has one. With none, they wait for their own hook.
func lineTime(lines []scripted.Step) time.Time {
	for _, step := range lines {
		if timestamp.Match(step.Line) {
			return timeOf(step.Line)
		}
	}
	return time.Now().Add(time.Hour)
}

func lastTime(steps []scripted.Step) time.Time {
	for _, step := range slices.Backward(steps) {
		if timestamp.Match(step.Line) {
			return timeOf(step.Line)
		}
	}
	return time.Time{}
}

// databaseWrites gives the statements that fill a database as OpenCode filled it, each with its time.
// A reply is there from its start, and complete only later. A prompt is saved with its parts, after its hook.
const databaseWrites = `
SELECT 0, sql FROM sqlite_master WHERE type = 'table'
UNION ALL SELECT time_created, format('INSERT INTO session (id, project_id, parent_id, slug, directory, title, version, time_created, time_updated)
	VALUES (%Q, %Q, %Q, %Q, %Q, %Q, %Q, %d, %d)', id, project_id, parent_id, slug, directory, title, version, time_created, time_created) FROM session
UNION ALL SELECT COALESCE((SELECT MIN(time_created) FROM part WHERE message_id = m.id), time_created), format('INSERT OR IGNORE INTO message VALUES (%Q, %Q, %d, %d, %Q)',
	id, session_id, time_created, time_created, json_remove(data, '$.time.completed', '$.finish', '$.error')) FROM message m
UNION ALL SELECT time_updated, format('INSERT INTO part VALUES (%Q, %Q, %Q, %d, %d, %Q)', id, message_id, session_id, time_created, time_updated, data) FROM part
UNION ALL SELECT time_updated, format('REPLACE INTO message VALUES (%Q, %Q, %d, %d, %Q); UPDATE session SET time_updated = %d WHERE id = %Q',
	id, session_id, time_created, time_updated, data, time_updated, session_id) FROM message`

const openCodeDatabase = ".local/share/opencode/opencode.db"

var milliseconds = regexp.MustCompile(`\b1\d{12}\b`)

// databaseSteps reads recordings that have a dump of the database, and the time in each payload. They are moved
// to long enough ago to be idle, since a session in a database has no file whose time a test could set.
func databaseSteps(u *user, dir string) []scripted.Step {
	r := &recording{user: u, dir: dir}
	type timed struct {
		scripted.Step
		Time int64
	}
	shift := time.Now().Add(-installAge/2).UnixMilli() - decodeLines[timed](u.t, r.lines("hooks.jsonl"))[0].Time
	moved := func(text []byte) []byte {
		return milliseconds.ReplaceAllFunc(text, func(digits []byte) []byte {
			at, _ := strconv.ParseInt(string(digits), 10, 64)
			return strconv.AppendInt(nil, at+shift, 10)
		})
	}
	dump, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		u.t.Fatal(err)
	}
	defer dump.Close()
	dump.SetMaxOpenConns(1)
	_, loadErr := dump.ExecContext(u.t.Context(), string(moved(bytes.Join(r.lines("transcript.sql"), nil))))
	rows, err := dump.QueryContext(u.t.Context(), databaseWrites)
	if err := errors.Join(loadErr, err); err != nil {
		u.t.Fatal(err)
	}
	defer rows.Close()
	var all []timed
	for rows.Next() {
		write := timed{Step: scripted.Step{File: u.Path(openCodeDatabase)}}
		if err := rows.Scan(&write.Time, &write.Line); err != nil {
			u.t.Fatal(err)
		}
		all = append(all, write)
	}
	if err := rows.Err(); err != nil {
		u.t.Fatal(err)
	}
	for _, payload := range r.lines("hooks.jsonl") {
		payload = bytes.Replace(payload, []byte(`"argv"`), []byte(`"unsaid"`), 1) // only a hook could tell that a session is unattended
		all = append(all, timed{scripted.Step{Payload: moved(payload)}, decodeLines[timed](u.t, [][]byte{payload})[0].Time + shift})
	}
	slices.SortStableFunc(all, func(a, b timed) int { return cmp.Compare(a.Time, b.Time) })
	var steps []scripted.Step
	for _, step := range all {
		if last := len(steps) - 1; last >= 0 && step.File != "" && steps[last].File != "" { // one transaction is quicker
			steps[last].Line = slices.Concat(steps[last].Line, []byte(";\n"), step.Line)
		} else {
			steps = append(steps, step.Step)
		}
	}
	return steps
}

func (u *user) execIn(file string, statements []byte) {
	u.t.Helper()
	dirErr := os.MkdirAll(filepath.Dir(file), 0o700)
	db, err := sql.Open("sqlite", file+"?_pragma=synchronous(off)&_pragma=busy_timeout(10000)")
	if err != nil {
		u.t.Fatal(err)
	}
	_, err = db.ExecContext(u.t.Context(), "BEGIN IMMEDIATE; "+string(statements)+"; COMMIT")
	if err := errors.Join(dirErr, err, db.Close()); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) addSessionRow(id string) {
	u.execIn(u.Path(openCodeDatabase), []byte(`INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated)
		SELECT '`+id+`', project_id, slug, directory, title, version, unixepoch() * 1000, unixepoch() * 1000 FROM session LIMIT 1`))
}
