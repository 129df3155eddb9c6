package server

import (
	"bytes"
	"encoding/json"
	"maps"

	"github.com/tacit/tacit/internal/memory"
)

// metadata is a client's own JSON object.
type metadata map[string]any

// UnmarshalJSON keeps numbers as they were written, which a float64 would not.
func (m *metadata) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode((*map[string]any)(m)) != nil {
		return invalidf("metadata must be an object")
	}
	return nil
}

// metadataOf returns a memory's metadata, and never nil.
func metadataOf(m memory.Memory) metadata {
	var fields metadata
	if json.Unmarshal(m.Metadata, &fields) != nil || fields == nil {
		return metadata{}
	}
	return fields
}

func (m metadata) encode() json.RawMessage {
	if len(m) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(m) // all of it came from JSON
	return encoded
}

func (m metadata) text(key string) string {
	text, _ := m[key].(string)
	return text
}

func merged(old, changes metadata) metadata {
	all := metadata{}
	maps.Copy(all, old)
	maps.Copy(all, changes)
	return all
}
