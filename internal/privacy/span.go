package privacy

import "strings"

// maxTagBytes bounds a private tag with its attributes.
const maxTagBytes = 128

type tagKind int

const (
	noTag tagKind = iota
	openingTag
	closingTag
)

// StripPrivate removes the private spans of raw, with their tags. Tags match
// in any letter case and nest; an unclosed span runs to the end, and a closing
// tag that closes nothing is dropped.
func StripPrivate(raw string) string { return cutSpans(raw, func(string) {}) }

// cutSpans is [StripPrivate], handing the content of each outermost span to visit.
// It looks for tags in what it has written, so a tag that only forms when a
// span is cut from its middle counts as well.
func cutSpans(raw string, visit func(span string)) string {
	if !hasPrivateTag(raw) {
		return raw
	}
	out := make([]byte, 0, len(raw))
	var brackets []int // where out has a '<' with no '>' after it
	depth, spanStart := 0, 0
	for i := range len(raw) {
		out = append(out, raw[i])
		if raw[i] == '<' {
			brackets = append(brackets, len(out)-1)
		}
		if raw[i] != '>' || len(brackets) == 0 {
			continue
		}
		start, kind := brackets[len(brackets)-1], noTag
		if len(out)-start <= maxTagBytes {
			kind = tagAt(string(out[start:]))
		}
		if kind == noTag {
			brackets = brackets[:0]
			continue
		}
		out = out[:start]
		switch {
		case kind == openingTag && depth == 0:
			depth, spanStart = 1, start
		case kind == openingTag:
			depth, out = depth+1, append(out, ' ')
		case depth > 1:
			depth, out = depth-1, append(out, ' ')
		case depth == 1:
			visit(string(out[spanStart:]))
			depth, out = 0, out[:spanStart]
		}
		for len(brackets) > 0 && brackets[len(brackets)-1] >= min(start, len(out)) {
			brackets = brackets[:len(brackets)-1]
		}
	}
	if depth > 0 {
		visit(string(out[spanStart:]))
		out = out[:spanStart]
	}
	return string(out)
}

func hasPrivateTag(text string) bool {
	for {
		i := strings.IndexByte(text, '<')
		if i < 0 {
			return false
		}
		if tagAt(text[i:]) != noTag {
			return true
		}
		text = text[i+1:]
	}
}

// tagAt reads the tag that text, which starts with '<', may start with.
// Attributes need an equals sign, because "<private key>" is a placeholder.
func tagAt(text string) tagKind {
	const name = "private"
	rest, closing := strings.CutPrefix(text[1:min(len(text), maxTagBytes)], "/")
	rest = rest[skip(rest, 0, blank):]
	if !hasPrefixFold(rest, name) {
		return noTag
	}
	inside, _, ended := strings.Cut(rest[len(name):], ">")
	bare := strings.TrimSpace(inside) == ""
	switch {
	case !ended || strings.Contains(inside, "<"):
		return noTag
	case closing && bare:
		return closingTag
	case !closing && (bare || is(inside[0], space) && strings.Contains(inside, "=")):
		return openingTag
	}
	return noTag
}
