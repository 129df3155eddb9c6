package extract

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// A statement is a sentence that is worth keeping for what it says, however short its turn.
type statement struct {
	trigger         memory.Trigger
	what            string // in words, for the reason
	block, sentence int
}

// shortReply is the length up to which a constraint or a discovery is enough to keep a reply.
// In longer ones such words are commonplace, and the model judges better.
const shortReply = 500

// findStatements finds where the assistant explicitly states a decision, a root cause, a reversal or,
// in a short text, a constraint or a discovery.
func (d *document) findStatements() []statement {
	var found []statement
	for i := range d.blocks {
		p := &d.blocks[i]
		if p.form == formQuote || p.form == formFenced || p.form == formHeading || p.form == formRow {
			continue
		}
		for j, s := range p.sentences {
			said := s.cues
			if j == 0 {
				said |= d.announced(i)
			} else if p.sentences[j-1].announces() {
				said |= p.sentences[j-1].cues & announceable
			}
			if trigger, what := s.states(said, d.size <= shortReply); trigger != "" {
				found = append(found, statement{trigger, what, i, j})
			}
		}
	}
	return found
}

// outright reports whether a statement opens with its announcement, or gives its grounds.
func (d *document) outright(st statement) bool {
	const opening = 5 // words
	s := d.blocks[st.block].sentences[st.sentence]
	return s.cues.has(cueBecause, cueReversal) ||
		s.text[0] != '(' && cuesOf(s.words[:min(len(s.words), opening)])&announceable != 0 && s.contentWords >= 2
}

// announceable are the cues that a heading or a pointer lends to the sentence after it.
const announceable cueSet = 1<<cueRootCause | 1<<cueDecided

// announced returns what the heading or pointer before a block says that it holds.
func (d *document) announced(block int) cueSet {
	if block == 0 || d.blocks[block-1].form == formItem {
		return 0
	}
	before := &d.blocks[block-1]
	if last := before.sentences[len(before.sentences)-1]; last.announces() {
		return last.cues & announceable
	}
	return 0
}

// announces reports whether the sentence only points ahead, as "I found the root cause." does.
func (s sentence) announces() bool {
	return s.cues&announceable != 0 && !s.cues.has(cueUnknown) && !s.asks() && s.contentWords == 0
}

func (s sentence) firm() bool {
	return !s.asks() && !s.cues.has(cueHedge, cueSupposition, cueUnknown, cueOffer)
}

func (s sentence) states(said cueSet, short bool) (trigger memory.Trigger, what string) {
	if !s.firm() || s.filler() || s.contentWords < 2 && countOf(s.words, "this/that/it") > 0 {
		return "", ""
	}
	nextStep := said.has(cueNarration) && (said.has(cueTests, cueHandover) || oneOf(s.words[0], "now/first/next/then/jetzt/zuerst") || slices.Contains(s.words, "commit"))
	routine := said.has(cueErrand) || said.has(cueTidying) && !said.has(cueRule)
	switch {
	case said.has(cueReversal) && (s.contentWords > 1 || len(s.words) > 5):
		return memory.TriggerLearning, "a correction of an earlier claim"
	case said.has(cueRootCause) && !said.has(cueErrand) && (short || !said.has(cueFuture, cueProposal)):
		return memory.TriggerError, "a root cause"
	case said.has(cueDecided) && (!routine || said.has(cueBecause) && !said.has(cueErrand)):
		return memory.TriggerDecision, "a decision"
	case !short || routine:
		return "", ""
	case said.has(cueChoice) && said.has(cueBecause, cueContrast) && !said.has(cueProposal) && !nextStep:
		return memory.TriggerDecision, "a decision"
	case said.has(cueDiscovery) && !said.has(cueNarration):
		return memory.TriggerLearning, "something learned"
	case said.has(cueRule) && !said.has(cueProposal, cueNarration):
		return memory.TriggerImportant, "a constraint"
	case said.has(cueFault) && said.has(cueBecause) && said.has(cueBefore, cueNegation) && !said.has(cueProposal, cueNarration, cueOpinion):
		return memory.TriggerError, "a root cause"
	}
	return "", ""
}

// conclusions returns the sentences of mid-turn text that state a decision or a cause,
// each with the neighbour that it needs to be understood. Narration gives "".
func (d *document) conclusions() string {
	var kept []string
	for _, st := range d.statements {
		sentences := d.blocks[st.block].sentences
		// Mid-turn, what "must" happen is the next step, and no constraint.
		if st.trigger == memory.TriggerImportant {
			continue
		}
		from, to := st.sentence, st.sentence+1
		if from > 0 && !sentences[from-1].filler() && sentences[from].cues.has(cueBackReference, cueContrast) {
			from--
		} else if from > 0 && sentences[from-1].announces() {
			from--
		} else if before := d.blocks[max(0, st.block-1)].sentences; from == 0 && d.announced(st.block) != 0 {
			kept = append(kept, punctuated(before[len(before)-1].text, ":"))
		}
		if to < len(sentences) && sentences[to].explains() {
			to++
		}
		for _, s := range sentences[from:to] {
			if whole := withFullStop(s.text); !slices.Contains(kept, whole) {
				kept = append(kept, whole)
			}
		}
	}
	return strings.Join(kept, " ")
}

// explains reports whether the sentence carries on the reasoning of the one before it.
func (s sentence) explains() bool {
	return !s.filler() && s.firm() && !s.cues.has(cueNarration) && s.cues.has(cueBackReference, cueConsequence, cueBecause, cueFault, cueBut)
}

const maxCause = 400

// cause returns the root cause that a text states, with the sentences that carry it on.
func (d *document) cause() string {
	for _, st := range d.statements {
		if st.trigger == memory.TriggerError {
			return d.causeFrom(st.block, st.sentence)
		}
	}
	// Without the words for it, a cause is a fault and what follows from it.
	for i := range d.blocks {
		for j, s := range d.blocks[i].sentences {
			past := s.cues.has(cueBefore) && s.cues.has(cueConsequence, cueBecause)
			if (past || s.cues.has(cueConsequence, cueBecause) && s.cues.has(cueFault)) && d.cues.has(cueFault, cueFix) &&
				s.firm() && !s.cues.has(cueProposal, cueNarration, cueNow) {
				return d.causeFrom(i, j)
			}
		}
	}
	return ""
}

func (d *document) causeFrom(block, at int) string {
	sentences := d.blocks[block].sentences
	cause := withoutPreamble(sentences[at].text)
	if at > 0 && sentences[at].refersBack() && !sentences[at-1].filler() && text.Length(sentences[at-1].text+cause) < maxCause {
		cause = withoutPreamble(sentences[at-1].text) + " " + sentences[at].text
	}
	for _, s := range sentences[at+1:] {
		if !s.explains() || text.Length(cause+s.text) >= maxCause {
			break
		}
		cause += " " + s.text
	}
	if strings.HasSuffix(cause, ":") && block+1 < len(d.blocks) && d.blocks[block+1].form == formItem {
		cause += " " + d.blocks[block+1].sentences[0].text
	}
	return text.Clip(withFullStop(cause), maxCause)
}
