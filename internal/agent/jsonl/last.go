package jsonl

import (
	"bytes"
	"slices"
)

// Last returns the last line that holds all of these parts, or nil if there is none near the file's end.
// It is meant for a line that was just written, and reads no more than it must.
func Last(path, part string, others ...string) []byte {
	lines, err := openLines(path)
	if err != nil {
		return nil
	}
	defer lines.file.Close()
	for size := int64(16 << 10); size <= tailBytes; size *= 8 {
		from := max(0, lines.stamp.Size-size)
		tail := make([]byte, lines.stamp.Size-from)
		if _, err := lines.file.ReadAt(tail, from); err != nil {
			return nil
		}
		if from > 0 { // it starts with only the end of a line
			_, tail, _ = bytes.Cut(tail, []byte("\n"))
		}
		for _, line := range slices.Backward(bytes.Split(tail, []byte("\n"))) {
			lacks := func(text string) bool { return !bytes.Contains(line, []byte(text)) }
			if !lacks(part) && !slices.ContainsFunc(others, lacks) {
				return line
			}
		}
		if from == 0 {
			break
		}
	}
	return nil
}
