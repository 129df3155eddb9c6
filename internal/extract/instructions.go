package extract

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// An instruction is something that the user said and that outlasts the turn.
type instruction struct {
	text     string
	trigger  memory.Trigger
	what     string // in words, for the reason
	standing bool   // it says itself that it holds from now on
	grounded bool   // it gives its reason, or answers a question
}

func (in instruction) importance() float64 {
	switch {
	case in.standing:
		return importanceStanding
	case in.grounded:
		return importanceExplicit
	}
	return importanceAside
}

// What a user's sentence can say.
const (
	saysStanding = iota
	saysHabit
	saysObjection
	saysError // an objection that leaves no doubt
	saysPlacement
	saysDirective
	saysProhibition
	saysUniversal
	saysRecurring
	saysMomentary
)

var instructionWords = phraseMatcher{lists: []phraseList{
	saysStanding: `from now on, going forward, ^in future, in the future ; use/always/never/don't/do/please, for future reference, as a rule, by convention
	remember/sure to/you/we always/never, ^next time, ^don't/dont/not ~ ever/again, ^ever $, ^please/and/also always/never, you never/always need/have to, ^don't/dont ever, do not ever, you should/must/may always/never/only
	we should/must always/never, we always/never/only use/run/commit/push/deploy/write/keep/put/edit/merge/release/store/squash/rebase/support/allow
	^remember that, ^remember $, keep in mind, i/we prefer, ^prefer/avoid/bevorzuge/vermeide, ^only use, ^use only, i want all/every ~ new/future, i/we always/never want/like, ^rule/convention/policy $
	our/the/team ~ convention/rule/policy/standard is, must always/never
	i want/need/expect you to always/never, in future $, for/in all/any future, henceforth, from here on, ^rule of thumb, ^rule/convention/policy here ;, ^house/ground/general/new/team/project rule ;, off limits, ^default to, ueberall/immer so halten/machen
	i don't/dont ever, i'd/would rather you, i/we hate/dislike, ^regel/konvention/faustregel/grundregel ;, tabu, fuer die zukunft, standardmaessig ~ verwenden/nutzen/nehmen
	ab jetzt/sofort/heute, von nun/jetzt an, in zukunft, kuenftig/zukuenftig/grundsaetzlich/niemals, ^immer/nie, bitte ~ immer/nie/stets, merk/merke dir, denk/denke daran
	^nimm/nutze/nutz/verwende/benutze/benutz/schreib/schreibe/mach/mache/fuehre/committe/pushe/teste/antworte ~ immer/nie/stets
	muss/muessen/soll/sollen/darf/duerfen ~ immer/nie/stets, hoer/hoere auf/damit, naechstes/naechsten mal
	wir ~ immer/nie/stets/ausschliesslich, ich bevorzuge, wir bevorzugen`,

	saysHabit: `^we use/prefer/follow/deploy/release/target/support, ^actually/here/no/but/and/because we use/prefer/follow/deploy/release/target/support
	 we don't/dont use/allow/commit/support, we do not use/allow/commit/support
	this/our repo/project/codebase/team/repository uses/requires/follows, in this/our repo/project/codebase/team/repository, ^for this/our repo/project/codebase/team/repository
	in diesem/unserem projekt/repo/team/repository, bei uns`,

	saysObjection: `^no/nope/wrong/actually/incorrect $, ^actually, that's/this/that/it's ~ wrong/incorrect, that's/is not right/correct/true/how, i told you, i said
	^nein/nee/falsch/doch $, das ist ~ falsch, das stimmt ~ nicht`,

	saysError: `^wrong/incorrect/correction/falsch/korrektur ;, ^not quite ;, that's/is not right/correct/true/how, ^that's wrong/incorrect ;, i told you, ^stimmt nicht ;, ^das ist falsch ;, ^das stimmt nicht ;`,

	saysPlacement: `is/are/it's called/named/spelled/stored/kept/defined/generated/managed, go/goes/live/sit/sits in/into/under/through/next/beside, runs/run/listens on, heisst/heissen, liegt/liegen/kommt/kommen in/im/ins/unter/nach`,

	saysDirective: `^use/prefer/avoid, ^stick to, ^please use/keep/write/put/name, ^don't/dont use/mock/edit/touch/commit/push/add/put/modify/import, do not use/mock/edit/touch/commit/push/add/put/modify/import
	should/must/shouldn't be/use/go/live/stay/not, we use, belong/belongs/lives
	^nimm/nutze/nutz/verwende/benutze/benutz, bitte kein/keine/keinen/nicht, gehoert/gehoeren/muss/muessen/soll/sollen`,

	saysProhibition: `^don't/dont, ^do not, ^please don't/dont, ^please do not, ^bitte kein/keine/keinen/nicht`,

	saysUniversal: `^every/each/all/any ~ must/should/needs/need/requires/require, ^every/each/all/any ~ has/have to, ^whenever you/we, ^every/each/any time you/we
	^before/after every/each, ^jeder/jede/jedes/alle ~ muss/muessen/soll/sollen/braucht/brauchen, ^jedes mal, vor/nach jedem/jeder ~ aus/ausfuehren/laufen/pruefen, ^vor/nach jedem/jeder`,

	saysRecurring: `with/for/on/before/after/in every/each commit/pr/push/release/change/merge/deploy/edit, every/each time $, by default, bei/vor/nach jedem/jeder, grundsaetzlich/generell/stets`,

	saysMomentary: `don't/dont know/think/worry/care/see/understand/bother/forget/remember/mind/stop, i don't/dont have/need, never mind, for now, this time/once, right now, just yet, yet $, today, this branch/pr/commit
	vorerst/erstmal/diesmal/heute, immer noch/wieder, noch nicht/nie/immer`,
}}

// answerMark joins a question of the agent's to the user's answer in [memory.Exchange.Statements].
const answerMark = " → "

// instructionsIn finds what the user said, in a prompt or a statement, that outlasts the turn.
func instructionsIn(prompt *document, statements []string) []instruction {
	// A long prompt is mostly pasted material, whose rules are not the user's. Only its ends are typed.
	const typed = 1200
	found := prompt.instructions(false, prompt.size > typed)
	for _, text := range statements {
		d := parse(text)
		if answer, ok := answered(&d); ok {
			found = append(found, answer)
		} else {
			found = append(found, d.instructions(true, false)...)
		}
	}
	return found
}

// answered reads the answer to a question, unless it only says whether to go on.
func answered(d *document) (instruction, bool) {
	if len(d.blocks) == 0 {
		return instruction{}, false
	}
	var lines []string
	for _, p := range d.blocks {
		lines = append(lines, p.text)
	}
	question, answer, ok := strings.Cut(strings.Join(lines, " "), answerMark)
	answer = strings.TrimSuffix(answer, " (Recommended)")
	if !ok || cuesOf(maskedWords(question)).has(cueErrand, cueHandover) && len(strings.Fields(answer)) < 4 {
		return instruction{}, false
	}
	return instruction{question + answerMark + withFullStop(answer), memory.TriggerDecision, "an answer to a question", false, true}, true
}

func (d *document) instructions(refusing, pasted bool) []instruction {
	var found []instruction
	for i := range d.blocks {
		p := &d.blocks[i]
		if p.form == formFenced || p.form == formQuote || p.form == formHeading || p.form == formRow ||
			pasted && (p.form != formProse || i > 0 && i < len(d.blocks)-1) {
			continue
		}
		objecting := refusing
		for j, s := range p.sentences {
			says := instructionWords.listsIn(s.words)
			objecting = objecting || says.has(saysObjection, saysError)
			in := s.instructs(says, objecting, refusing)
			if in.trigger == "" {
				continue
			}
			in.text = withFullStop(capitalized(withoutPreamble(s.text)))
			if j > 0 && s.refersBack() && !p.sentences[j-1].filler() {
				in.text = withoutPreamble(p.sentences[j-1].text) + " " + withFullStop(s.text)
			}
			if j+1 < len(p.sentences) && (p.sentences[j+1].explains() || instructionWords.listsIn(p.sentences[j+1].words).has(saysRecurring)) {
				in.text += " " + withFullStop(p.sentences[j+1].text)
			}
			in.grounded = s.cues.has(cueBecause, cuePurpose)
			if len(found) == 0 || !strings.Contains(found[len(found)-1].text, s.text) {
				found = append(found, in)
			}
		}
	}
	return found
}

func (s sentence) instructs(says cueSet, objecting, refusing bool) instruction {
	const brief = 20 // words; a longer sentence is an argument rather than a rule
	const routineVerbs = "do/run/use/keep/bump/write/ask/include/mention/sign/squash/please/bitte"
	// People leave out the question mark.
	const questionWords = "can/could/would/should/why/what/how/is/are/does/did/which/where/kannst/warum/wieso/was/wie/ist"
	if s.contentWords == 0 || len(s.words) > 3*brief || s.asks() || says.has(saysMomentary) || s.cues.has(cueHedge, cueUnknown) || oneOf(s.words[0], questionWords) {
		return instruction{}
	}
	switch {
	case says.has(saysStanding) || commands(s.words) || s.endsInAlways() || s.breaksHabit() || s.ordersInGerman():
		return instruction{trigger: memory.TriggerImportant, what: "a standing instruction", standing: true}
	case (says.has(saysUniversal) || says.has(saysRecurring) && oneOf(s.words[0], routineVerbs) || s.bans()) && len(s.words) <= brief:
		return instruction{trigger: memory.TriggerImportant, what: "a rule"}
	case s.cues.has(cueSupposition), s.leavesOpen():
		return instruction{}
	case s.cues.has(cueDecided) && !s.cues.has(cueErrand) && (!s.cues.has(cueNarration) || s.cues.has(cueBecause, cueContrast) || s.contentWords >= 2):
		return instruction{trigger: memory.TriggerDecision, what: "a decision", standing: !s.cues.has(cueNarration)}
	case s.cues.has(cueReversal):
		return instruction{trigger: memory.TriggerLearning, what: "a correction", standing: true}
	case says.has(saysHabit) || s.abstains():
		pointed := objecting || s.cues.has(cueContrast, cueBecause, cueNegation, cueLimit, cueObligation)
		if pointed || says.has(saysDirective) {
			return instruction{trigger: memory.TriggerImportant, what: "a convention", standing: pointed && len(s.words) <= brief && s.text[0] != '('}
		}
	case objecting && (says.has(saysDirective) || s.cues.has(cueContrast, cueRule, cueBecause) || s.opposes() || s.givesValue()),
		objecting && says.has(saysError, saysPlacement) && s.contentWords >= ample && len(s.words) <= brief && !s.form().has(isPassing) && (!s.cues.has(cueSelf) || s.words[0] == "i"),
		says.has(saysPlacement) && s.cues.has(cueContrast) && !s.cues.has(cueFault, cueBut) && len(s.words) <= brief,
		s.words[0] == "nicht" && slices.Contains(s.words, "sondern") && len(s.words) <= maxGap,
		says.has(saysDirective) && s.cues.has(cueContrast) && (s.cues.has(cueNegation) || s.contentWords <= 3 && cuesOf(s.words[:1]) != 0 || oneOf(s.words[0], "nimm/nutze/verwende/benutze")),
		says.has(saysProhibition) && !slices.Contains(s.words, "anything") && s.contentWords >= 2 && len(s.words) <= brief,
		refusing && s.cues.has(cueNegation, cueObligation) && s.contentWords >= 2:
		return instruction{trigger: memory.TriggerImportant, what: "a correction"}
	}
	return instruction{}
}
