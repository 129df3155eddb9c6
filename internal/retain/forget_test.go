package retain_test

import (
	"database/sql"
	"errors"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

// indexed counts the entries of the search index for a word, in all projects.
func (d desk) indexed(word string) int {
	corpus := must(d.Store.Corpus(d.t.Context(), store.Scope{}))
	return len(must(corpus.WithAll(d.t.Context(), search.Analyze(word), 0)))
}

func TestForgetTakesHistoryAndIndexWithIt(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		ctx := t.Context()
		first, second := d.keep(d.turn(0, chose)).Memory, d.keep(d.turn(1, moved)).Memory
		must(d.Edit(ctx, second.ID, retain.Change{Title: new("Postgres")}))
		if err := d.Forget(ctx, second.ID, "unknown"); !errors.Is(err, store.ErrNotFound) || d.indexed("Postgres") != 1 {
			t.Fatalf("with an unknown id nothing may be erased: %v", err)
		}
		if err := d.Forget(ctx, second.ID); err != nil {
			t.Fatal(err)
		}
		if d.indexed("Postgres") != 0 || len(must(d.History(ctx, second.ID))) != 0 || d.get(first.ID).Live() {
			t.Error("the index or the history is left, or what it superseded came back")
		}
		for _, n := range []int{1, 2} { // the same turn, and another from before the erasure
			if got := d.keep(d.turn(n, moved)).Decision; got != retain.Forgotten {
				t.Errorf("day %d: %s", n, got)
			}
		}
	})
}

func TestMergeThenForgetAProject(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		ctx, clone, blog := t.Context(), newDesk(t, d.Store, "shop-2"), newDesk(t, d.Store, "blog")
		clone.keep(clone.turn(0, chose))
		blog.keep(blog.turn(0, chose))
		if err := d.MergeProjects(ctx, clone.project, d.project); err != nil {
			t.Fatal(err)
		}
		if got := d.keep(d.turn(1, moved)).Decision; got != retain.Update {
			t.Errorf("a merged memory must be found: %s", got)
		}
		if got := must(d.ForgetProject(ctx, d.project)); got.Memories != 2 || d.indexed("Redis") != 1 {
			t.Errorf("erased %+v, and %d entries are left", got, d.indexed("Redis"))
		}
		d.reloaded().wantLive()
		blog.wantLive(chose)
	})
}

// said stores a session of one turn, in a state.
func (d desk) said(state store.SessionState, text privacy.Clean[memory.Turn]) {
	ctx, turn := d.t.Context(), text.Value()
	session := store.SessionRecord{Session: memory.Session{ID: turn.SessionID, ProjectID: d.project.ID, StartedAt: day(0)}, State: state}
	storetest.Write(d.t, d.Store, func(tx *store.Tx) error {
		marks := store.TurnMarks{ProjectID: d.project.ID, State: memory.TurnSettled}
		return errors.Join(tx.PutSession(ctx, session), tx.PutTurn(ctx, marks, text, store.PendingText{}))
	})
}

func request(text string) privacy.Clean[memory.Turn] {
	turn := memory.Turn{ID: "t1", SessionID: "s1"}
	turn.Request = text
	return new(privacy.Scrubber).Turn(turn)
}

func (d desk) requested() string { return must(d.Store.TurnRecord(d.t.Context(), "t1")).Turn.Request }

func TestForgetReachesTheTurnThatDictatedAnEarlierVersion(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		d.said(store.SessionFinalized, request("Note this down: "+chose))
		id := d.keep(memory.Memory{ProjectID: d.project.ID, Content: chose}).Memory.ID
		must(d.Edit(t.Context(), id, retain.Change{Content: new(again)}))
		if err := d.Forget(t.Context(), id); err != nil || d.requested() != "" {
			t.Errorf("the turn still says %q: %v", d.requested(), err)
		}
	})
}

func TestASessionThatWasTurnedOffIsStillScrubbedAndErased(t *testing.T) {
	d, ctx := newDesk(t, storetest.SQLite(t), "shop"), t.Context()
	d.said(store.SessionOff, request("Log in with PLACEHOLDER"))
	const password = "vK8pelican42Qz" // as rules of an earlier day let it through
	raw := must(sql.Open("sqlite", d.Store.Path()))
	defer raw.Close()
	must(raw.ExecContext(ctx, "UPDATE turns SET detail = replace(detail, 'PLACEHOLDER', ?)", "DB_PASSWORD="+password))

	if found := must(d.Scrub(ctx, store.Scope{}, false)); found.Turns != 1 || strings.Contains(d.requested(), password) {
		t.Errorf("scrubbed %+v, and left %q", found, d.requested())
	}
	must(d.ForgetSession(ctx, must(d.Store.FindSessionToErase(ctx, store.Scope{}, "s")).ID))
	if _, err := d.Store.FindSessionToErase(ctx, store.Scope{}, "s"); !errors.Is(err, store.ErrNotFound) || d.requested() != "" {
		t.Errorf("after erasing: %q, %v", d.requested(), err)
	}
}

func TestScrubLeavesATurnNoStartOfASecret(t *testing.T) {
	d, ctx := newDesk(t, storetest.SQLite(t), "shop"), t.Context()
	key := "ghp_" + "Zk3vQ81mXa7RbT0cLw5Ye9HsUd2NpJf6Go4i"
	cut := "Deploy with " + key[:16] + "…"
	if d.said(store.SessionFinalized, request(cut)); d.requested() != cut {
		t.Fatal("the rules know a part of the key, so this tests nothing")
	}
	d.keep(memory.Memory{ProjectID: d.project.ID, TurnID: "t1", Content: "Deploy with PLACEHOLDER on Fridays."})
	raw := must(sql.Open("sqlite", d.Store.Path()))
	defer raw.Close()
	must(raw.ExecContext(ctx, "UPDATE memories SET content = replace(content, 'PLACEHOLDER', ?)", key))

	if found := must(d.Scrub(ctx, store.Scope{}, false)); len(found.Memories) != 1 || d.requested() != "" {
		t.Errorf("scrubbed %+v, and left %q", found, d.requested())
	}
}
