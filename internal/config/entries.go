package config

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
)

// hidden stands in for a key wherever settings are shown.
const hidden = "(hidden)"

// An Entry is one effective setting, fit to be shown: keys are hidden.
type Entry struct {
	Key    string          `json:"key"`
	Value  json.RawMessage `json:"value"`
	Origin string          `json:"origin"`

	Doc string `json:"-"` // in Markdown
	// InRepo says what a repository's file may set it to.
	InRepo string `json:"-"`
}

// Entries lists the effective settings.
func (c Config) Entries() []Entry {
	var entries []Entry
	add := func(key string, value any, origin string) {
		entries = append(entries, Entry{Key: key, Value: toJSON(value), Origin: origin})
	}
	for _, s := range c.settings() {
		entries = append(entries, Entry{Key: s.key, Value: toJSON(s.value), Origin: c.Origin(s.key), Doc: s.doc, InRepo: s.describeInRepo()})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Remotes)) {
		remote := c.Remotes[name]
		remote.URL = withoutUser(remote.URL)
		if remote.Key != "" {
			remote.Key = hidden
		}
		add(remotesPrefix+name, remote, c.Origin(remotesPrefix+name))
	}
	if key := "memoryService.http.endpoint"; c.MemoryService.Endpoint != "" {
		add(key, withoutUser(c.MemoryService.Endpoint), c.Origin(key))
	}
	if key := "memoryService.http.apiKey"; c.MemoryService.APIKey != "" {
		add(key, hidden, c.Origin(key))
	}
	if c.Disabled {
		add("disabled", true, "TACIT_DISABLE")
	}
	if c.Project != "" {
		add("project", c.Project, "TACIT_PROJECT")
	}
	return entries
}

func (s setting) describeInRepo() string {
	switch {
	case s.key == excludeKey:
		return "adds to it"
	case s.inRepo == anyValue:
		return "yes"
	case s.inRepo == noValue:
		return "no"
	}
	return "only `" + s.inRepo + "`"
}

func withoutUser(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return hidden
	}
	parsed.User, parsed.RawQuery = nil, ""
	return parsed.String()
}
