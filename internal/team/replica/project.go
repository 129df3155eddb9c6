package replica

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
)

// diskRemote starts the alias of a git remote that is a folder. It is followed by a digest of the path.
const diskRemote = "disk:"

// RefOf names a project to a server by its git remotes. One that has none is named as its clones name it. No path leaves in the clear.
func RefOf(p memory.Project) ProjectRef {
	ref := ProjectRef{Name: p.Name}
	onDisk := memory.AliasPath
	if slices.ContainsFunc(p.Aliases, memory.IsRemoteAlias) {
		onDisk = memory.AliasRemote
	}
	for _, alias := range p.Aliases {
		if Hosted(alias) {
			ref.Aliases = append(ref.Aliases, alias)
		} else if folder, ok := strings.CutPrefix(alias, onDisk); ok {
			ref.Aliases = append(ref.Aliases, diskRemote+memory.DeriveID(filepath.ToSlash(folder)))
		}
	}
	return ref
}

// Hosted reports whether an alias is a git remote that means the same on every machine.
func Hosted(alias string) bool {
	address, isRemote := strings.CutPrefix(alias, memory.AliasRemote)
	return isRemote && !onThisMachine(address)
}

// UsableAliases returns those of the aliases that a server may match and keep.
func (r ProjectRef) UsableAliases() []string {
	const most = 32
	return slices.DeleteFunc(slices.Clone(r.Aliases[:min(len(r.Aliases), most)]), func(alias string) bool {
		return !Hosted(alias) && !strings.HasPrefix(alias, diskRemote) || len(alias) > retain.MaxLabelBytes || privacy.Mask(alias) != alias
	})
}

// Match returns the project that is meant, or the zero value. That is the one with a git remote in
// common, or else the one of the same name, unless the two are known to be different repositories.
func (r ProjectRef) Match(projects []memory.Project) (match memory.Project) {
	aliases := r.UsableAliases()
	for _, p := range projects {
		if !r.Named && slices.ContainsFunc(p.Aliases, func(alias string) bool { return slices.Contains(aliases, alias) }) {
			return p
		}
		if p.Name == r.Name && (r.Named || !slices.ContainsFunc(aliases, Hosted) || !slices.ContainsFunc(p.Aliases, Hosted)) {
			match = p
		}
	}
	return match
}
