package text

import "strconv"

// Count writes a number with its noun: "1 memory", "2 memories".
func Count(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return strconv.Itoa(n) + " " + plural
}
