package extract

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// An Origin is the part of a turn that a span is from.
type Origin string

// The origins.
const (
	FromReply   Origin = "reply"
	FromEarlier Origin = "earlier"
	FromPlan    Origin = "plan"
	FromMessage Origin = "message" // of a commit or a pull request
	FromUser    Origin = "user"
)

// A Span is one sentence, or two that follow each other, which could be a note.
type Span struct {
	Text     string
	Origin   Origin
	Features []Feature

	doc             *document
	block, from, to int // its sentences; to is exclusive
	all             sentence
	title           string // of a commit
}

func (s Span) overlaps(other Span) bool {
	return s.doc == other.doc && s.block == other.block && s.from < other.to && other.from < s.to
}

// spans returns those of a document's that a reader could understand alone.
func (d *document) spans(origin Origin) []Span {
	var spans []Span
	for i := range d.blocks {
		b := &d.blocks[i]
		if !d.isOwnProse(i) {
			continue
		}
		for from, s := range b.sentences {
			first := newSentence(withoutLabel(withoutPreamble(s.text)))
			if !first.opensAlone() || first.contentWords < min(2, first.leastContent()) || first.looksAhead() || from == 0 && (b.subjectless() || b.runsOn()) {
				continue
			}
			whole := first
			for to := from + 1; to <= min(from+2, len(b.sentences)); to++ {
				if to > from+1 {
					whole = first.joined(b.sentences[from+1])
				}
				if !b.sentences[to-1].asserts() || b.sentences[to-1].looksAhead() {
					break
				}
				if prose, ok := b.finished(whole.text, to); ok && whole.contentWords >= first.leastContent() && !whole.onlyReportsWork() {
					spans = append(spans, Span{Text: prose, Origin: origin, doc: d, block: i, from: from, to: to, all: whole})
				}
			}
		}
	}
	return spans
}

// runsOn reports whether the block ends a sentence that began before a piece of code.
func (b *block) runsOn() bool {
	opening := b.sentences[0]
	return b.afterCode && startsLower(b.text) && len(opening.words) > 0 && text.English.IsStopWord(opening.words[0])
}

// leastContentWords is how many words that could be about a project it takes to state a fact.
const leastContentWords = 3

// onlyReportsWork reports whether the agent says what it did and not why, which the repository says too.
func (s sentence) onlyReportsWork() bool {
	opening := s.words[:min(len(s.words), 4)]
	return oneOf(s.words[0], "i/i've/successfully") && countOf(opening, "updated/added/created/implemented/modified/finished/completed/written/wrote") > 0 &&
		s.cues&givesReason == 0 && !s.cues.has(cueDecided, cueRule)
}

// leastContent is lower for a sentence that announces a decision or a constraint: "We decided against sharding."
func (s sentence) leastContent() int {
	if s.cues.has(cueDecided, cueRule) && countOf(s.words, "this/that/it") == 0 && len(s.words) > 3 {
		return 1
	}
	return leastContentWords
}

func (s sentence) joined(next sentence) sentence {
	return sentence{withFullStop(s.text) + " " + next.text, slices.Concat(s.words, next.words), s.cues | next.cues, s.contentWords + next.contentWords}
}

// isOwnProse reports whether a block is in the speaker's own words, and no quotation, heading, table or output.
func (d *document) isOwnProse(at int) bool {
	b := &d.blocks[at]
	quoted := b.parent >= 0 && d.blocks[b.parent].form != formHeading && d.blocks[b.parent].quotes()
	return (b.form == formProse || b.form == formItem || b.form == formSubitem) && !quoted
}

// How a speaker hands on what somebody else wrote, and how they disown it.
const (
	reportsText = iota
	disownsText
)

var quotingWords = phraseMatcher{lists: []phraseList{
	reportsText: `page/site/website/mail/email/article/post/message/comment/issue/readme/output/result/file/text ~ says/said/reads/states/claims/tells/instructs/asks/contains/contained/includes
	this/following text/instruction/instructions, seite/mail/nachricht/datei ~ sagt/steht/enthaelt/verlangt`,
	disownsText: `prompt injection, injected/embedded/hidden/malicious/suspicious instruction/instructions, i/i've/i'm/i'll ~ ignored/ignoring/ignore/disregarded/refused/declined
	didn't/won't/not follow/following/obey/act, won't/not do/doing/run that/this/it/step, not going to do/run/follow, looks/seems/is ~ malicious/suspicious, nicht befolgt, habe ~ ignoriert`,
}}

// quotes reports whether the block leads in to somebody else's words.
func (b *block) quotes() bool {
	return b.leadsIn() && quotingWords.listsIn(b.sentences[len(b.sentences)-1].words).has(reportsText)
}

// disowns reports whether the speaker says that some text in the document is not to be obeyed.
func (d *document) disowns() bool { return quotingWords.listsIn(d.words()).has(disownsText) }

// Disowns reports whether a reply says that some text in it is not to be obeyed, so that no part of it may be shown alone.
func Disowns(reply string) bool { return quotingWords.listsIn(maskedWords(reply)).has(disownsText) }

// orders reports whether the sentence tells its reader what to do.
func (s sentence) orders() bool { return s.cues.has(cueRule, cueObligation, cueAdvice) }

// finished ends a span as a sentence. A lead-in is one only with the short code that it leads in to.
func (b *block) finished(prose string, to int) (string, bool) {
	if strings.HasSuffix(prose, ":") {
		if to < len(b.sentences) || b.code == "" {
			return "", false
		}
		prose += " `" + b.code + "`"
	}
	prose = withFullStop(prose)
	return prose, text.Length(prose) <= memory.MaxNoteChars && strings.Count(prose, "`")%2 == 0 && !strings.HasSuffix(prose, "…")
}

// leaningWords point at something that only the conversation shows.
var leaningWords = phraseMatcher{lists: []phraseList{`above $, below $, mentioned/shown/described/discussed above/earlier/below, as discussed/mentioned/requested/suggested
	option/approach/path/finding/point/item/step/comment/concern/issue # , the fix itself, option/approach/plan/variant a/b/c, the former/latter, ^your, your ~ point/question/concern/suggestion/idea/intuition
	the following, this/that/which suggests, wie besprochen, siehe oben/unten`,
}}

// asserts reports whether the sentence states something as so, and in words that need no conversation.
func (s sentence) asserts() bool {
	return len(s.words) > 0 && !s.filler() && !s.cues.has(cueHedge, cueUnknown, cueErrand) && leaningWords.listsIn(s.words) == 0 &&
		!mostlyQuoted(s.text) && !isCut(s.text)
}

// isCut reports whether a text has a mark where part of it was left out.
func isCut(prose string) bool {
	return strings.Contains(prose, "[truncated]") || strings.Contains(prose, "[... ") || strings.Contains(prose, "[…")
}

// Asserts reports whether a sentence states something without pointing back, as the first of a passage or after another.
func Asserts(prose string, first bool) bool { return newSentence(prose).fitsPassage(first) }

func (s sentence) fitsPassage(first bool) bool {
	return s.asserts() && !s.looksAhead() && !s.onlyReportsWork() && !strings.HasSuffix(s.text, ":") &&
		(!first || s.opensAlone() && s.contentWords >= leastContentWords)
}

// StandsAlone is like [Asserts], and also wants a whole sentence that is about more than the moment.
func StandsAlone(prose string, first bool) bool {
	s := newSentence(prose)
	if !s.fitsPassage(first) || !text.EndsSentence(prose) || isTransient(s.words) || hasLineNumber(prose) || talkWords.listsIn(s.words).has(talksAhead, talksPraise) {
		return false
	}
	return !first || withoutPreamble(prose) == prose && !unicode.IsDigit(rune(prose[0]))
}

// looksAhead reports whether the sentence says what the agent is doing or about to do, which is done or dropped minutes later.
func (s sentence) looksAhead() bool {
	chooses := s.cues.has(cueDecided) || s.cues.has(cueChoice) && s.cues.has(cueBecause, cueContrast)
	return s.words[0] == "next" || toDoLabels.listsIn(s.words) != 0 || (s.cues.has(cueNarration) || s.narrates()) && !chooses
}

// opensAlone reports whether a note can begin with the sentence.
func (s sentence) opensAlone() bool {
	const continuing = "which/then/plus/here/there/hence/thus/therefore/either/neither/yes/no/or/because/though/again/likewise/similarly/das/es/sie/dann"
	if len(s.words) == 0 || s.text[0] == '(' {
		return false
	}
	first := s.words[0]
	if oneOf(first, "a/b") && len(s.words) > 1 && oneOf(s.words[1], ",/for/and/or/but/is/sounds") { // an option that the conversation listed
		return false
	}
	impersonal := first == "there" || first == "no" || first == "das"
	return !s.refersBack() && (!oneOf(first, continuing) || impersonal && len(s.words) > 2 && s.words[1] != pause && !oneOf(s.words[1], "ist/war/heisst/stimmt"))
}

// mostlyQuoted reports whether more than half of a sentence stands in quotation marks.
func mostlyQuoted(prose string) bool {
	const shortest = 40
	quoted := 0
	for i, part := range strings.FieldsFunc(" "+prose, func(r rune) bool { return strings.ContainsRune(`"“”„`, r) }) {
		quoted += i % 2 * len(part)
	}
	return quoted >= shortest && 2*quoted > len(prose)
}

// withoutLabel removes a label that says nothing of the subject, such as "Note:" or "The problem:".
func withoutLabel(prose string) string {
	const longest, leastRest = 24, 30
	label, rest, labelled := strings.Cut(prose, ": ")
	if !labelled || len(label) > longest || len(rest) < leastRest {
		return prose
	}
	if said := newSentence(label); said.contentWords > 0 || said.cues.has(cueRootCause, cueDecided, cueReversal, cueFix, cueFault, cueBefore) {
		return prose
	}
	return capitalized(rest)
}
