package extract

import (
	"cmp"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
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

// fit composes a turn in at most limit characters. It shortens the prompt first, then the earlier text,
// then the reply. essential, the user's words that the turn is kept for, goes last.
func fit(user, essential, earlier, reply string, limit int) string {
	if whole := compose(user, paragraphs(earlier, reply)); limit <= 0 || text.Length(whole) <= limit {
		return whole
	}
	const labels = len(memory.PromptLabel + paragraphBreak + memory.ReplyLabel)
	room, bare := limit, cmp.Or(essential, reply, earlier, user)
	if essential != "" {
		essential = shorten(essential, limit-labels)
		room -= labels + text.Length(essential)
	}
	reply = shorten(reply, room)
	earlier = shorten(earlier, room-text.Length(reply)-len(paragraphBreak))
	assistant := paragraphs(earlier, reply)
	user = shorten(user, limit-labels-text.Length(assistant))
	if !strings.Contains(user, essential) {
		user = essential
	}
	if user == "" && assistant == "" { // there is no room even to say that it was cut
		return text.Head(bare, limit)
	}
	return text.Head(compose(user, assistant), limit)
}

// shorten cuts s to limit characters, at the end of a sentence if one is near, and says that it did.
func shorten(s string, limit int) string {
	const leastUseful = 12
	if text.Length(s) <= limit {
		return s
	}
	limit -= len(truncated)
	if limit < leastUseful {
		return ""
	}
	room := len(text.Head(s, limit))
	end := max(0, strings.LastIndexByte(s[:room], '\n'))
	for _, sentence := range text.Sentences(text.Head(s, limit+leastUseful)) {
		if sentence.End() <= room {
			end = max(end, sentence.End())
		}
	}
	if end <= room*3/10 {
		return strings.TrimSuffix(text.Clip(s, limit+1), "…") + truncated
	}
	return strings.TrimSpace(s[:end]) + truncated
}
