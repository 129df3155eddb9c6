package recall

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
)

// keyDepth is how many of the last memories about one error or file are considered.
const keyDepth = 24

// ForFailure returns how this error was fixed before in the project, or failing that what is known of it.
func (s Service) ForFailure(ctx context.Context, scene Scene, failure memory.Occurrence) (Injection, error) {
	budget := scene.Rules.Failure
	if !scene.allows(budget) || failure.Signature == "" || failure.Incidental {
		return Injection{}, nil
	}
	fixes, err := s.Store.FixesFor(ctx, scene.ProjectID, failure.Signature, keyDepth)
	if err != nil {
		return Injection{}, err
	}
	found, _, err := s.byKeys(ctx, scene, search.SignatureKey(failure.Signature))
	if err != nil {
		return Injection{}, err
	}
	if len(fixes)+len(found) == 0 {
		return s.fixFromElsewhere(ctx, scene, failure)
	}
	held, err := heldIn(ctx, s.Store.Reader, scene)
	if err != nil {
		return Injection{}, err
	}
	now := s.now()
	page := newPage(moment{store.InjectedFailure, budget, "This error has occurred here before"}, scene, now)
	// Only the last few fixes count, so that an error that keeps returning does not page through its history.
	for _, fix := range first(distinctFixes(fixes), budget.MaxMemories) {
		p, offered, err := s.fixAsPick(ctx, fix)
		if err != nil {
			return Injection{}, err
		}
		if offered && !held.has(p.ID, fix.SessionID, fix.At) && !held.ids[fix.ID] {
			page.addFix(demoteStale(scene.Root, []pick{p})[0], fix)
		}
	}
	var picks []pick
	for _, c := range found {
		if !slices.ContainsFunc(fixes, func(fix memory.Fix) bool { return fix.MemoryID == c.ID }) {
			p := pick{Candidate: c, score: search.Priority(c.Memory, now), why: "about the same error"}
			if c.Type == memory.TypeSolution {
				p.tier = 1
			}
			picks = append(picks, p)
		}
	}
	if picks, err = s.choose(ctx, scene, held, picks, budget.MaxMemories-len(page.records)); err != nil {
		return Injection{}, err
	}
	for _, p := range picks {
		page.addMemory(p)
	}
	return s.deliver(ctx, page)
}

func distinctFixes(fixes []memory.Fix) []memory.Fix {
	var distinct []memory.Fix
	for _, fix := range fixes {
		if !slices.ContainsFunc(distinct, func(other memory.Fix) bool { return other.Remedy == fix.Remedy }) {
			distinct = append(distinct, fix)
		}
	}
	return distinct
}

// fixAsPick returns the memory of a fix: its draft, or one made up for a fix that has none.
// A fix is not offered once its draft has been rejected, retired or superseded.
func (s Service) fixAsPick(ctx context.Context, fix memory.Fix) (p pick, offered bool, err error) {
	p = pick{score: 1, why: "solved the same error"}
	if fix.MemoryID != "" {
		if p.Memory, err = s.Store.Memory(ctx, fix.MemoryID); !errors.Is(err, store.ErrNotFound) {
			return p, p.Live(), err
		}
	}
	p.Memory = memory.Memory{
		ID: fix.ID, ProjectID: fix.ProjectID, Type: memory.TypeSolution, Status: memory.StatusDraft, Title: fix.Problem,
		Gist: fix.Remedy, Content: fix.Remedy, Files: fix.Files, SourceRef: fix.SessionID, CreatedAt: fix.At,
	}
	return p, true, nil
}

// ForEdit returns a decision, constraint or pitfall that is tied to a file, given relative to the scene's root.
func (s Service) ForEdit(ctx context.Context, scene Scene, file string) (Injection, error) {
	if !scene.allows(scene.Rules.Edit) || file == "" {
		return Injection{}, nil
	}
	// A memory may name the file by its whole path, by its folder and name, or by its name alone.
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	names := slices.Compact([]string{file, path.Join(path.Base(path.Dir(file)), path.Base(file)), path.Base(file)})
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = search.FileKey(name)
	}
	found, byWholePath, err := s.byKeys(ctx, scene, keys...)
	if err != nil || len(found) == 0 {
		return Injection{}, err
	}
	// A kept turn's gist does not stand alone.
	found = slices.DeleteFunc(found, func(c store.Candidate) bool { return pick{Candidate: c}.archived() })
	now, picks := s.now(), make([]pick, len(found))
	for i, c := range found {
		picks[i] = pick{Candidate: c, score: search.Priority(c.Memory, now), why: "tied to " + file}
	}
	if picks, err = s.load(ctx, picks); err != nil {
		return Injection{}, err
	}
	var tied []pick
	for _, p := range picks {
		named := slices.ContainsFunc(search.FileNames(p.Title+" "+p.Gist), func(name string) bool { return slices.Contains(names, name) })
		namesake := slices.ContainsFunc(p.Files, func(other string) bool { return path.Base(other) == path.Base(file) })
		switch {
		case named && (slices.Contains(byWholePath, p.Num) || !namesake):
			tied = append(tied, p)
		case slices.Contains(p.Files, file): // the more files a turn touched, the less it is about each
			p.score *= 2 / float64(2+len(p.Files))
			tied = append(tied, p)
		}
	}
	return s.offer(ctx, scene, moment{store.InjectedEdit, scene.Rules.Edit, "Noted earlier about " + asLabel(file)}, tied)
}

// byKeys returns the live memories that have any of the keys, and the numbers of those that have the first.
func (s Service) byKeys(ctx context.Context, scene Scene, keys ...string) ([]store.Candidate, []int64, error) {
	corpus, err := s.Store.Corpus(ctx, scene.scope())
	if err != nil {
		return nil, nil, err
	}
	postings, err := corpus.Live().Postings(ctx, keys, keyDepth)
	if err != nil {
		return nil, nil, err
	}
	var nums []int64
	for _, p := range postings {
		nums = append(nums, p.Nums...)
	}
	candidates, err := s.injectable(ctx, scene.scope(), nums, len(nums))
	return candidates, postings[0].Nums, err
}
