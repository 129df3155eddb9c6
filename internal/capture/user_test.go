package capture_test

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

// Replies that every mode keeps, on subjects too far apart to replace each other.
const (
	queueDecision  = "We decided on Postgres for the job queue, because jobs and orders must commit together."
	imageDecision  = "We decided to resize images in a worker, because uploads must return within a second."
	localeDecision = "We decided to store prices per locale, because translators cannot edit templates."
)

const (
	failingTest = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:31: total = 5996, want 5997\nFAIL\nFAIL\tshop/cart\t0.004s"
	passingTest = "ok  \tshop/cart\t0.004s"
)

// A user has a throwaway home with one repository, and meets Tacit only as a binary.
type user struct {
	*testenv.Home
	t    *testing.T
	repo string
}

func newUser(t *testing.T) *user {
	t.Helper()
	home := testenv.NewHome(t)
	home.WriteFile("shop/.git/HEAD", "ref: refs/heads/main\n")
	return &user{Home: home, t: t, repo: home.Path("shop")}
}

// installed is newUser with a store, so that what follows is not history.
func installed(t *testing.T) *user {
	t.Helper()
	u := newUser(t)
	u.Tacit(u.repo, "import")
	return u
}

func (u *user) configure(settings string) { u.WriteFile(".tacit/config.json", settings) }

func (u *user) start(name string) *scripted.Session {
	return u.NewSession(name, u.repo).Start("startup")
}

// playWithout is Play with the hooks of some events lost, or with none named, all of them.
func (u *user) playWithout(s *scripted.Session, events ...string) {
	u.t.Helper()
	s.Steps = slices.DeleteFunc(s.Steps, func(step scripted.Step) bool {
		return step.File == "" && (len(events) == 0 || slices.Contains(events, step.Event))
	})
	u.Play(s)
}

// catchUp starts and ends another session, as the user would the next day.
func (u *user) catchUp() {
	u.t.Helper()
	u.Play(u.start("next").End())
}

func (u *user) memories() []memory.Memory {
	u.t.Helper()
	var memories []memory.Memory
	u.JSON(&memories, u.repo, "list", "--all", "--limit", "0")
	return memories
}

func (u *user) ofType(kind memory.Type) []memory.Memory {
	u.t.Helper()
	return slices.DeleteFunc(u.memories(), func(m memory.Memory) bool { return m.Type != kind })
}

type sessionRecord struct {
	memory.Session
	Turns    []memory.Turn
	Events   []memory.Event
	Memories []memory.Memory
}

func (u *user) session(id string) sessionRecord {
	u.t.Helper()
	var record sessionRecord
	u.JSON(&record, u.repo, "session", id)
	return record
}

func (u *user) sessions() []memory.Session {
	u.t.Helper()
	var sessions []memory.Session
	u.JSON(&sessions, u.repo, "sessions", "--all")
	return sessions
}

// database opens the store's file as another program would, until the test ends.
func (u *user) database() *sql.DB {
	u.t.Helper()
	db, err := sql.Open("sqlite", u.Path(".tacit/tacit.db"))
	if err != nil {
		u.t.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	u.t.Cleanup(func() { _ = db.Close() })
	return db
}

// sql changes one row or more, which is how tests make time pass.
func (u *user) sql(statement string, args ...any) {
	u.t.Helper()
	db := u.database()
	result, err := db.ExecContext(u.t.Context(), statement, args...)
	if err != nil {
		u.t.Fatal(err)
	}
	if n, err := result.RowsAffected(); n == 0 || errors.Join(err, db.Close()) != nil {
		u.t.Fatalf("%s changed %d rows: %v", statement, n, err)
	}
}

// wantMemories checks that each text is in exactly one memory, and that there are no others. A kept turn counts for its notes.
func (u *user) wantMemories(texts ...string) []memory.Memory {
	u.t.Helper()
	all := u.memories()
	memories := slices.DeleteFunc(slices.Clone(all), func(note memory.Memory) bool {
		return slices.ContainsFunc(all, func(turn memory.Memory) bool { return turn.ID == note.KeptTurnID })
	})
	var contents []string
	for _, m := range memories {
		contents = append(contents, m.Content)
	}
	for _, text := range texts {
		if n := strings.Count(strings.Join(contents, "\n"), text); n != 1 {
			u.t.Errorf("%q is kept %d times", text, n)
		}
	}
	if len(memories) != len(texts) {
		u.t.Fatalf("got %d memories, want %d: %q", len(memories), len(texts), contents)
	}
	return memories
}

func (u *user) wantNoTrace(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		if files := u.FilesHolding(text); len(files) > 0 {
			u.t.Errorf("%q is in %v", text, files)
		}
	}
}

func (u *user) wantNoFaults() {
	u.t.Helper()
	if slices.Contains(u.FilesHolding(`"level":"fault"`), "tacit.log") {
		u.t.Errorf("hooks logged faults:\n%s", u.ReadFile(".tacit/tacit.log"))
	}
}

func wantContains(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

// ways are the three roads by which a session reaches the store.
var ways = map[string]func(*user, *scripted.Session){
	"live":      func(u *user, s *scripted.Session) { u.Play(s) },
	"imported":  func(u *user, s *scripted.Session) { u.playWithout(s); u.Tacit(u.repo, "import") },
	"caught up": func(u *user, s *scripted.Session) { u.playWithout(s, "UserPromptSubmit", "Stop") },
}

// everyWay runs a test once for each way. A session must end for all of them to take all of it.
func everyWay(t *testing.T, test func(t *testing.T, u *user, play func(*scripted.Session))) {
	t.Helper()
	t.Parallel()
	for name, way := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := installed(t)
			test(t, u, func(s *scripted.Session) { way(u, s) })
			u.wantNoFaults()
		})
	}
}

// outcome lists all that was kept, in a form that does not depend on the home or the clock.
func (u *user) outcome() []string {
	u.t.Helper()
	var lines []string
	for _, listed := range u.sessions() {
		s := u.session(listed.ID)
		if len(s.Turns) == 0 {
			continue
		}
		lines = append(lines, fmt.Sprintf("session %s: %q", s.ID, s.Summary))
		for _, t := range s.Turns {
			lines = append(lines, fmt.Sprintf("turn %s %d: %q %q %q %q %v", s.ID, t.Number, t.Branch, t.Request, t.Gist, t.Dropped, t.TurnSummary))
		}
		for _, e := range s.Events {
			lines = append(lines, fmt.Sprintf("event %s: %s %s %s %d× %q", s.ID, e.Type, e.Activity, e.Outcome, e.Count, e.Summary))
		}
		for _, m := range s.Memories {
			lines = append(lines, fmt.Sprintf("memory %s: %s %s %s %q %q %q %v %v %q %.3f",
				m.ID, m.Type, m.Trigger, m.Status, m.Title, m.Gist, m.Content, m.Tags, m.Files, m.Branch, m.Importance))
		}
	}
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], u.Dir, "~")
	}
	slices.Sort(lines)
	return lines
}

func wantSame(t *testing.T, got, want []string) {
	t.Helper()
	for _, line := range got {
		if !slices.Contains(want, line) {
			t.Errorf("surplus: %s", line)
		}
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("missing: %s", line)
		}
	}
	if len(got) != len(want) {
		t.Errorf("got %d rows, want %d", len(got), len(want))
	}
}
