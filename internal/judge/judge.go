// Package judge decides whether a turn is worth remembering, and distils it
// into a title and a gist. It does no I/O.
package judge

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// A Verdict is all that is concluded about a turn.
type Verdict struct {
	Keep       bool
	Type       memory.Type
	Trigger    memory.Trigger
	Importance float64
	Score      float64
	Title      string
	Gist       string
	Content    string
	Reason     string // why it is kept or dropped; it quotes at most a keyword
	Cause      string // a root cause as the assistant stated it, kept or not
	// Substantive says that the turn can stand for where work stopped. Gist is then set, kept or not.
	Substantive bool
}

// Judge judges a turn whose text is already scrubbed.
func Judge(x memory.Exchange, rules memory.CaptureRules) Verdict {
	user := withoutMarker(withoutInjected(paragraphs(append([]string{x.Prompt}, x.Statements...)...)), rules.UserOverrides.ForceRemember)
	earlier := strings.TrimSpace(withoutInjected(paragraphs(append([]string{x.Plan}, x.Earlier...)...)))
	reply := strings.TrimSpace(withoutInjected(x.Reply))
	assistant := paragraphs(earlier, reply)
	remember, skip := Overrides(x.Prompt, rules.UserOverrides)
	var r ruling
	essential, source := "", paragraphs(reply, earlier)
	switch {
	case skip:
		return Verdict{Reason: "the user asked to skip it"}
	case (remember || x.Remember) && user+assistant != "":
		r = ruling{true, memory.TypeContext, memory.TriggerRemember, "the user asked to remember it"}
		essential, source = user, paragraphs(user, source)
	case rules.Mode == memory.ModeMarkers:
		r, user = byMarkers(assistant), ""
	default:
		if r = byPatterns(compose(user, assistant), x.UsedTools, rules); !r.keep && rules.Mode != memory.ModePatterns {
			r = byMarkers(assistant)
		}
	}
	v := Verdict{Keep: r.keep, Type: r.kind, Trigger: r.trigger, Reason: r.reason, Substantive: r.keep || length(reply) >= 80}
	v.Cause = prefix(marked(assistant, 1), 400)
	if v.Substantive {
		d := Describe(source)
		v.Title, v.Gist = d.Title, d.Gist
	}
	if v.Keep {
		v.Importance, v.Score, v.Content = 0.5, 0.5, fit(user, essential, earlier, reply, rules.MaxLength)
	}
	return v
}

// Conclusions returns the sentences of mid-turn text that state a decision or a cause.
func Conclusions(text string) string { return marked(withoutInjected(text), 0, 1) }

func marked(text string, lists ...int) string {
	var kept []string
	start := 0
	for i := 1; i <= len(text); i++ {
		if i == len(text) || text[i] == '\n' || endsSentence(text, i) {
			found := markerWords.keywords(text[start:i])
			if slices.ContainsFunc(lists, func(list int) bool { return found[list] != "" }) {
				kept = append(kept, strings.TrimSpace(text[start:i]))
			}
			start = i
		}
	}
	return strings.Join(kept, " ")
}

// A Description is what is derived from a text that is kept without judging.
type Description struct {
	Type        memory.Type
	Title, Gist string
	Importance  float64
}

// Describe gives a type, a title and a gist to any text.
func Describe(text string) Description {
	if reply := (memory.Memory{Content: text}).Reply(); reply != "" {
		text = reply
	}
	line := strings.Join(strings.Fields(prefix(text, 2000)), " ")
	d := Description{memory.TypeContext, wholeWords(line, len(prefix(line, 80))), wholeWords(line, len(prefix(line, 300))), 0.6}
	if r := byMarkers(line); r.keep {
		d.Type = r.kind
	}
	return d
}

// Tags returns the tags of a captured memory: two fixed ones, its type, its trigger and its project.
func Tags(v Verdict, project string) []string {
	tags := []string{"auto-captured", "smart-ingest"}
	for _, tag := range []string{string(v.Type), string(v.Trigger), strings.ToLower(strings.TrimSpace(project))} {
		if tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}
