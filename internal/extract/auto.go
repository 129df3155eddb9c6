package extract

import (
	"cmp"
	"slices"

	"github.com/tacit/tacit/internal/memory"
)

// keepThreshold is the score from which the model keeps a reply. It is below one half because
// a memory that was missed is gone, while a weak one only ranks low.
const keepThreshold = 0.45

// doubtful is the score below which the model is fairly sure that a reply is not worth keeping.
const doubtful = 0.3

// germanThreshold is lower still: in German the model sees the cues but none of the words.
const germanThreshold = 0.3

func (t *turn) threshold() float64 {
	balance := 0
	for i := range t.reply.passages {
		for _, s := range t.reply.passages[i].sentences {
			for _, word := range s.words {
				switch word {
				case "der", "die", "das", "und", "ist", "nicht", "mit", "ich", "ein", "eine", "wird", "auf", "jetzt":
					balance++
				case "the", "and", "is", "not", "with", "to", "of":
					balance--
				}
			}
		}
	}
	if balance > 0 {
		return germanThreshold
	}
	return keepThreshold
}

// worthKeeping is the model's word on the reply.
func (t *turn) worthKeeping() bool { return t.score >= t.threshold() }

// byAuto takes the first ground for keeping a turn that the settings allow.
func (t *turn) byAuto(rules memory.CaptureRules) ruling {
	if size := length(t.whole()); rules.MinLength != memory.DefaultMinLength && size < rules.MinLength {
		return dropped("its %d characters are fewer than minLength, %d", size, rules.MinLength)
	}
	said := instructionsIn(&t.prompt, t.statements)
	grounds := []func() ruling{
		func() ruling { return t.byInstruction(said, true) },
		t.byPlan,
		t.byModel,
		func() ruling { return t.byReplyStatement(rules.Patterns) },
		func() ruling { return t.byInstruction(said, false) },
		func() ruling { return t.byConclusion(rules.Patterns) },
		t.byLength,
	}
	var barred memory.Trigger
	for _, ground := range grounds {
		r := ground()
		if r.keep && slices.Contains(rules.Patterns, r.trigger) {
			if r.essential == "" && len(said) > 0 {
				r.essential = said[0].text
			}
			return r
		}
		if barred == "" {
			barred = r.trigger
		}
	}
	if barred != "" {
		return dropped("it belongs to the %s pattern, which is not among the enabled patterns", barred)
	}
	return dropped("%s (score %.2f, and %.2f keeps)", t.shortcoming(), t.score, t.threshold())
}

func (t *turn) byInstruction(said []instruction, standing bool) ruling {
	var r ruling
	for _, in := range said {
		if in.standing != standing {
			continue
		}
		if !r.keep {
			r = kept(typeOf(in.trigger), in.trigger, "the user gave %s", in.what)
			r.floor, r.essential = in.importance(), in.text
		}
		r.gist.add(in.text)
	}
	if r.keep && t.worthKeeping() {
		r.gist.distil(&t.reply, t.scores)
	}
	return r
}

func (t *turn) byPlan() ruling {
	var g gist
	scores := t.rank(&t.plan)
	for i := range t.plan.passages {
		p := &t.plan.passages[i]
		// A plan is kept for its choices, more than for the trouble that it sets out from.
		if p.cues.has(cueDecided, cueChoice, cueContrast, cueBecause) || p.parent >= 0 && t.plan.passages[p.parent].cues.has(cueDecided, cueIntention) {
			scores[i] += 2
		}
	}
	if g.distil(&t.plan, scores); g.text == "" {
		return ruling{}
	}
	if first := t.plan.passages[0]; first.form == formHeading && first.sentences[0].substance > 1 && len(first.sentences[0].words) > 2 {
		g.title = first.text
	}
	r := kept(memory.TypeDecision, memory.TriggerDecision, "the user approved a plan")
	r.gist, r.floor = g, importanceStanding
	return r
}

func (t *turn) byModel() ruling {
	if !t.worthKeeping() {
		return ruling{}
	}
	var g gist
	if g.distil(&t.reply, t.scores); g.text == "" {
		return ruling{}
	}
	trigger := t.kindOf(g.text, t.model.Kind)
	r := kept(typeOf(trigger), trigger, "the reply %s (score %.2f)", merit(trigger), t.score)
	r.gist = g
	if len(t.reply.statements) > 0 && t.reply.size <= shortReply {
		r.floor = importanceExplicit
	}
	return r
}

func merit(trigger memory.Trigger) string {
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
func (t *turn) byReplyStatement(allowed []memory.Trigger) ruling {
	d, statements := &t.reply, slices.Clone(t.reply.statements)
	if d.size > shortReply {
		// Long talk mentions causes and choices in passing. Against the model's word, only an outright one counts.
		statements = slices.DeleteFunc(statements, func(st statement) bool { return t.score < doubtful && !d.outright(st) })
		slices.SortStableFunc(statements, func(a, b statement) int { return cmp.Compare(t.scores[b.passage], t.scores[a.passage]) })
	}
	r := d.byStatement(statements, allowed, "the reply states %s")
	if r.keep && d.size <= shortReply && !d.passages[len(d.passages)-1].cues.has(cueErrand) {
		r.floor = importanceExplicit
	}
	return r
}

// byConclusion keeps a turn for what was stated before its reply. What was concluded last is what stood.
func (t *turn) byConclusion(allowed []memory.Trigger) ruling {
	statements := slices.Clone(t.concluded.statements)
	slices.Reverse(statements)
	r := t.concluded.byStatement(statements, allowed, "the assistant stated %s earlier in the turn")
	if r.trigger == memory.TriggerDecision {
		r.floor = importanceExplicit
	}
	return r
}

// byStatement keeps a turn for the first of the statements whose pattern is allowed.
func (d *document) byStatement(statements []statement, allowed []memory.Trigger, reason string) ruling {
	if len(statements) == 0 {
		return ruling{}
	}
	st := statements[max(0, slices.IndexFunc(statements, func(st statement) bool { return slices.Contains(allowed, st.trigger) }))]
	r := kept(typeOf(st.trigger), st.trigger, reason, st.what)
	r.floor = importanceAside
	// The gist opens with the statement, or with the sentence that the statement leans on.
	sentences, from := d.passages[st.passage].sentences, st.sentence
	if from > 0 && sentences[from].cues.has(cueBackReference, cueConsequence) && !sentences[from-1].filler() &&
		length(sentences[from-1].text+sentences[from].text) < MaxGist {
		from--
	}
	used := make([]bool, len(d.passages))
	r.gist.addSentences(d, st.passage, from, used)
	for _, other := range statements {
		if other.passage != st.passage {
			r.gist.addPassage(d, other.passage, used)
		} else if other.sentence < from {
			r.gist.add(closed(withoutPreamble(sentences[other.sentence].text)))
		}
	}
	return r
}

// byLength keeps a long reply in a language whose cues are unknown, where length is the best sign there is.
func (t *turn) byLength() ruling {
	const (
		leastWords = 45
		fewKnown   = 8 // at most one word in so many
	)
	var total, unknown int
	for i := range t.reply.passages {
		if p := &t.reply.passages[i]; p.form == formProse && endsSentence(p.text, len(p.text)) {
			for _, s := range p.sentences {
				names := occurrences(s.words, name)
				total += len(s.words) - occurrences(s.words, pause) - occurrences(s.words, number) - names
				unknown += s.substance - names
			}
		}
	}
	if total < leastWords || (total-unknown)*fewKnown > total {
		return ruling{}
	}
	r := kept(memory.TypeContext, memory.TriggerCode, "the reply is a long explanation in a language other than English or German")
	r.floor = importanceAside
	return r
}

// shortcoming says what a dropped reply is, instead of a lasting fact.
func (t *turn) shortcoming() string {
	if len(t.reply.passages) == 0 {
		return "the reply has no prose"
	}
	last := &t.reply.passages[len(t.reply.passages)-1]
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
