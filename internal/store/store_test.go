package store_test

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func note(p memory.Project, id, content string) memory.Memory {
	return memory.Memory{
		ID: id, Project: p.Name, ProjectID: p.ID, Type: memory.TypeContext, Trigger: memory.TriggerManual,
		Status: memory.StatusActive, Content: content, Tags: []string{}, Files: []string{}, CreatedAt: noon, UpdatedAt: noon,
	}
}

func putMemories(t *testing.T, s *store.Store, memories ...memory.Memory) {
	t.Helper()
	storetest.Write(t, s, func(tx *store.Tx) error {
		for _, m := range memories {
			if err := tx.PutMemory(t.Context(), new(privacy.Scrubber).Memory(m)); err != nil {
				return err
			}
		}
		return nil
	})
}

func TestMemoryKeepsEveryField(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		want := note(storetest.Project(t, s, "shop"), memory.NewID(), "first")
		putMemories(t, s, want)
		want.Content, want.Title, want.Gist, want.Reason = "Größe ?'%\n第二", "title", "gist", "reason"
		want.Tags, want.Files, want.Branch, want.Importance = []string{"a", "<b>"}, []string{"x/y.go"}, "main", 0.123456789
		want.SourceKind, want.SourceRef, want.TurnID, want.Author, want.Origin = "kind", "ref", "turn", "author", memory.OriginSync
		want.Pinned, want.Vouched, want.SupersededBy, want.Signature = true, true, "next", "signature"
		want.Reinforced, want.Helpful, want.Unhelpful, want.Metadata = 1, 2, 3, json.RawMessage(`{"k":[1]}`)
		want.Form, want.WrittenBy, want.Scope = memory.FormNote, memory.ByCommit, memory.ScopeProject
		want.Agent, want.KeptTurnID, want.Cues = "codex", "kept", []string{"size"}
		want.UpdatedAt = noon.Add(time.Microsecond)
		putMemories(t, s, want)
		got, err := s.Memory(t.Context(), want.ID)
		want.Wording = memory.Version{Number: 1, MadeAt: got.Wording.MadeAt}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
		}
	})
}

func TestFilter(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		shop, blog := storetest.Project(t, s, "shop"), storetest.Project(t, s, "blog")
		a, b, c, d := note(shop, "a", "a"), note(shop, "b", "b"), note(shop, "c", "c"), note(blog, "d", "d")
		a.Tags, b.Tags = []string{"db", "100%"}, []string{"dbx"}
		b.Type, b.CreatedAt, c.Status = memory.TypeError, noon.Add(time.Hour), memory.StatusRetired
		putMemories(t, s, a, b, c, d)
		for name, tc := range map[string]struct {
			filter store.Filter
			want   string
		}{
			"live by default":      {store.Filter{}, "bda"},
			"project":              {store.Filter{Scope: store.In(shop)}, "ba"},
			"no project":           {store.Filter{Scope: store.Scope{ProjectIDs: []int64{}}}, ""},
			"another organisation": {store.Filter{Scope: store.Scope{OrgID: 2}}, ""},
			"whole tags":           {store.Filter{Tags: []string{"db", "100%"}}, "a"},
			"any tag":              {store.Filter{AnyTags: []string{"db", "dbx"}}, "ba"},
			"type":                 {store.Filter{Types: []memory.Type{memory.TypeError}}, "b"},
			"status":               {store.Filter{Statuses: []memory.Status{memory.StatusRetired}}, "c"},
			"since":                {store.Filter{Since: noon.Add(time.Minute)}, "b"},
			"page":                 {store.Filter{Limit: 1, Offset: 1}, "d"},
		} {
			found, err := s.Memories(t.Context(), tc.filter)
			var got strings.Builder
			for _, m := range found {
				got.WriteString(m.ID)
			}
			if err != nil || got.String() != tc.want {
				t.Errorf("%s: got %q, %v; want %q", name, got.String(), err, tc.want)
			}
		}
	})
}

func TestFindMemoryByPrefix(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		p := storetest.Project(t, s, "shop")
		putMemories(t, s, note(p, "abc1", "one"), note(p, "abd2", "two"))
		for prefix, want := range map[string]error{"ABC": nil, "ab": store.ErrAmbiguous, "a%": store.ErrNotFound, "": store.ErrNotFound} {
			if _, err := s.FindMemory(t.Context(), store.Scope{}, prefix); !errors.Is(err, want) {
				t.Errorf("%q: got %v, want %v", prefix, err, want)
			}
		}
	})
}

func TestProjectsFollowTheirRepository(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		here := memory.AliasPath + t.TempDir()
		for i, step := range []struct {
			aliases, fingerprints []string
			want                  string
		}{
			{[]string{here, "remote:host/a"}, []string{"git:1"}, "shop"},
			{[]string{"path:/gone/clone", "remote:host/a"}, nil, "shop"},
			{[]string{here, "remote:host/renamed"}, nil, "shop"},
			{[]string{"path:/gone/lookalike"}, []string{"git:2"}, "shop-2"},
			{[]string{"path:/gone/before"}, []string{"git:3"}, "shop-3"},
			{[]string{"path:/gone/after"}, []string{"git:3"}, "shop-3"},
		} {
			storetest.Write(t, s, func(tx *store.Tx) error {
				p, err := tx.EnsureProject(t.Context(), memory.LocalOrg,
					memory.Place{Name: "Shop", Aliases: step.aliases, Fingerprints: step.fingerprints})
				if p.Name != step.want {
					t.Errorf("step %d: got %q, want %q", i, p.Name, step.want)
				}
				return err
			})
		}
	})
}

func TestConcurrentDuplicatesShareOneEvent(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		p := storetest.Project(t, s, "shop")
		var wg sync.WaitGroup
		for i := range 12 {
			wg.Go(func() {
				o := memory.Occurrence{SessionID: "s", CallID: string(rune('a' + i%3)), Tool: "Bash", Type: memory.EventTest, Summary: "Tests PASSED: go test"}
				err := s.Write(t.Context(), func(tx *store.Tx) error {
					_, err := tx.PutOccurrence(t.Context(), p.ID, new(privacy.Scrubber).Occurrence(o), false)
					return err
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		if events, err := s.Events(t.Context(), "s"); err != nil || len(events) != 1 || events[0].Count != 3 {
			t.Fatalf("got %+v, %v; want one event that occurred three times", events, err)
		}
	})
}

func TestTryWriteLimitsTheWaitAndNotTheWork(t *testing.T) {
	ctx, s := t.Context(), storetest.SQLite(t)
	other := storetest.Open(t, s.Path())
	const wait = 20 * time.Millisecond
	err := s.TryWrite(ctx, wait, func(tx *store.Tx) error {
		if err := other.TryWrite(ctx, 2*wait, func(*store.Tx) error { return nil }); !errors.Is(err, store.ErrLocked) {
			t.Errorf("with a writer in the way: %v", err)
		}
		return tx.SetMeta(ctx, "colour", "green")
	})
	if colour, readErr := s.Meta(ctx, "colour"); colour != "green" {
		t.Errorf("a write that outlasted its wait was lost: %v, %v", err, readErr)
	}
}
