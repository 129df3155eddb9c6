package exports

import (
	"encoding/json"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A zekraMemory is a line of a brain's export. Zekra exports only what is in use, but its other routes and `tacit serve` give the rest too.
type zekraMemory struct {
	Namespace    string          `json:"namespace"`
	Content      string          `json:"content"`
	SourceKind   string          `json:"sourceKind"`
	SourceRef    string          `json:"sourceRef"`
	Importance   float64         `json:"importance"`
	Metadata     json.RawMessage `json:"metadata"`
	ValidAt      moment          `json:"validAt"`
	InvalidAt    moment          `json:"invalidAt"`
	SupersededBy string          `json:"supersededBy"`
}

func (z zekraMemory) row() Row {
	var known struct{ Type string }
	_ = json.Unmarshal(z.Metadata, &known) // its clients put anything there
	m := memory.Memory{
		Project: z.Namespace, Content: z.Content, SourceKind: z.SourceKind, SourceRef: z.SourceRef,
		Importance: min(max(z.Importance, 0), 1), Metadata: object(z.Metadata), CreatedAt: z.ValidAt.Time,
	}
	m = outOfUseSince(Typed(m, known.Type), z.InvalidAt)
	if z.SupersededBy != "" {
		m.Status = memory.StatusRetired
	}
	return Row{Memory: m, Key: z.ValidAt.Format(time.RFC3339Nano) + " " + memory.ContentHash(z.Content)}
}
