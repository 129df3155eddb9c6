package extract

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/memory"
)

const (
	paragraphBreak = "\n\n"
	truncated      = "\n[truncated]"
)

// compose joins the two sides of a turn under their labels.
func compose(user, assistant string) string {
	switch {
	case user == "":
		return assistant
	case assistant == "":
		// A pasted conversation must not pass for this turn's reply.
		return memory.PromptLabel + strings.ReplaceAll(user, "\n"+memory.ReplyLabel, "\n "+memory.ReplyLabel)
	}
	return memory.PromptLabel + user + paragraphBreak + memory.ReplyLabel + assistant
}

func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, paragraphBreak)
}

// fit composes a turn in at most limit characters. The reply has first claim on
// them, after the words of the user's that the turn is kept for.
func fit(user, essential, earlier, reply string, limit int) string {
	if whole := compose(user, paragraphs(earlier, reply)); limit <= 0 || length(whole) <= limit {
		return whole
	}
	const labels = len(memory.PromptLabel + paragraphBreak + memory.ReplyLabel)
	room, bare := limit, cmp.Or(essential, reply, earlier, user)
	if essential != "" {
		essential = shorten(essential, limit-labels)
		room -= labels + length(essential)
	}
	reply = shorten(reply, room)
	earlier = shorten(earlier, room-length(reply)-len(paragraphBreak))
	assistant := paragraphs(earlier, reply)
	if user = shorten(user, limit-labels-length(assistant)); !strings.Contains(user, essential) {
		user = essential
	}
	if user == "" && assistant == "" { // there is no room even to say that it was cut
		return prefix(bare, limit)
	}
	return prefix(compose(user, assistant), limit)
}

// shorten cuts text to limit characters, at the end of a sentence if one is near, and says that it did.
func shorten(text string, limit int) string {
	if length(text) <= limit {
		return text
	}
	const leastUseful = 12
	if limit -= len(truncated); limit < leastUseful {
		return ""
	}
	head := prefix(text, limit)
	for i := len(head); i > len(head)*3/10; i-- {
		if text[i] == '\n' || endsSentence(text, i) {
			return strings.TrimSpace(text[:i]) + truncated
		}
	}
	return wholeWords(text, len(head)) + truncated
}

// prefix returns the first n characters of text.
func prefix(text string, n int) string {
	for i, r := range text {
		if !isAccent(r) {
			if n--; n < 0 {
				return text[:i]
			}
		}
	}
	return text
}

// wholeWords returns text[:end], less the word that end would split.
func wholeWords(text string, end int) string {
	if end < len(text) && text[end] != ' ' {
		if i := strings.LastIndexFunc(text[:end], unicode.IsSpace); i > end/2 {
			end = i
		}
	}
	return strings.TrimSpace(text[:end])
}

// endsSentence reports whether a sentence ends just before text[at].
func endsSentence(text string, at int) bool {
	head := text[:at]
	if strings.HasSuffix(head, "。") || strings.HasSuffix(head, "！") || strings.HasSuffix(head, "？") {
		return true
	}
	if at < len(text) && text[at] != ' ' && text[at] != '\n' {
		return false
	}
	head = strings.TrimRight(head, `*_")'”’`)
	if strings.HasSuffix(head, "!") || strings.HasSuffix(head, "?") {
		return true
	}
	head, stopped := strings.CutSuffix(head, ".")
	if !stopped || strings.HasSuffix(head, ".") {
		return false
	}
	last := head[strings.LastIndexAny(head, " (\n")+1:]
	if oneOf(last, "a.m/p.m") { // which may also end a sentence
		return !startsLower(strings.TrimLeft(text[at:], " "))
	}
	const abbreviations = "e.g/i.e/vs/cf/approx/incl/z/z.b/d.h/bzw/ca/ggf/inkl/evtl/vgl/nr"
	return len(last) > 6 || !oneOf(strings.ToLower(last), abbreviations) && (last != "B" || !strings.HasSuffix(head, "z. B"))
}
