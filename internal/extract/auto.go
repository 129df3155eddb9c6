package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// keepThreshold is the score from which the model keeps a reply. It is below one half because
// a memory that was missed is gone, while a weak one only ranks low.
const keepThreshold = 0.45

// doubtful is the score below which the model is fairly sure that a reply is not worth keeping.
const doubtful = 0.3

// germanThreshold is lower still: in German the model sees the cues but none of the words.
const germanThreshold = 0.3

func (t *turn) threshold() float64 {
	if t.language == text.German {
		return germanThreshold
	}
	return keepThreshold
}

// worthKeeping reports whether the model would keep the reply.
func (t *turn) worthKeeping() bool { return t.score >= t.threshold() }

// judgeAuto finds a turn's notes, and whether to keep the turn itself.
func (t *turn) judgeAuto(rules memory.CaptureRules) (outcome, []Note) {
	// Up to its default, minLength leaves short turns to the rules below, so that lowering it never keeps less.
	if size := composedLength(t.whole()); rules.MinLength > memory.DefaultMinLength && size < rules.MinLength {
		return dropped("its %d characters are fewer than minLength, %d", size, rules.MinLength), nil
	}
	r, spans := t.byAuto(rules), t.scoredSpans()
	var notes []Note
	if !t.unattended { // a script's prompt is nobody's rule
		notes = t.userNotes()
	}
	if len(notes) > 0 {
		r.essential = notes[0].Text
		if !strings.Contains(t.user, r.essential) {
			r.essential = ""
		}
	}
	notes = slices.DeleteFunc(append(notes, t.agentNotes(spans, r.keep)...), func(n Note) bool { return !slices.Contains(rules.Patterns, n.Trigger) })
	if r.keep && r.gist.title == "" && len(spans) > 0 { // a gist may open with any line, but a title should stand alone
		r.title = titleOf(slices.MaxFunc(spans, func(a, b scored) int { return cmp.Compare(a.probability, b.probability) }).Span)
	}
	return r, notes
}

// byAuto tries each rule for keeping a turn, and takes the first whose pattern is enabled.
func (t *turn) byAuto(rules memory.CaptureRules) outcome {
	keepRules := []func() outcome{
		t.byPlan,
		t.byModel,
		func() outcome { return t.byReplyStatement(rules.Patterns) },
		func() outcome { return t.byConclusion(rules.Patterns) },
		t.byLength,
	}
	var disabled memory.Trigger
	for _, rule := range keepRules {
		r := rule()
		if r.keep && slices.Contains(rules.Patterns, r.trigger) {
			return r
		}
		if disabled == "" {
			disabled = r.trigger
		}
	}
	if disabled != "" {
		return dropped("it belongs to the %s pattern, which is not among the enabled patterns", disabled)
	}
	return dropped("%s (score %.2f, and %.2f keeps)", t.whyDropped(), t.score, t.threshold())
}

func (t *turn) byPlan() outcome {
	var g gist
	scores := t.rank(&t.plan)
	for i := range t.plan.blocks {
		p := &t.plan.blocks[i]
		// A plan is kept for its choices, more than for the trouble that it sets out from.
		if p.cues.has(cueDecided, cueChoice, cueContrast, cueBecause) || p.parent >= 0 && t.plan.blocks[p.parent].cues.has(cueDecided, cueIntention) {
			scores[i] += 2
		}
	}
	g.distil(&t.plan, scores)
	if g.text == "" {
		return outcome{}
	}
	if first := t.plan.blocks[0]; first.form == formHeading && first.sentences[0].contentWords > 1 && len(first.sentences[0].words) > 2 {
		g.title = first.text
	}
	r := kept(memory.TypeDecision, memory.TriggerDecision, "the user approved a plan")
	r.gist, r.floor = g, importanceStanding
	return r
}

func (t *turn) byModel() outcome {
	if !t.worthKeeping() {
		return outcome{}
	}
	var g gist
	g.distil(&t.reply, t.scores)
	if g.text == "" {
		return outcome{}
	}
	trigger := t.kindOf(g.text, t.model.Kind)
	r := kept(typeOf(trigger), trigger, "the reply %s (score %.2f)", whyKept(trigger), t.score)
	r.gist = g
	if len(t.reply.statements) > 0 && t.reply.size <= shortReply {
		r.floor = importanceExplicit
	}
	return r
}

func whyKept(trigger memory.Trigger) string {
	switch trigger {
	case memory.TriggerDecision:
		return "gives a choice and its grounds"
	case memory.TriggerError:
		return "explains a fault or its fix"
	case memory.TriggerLearning:
		return "reports something learned"
	case memory.TriggerImplementation:
		return "says what was built and how it works"
	case memory.TriggerImportant:
		return "states a constraint"
	default:
		return "explains how the code works"
	}
}

// byReplyStatement keeps a reply for what it states outright, whatever the model makes of it.
func (t *turn) byReplyStatement(allowed []memory.Trigger) outcome {
	d, statements := &t.reply, slices.Clone(t.reply.statements)
	if d.size > shortReply {
		// Long talk mentions causes and choices in passing. If the model would drop the reply, only an outright one counts.
		statements = slices.DeleteFunc(statements, func(st statement) bool { return t.score < doubtful && !d.outright(st) })
		slices.SortStableFunc(statements, func(a, b statement) int { return cmp.Compare(t.scores[b.block], t.scores[a.block]) })
	}
	r := d.byStatement(statements, allowed, "the reply states %s")
	if r.keep && d.size <= shortReply && !d.blocks[len(d.blocks)-1].cues.has(cueErrand) {
		r.floor = importanceExplicit
	}
	return r
}

// byConclusion keeps a turn for what was stated before its reply. The last conclusion is preferred.
func (t *turn) byConclusion(allowed []memory.Trigger) outcome {
	statements := slices.Clone(t.concluded.statements)
	slices.Reverse(statements)
	r := t.concluded.byStatement(statements, allowed, "the assistant stated %s earlier in the turn")
	if r.trigger == memory.TriggerDecision {
		r.floor = importanceExplicit
	}
	return r
}

// byStatement keeps a turn for the first of the statements whose pattern is allowed.
func (d *document) byStatement(statements []statement, allowed []memory.Trigger, reason string) outcome {
	if len(statements) == 0 {
		return outcome{}
	}
	st := statements[max(0, slices.IndexFunc(statements, func(st statement) bool { return slices.Contains(allowed, st.trigger) }))]
	r := kept(typeOf(st.trigger), st.trigger, reason, st.what)
	r.floor = importanceAside
	// The gist opens with the statement, or with the sentence before it if it refers to that.
	sentences, from := d.blocks[st.block].sentences, st.sentence
	if from > 0 && sentences[from].cues.has(cueBackReference, cueConsequence) && !sentences[from-1].filler() &&
		text.Length(sentences[from-1].text+sentences[from].text) < MaxGist {
		from--
	}
	used := make([]bool, len(d.blocks))
	r.gist.addSentences(d, st.block, from, used)
	for _, other := range statements {
		if other.block != st.block {
			r.gist.addBlock(d, other.block, used)
		} else if other.sentence < from {
			r.gist.add(withFullStop(withoutPreamble(sentences[other.sentence].text)))
		}
	}
	return r
}

// byLength keeps a long reply in a language whose cues are unknown, where length is the best sign there is.
func (t *turn) byLength() outcome {
	const (
		leastWords = 45
		fewKnown   = 8 // at most one word in so many
	)
	var total, unknown int
	for i := range t.reply.blocks {
		if p := &t.reply.blocks[i]; p.form == formProse && text.EndsSentence(p.text) {
			for _, s := range p.sentences {
				names := occurrences(s.words, name)
				total += len(s.words) - occurrences(s.words, pause) - occurrences(s.words, number) - names
				unknown += s.contentWords - names
			}
		}
	}
	if total < leastWords || (total-unknown)*fewKnown > total {
		return outcome{}
	}
	r := kept(memory.TypeContext, memory.TriggerCode, "the reply is a long explanation in a language other than English or German")
	r.floor = importanceAside
	return r
}

// whyDropped says what a dropped reply is, instead of a lasting fact.
func (t *turn) whyDropped() string {
	if len(t.reply.blocks) == 0 {
		return "the reply has no prose"
	}
	last := &t.reply.blocks[len(t.reply.blocks)-1]
	switch cues := t.reply.cues; {
	case last.asks() || last.cues.has(cueOffer):
		return "the reply asks or offers, and settles nothing"
	case last.cues.has(cueNarration, cueErrand):
		return "the reply narrates work in progress"
	case cues.has(cueProposal):
		return "the reply proposes what has not been done yet"
	case cues.has(cueStatus, cueHandover):
		return "the reply reports routine progress"
	}
	return "the reply states no decision, cause, constraint or other lasting fact"
}
