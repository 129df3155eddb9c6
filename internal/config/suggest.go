package config

import "strings"

// maxTypos is how many edits away a key may be and still be taken for one of ours.
const maxTypos = 2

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
		best, least := "", min(maxTypos, len(leaf(key))/3)+1
		for _, k := range keys {
			if d := distance(part(key), part(k)); d < least {
				best, least = k, d
			}
		}
		if best != "" {
			return best
		}
	}
	return ""
}

// distance counts the insertions, deletions and replacements between two keys, whatever their case.
func distance(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
