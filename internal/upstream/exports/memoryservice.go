package exports

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/upstream"
)

// A serviceMemory is a row of MCP Memory Service's export, or of a page of its list.
type serviceMemory struct {
	Content   string          `json:"content"`
	Tags      list            `json:"tags"`
	Type      string          `json:"memory_type"`
	Metadata  json.RawMessage `json:"metadata"`
	CreatedAt moment          `json:"created_at"`
	UpdatedAt moment          `json:"updated_at"`
	DeletedAt moment          `json:"deleted_at"`
}

// A chunk says which part a row is of a text that the server split.
type chunk struct {
	Whole string `json:"original_hash"`
	Index int    `json:"chunk_index"`
}

type serviceMetadata struct {
	chunk
	SupersededBy string `json:"superseded_by"`
	DeletedAt    moment `json:"deleted_at"`
}

func (s serviceMemory) row() Row {
	var known serviceMetadata
	_ = json.Unmarshal(s.Metadata, &known) // its clients put anything there
	m := memory.Memory{Content: s.Content, Metadata: object(s.Metadata), CreatedAt: s.CreatedAt.Time, UpdatedAt: s.UpdatedAt.Time}
	var lower []string
	for _, tag := range s.Tags {
		m.Tags, lower = append(m.Tags, tag), append(lower, strings.ToLower(strings.TrimSpace(tag)))
	}
	// The server files the capture hook's capitalised types as observations. The third tag still has the hook's.
	kind := s.Type
	if kind == "observation" && len(lower) > 2 && lower[1] == "smart-ingest" {
		kind = lower[2]
	}
	m.Project, m.Trigger = upstream.ReadTags(lower, kind)
	m = outOfUseSince(Typed(m, kind), cmp.Or(s.DeletedAt, known.DeletedAt))
	if known.SupersededBy != "" {
		m.Status = memory.StatusRetired
	}
	return Row{Memory: m, Key: memory.ContentHash(s.Content), chunk: known.chunk}
}

// joinChunks makes one row of the chunks of each text, in the place of the first.
func joinChunks(rows []Row) []Row {
	chunks := map[string][]Row{}
	for _, row := range rows {
		if row.chunk.Whole != "" {
			chunks[row.chunk.Whole] = append(chunks[row.chunk.Whole], row)
		}
	}
	var joined []Row
	for _, row := range rows {
		parts := chunks[row.chunk.Whole]
		delete(chunks, row.chunk.Whole)
		switch {
		case row.chunk.Whole == "":
			joined = append(joined, row)
		case parts != nil:
			joined = append(joined, wholeOf(parts))
		}
	}
	return joined
}

func wholeOf(parts []Row) Row {
	slices.SortStableFunc(parts, func(a, b Row) int { return cmp.Compare(a.chunk.Index, b.chunk.Index) })
	var text strings.Builder
	text.WriteString(parts[0].Memory.Content)
	for _, part := range parts[1:] {
		text.WriteString(continuation(text.String(), part.Memory.Content))
	}
	whole := parts[0]
	whole.Memory.Content = text.String()
	var metadata Fields
	_ = json.Unmarshal(whole.Memory.Metadata, &metadata) // it was just read
	for _, key := range []string{"original_hash", "chunk_index", "total_chunks"} {
		delete(metadata, key)
	}
	rest, _ := json.Marshal(metadata) //nolint:errchkjson // as above
	whole.Memory.Metadata = object(rest)
	return whole
}

// continuation returns a chunk without its start, which repeats the last 50 characters or so of the text before.
func continuation(before, next string) string {
	const shortest, longest = 8, 200 // in bytes
	for overlap := min(len(next), longest); overlap >= shortest; overlap-- {
		if strings.HasSuffix(before, next[:overlap]) {
			return next[overlap:]
		}
	}
	return "\n\n" + next
}

// findProjectsInTags gives a row that names no project the one that another row of the file names, if it is among its tags.
func findProjectsInTags(rows []Row) {
	projects := map[string]bool{}
	for _, row := range rows {
		projects[row.Memory.Project] = true
	}
	for i := range rows {
		m := &rows[i].Memory
		for _, tag := range m.Tags {
			if m.Project == "" && projects[strings.ToLower(tag)] {
				m.Project, rows[i].Guessed = strings.ToLower(tag), true
			}
		}
	}
}
