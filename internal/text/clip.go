package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Length counts the characters of s as every limit does: in code points.
func Length(s string) int { return utf8.RuneCountInString(s) }

// Clip shortens s to at most limit characters, the last of them an ellipsis. It cuts between words if a space is near.
func Clip(s string, limit int) string {
	const longestWord = 15 // bytes
	if len(Head(s, limit)) == len(s) {
		return s
	}
	if limit < 1 {
		return ""
	}
	end := len(Head(s, limit-1))
	if space := strings.LastIndexByte(s[:end+1], ' '); space > 0 && end-space <= longestWord {
		end = space
	}
	return strings.TrimRight(s[:end], " ,:;") + "…"
}

// Head returns at most the first limit characters of s. It does not part a letter from its accents, or an emoji.
func Head(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for at := range s {
		if limit <= 0 {
			return HeadBytes(s, at)
		}
		limit--
	}
	return s
}

// HeadBytes is like [Head], for a limit in bytes.
func HeadBytes(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	// Two ASCII bytes have a boundary between them, so Unicode's rules are needed only from there on.
	from := max(0, limit)
	for from > 0 && s[from-1]|s[from] >= utf8.RuneSelf {
		from--
	}
	end := from
	for characters := graphemes.FromString(s[from:]); end < limit && characters.Next() && from+characters.End() <= limit; {
		end = from + characters.End()
	}
	return s[:end]
}

// OneLine turns each run of white space and control characters into one space, and trims both ends.
func OneLine(s string) string {
	return strings.Join(strings.FieldsFunc(s, isBlank), " ")
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
