package extract

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// A Note is one lasting fact of a turn, in words that stand alone.
type Note struct {
	Text, Title string
	Type        memory.Type
	Trigger     memory.Trigger
	WrittenBy   memory.Writer
	Importance  float64
	Reason      string
	Personal    bool // the user says that it holds in all their projects

	// What only a model's note has.
	Cues     []string
	Replaces []string // the ids of memories, or their starts
	Wrong    bool     // those were never true
}

// From what probability a span becomes a note. The bar is low, because a weak note costs little: the brief has a bar of its own.
const (
	noteThreshold = 0.16
	factThreshold = 0.22
	// A fact that says nothing of how to work needs more.
	plainFactThreshold = 0.3
	// aloneThreshold is for a reply that the judge would drop: there the note decides whether anything is kept.
	aloneThreshold, shortAloneThreshold, unarguedThreshold = 0.42, 0.3, 0.5
)

// The most notes that one turn yields in the agent's words, and in the user's.
const (
	maxAgentNotes = 5
	maxUserNotes  = 8
)

// The importance of a note by who wrote it. A picked sentence has between importancePicked and 1, by its probability.
const (
	importancePicked = 0.25
	importanceRule   = 0.8
)

type scored struct {
	Span
	probability float64
}

// best returns up to most of the spans from a probability on, none of which overlaps or repeats a better one.
func best(spans []scored, threshold float64, most int) []scored {
	spans = slices.SortedStableFunc(slices.Values(spans), func(a, b scored) int { return cmp.Compare(b.probability, a.probability) })
	var chosen []scored
	for _, s := range spans {
		if s.probability < threshold || len(chosen) == most {
			break
		}
		if !slices.ContainsFunc(chosen, func(better scored) bool { return s.overlaps(better.Span) || saysMuchOf(better.Text, s.Text) }) {
			chosen = append(chosen, s)
		}
	}
	return chosen
}

// saysMuchOf reports whether a text has two thirds of another's topics.
func saysMuchOf(prose, other string) bool {
	have, all := topics(prose), topics(other)
	known := 0
	for _, topic := range all {
		if _, found := slices.BinarySearch(have, topic); found {
			known++
		}
	}
	return known >= 3 && 3*known >= 2*len(all) || strings.Contains(prose, strings.TrimSuffix(other, "."))
}

func sigmoid(score float64) float64 { return 1 / (1 + math.Exp(-score)) }

func rounded(importance float64) float64 { return math.Round(100*importance) / 100 }

// scoredSpans returns the agent's spans with the probability that each is a note.
func (t *turn) scoredSpans() []scored {
	var all []scored
	for _, s := range t.spans() {
		probability := sigmoid(t.model.Note.Score(s.Features))
		if s.Origin == FromReply && s.statedOutright() && s.to-s.from == 1 {
			probability = max(probability, aloneThreshold)
		}
		all = append(all, scored{s, probability})
	}
	return all
}

// agentNotes picks from the turn's replies, plan and messages.
func (t *turn) agentNotes(spans []scored, kept bool) []Note {
	var notes []Note
	for _, s := range best(spans, noteThreshold, maxAgentNotes) {
		if !kept && s.Origin == FromReply && !t.keepsAlone(s) {
			continue
		}
		note := Note{
			Text: s.Text, Title: titleOf(s.Span), Type: t.model.typeOfSpan(s.Span), WrittenBy: memory.ByReply,
			Importance: rounded(importancePicked + (1-importancePicked)*s.probability), Reason: "the agent stated it in words that stand alone",
		}
		switch s.Origin {
		case FromMessage:
			note.WrittenBy, note.Reason = memory.ByCommit, "a commit or a pull request gives it as its reason"
		case FromPlan:
			note.Reason = "it is part of a plan that the user approved"
		default:
		}
		if s.Origin == FromReply && s.statedOutright() {
			note.Importance = max(note.Importance, importanceStanding)
		}
		note.Trigger = triggerOf(note.Type, s.all)
		notes = append(notes, note)
	}
	return notes
}

// keepsAlone reports whether a span is reason enough to keep something of a reply that the judge would drop.
func (t *turn) keepsAlone(s scored) bool {
	argues := s.all.cues.has(cueBecause, cueConsequence, cueContrast, cueRootCause, cueDecided, cueChoice, cueDiscovery, cueRule, cueObligation, cueFault, cuePurpose)
	if t.reply.size <= MaxGist { // outside English every word looks like a project's own, so the model needs a cue
		return argues && s.probability >= shortAloneThreshold || s.probability >= unarguedThreshold && t.language != text.German
	}
	return s.probability >= aloneThreshold && argues
}

// userProbabilities returns how likely a typed span is a rule, and how likely a rule or a fact.
func (m Model) userProbabilities(s Span) (rule, lasting float64) {
	rule = sigmoid(m.User.scoreUnder(UserRule+"/", s.Features))
	return rule, max(rule, sigmoid(m.User.scoreUnder(UserFact+"/", s.Features)))
}

// userNotes returns a copy of [turn.findUserNotes], which both the verdict and the hand-over need.
func (t *turn) userNotes() []Note { return slices.Clone(t.typedNotes()) }

// findUserNotes returns the user's rules, what they say of the project, and their answers to the agent's questions.
func (t *turn) findUserNotes() []Note {
	var rules, facts []scored
	for _, s := range t.userSpans() {
		if s.forOneTask() {
			continue
		}
		rule, lasting := t.model.userProbabilities(s)
		if s.isListedRule() || s.couldBeRule(rule) {
			rules = append(rules, scored{s, rule})
		}
		if s.couldBeFact(lasting) {
			facts = append(facts, scored{s, lasting})
		}
	}
	const evenOdds = 0.5 // a rule that was taken on less weighs no less
	var notes []Note
	rules = best(rules, 0, maxUserNotes)
	for _, s := range rules {
		notes = append(notes, Note{
			Text: s.Text, Title: titleOf(s.Span), Type: memory.TypeRule, Trigger: memory.TriggerImportant, WrittenBy: memory.ByUser,
			Importance: rounded(importanceRule * (1 + max(s.probability, evenOdds)) / 2), Reason: "the user gave a standing instruction",
			Personal: s.holdsEverywhere(),
		})
	}
	facts = slices.DeleteFunc(facts, func(s scored) bool {
		return slices.ContainsFunc(rules, func(rule scored) bool { return s.overlaps(rule.Span) })
	})
	for _, s := range best(facts, factThreshold, maxUserNotes-len(notes)) {
		kind := memory.TypeContext
		if s.all.cues.has(cueDecided, cueChoice) {
			kind = memory.TypeDecision
		}
		notes = append(notes, Note{
			Text: s.Text, Title: titleOf(s.Span), Type: kind, Trigger: triggerOf(kind, s.all), WrittenBy: memory.ByUser,
			Importance: rounded(importancePicked + s.probability/2), Reason: "the user said it of the project",
		})
	}
	for _, statement := range t.statements {
		if prose, ok := answer(statement); ok {
			notes = append(notes, Note{
				Text: prose, Title: (&gist{text: prose}).headline(), Type: memory.TypeDecision, Trigger: memory.TriggerDecision,
				WrittenBy: memory.ByUser, Importance: importanceAside, Reason: "the user gave an answer to a question",
			})
		}
	}
	return notes
}

// statedOutright reports whether a span announces a decision with its reason, or a root cause. Real turns have too few to learn from.
func (s Span) statedOutright() bool {
	said := s.all.cues
	firm := s.all.firm() && !said.has(cueProposal)
	// "The issue is with how it is built" is a step of the search, and no cause yet.
	found := s.doc.size <= shortReply && !isTransient(s.all.words) && !hasLineNumber(s.Text) || strings.Contains(strings.ToLower(s.Text), "root cause")
	return firm && (said.has(cueDecided) && said.has(cueBecause) || said.has(cueRootCause) && found)
}

func titleOf(s Span) string {
	if s.title != "" {
		return text.Clip(s.title, MaxTitle)
	}
	return (&gist{text: s.Text}).headline()
}

// typeOfSpan takes a span's own word for what it is, or else the model's pick.
func (m Model) typeOfSpan(s Span) memory.Type {
	if trigger, _ := s.all.states(s.all.cues, false); trigger != "" {
		return typeOf(trigger)
	}
	types := NoteTypes()
	if !s.all.cues.has(cueFault, cueRootCause, cueFix) {
		types = slices.DeleteFunc(types, func(t memory.Type) bool { return t == memory.TypeError })
	}
	return slices.MaxFunc(types, func(a, b memory.Type) int {
		return cmp.Compare(m.NoteType.scoreUnder(string(a)+"/", s.Features), m.NoteType.scoreUnder(string(b)+"/", s.Features))
	})
}

// triggerOf names the pattern that a note of a type belongs to, which autoCapture.patterns can switch off.
func triggerOf(kind memory.Type, s sentence) memory.Trigger {
	switch {
	case kind == memory.TypeDecision:
		return memory.TriggerDecision
	case kind == memory.TypeError:
		return memory.TriggerError
	case s.cues.has(cueRule):
		return memory.TriggerImportant
	case kind == memory.TypeLearning:
		return memory.TriggerLearning
	case s.cues.has(cueAccomplished):
		return memory.TriggerImplementation
	}
	return memory.TriggerCode
}

// saysNoMoreThan reports whether the turn holds nothing worth finding beyond its notes.
func (t *turn) saysNoMoreThan(notes []Note) bool {
	const longestAside = 80 // characters of a prompt that a note does not have
	var noted strings.Builder
	for _, note := range notes {
		noted.WriteString(note.Text + " ")
	}
	have := words(noted.String())
	unnoted := func(d *document) (contentWords, chars int) {
		for i := range d.blocks {
			for _, s := range d.blocks[i].sentences {
				rest := slices.DeleteFunc(words(s.text), func(word string) bool { return slices.Contains(have, word) })
				if n := countContentWords(rest); n > 0 && !s.filler() {
					contentWords, chars = contentWords+n, chars+len(s.text)
				}
			}
		}
		return contentWords, chars
	}
	inReply, _ := unnoted(&t.reply)
	earlier, _ := unnoted(&t.concluded)
	_, inPrompt := unnoted(&t.prompt)
	return inReply+earlier == 0 && inPrompt <= longestAside && t.reply.codeLines+t.prompt.codeLines == 0 && len(t.plan.blocks) == 0
}
