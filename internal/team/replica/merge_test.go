package replica_test

import (
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/team/replica"
)

func TestMerge(t *testing.T) {
	type change = func(*memory.Memory)
	says := func(text string) change { return func(m *memory.Memory) { m.Content = text } }
	edit := func(text string) change { return func(m *memory.Memory) { m.Content, m.Vouched = text, true } }
	becomes := func(status memory.Status) change { return func(m *memory.Memory) { m.Status = status } }
	repeats := func(n int) change { return func(m *memory.Memory) { m.Reinforced = n } }
	nothing := func(*memory.Memory) {}
	both := func(a, b change) change { return func(m *memory.Memory) { a(m); b(m) } }

	for name, c := range map[string]struct {
		earlier, later, want change
		noBase               bool
	}{
		"one side's change, whatever the clocks": {earlier: says("new"), later: nothing, want: says("new")},
		"different parts":                        {earlier: edit("new"), later: becomes(memory.StatusRetired), want: both(edit("new"), becomes(memory.StatusRetired))},
		"the later of two edits":                 {earlier: edit("first"), later: edit("second"), want: edit("second")},
		"a person's words over capture's":        {earlier: edit("mine"), later: says("retold"), want: edit("mine")},
		"the later of two reviews":               {earlier: becomes(memory.StatusActive), later: becomes(memory.StatusRejected), want: becomes(memory.StatusRejected)},
		"a review over a draft":                  {earlier: becomes(memory.StatusRejected), later: nothing, want: becomes(memory.StatusRejected), noBase: true},
		"the larger count":                       {earlier: repeats(5), later: repeats(3), want: repeats(5)},
	} {
		made := func(change change, second int64) memory.Memory {
			m := memory.Memory{Content: "old", Status: memory.StatusDraft, UpdatedAt: time.Unix(second, 0)}
			change(&m)
			return m
		}
		base := new(replica.VersionOf(made(nothing, 0)))
		if c.noBase {
			base = nil
		}
		merge := func(a, b memory.Memory) replica.Version { return replica.VersionOf(replica.Merge(base, a, b)) }
		a, b, want := made(c.earlier, 1), made(c.later, 2), replica.VersionOf(made(c.want, 0))
		if merge(a, b) != want || merge(b, a) != want {
			t.Errorf("%s: got %+v and %+v, want %+v", name, merge(a, b), merge(b, a), want)
		}
		if b.UpdatedAt = a.UpdatedAt; merge(a, b) != merge(b, a) {
			t.Errorf("%s: at equal times the order decides", name)
		}
	}
}
