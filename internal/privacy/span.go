package privacy

import (
	"bytes"
	"strings"
)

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

// privateText returns what raw's private spans hold, as far as limit bytes, and whether that is all.
func privateText(raw string, limit int) (text string, complete bool) {
	var private []byte
	cutSpans(raw, func(span string) {
		if len(private) <= limit {
			private = append(private, span[:min(len(span), limit)]...)
			private = append(private, '\n')
		}
	})
	return string(private[:min(len(private), limit)]), len(private) <= limit
}

// cutSpans is [StripPrivate], handing what it removes between tags to visit.
// It looks for tags in what it has written, so a tag that only forms when a
// span is cut from its middle counts as well.
func cutSpans(raw string, visit func(private string)) string {
	if !hasPrivateTag(raw) {
		return raw
	}
	var out []byte
	for raw != "" {
		end := strings.IndexByte(raw, '>') + 1
		if end == 0 {
			return string(out) + raw
		}
		out, raw = append(out, raw[:end]...), raw[end:]
		tail := out[max(0, len(out)-maxTagBytes):]
		start := bytes.LastIndexByte(tail, '<')
		if start < 0 {
			continue
		}
		kind := tagAt(string(tail[start:]))
		if kind != noTag {
			out = out[:len(out)-len(tail)+start]
		}
		if kind == openingTag {
			raw = afterSpan(raw, visit)
		}
	}
	return string(out)
}

// afterSpan returns what follows the span whose opening tag came just before text.
func afterSpan(text string, visit func(private string)) string {
	for depth := 1; depth > 0; {
		start, kind := nextTag(text)
		visit(text[:start])
		switch kind {
		case noTag:
			return ""
		case openingTag:
			depth++
		case closingTag:
			depth--
		}
		_, text, _ = strings.Cut(text[start:], ">")
	}
	return text
}

func hasPrivateTag(text string) bool {
	_, kind := nextTag(text)
	return kind != noTag
}

// nextTag finds the first private tag of text, or else its end.
func nextTag(text string) (start int, kind tagKind) {
	for ; ; start++ {
		i := strings.IndexByte(text[start:], '<')
		if i < 0 {
			return len(text), noTag
		}
		start += i
		if kind := tagAt(text[start:]); kind != noTag {
			return start, kind
		}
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
