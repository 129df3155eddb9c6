package jsonl

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// splitTorn parts a line that is not JSON into the whole records at its end, and what is left before them.
// A client that is killed while it writes leaves half a record, and the next one is appended to the same line.
func splitTorn(line []byte) (torn []byte, records [][]byte) {
	for torn = bytes.TrimSpace(line); ; {
		start := lastObjectStart(torn)

		if start < 0 || !jsontext.Value(torn[start:]).IsValid(Lenient()) || start > 0 && !looksLikeRecord(torn[start:]) {
			slices.Reverse(records)
			return bytes.Trim(torn, "\x00"), records
		}
		torn, records = bytes.TrimSpace(torn[:start]), append(records, torn[start:])
	}
}

// looksLikeRecord tells a line of a transcript from a nested object by its time, which every agent writes.
func looksLikeRecord(object []byte) bool { return bytes.Contains(object, []byte(`"timestamp"`)) }

// lastObjectStart returns the offset of the brace that the text's last byte closes, or -1.
func lastObjectStart(text []byte) int {
	if !bytes.HasSuffix(text, []byte("}")) {
		return -1
	}
	depth, inString := 0, false
	for i, c := range slices.Backward(text) {
		switch {
		case c == '"':
			backslashes := i - len(bytes.TrimRight(text[:i], `\`))
			inString = inString != (backslashes%2 == 0)
		case inString:
		case c == '}':
			depth++
		case c == '{':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}
