package extract

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// What [Model.User] asks of a span of the user's. An order for the task at hand is neither.
const (
	UserRule = "rule" // it holds for other tasks too
	UserFact = "fact" // it is a rule, or says how the project is or is to be
)

// Kinds of phrase that say how far an instruction reaches.
const (
	saysStanding = iota
	saysPreference
	saysHabit
	saysObjection
	saysProhibition
	saysWhenever
	saysWorkflow
	saysMomentary
	saysEverywhere
)

var reachWords = phraseMatcher{lists: []phraseList{
	saysStanding: `standing: from now on, going forward, in future, in the future, for future reference, as a rule, by convention, by default, henceforth, from here on, next time, ever/again $
	^remember, keep in mind, ^rule/convention/policy, rule/convention/policy/standard is/here, ^always/never, you/we/i/please/should/must/to always/never, off limits, in general
	ab jetzt/sofort/heute, von nun/jetzt an, in zukunft, kuenftig/zukuenftig/grundsaetzlich/niemals/generell/stets/tabu, ^immer/nie, bitte ~ immer/nie, merk/merke dir, denk/denke daran/dran`,
	saysPreference:  `preference: i/we ~ prefer/like/love/hate/dislike, ^prefer/avoid, i'd/would rather, i/we ~ want/expect, not a fan, annoys/annoying/bugs me, ich/wir ~ bevorzuge/bevorzugen/mag/hasse/moechte/will, lieber, ^vermeide`,
	saysHabit:       `habit: ^we/wir, we don't/dont/use/only/never/always, this/our repo/project/codebase/team/repository, ^our, here $, in diesem/unserem projekt/repo/team, bei uns`,
	saysObjection:   `objection: ^no/nope/wrong/incorrect/nein/nee/falsch $, i told you, i said, you keep, ^stop/quit, please stop, not how, that's/is wrong, hoer/hoere auf`,
	saysProhibition: `prohibition: ^don't/dont/never/no/kein/keine, ^do not, please don't/dont, shouldn't/mustn't, should/must not, bitte kein/keine/keinen/nicht, leave ~ alone`,
	saysWhenever:    `whenever: whenever, when/before/after/if you, before/after committing/commiting, every/each/any time, every/each/all/any, before/after/when ~ committing/pushing/merging/adding/writing/editing, unless i, without asking, jedes mal, jedem/jeder/alle, bevor/wenn du`,
	saysWorkflow: `workflow: commit/commits/committing/push/pushing/pr/prs/branch/branches/merge/rebase/squash/force/amend/review/changelog/comments/docstrings/tests/lint/linter/formatter
	ask/asking/answers/replies/summaries/explanations/emoji/emojis/spelling/style/naming/names/dependencies/dependency/messages/descriptions/tabs/indentation`,
	saysMomentary: `momentary: never mind, don't/dont worry/bother/forget/know/understand/think/see, for now/today, this time/once, right now, just yet, yet $, today/tonight
	this task/pr/commit/branch/ticket/change/session/turn/step/fix/run/one/round/refactor/migration, for the moment, until we/i/it/this, vorerst/erstmal/diesmal/heute, noch nicht, fuer diese/diesen/dieses aufgabe/pr/commit/ticket
	while you/you're/doing ~ this/that/it, option/approach/variant a/b/c/#, the former/latter, the first/second/third/other one/option/approach`,
	saysEverywhere: `everywhere: in/across all/every/any/each repos/repo/projects/project/repositories/repository/codebases/codebase, across repos/projects/repositories/codebases, ^globally
	^for every/each/any/all repo/repos/project/projects $, in/for/across all my ~ repos/projects/repositories
	all/every/any/each/across ~ my repos/projects/repositories/codebases, regardless of ~ project/repo, no matter ~ project/repo, whatever/whichever ~ project/repo
	in/fuer allen/jedem/alle ~ projekten/projekt/projekte/repos/repo, projektuebergreifend`,
}}

// UserSpans returns all that could be a note in the user's words, each described for [Model.User].
func (m Model) UserSpans(x memory.Exchange) []Span { return m.read(x, "").userSpans() }

func (t *turn) userSpans() []Span {
	spans := t.prompt.userSpans(false)
	for _, statement := range t.statements {
		if !strings.Contains(statement, answerMark) {
			refusal := parse(statement)
			spans = append(spans, refusal.userSpans(true)...)
		}
	}
	return spans
}

func (d *document) userSpans(refusing bool) []Span {
	var spans []Span
	for _, i := range d.typedBlocks() {
		b := &d.blocks[i]
		var around cueSet // what the rest of the block says of its reach
		for _, s := range b.sentences {
			around |= reachWords.listsIn(s.words)
		}
		for j, s := range b.sentences {
			if s.dictates() {
				break
			}
			add := func(prose string, to int, part bool) {
				said := newSentence(withoutPreamble(prose))
				note, ok := b.finished(capitalized(said.text), to)
				span := Span{Text: note, Origin: FromUser, doc: d, block: i, from: j, to: to, all: said}
				enough := said.contentWords > 0 && (len(said.words) > 2 || said.instructs() && span.isListedRule()) || len(said.words) > 3 && span.isListedRule()
				if ok && enough && said.opensAlone() && !mostlyQuoted(prose) {
					span.Features = span.describeTyped(around, part, refusing)
					spans = append(spans, span)
				}
			}
			if next := j + 1; s.complains() {
				if next < len(b.sentences) && reachWords.listsIn(b.sentences[next].words).has(saysObjection, saysProhibition) {
					add(s.joined(b.sentences[next]).text, next+1, false)
					continue
				}
				if countOf(s.words, "keep") == 0 { // by itself it would read as an order to go on
					continue
				}
			}
			add(s.text, j+1, false)
			for _, clause := range clauses(s.text) {
				add(clause, j+1, true)
			}
			if j+1 < len(b.sentences) && (b.sentences[j+1].refersBack() || b.sentences[j+1].explains()) && !b.sentences[j+1].asks() {
				add(s.joined(b.sentences[j+1]).text, j+2, false)
			}
		}
	}
	return spans
}

// complains reports whether the sentence tells what the agent does, and not what it should: "You always push to main."
func (s sentence) complains() bool {
	at := slices.Index(s.words, "you")
	habit := at >= 0 && at+2 < len(s.words) && (at == 0 || s.words[at-1] == pause || oneOf(s.words[at-1], "do/and/but")) && oneOf(s.words[at+1], "always/never/keep/constantly")
	return habit && !oneOf(s.words[at+2], "have/need/must/should") && countOf(s.words, "stop/don't/dont/please") == 0
}

// isListedRule reports whether the span is an item under a lead-in such as "A few rules for this repo:".
func (s Span) isListedRule() bool {
	b := &s.doc.blocks[s.block]
	if b.form != formItem || b.parent < 0 || s.from > 0 || s.all.asks() || len(s.doc.blocks[b.parent].sentences) == 0 {
		return false
	}
	leadIn := s.doc.blocks[b.parent].sentences
	said := leadIn[len(leadIn)-1].words
	at := slices.IndexFunc(said, func(word string) bool { return oneOf(word, "rules/conventions/guidelines/preferences/regeln") })
	const plain = "a/few/some/my/our/the/these/two/three/house/ground/project/repo/general/coding/team/please/follow/remember/here/are/ein/paar/meine/unsere"
	return at >= 0 && countOf(said[:at], plain) == at && countOf(said[at:], "for/fuer") <= countOf(said[at:], "repo/repository/project/codebase/you/projekt")
}

// holdsEverywhere reports whether the user gives a rule for all their projects, and not for all the projects of this one.
func (s Span) holdsEverywhere() bool {
	b := &s.doc.blocks[s.block]
	if b.form == formItem && b.parent >= 0 && slices.ContainsFunc(s.doc.blocks[b.parent].sentences, sentence.meansAllProjects) {
		return true
	}
	if next := s.from + 1; next < len(b.sentences) && b.sentences[next].refersBack() { // "That goes for all my repos."
		return b.sentences[s.from].meansAllProjects() || newSentence(strings.Join(b.sentences[next].words[1:], " ")).meansAllProjects()
	}
	return s.all.meansAllProjects()
}

func (s sentence) meansAllProjects() bool {
	local := countOf(s.words, "this/here/under/within/inside/monorepo/solution/workspace/unlike/diesem/hier/unter") > 0 && !strings.Contains(strings.ToLower(s.text), "not just")
	return !local && reachWords.listsIn(s.words).has(saysEverywhere)
}

// clauses returns what follows each joint of a sentence, since people put a rule behind a task: "fix it, and never force-push".
// What comes before a joint is not offered: it could lose the exception that follows.
func clauses(prose string) []string {
	const most = 4
	var found []string
	for _, joint := range [...]string{", and ", " and please ", " and always ", " and never ", " and don't ", " and dont ", ", but ", ", also ", " btw ", "; ", " - ", " — ", ", und ", " und bitte "} {
		before, _, ok := strings.Cut(prose, joint)
		// A sentence that is a rule from its start stays whole.
		if ok && len(found) < most && !reachWords.listsIn(maskedWords(before)).has(saysStanding, saysPreference, saysProhibition) && strings.Count(before, "`")%2 == 0 && strings.Count(before, "(") == strings.Count(before, ")") {
			rest := strings.TrimLeft(prose[len(before):], ",;-— ")
			found = append(found, strings.TrimPrefix(strings.TrimPrefix(rest, "and "), "btw "))
		}
	}
	return found
}

var announcesRule = phraseMatcher{lists: []phraseList{`^from now/here on, ^going forward ;, ^in future ;, ^ab jetzt/sofort, ^don't/dont use ~ anymore`}}

// couldBeRule wants the more of the model the less a span says of its own reach. A mistake costs most here: a rule is given as an instruction.
func (s Span) couldBeRule(probability float64) bool {
	const ifAnnounced, ifCommanded, ifStanding, ifHinted, ifUnmarked = 0.05, 0.25, 0.5, 0.55, 0.75
	const long = 200
	reach := reachWords.listsIn(s.all.words)
	switch {
	case s.all.wonders():
		return false
	case announcesRule.listsIn(s.all.words) != 0 || commands(s.all.words[:min(3, len(s.all.words))]) && oneOf(s.all.words[0], "always/never"):
		return probability >= ifAnnounced
	case commands(s.all.words), s.all.words[0] == "you" && oneOf(s.all.words[1], "should/must") && commands(s.all.words[2:]):
		return probability >= ifCommanded
	case s.all.cues.has(cueHedge):
		return false
	case reach.has(saysStanding, saysEverywhere):
		return probability >= ifStanding
	case s.all.cues.has(cueDecided) || s.all.suggests() || s.all.narrates() || s.all.describes() || len(s.Text) > long:
		return false
	case reach.has(saysPreference, saysHabit, saysObjection, saysProhibition, saysWhenever), reach.has(saysWorkflow) && !s.all.ordersWork():
		return probability >= ifHinted
	}
	return probability >= ifUnmarked && !s.all.wantsAnswer()
}

// suggests reports whether the sentence opens as a suggestion for the work at hand does.
func (s sentence) suggests() bool {
	return s.words[0] == "let's" || oneOf(s.words[0], "can/could") && s.words[1] == "we" || s.words[0] == "we" && s.words[1] == "could"
}

// instructs reports whether the sentence opens as a standing instruction does. That is enough where a person asks to have it kept.
func (s sentence) instructs() bool {
	return len(s.words) > 1 && !s.asks() && !reachWords.listsIn(s.words).has(saysMomentary) &&
		(commands(append(slices.Clone(s.words[:2]), pause)) || oneOf(s.words[0], "don't/dont/use/avoid/prefer") || s.words[0] == "do" && s.words[1] == "not")
}

// describes reports whether the sentence only says how something is, as "Backups are stored in S3" does. That is a fact, and no instruction.
func (s sentence) describes() bool {
	const subject = 4
	return countOf(s.words[:min(len(s.words), subject+1)], "is/are") > 0 && !s.cues.has(cueRule, cueObligation, cueNegation) &&
		countOf(s.words, "always/only/never/should/fine/ok/okay/allowed/we/our/i/you") == 0 && !reachWords.listsIn(s.words).has(saysWorkflow)
}

// corrects reports whether the sentence opens as a correction does. Unless it is a rule, it is about the step at hand.
func (s sentence) corrects() bool {
	return s.forbids() || oneOf(s.words[0], "stop/forget") || oneOf(s.words[0], "keep/use/leave/put") && oneOf(s.words[1], "the/it/that/this")
}

// narrates reports whether the speaker says what they are doing.
func (s sentence) narrates() bool {
	return len(s.words) > 1 && oneOf(s.words[0], "i'm/im") && strings.HasSuffix(s.words[1], "ing")
}

// wantsAnswer reports whether the user asks to be told or shown something.
func (s sentence) wantsAnswer() bool { return requestWords.listsIn(s.words).has(asksForAnswer) }

// couldBeFact leaves out questions, guesses, requests for work and what the user is doing.
func (s Span) couldBeFact(probability float64) bool {
	said := s.all
	if !said.firm() || said.wonders() || said.narrates() || said.corrects() || said.wantsAnswer() {
		return false
	}
	if said.contentWords < leastContentWords || said.ordersWork() || countOf(said.words[:min(3, len(said.words))], "need/needs/try") > 0 && oneOf(said.words[0], "we/let's") {
		return false
	}
	steers := said.cues.has(cueDecided, cueChoice) || reachWords.listsIn(said.words).has(saysWorkflow, saysProhibition, saysStanding)
	return steers || probability >= plainFactThreshold
}

// forOneTask reports whether the user has confined a span to the task at hand, in it or in the sentence before.
func (s Span) forOneTask() bool {
	reach := reachWords.listsIn(s.all.words)
	if reach.has(saysMomentary) {
		return !strings.Contains(strings.ToLower(s.Text), "not just")
	}
	b := &s.doc.blocks[s.block]
	confines := func(other sentence) bool {
		return reachWords.listsIn(other.words).has(saysMomentary) && other.contentWords < leastContentWords
	}
	return reachWords.listsIn(b.sentences[s.from].words).has(saysMomentary) && !reach.has(saysStanding) ||
		slices.ContainsFunc(b.sentences, confines) || b.parent >= 0 && slices.ContainsFunc(s.doc.blocks[b.parent].sentences, confines)
}

// answerMark joins a question of the agent's to the user's answer in [memory.Exchange.Statements].
const answerMark = " → "

// answer returns the note of what the user chose when asked, unless they only said whether to go on.
func answer(statement string) (string, bool) {
	question, chosen, ok := strings.Cut(text.Plain(statement), answerMark)
	label, _, _ := strings.Cut(chosen, " (")
	if !ok || cuesOf(maskedWords(question)).has(cueErrand, cueHandover) && len(strings.Fields(label)) < 4 {
		return "", false
	}
	note := question + answerMark + withFullStop(strings.TrimSuffix(chosen, " (Recommended)"))
	if text.Length(note) > memory.MaxNoteChars {
		note = question + answerMark + withFullStop(label)
	}
	return note, text.Length(note) <= memory.MaxNoteChars
}
