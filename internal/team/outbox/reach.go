package outbox

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/replica"
	"github.com/tacit/tacit/internal/text"
)

// A Reach says what erasing some memories would do to one remote's copies of them.
type Reach struct {
	Remote  string         // empty for the members who sync with this store, where it is a server's
	Barred  string         // why the remote would not hear of it, if it would not
	Authors map[string]int // how many of the copies are whose; those that were written here have the empty name
}

// ReachOfProject says who would lose what if a whole project were erased.
func ReachOfProject(ctx context.Context, db store.Reader, p memory.Project) ([]Reach, error) {
	reaches, err := projectReaches(ctx, db, p.ID)
	for i := range reaches {
		if err == nil {
			reaches[i].Authors, err = db.CountByAuthor(ctx, p.ID, reaches[i].Remote)
		}
	}
	return slices.DeleteFunc(reaches, func(r Reach) bool { return len(r.Authors) == 0 }), err
}

// ReachOf says who would lose what if some memories were erased.
func ReachOf(ctx context.Context, db store.Reader, memories []memory.Memory) ([]Reach, error) {
	var reaches []Reach
	byProject := map[int64][]memory.Memory{}
	for _, m := range memories {
		byProject[m.ProjectID] = append(byProject[m.ProjectID], m)
	}
	for _, projectID := range slices.Sorted(maps.Keys(byProject)) {
		ofProject, err := projectReaches(ctx, db, projectID)
		if err != nil {
			return nil, err
		}
		for _, reach := range ofProject {
			i := slices.IndexFunc(reaches, func(r Reach) bool { return r.Remote == reach.Remote && r.Barred == reach.Barred })
			if i < 0 {
				i, reaches = len(reaches), append(reaches, reach)
			}
			if err := reaches[i].count(ctx, db, byProject[projectID]); err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(reaches, func(r Reach) bool { return len(r.Authors) == 0 }), nil
}

func (r Reach) count(ctx context.Context, db store.Reader, memories []memory.Memory) error {
	for _, m := range memories {
		known, err := db.Copy(ctx, r.Remote, m.ID)
		if err != nil {
			return err
		}
		if known.Shared || r.Remote == "" {
			r.Authors[m.Author]++
		}
	}
	return nil
}

// projectReaches returns where a project's erasures go, with nothing counted yet.
func projectReaches(ctx context.Context, db store.Reader, projectID int64) ([]Reach, error) {
	var reaches []Reach
	served, err := db.HasTokens(ctx)
	if err != nil {
		return nil, err
	}
	if served {
		reaches = append(reaches, Reach{Authors: map[string]int{}})
	}
	links, err := db.ProjectLinks(ctx, projectID)
	for _, link := range links {
		state, err := db.RemoteState(ctx, link.Remote)
		if err != nil {
			return nil, err
		}
		reach := Reach{Remote: link.Remote, Authors: map[string]int{}}
		switch {
		case !state.KeyRefusedAt.IsZero():
			reach.Barred = "it refuses your token"
		case link.ReadOnly:
			reach.Barred = "you may not write there"
		}
		reaches = append(reaches, reach)
	}
	return reaches, err
}

// HitsOthers reports whether the erasure takes memories that somebody else wrote from everybody.
func (r Reach) HitsOthers() bool { return r.Barred == "" && r.others() != "" }

// String says it in a sentence or two.
func (r Reach) String() string {
	total := 0
	for _, n := range r.Authors {
		total += n
	}
	counted := text.Count(total, "memory", "memories")
	if r.Barred != "" {
		return fmt.Sprintf("Only your copy is erased: %s keeps its %s, because %s.", cmp.Or(r.Remote, "each member"), counted, r.Barred)
	}
	sentence := fmt.Sprintf("What was shared with %s (%s) is erased there too, for everybody, at the next sync.", r.Remote, counted)
	if r.Remote == "" {
		sentence = fmt.Sprintf("This is a server's store, so its members lose %s at their next sync.", counted)
	}
	if others := r.others(); others != "" {
		sentence += " That includes " + others + "."
	}
	return sentence
}

// others lists whose the memories are, the largest share first.
func (r Reach) others() string {
	counts := map[string]int{}
	for author, n := range r.Authors {
		if name := replica.AuthorName(author); name != "" {
			counts[name] += n
		}
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = fmt.Sprintf("%d by %s", counts[name], name)
	}
	return strings.Join(names, ", ")
}
