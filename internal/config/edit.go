package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tacit/tacit/internal/jsonfile"
	"github.com/tacit/tacit/internal/memory"
)

// Write puts value under keys in config.json, such as "remotes", "team", or removes it if value is nil.
// The rest of the file, comments included, stays as it is.
func Write(paths Paths, value any, keys ...string) error {
	file, err := jsonfile.Read(paths.ConfigFile)
	if err != nil {
		return err
	}
	if value == nil {
		file.Delete(keys...)
		file.Prune(keys...)
	} else if err := file.Set(value, keys...); err != nil {
		return err
	}
	return file.Save(0o600)
}

// Set checks a value as typed on a command line and writes it to config.json.
// Text needs no quotes, and a list is JSON or has commas between its items.
func Set(paths Paths, key, text string) error {
	l := loader{config: Default(), home: paths.Home, layer: userLayer}
	s, err := lookUp(l.config.settings(), key)
	if err != nil {
		return err
	}
	raw := typedJSON(s, text)
	err = s.decode(raw)
	if err == nil && key == excludeKey {
		err = l.addExclusions(nil)
	}
	if err != nil {
		return fmt.Errorf("%s %w", key, err)
	}
	return Write(paths, raw, strings.Split(key, ".")...)
}

// Unset removes a key from config.json. It also takes a misspelt key that is there.
func Unset(paths Paths, key string) error {
	keys := strings.Split(key, ".")
	file, err := jsonfile.Read(paths.ConfigFile)
	if err != nil {
		return err
	}
	if file.Get(keys...) == nil {
		_, err := lookUp(new(Config).settings(), key)
		return err
	}
	return Write(paths, nil, keys...)
}

// Entry returns the setting of a key, or an error that suggests the one meant.
func (c Config) Entry(key string) (Entry, error) {
	for _, entry := range c.Entries() {
		if entry.Key == key {
			return entry, nil
		}
	}
	return Entry{}, unknownSetting(c.settings(), key)
}

func lookUp(settings []setting, key string) (setting, error) {
	if s, ok := find(settings, key); ok {
		return s, nil
	}
	return setting{}, unknownSetting(settings, key)
}

func unknownSetting(settings []setting, key string) error {
	if strings.HasPrefix(key+".", remotesPrefix) {
		return fmt.Errorf("%q is changed with `tacit remote`", key)
	}
	if meant := suggest(settings, key); meant != "" && meant != key {
		return fmt.Errorf("unknown setting %q; did you mean %q?", key, meant)
	}
	return fmt.Errorf("unknown setting %q; `tacit config` lists them", key)
}

func typedJSON(s setting, text string) json.RawMessage {
	var value any = text
	switch s.value.(type) {
	case *bool, *int:
		if text != "null" {
			return json.RawMessage(text)
		}
	case *[]string, *[]memory.Trigger:
		if strings.HasPrefix(text, "[") {
			return json.RawMessage(text)
		}
		items := []string{}
		for item := range strings.SplitSeq(text, ",") {
			item = strings.TrimSpace(item)
			if item != "" {
				items = append(items, item)
			}
		}
		value = items
	}
	return toJSON(value)
}

// toJSON encodes a setting's value, which is always of a plain type.
func toJSON(value any) json.RawMessage {
	raw, _ := json.Marshal(value)
	return raw
}

func sameJSON(a, b any) bool { return bytes.Equal(toJSON(a), toJSON(b)) }
