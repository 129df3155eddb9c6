package exports

import (
	"encoding/json"
	"math"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A moment is a time as any of the tools writes it: seconds since 1970, RFC 3339, or SQLite's, which is in UTC.
type moment struct{ time.Time }

const errTime = memory.InvalidError("a time must be seconds since 1970, or such as 2026-01-31T09:30:00Z")

func (m *moment) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		const year9000 = 2.2e11
		var seconds float64
		if json.Unmarshal(data, &seconds) != nil || math.Abs(seconds) > year9000 {
			return errTime
		}
		if seconds != 0 {
			m.Time = time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
		}
		return nil
	}
	if text == "" {
		return nil
	}
	for _, zone := range []string{"Z07:00", "Z0700", "Z07", ""} {
		if at, err := time.Parse("2006-01-02T15:04:05"+zone, strings.Replace(text, " ", "T", 1)); err == nil {
			m.Time = at.UTC()
			return nil
		}
	}
	return errTime
}

// A list is of strings. The tools also write one as a string: JSON in claude-mem, and separated by commas in MCP Memory Service.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, (*[]string)(l))
	}
	if json.Unmarshal([]byte(text), (*[]string)(l)) != nil && text != "" {
		*l = strings.Split(text, ",")
	}
	return nil
}

// object returns metadata that is a JSON object with members, or nil.
func object(metadata json.RawMessage) json.RawMessage {
	var members Fields
	if json.Unmarshal(metadata, &members) != nil || len(members) == 0 {
		return nil
	}
	return metadata
}

// outOfUseSince retires a memory if there is a time at which its tool did.
func outOfUseSince(m memory.Memory, at moment) memory.Memory {
	if !at.IsZero() {
		m.Status = memory.StatusRetired
	}
	if at.After(m.UpdatedAt) {
		m.UpdatedAt = at.Time
	}
	return m
}
