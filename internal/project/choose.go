package project

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// Known is what a store knows of a place.
type Known struct {
	// Owners has the project of each of the place's [Aliases] that one has.
	Owners map[string]int64
	// AliasesOf returns all of a project's aliases. It is called only when the folder or a fingerprint alone matches.
	AliasesOf func(projectID int64) ([]string, error)
}

// Aliases returns everything by which a place may be known.
func Aliases(place memory.Place) []string {
	return slices.Concat(place.Aliases, place.Fingerprints, place.FormerAliases)
}

// Choose returns the id of a place's project, or 0 if it has none yet. In this order, that is the project that has:
//
//  1. its remote, or its folder, unless another repository was there;
//  2. a fingerprint of it, unless this is a copy and the original is still in its place;
//  3. its folder and a commit of its history, as after cloning again from a new address;
//  4. the folder that it was known by before its repository was recognised.
func Choose(place memory.Place, known Known) (int64, error) {
	var sameFolder []memory.Project // projects of other repositories that were in this folder before
	for _, alias := range place.Aliases {
		id := known.Owners[alias]
		if id == 0 {
			continue
		}
		if !strings.HasPrefix(alias, memory.AliasPath) || known.hasFingerprint(id, place) {
			return id, nil
		}
		aliases, err := known.AliasesOf(id)
		if err != nil || !isOtherRepository(place, aliases) {
			return id, err
		}
		sameFolder = append(sameFolder, memory.Project{ID: id, Aliases: aliases})
	}
	for _, fingerprint := range place.Fingerprints {
		id := known.Owners[fingerprint]
		if id == 0 || strings.HasPrefix(fingerprint, memory.AliasCommit) { // forks share commits, so one proves nothing
			continue
		}
		aliases, err := known.AliasesOf(id)
		if err != nil || !anyHasFingerprint(withPrefix(aliases, memory.AliasPath), fingerprint) {
			return id, err
		}
	}
	for _, p := range sameFolder {
		if hasAnyCommit(place.Root, withPrefix(p.Aliases, memory.AliasCommit)) {
			return p.ID, nil
		}
	}
	for _, alias := range place.FormerAliases {
		if id := known.Owners[alias]; id != 0 && len(sameFolder) == 0 {
			return id, nil
		}
	}
	return 0, nil
}

func (k Known) hasFingerprint(id int64, place memory.Place) bool {
	return slices.ContainsFunc(place.Fingerprints, func(fingerprint string) bool {
		return k.Owners[fingerprint] == id && !strings.HasPrefix(fingerprint, memory.AliasCommit)
	})
}

// isOtherRepository reports whether a place is known to differ from a project with which it shares only a folder.
// What only one of the two has, such as a first commit or a first remote, proves nothing.
func isOtherRepository(place memory.Place, aliases []string) bool {
	own := slices.Concat(place.Aliases, place.Fingerprints)
	bothHave := func(prefix string) bool {
		return len(withPrefix(own, prefix)) > 0 && len(withPrefix(aliases, prefix)) > 0
	}
	if bothHave(memory.AliasCreated) {
		return true
	}
	if !bothHave(memory.AliasReflog) {
		return false
	}
	repo, _ := openRepository(place.Root)
	g, isGit := repo.backend.(git)
	return bothHave(memory.AliasRemote) || isGit && !g.reflogExpired()
}

// anyHasFingerprint reports whether any of the folders has a repository with this fingerprint.
func anyHasFingerprint(folders []string, fingerprint string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		repo, ok := openRepository(folder)
		return ok && slices.Contains(repo.fingerprints(), fingerprint)
	})
}

func hasAnyCommit(root string, commits []string) bool {
	const most = 64 // a project gains one with each new clone
	repo, ok := openRepository(root)
	return ok && slices.ContainsFunc(commits[:min(len(commits), most)], repo.hasCommit)
}

// withPrefix returns the aliases of one kind, without their prefix.
func withPrefix(aliases []string, prefix string) (values []string) {
	for _, alias := range aliases {
		if value, ok := strings.CutPrefix(alias, prefix); ok {
			values = append(values, value)
		}
	}
	return values
}

// NewAliases returns the aliases that a place's project should gain. One that another project has stays with it:
// a server knows a repository without a remote by its folder.
func NewAliases(place memory.Place, known Known) []string {
	return slices.DeleteFunc(slices.Concat(place.Aliases, place.Fingerprints), func(alias string) bool { return known.Owners[alias] != 0 })
}

// Names yields the names that a new project may take, until one is free: shop, shop-2, shop-3.
func Names(place memory.Place) iter.Seq[string] {
	return func(yield func(string) bool) {
		base := strings.ToLower(place.Name)
		name := base
		for n := 2; yield(name); n++ {
			name = base + "-" + strconv.Itoa(n)
		}
	}
}
