package replica_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/replica"
)

type change = func(*memory.Memory)

func says(text string) change             { return func(m *memory.Memory) { m.Content = text } }
func edit(text string) change             { return func(m *memory.Memory) { m.Content, m.Vouched = text, true } }
func becomes(status memory.Status) change { return func(m *memory.Memory) { m.Status = status } }
func repeats(n int) change                { return func(m *memory.Memory) { m.Reinforced = n } }
func tags(tags ...string) change          { return func(m *memory.Memory) { m.Tags, m.Vouched = tags, true } }
func both(a, b change) change             { return func(m *memory.Memory) { a(m); b(m) } }
func nothing(*memory.Memory)              {}

// changed returns a draft after one change at a time.
func changed(c change, second int64) store.Versioned {
	old := memory.Memory{Content: "old", Status: memory.StatusDraft, Tags: []string{"a"}, Importance: 0.5}.Classified()
	m := old
	m.UpdatedAt = time.Unix(second, 0)
	c(&m)
	m = m.Classified()
	return store.Versioned{Memory: m, Versions: memory.Versions{}.Advanced(old.Values().Changed(m.Values()), m, memory.Version{})}
}

func TestMerge(t *testing.T) {
	weighs := func(m *memory.Memory) { m.Importance, m.Vouched = 0.9, true }
	repeated := func(m *memory.Memory) { m.Importance, m.Reinforced, m.Vouched = 0.52, 1, true }
	retitled := func(m *memory.Memory) { m.Title = "of the first" }
	for name, c := range map[string]struct {
		earlier, later, want change
		needsVersions        bool
	}{
		"one side's change, whatever the clocks": {earlier: says("new"), later: nothing, want: says("new")},
		"different parts":                        {earlier: edit("new"), later: becomes(memory.StatusRetired), want: both(edit("new"), becomes(memory.StatusRetired))},
		"the later of two edits":                 {earlier: edit("first"), later: edit("second"), want: edit("second")},
		"a title stays with its text":            {earlier: both(edit("first"), retitled), later: edit("second"), want: edit("second")},
		"a person's words over capture's":        {earlier: edit("mine"), later: says("retold"), want: edit("mine")},
		"the later of two reviews":               {earlier: becomes(memory.StatusActive), later: becomes(memory.StatusRejected), want: becomes(memory.StatusRejected)},
		"a review over a draft":                  {earlier: becomes(memory.StatusRejected), later: nothing, want: becomes(memory.StatusRejected)},
		"the larger count":                       {earlier: repeats(5), later: repeats(3), want: repeats(5)},
		"a correction and a tag":                 {earlier: edit("new"), later: tags("a", "b"), want: both(edit("new"), tags("a", "b")), needsVersions: true},
		"each one's tags":                        {earlier: tags("b"), later: tags("a", "c"), want: tags("b", "c"), needsVersions: true},
		"a person's importance over a repeat's":  {earlier: weighs, later: repeated, want: both(repeated, weighs), needsVersions: true},
	} {
		base := new(replica.FingerprintOf(changed(nothing, 0).Memory))
		a, b, want := changed(c.earlier, 1), changed(c.later, 2), changed(c.want, 0).Values()
		pairs := [][2]store.Versioned{{a, b}, {b, a}, {replica.Merge(base, a, b), a}, {replica.Merge(base, a, b), b}}
		if !c.needsVersions {
			a.Versions, b.Versions = nil, nil
			pairs = append(pairs, [2]store.Versioned{a, b}, [2]store.Versioned{b, a})
		}
		for i, pair := range pairs {
			got := replica.Merge(base, pair[0], pair[1])
			if wrong := got.Values().Changed(want); len(wrong) > 0 {
				t.Errorf("%s, pair %d: %v are wrong in %+v", name, i, slices.Sorted(slices.Values(wrong)), got)
			}
		}
	}
}

func TestWhatAReleaseLostIsTakenFromTheCopyThatHasIt(t *testing.T) {
	whole := memory.Memory{
		Content: "Use uv.", Type: memory.TypeRule, Form: memory.FormNote, WrittenBy: memory.ByUser, Agent: "codex", Cues: []string{"pip"},
	}
	lossy := memory.Memory{Content: "Use uv.", Type: memory.TypeContext}.Classified()
	for _, pair := range [][2]memory.Memory{{whole, lossy}, {lossy, whole}} {
		got := replica.Merge(nil, store.Versioned{Memory: pair[0]}, store.Versioned{Memory: pair[1]})
		if wrong := got.Values().Changed(whole.Values()); len(wrong) > 0 {
			t.Errorf("%v are wrong in %+v", wrong, got)
		}
	}
}
