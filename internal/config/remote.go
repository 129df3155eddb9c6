package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"unicode"
)

// RemoteKind is the protocol that a remote speaks.
type RemoteKind string

// The kinds.
const (
	RemoteTacit     RemoteKind = "tacit"
	RemoteMCPMemory RemoteKind = "mcp-memory"
	RemoteZekra     RemoteKind = "zekra"
)

// AllProjects stands for every project in [Remote.Projects].
const AllProjects = "*"

// A Remote is a server that memories are shared with: one member of the "remotes" object, which is keyed by name.
type Remote struct {
	URL    string     `json:"url"`
	Kind   RemoteKind `json:"kind"`
	Key    string     `json:"key,omitempty"`
	KeyEnv string     `json:"keyEnv,omitempty"` // the environment variable that holds the key

	Projects []string `json:"projects"`
	// Names gives a project another name on the server than its own.
	Names map[string]string `json:"names,omitempty"`

	ApprovedOnly bool `json:"approvedOnly,omitempty"`
	Sessions     bool `json:"sessions,omitempty"`
}

// Check says what is wrong with a remote, without quoting any of it.
func (r Remote) Check() error {
	address, err := url.Parse(r.URL)
	switch {
	case err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "":
		return errors.New("the url must start with http:// or https:// and name a host")
	case address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return errors.New("the url must not hold a password, a query or a fragment; the key is given apart from it")
	case r.Kind != RemoteTacit && r.Kind != RemoteMCPMemory && r.Kind != RemoteZekra:
		return errors.New("the kind must be tacit, mcp-memory or zekra")
	case r.Sessions && r.Kind != RemoteTacit:
		return errors.New("only a remote of the kind tacit takes sessions")
	case strings.ContainsFunc(strings.TrimSpace(r.Key), unicode.IsControl):
		return errors.New("the key must be one line of text")
	case r.Key != "" && r.KeyEnv != "":
		return errors.New("give either the key or the name of its variable, not both")
	}
	return nil
}

// CheckRemoteName says what is wrong with the name of a remote.
func CheckRemoteName(name string) error {
	const longest = 64
	if name == "" || len(name) > longest || strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}) {
		return errors.New("a remote's name may have letters, digits, dots, hyphens and underscores, up to 64 bytes")
	}
	return nil
}

// SaveRemote writes a remote to config.json, or removes it if it is nil. A file that gets a key is made owner-only first.
func SaveRemote(paths Paths, name string, remote *Remote) error {
	if remote == nil {
		return Write(paths, nil, "remotes", name)
	}
	if remote.Key != "" {
		if err := os.Chmod(paths.ConfigFile, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return Write(paths, remote, "remotes", name)
}

// decodeRemote reads one remote, naming a misspelt key or a wrong type.
func decodeRemote(raw json.RawMessage) (Remote, error) {
	remote := Remote{Kind: RemoteTacit}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&remote)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Remote{}, errors.New(strings.TrimSpace(wrong.Field + " has the wrong type"))
	}
	if err != nil {
		return Remote{}, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return remote, remote.Check()
}
