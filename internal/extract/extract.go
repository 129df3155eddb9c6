// Package extract decides whether a turn is worth keeping, and picks its notes. It does no I/O.
//
// Capture calls [Judge] once a turn. Text that is kept unjudged goes to [Describe].
//
// # Modes
//
// The patterns and markers modes are lists of keywords, and make no notes. The auto mode
// uses a linear [Model]. It weighs a reply to say whether the turn is kept, and each [Span]
// of the turn that could stand alone to say whether it is a [Note].
package extract

import (
	"cmp"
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
	Score      float64 // the model's estimate, from 0 to 1, that the reply is worth keeping
	Title      string
	Gist       string
	Content    string
	Reason     string // why it is kept or dropped; it quotes at most a keyword
	Cause      string // a root cause as the assistant stated it, kept or not
	// Substantive says that the turn can stand for where work stopped. Gist is then set, kept or not.
	Substantive bool

	// Notes are the turn's lasting facts. The patterns and markers modes look for none.
	Notes []Note
	// Whole says that the turn has nothing beyond its notes, and need not be kept beside them.
	Whole    bool
	Handover memory.Handover
	// LineMissed says that the reply plainly settled something, and has no Memory: line.
	LineMissed bool
	// MeansEarlier says that what the user asked to have remembered is the answer of the turn before.
	MeansEarlier bool
}

// Judge judges a turn whose text is already scrubbed.
func Judge(x memory.Exchange, rules memory.CaptureRules) Verdict { return Shipped().Judge(x, rules) }

// Judge is like the function [Judge], with this model's weights.
func (m Model) Judge(x memory.Exchange, rules memory.CaptureRules) Verdict {
	remember, skip := Overrides(paragraphs(append([]string{x.Prompt}, x.Statements...)...), rules)
	if skip {
		return Verdict{Reason: "the user asked to skip it"}
	}
	x.Remember = x.Remember || remember
	var written []Note
	if rules.Mode == memory.ModeAuto && !x.Subagent {
		x, written = withoutMemoryLines(x)
	}
	t := m.read(x, rules.UserOverrides.ForceRemember)
	var r outcome
	var notes []Note
	switch {
	case t.user+t.earlier+t.replyText == "" && len(t.messages) == 0:
		r = dropped("the turn has no text")
	case x.Remember:
		picked := t.agentNotes(t.scoredSpans(), true)
		if len(written) == 0 && t.meansEarlierAnswer(picked) {
			return Verdict{Reason: "the user asked to remember the answer before it", MeansEarlier: true}
		}
		r, notes = t.remembered(picked)
	case rules.Mode == memory.ModePatterns:
		r = byPatterns(t.whole(), x.UsedTools, rules)
	case rules.Mode == memory.ModeMarkers:
		r, t.user = byMarkers(paragraphs(t.earlier, t.replyText)), ""
	default:
		r, notes = t.judgeAuto(rules)
	}
	if len(written) > 0 && t.reply.disowns() { // the line may be the very text that the agent refused
		written = slices.DeleteFunc(written, func(n Note) bool { return newSentence(n.Text).orders() })
	}
	notes = withWritten(notes, written, x)
	v := Verdict{Keep: r.keep, Type: r.kind, Trigger: r.trigger, Score: t.score, Reason: r.reason, Cause: t.cause(), Handover: t.handover(x)}
	v.Substantive = r.keep || t.substantive() || x.Commit != "" || len(x.Messages) > 0
	if v.Substantive {
		if r.gist.text == "" {
			r.gist = t.anyGist(true)
		}
		v.Title, v.Gist = cmp.Or(r.title, r.gist.headline()), r.gist.text
	} else if x.UsedTools || namesValue(t.reply.words()) { // it may have finished the work, or be a command or a number that the user will want kept
		v.Gist = verbatim(t.replyText).text
	}
	v.Notes, v.Whole = notes, len(notes) > 0 && t.saysNoMoreThan(notes)
	v.LineMissed = len(written) == 0 && slices.ContainsFunc(notes, plainlySettles)
	if len(notes) > 0 && !v.Keep {
		v.Reason = notes[0].Reason
	}
	if v.Keep {
		v.Importance = importance(t.score, r)
		v.Content = fit(t.user, r.essential, t.earlier, t.replyText, rules.MaxLength)
	}
	return v
}

// A Description is what is derived from a text that is kept without judging.
type Description struct {
	Type        memory.Type
	Title, Gist string
	Importance  float64
}

// Describe gives a type, a title and a gist to any text. A note that fits
// a gist is its own gist. A captured turn is described by its reply.
func Describe(text string) Description {
	x := memory.Exchange{Reply: (memory.Memory{Content: text}).Reply()}
	if prompt, ok := strings.CutPrefix(text, memory.PromptLabel); ok {
		x.Prompt = strings.TrimSuffix(strings.TrimSuffix(prompt, x.Reply), paragraphBreak+memory.ReplyLabel)
	}
	t := Shipped().read(x, "")
	r := t.noted()
	if x.Prompt != "" {
		r = t.byAuto(memory.DefaultCaptureRules())
		if !r.keep {
			r = outcome{kind: memory.TypeContext, gist: t.anyGist(true)}
			if typed := t.userNotes(); len(typed) > 0 {
				r.gist = gist{text: typed[0].Text}
			}
		}
	}
	if r.gist.text == "" {
		r.gist = verbatim(text)
	}
	r.floor = max(r.floor, importanceNoted)
	return Description{r.kind, r.gist.headline(), r.gist.text, importance(t.score, r)}
}

// IsRule reports whether a text that a person asked to have kept opens with a standing instruction.
func IsRule(prose string) bool {
	t := Shipped().read(memory.Exchange{Prompt: prose}, "")
	if len(t.prompt.blocks) > 0 && t.prompt.blocks[0].sentences[0].instructs() {
		return true
	}
	return slices.ContainsFunc(t.userSpans(), func(s Span) bool {
		rule, _ := t.model.userProbabilities(s)
		marked := reachWords.listsIn(s.all.words) != 0 || s.all.cues.has(cueRule, cueObligation)
		return s.block == 0 && s.from == 0 && marked && !s.forOneTask() && s.couldBeRule(rule)
	})
}

// Tags returns the tags of a captured memory: two fixed ones, its type, its trigger and its project.
func Tags(kind memory.Type, trigger memory.Trigger, project string) []string {
	tags := []string{"auto-captured", "smart-ingest"}
	for _, tag := range []string{string(kind), string(trigger), strings.ToLower(strings.TrimSpace(project))} {
		if tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}
