package retain

import (
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// A row is one line of an export.
type row struct {
	memory.Memory
	// What a memory's own JSON leaves out.
	HiddenCues []string `json:"cues,omitempty"`
	NotNoted   bool     `json:"unnoted,omitempty"`
	// ProjectAliases let the project's repository find it again in another store.
	ProjectAliases []string `json:"project_aliases,omitempty"`
}

// Export writes what the filter selects as JSON Lines, in the order it was
// stored, a row a write, and returns how many. With no statuses it selects every status.
func (s Service) Export(ctx context.Context, w io.Writer, filter store.Filter) (int, error) {
	if len(filter.Statuses) == 0 {
		filter.Statuses = memory.Statuses()
	}
	projects, err := s.Store.Projects(ctx, filter.Scope)
	if err != nil {
		return 0, err
	}
	aliases := map[int64][]string{}
	for _, p := range projects {
		aliases[p.ID] = portableAliases(p, hasNamesake(p, projects))
	}
	written, encoder := 0, json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	err = s.Store.EachMemory(ctx, filter, func(m memory.Memory) error {
		written++
		m.Origin = "" // it tells how the memory reached this store, and the next one has its own answer
		return encoder.Encode(row{m, m.Cues, m.Unnoted, aliases[m.ProjectID]})
	})
	return written, err
}

// portableAliases returns a project's remotes. Without any, a folder of the project's name
// adopts it wherever that folder is, so only folders of other names need telling, or all if the name is ambiguous.
func portableAliases(p memory.Project, ambiguous bool) []string {
	var remotes, folders []string
	for _, alias := range p.Aliases {
		if memory.IsRemoteAlias(alias) {
			remotes = append(remotes, alias)
		} else if folder, ok := strings.CutPrefix(alias, memory.AliasPath); ok && (ambiguous || !strings.EqualFold(filepath.Base(folder), p.Name)) {
			folders = append(folders, alias)
		}
	}
	if len(remotes) > 0 {
		return remotes
	}
	return folders
}

// hasNamesake reports whether another project lies in a folder of p's name.
func hasNamesake(p memory.Project, all []memory.Project) bool {
	return slices.ContainsFunc(all, func(other memory.Project) bool {
		return other.ID != p.ID && slices.ContainsFunc(other.Aliases, func(alias string) bool {
			folder, ok := strings.CutPrefix(alias, memory.AliasPath)
			return ok && strings.EqualFold(filepath.Base(folder), p.Name)
		})
	})
}
