package extract

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// maxHandoverPart bounds each part of a hand-over, in characters. A task of one sentence may be as long as a note.
const maxHandoverPart = 200

// handover returns what a later session needs of this turn if it is among the last.
func (t *turn) handover(x memory.Exchange) memory.Handover {
	h := memory.Handover{Open: t.reply.stillToDo(), Commit: text.Clip(text.Plain(x.Commit), maxHandoverPart/2)}
	task, setsTerms := t.task(x)
	h.Remark = setsTerms
	if task.text != "" {
		h.Task = strings.TrimRight(task.text, ": ")
		asks := requestWords.listsIn(task.words)
		h.Question = task.asks() && !oneOf(task.words[0], "can/could/would/will/kannst/koenntest") || asks.has(asksForAnswer)
		h.Remark = !asks.has(asksForWork) || asks.has(asksForAnswer)
		h.Begins = !h.Remark && countOf(task.words[:min(len(task.words), 4)], "add/implement/build/create/write/refactor/migrate/baue/implementiere") > 0
	}
	if n := len(t.plan.blocks); n > 0 && t.plan.blocks[0].form == formHeading && t.plan.blocks[0].sentences[0].contentWords >= leastContentWords {
		h.Task, h.Question, h.Remark, h.Begins = text.Clip(t.plan.blocks[0].text, maxHandoverPart), false, false, true
	}
	return h
}

// task looks for what is wanted behind the user's rules, prohibitions and statements to remember, and reports whether any came first.
func (t *turn) task(x memory.Exchange) (task sentence, setsTerms bool) {
	notes := t.userNotes()
	isRule := func(s sentence) bool {
		return slices.ContainsFunc(notes, func(n Note) bool { return n.Type == memory.TypeRule && n.quotes(s) })
	}
	isStatement := func(s sentence) bool {
		return x.Remember && !s.asks() && !s.ordersWork() && requestWords.listsIn(s.words) == 0
	}
	task, setsTerms = t.prompt.task(func(s sentence) bool { return isRule(s) || isStatement(s) || s.forbids() })
	actedOn := x.UsedTools || t.reply.size > shortReply
	if task.text == "" && setsTerms && actedOn && !x.Remember { // "Don't show the banner on phones" was the task
		task, _ = t.prompt.task(func(sentence) bool { return false })
	}
	return task, setsTerms
}

func (n Note) quotes(s sentence) bool {
	return strings.Contains(strings.ToLower(n.Text), strings.ToLower(strings.TrimRight(s.text, ".!:")))
}

func (s sentence) forbids() bool { return forbiddingWords.listsIn(s.words) != 0 }

var forbiddingWords = phraseMatcher{lists: []phraseList{`^don't/dont/never, ^do not, ^please don't/dont/never, ^please do not`}}

// task returns the first typed sentences that say what is wanted, and whether it passed over an aside to get there.
// A prompt such as "yes, do that and commit" has none.
func (d *document) task(isAside func(sentence) bool) (said sentence, passed bool) {
	for _, i := range d.typedBlocks() {
		for _, s := range d.blocks[i].sentences {
			if said.text == "" {
				s = newSentence(withoutPreamble(s.text))
				if first, rest, _ := strings.Cut(s.text, " "); passed && oneOf(strings.ToLower(strings.TrimSuffix(first, ",")), "now/then/jetzt/dann") {
					s = newSentence(capitalized(rest)) // it follows on from the aside, and not from earlier work
				}
				if len(s.words) > 0 && isAside(s) {
					passed = true
				} else if s.contentWords >= 2 && (s.opensAlone() || s.asks() && !s.refersBack()) && text.Length(s.text) <= memory.MaxNoteChars {
					said = s
				}
				continue
			}
			if text.Length(said.text+s.text) >= maxHandoverPart || s.pointsBack() {
				break
			}
			said = said.joined(s)
		}
		if said.text != "" {
			break
		}
	}
	if said.contentWords < leastContentWords || said.followsUp() {
		return sentence{}, passed
	}
	return said, passed
}

// followsUp reports whether a request leans on the conversation, or is a chore or a pasted command, so that an earlier one says what the work is.
func (s sentence) followsUp() bool {
	opening := s.words[:min(len(s.words), 6)]
	leans := countOf(opening, "now/it/this/these/those/them") > 0 || countOf(s.words, "suggestions/suggestion/option/options/comments/feedback/b") > 0
	return leans && s.contentWords < 2*leastContentWords ||
		countOf(opening, "also/too/again/instead/more/continue/resume/looks/commit/commits/pr/push/rebase") > 0 || s.pointsBack() || s.isCommand()
}

func (s sentence) pointsBack() bool {
	return requestWords.listsIn(s.words).has(asksOfEarlier) || leaningWords.listsIn(s.words) != 0
}

// isCommand reports whether the text is a command line, and not a request that names one.
func (s sentence) isCommand() bool {
	first, _, _ := strings.Cut(s.text, " ")
	return strings.Contains(s.text, "<<") || strings.Contains(first, "=") || strings.Contains(s.text, " --") && !requestWords.listsIn(s.words).has(asksForWork)
}

// What a prompt asks for.
const (
	asksForWork = iota
	asksForAnswer
	asksOfEarlier
)

var requestWords = phraseMatcher{lists: []phraseList{
	asksForWork: `please/let's/lets/bitte, ^lass, can/could/would/will you/we, i'd/i/we ~ like/want/need to/you/us/a/an/your, we should/must, ^help, kannst/koenntest du, wir muessen/sollten/brauchen
	^add/fix/implement/write/create/make/build/refactor/find/update/upgrade/bump/change/remove/delete/drop/replace/rename/move/migrate/port/convert/switch/split/extract
	^review/investigate/debug/set/speed/improve/optimize/support/enable/disable/document/test/handle/clean/rewrite/simplify/baue/implementiere/behebe/aendere/schreibe/entferne`,
	asksForAnswer: `give/show/tell/write me, ^show/tell/explain/zeig/erklaere, you/please explain`,
	asksOfEarlier: `do/fix/write/add/change/make/put/move/apply/try ~ it/this/that/them/those to/into/in/as/with/and, do/fix/change/make/apply/try that/it, as you/you've, the above`,
}}

// openWords announce work that is left.
var openWords = phraseMatcher{lists: []phraseList{`^todo/remaining/outstanding $, next/remaining step/steps/work/task/tasks/items, still/left to do/be
	still need/needs/needed/missing/failing/fails/fail/open/pending, not yet, haven't/hasn't ~ yet, ^not done/implemented, naechste/naechster schritt/schritte, noch offen/zu/nicht, fehlt/fehlen noch`,
}}

// toDoLabels mark work that is left so plainly that it belongs to the hand-over, and is no note.
var toDoLabels = phraseMatcher{lists: []phraseList{`^todo/remaining/outstanding $, ^still/left to do, ^remaining step/steps/work/task/tasks/items $, ^noch offen $, ^noch zu tun`}}

// stillToDo returns the last sentence in which a reply says what is left, with the first item if it heads a list.
func (d *document) stillToDo() string {
	for i := len(d.blocks) - 1; i >= 0; i-- {
		b := &d.blocks[i]
		if b.form != formHeading && !d.isOwnProse(i) {
			continue
		}
		for _, s := range b.sentences {
			if openWords.listsIn(s.words) == 0 || s.asks() || s.cues.has(cueOffer, cueSupposition) || countOf(s.words, "no/nothing/none/keine") > 0 {
				continue
			}
			if (b.form == formHeading || b.leadsIn()) && i+1 < len(d.blocks) && d.blocks[i+1].form == formItem {
				s = d.blocks[i+1].sentences[0]
			} else if label, rest, ok := strings.Cut(s.text, ": "); ok && newSentence(label).contentWords < 2 {
				s = newSentence(rest)
			}
			if s.contentWords >= 2 && s.opensAlone() && !s.asks() && !s.cues.has(cueHedge) && !strings.HasSuffix(s.text, ":") && text.Length(s.text) <= maxHandoverPart {
				return withFullStop(s.text)
			}
		}
	}
	return ""
}
