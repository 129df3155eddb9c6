package exports

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A moment is a time in UTC, read by [ParseTime].
type moment struct{ time.Time }

func (m *moment) UnmarshalJSON(data []byte) error {
	at, err := ParseTime(data)
	m.Time = at.UTC()
	return err
}

const errTime = memory.InvalidError("a time must be seconds since 1970, or such as 2026-01-31T09:30:00Z")

// ParseTime reads a time as tools and scripts write it: RFC 3339, SQLite's, a date, or seconds or milliseconds since 1970.
// One without a zone is in UTC. Null, 0 and "" are no time.
func ParseTime(value json.RawMessage) (time.Time, error) {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return parseEpoch(value)
	}
	if text == "" {
		return time.Time{}, nil
	}
	const local = "2006-01-02T15:04:05"
	for _, layout := range []string{local + "Z07:00", local + "Z0700", local + "Z07", local, "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return at, nil
		}
	}
	return time.Time{}, errTime
}

func parseEpoch(value json.RawMessage) (time.Time, error) {
	const year9000 = 2.2e11
	var seconds float64
	err := json.Unmarshal(value, &seconds)
	if seconds > year9000 {
		seconds /= 1000
	}
	switch {
	case err != nil || math.Abs(seconds) > year9000:
		return time.Time{}, errTime
	case seconds == 0:
		return time.Time{}, nil
	}
	return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC(), nil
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

// SplitTags makes a list of a row's tags, if they are written as one string.
func (f Fields) SplitTags() {
	var tags list
	if bytes.HasPrefix(f["tags"], []byte(`"`)) && json.Unmarshal(f["tags"], &tags) == nil {
		f["tags"], _ = json.Marshal(tags) // strings always encode
	}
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
	if at.IsZero() {
		return m
	}
	return Retired(m, at.Time)
}

// Retired returns a memory that went out of use at a time, which may be unknown.
func Retired(m memory.Memory, at time.Time) memory.Memory {
	m.Status = memory.StatusRetired
	if at.After(m.UpdatedAt) && at.After(m.CreatedAt) {
		m.UpdatedAt = at
	}
	return m
}
