package config

import (
	"strings"

	"github.com/tacit/tacit/internal/jsonfile"
)

// suggest returns the setting or block that an unknown key was probably meant to be, or "".
// The key may be misspelt, or be in the wrong block.
func suggest(settings []setting, key string) string {
	keys := []string{strings.TrimSuffix(remotesPrefix, ".")}
	for _, s := range settings {
		for k, more := s.key, true; more; {
			keys = append(keys, k)
			i := strings.LastIndexByte(k, '.')
			k, more = k[:max(i, 0)], i > 0
		}
	}
	whole := func(k string) string { return k }
	leaf := func(k string) string { return k[strings.LastIndexByte(k, '.')+1:] }
	for _, part := range []func(string) string{whole, leaf} {
		best, least := "", min(jsonfile.MaxTypos, len(leaf(key))/3)+1
		for _, k := range keys {
			if d := jsonfile.Distance(part(key), part(k)); d < least {
				best, least = k, d
			}
		}
		if best != "" {
			return best
		}
	}
	return ""
}
