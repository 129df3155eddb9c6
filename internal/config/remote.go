package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// A Remote is a server that memories are shared with: one member of the "remotes" object, which is keyed by name.
type Remote struct {
	URL  string `json:"url"`
	Kind string `json:"kind"`
	Key  string `json:"key,omitempty"`
}

// decodeRemote reads one remote, naming a misspelt key or a wrong type.
func decodeRemote(raw json.RawMessage) (Remote, error) {
	var remote Remote
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&remote)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Remote{}, errors.New(strings.TrimSpace(wrong.Field + " has the wrong type"))
	}
	if err != nil {
		return Remote{}, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return remote, nil
}
