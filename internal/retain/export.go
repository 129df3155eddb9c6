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
	aliases := portableAliases(projects)
	written, encoder := 0, json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	err = s.Store.EachMemory(ctx, filter, func(m memory.Memory) error {
		written++
		m.Origin = "" // it tells how the memory reached this store, and the next one has its own answer
		return encoder.Encode(row{m, m.Cues, m.Unnoted, aliases[m.ProjectID]})
	})
	return written, err
}

// portableAliases returns, by id, each project's remotes. Without any, a folder of the project's name adopts it
// wherever that folder is, so only folders of other names need telling, unless another project lies in one of this name.
func portableAliases(projects []memory.Project) map[int64][]string {
	lyingIn := map[string][]int64{}
	for _, p := range projects {
		for _, alias := range p.Aliases {
			lyingIn[folderName(alias)] = append(lyingIn[folderName(alias)], p.ID)
		}
	}
	portable := map[int64][]string{}
	for _, p := range projects {
		ambiguous := slices.ContainsFunc(lyingIn[p.Name], func(id int64) bool { return id != p.ID })
		hasRemote := slices.ContainsFunc(p.Aliases, memory.IsRemoteAlias)
		for _, alias := range p.Aliases {
			name := folderName(alias)
			if memory.IsRemoteAlias(alias) || !hasRemote && name != "" && (ambiguous || name != p.Name) {
				portable[p.ID] = append(portable[p.ID], alias)
			}
		}
	}
	return portable
}

// folderName returns the name that the folder of an alias would give a project, or "" if it is no folder's.
func folderName(alias string) string {
	if folder, ok := strings.CutPrefix(alias, memory.AliasPath); ok {
		return strings.ToLower(filepath.Base(folder))
	}
	return ""
}
