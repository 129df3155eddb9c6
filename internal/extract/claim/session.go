package claim

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// Within one session the subject is known, so less evidence is needed that something said later outdates a note.

// A Remark is something that was said in a session, read for what it takes back.
type Remark struct {
	changes    []change
	objections []phrase // each says that something is wrong or did not work, and has what follows it
	undoings   []phrase // each has what the user wants gone; it is empty for "revert that"
}

// ReadRemark reads what the user typed, a plan or a note. Only the user's objections count.
func ReadRemark(prose string, byUser bool) Remark {
	var r Remark
	all := sentences(prose)
	for i, s := range all {
		if s.asks {
			continue
		}
		if ch, ok := changeIn(s.main()); ok && len(r.changes) < maxEdits {
			r.changes = append(r.changes, ch)
		}
		if byUser && i < 2 && s.objects() {
			r.objections = append(r.objections, s.phrase)
		}
		if byUser && i < 2 && !s.has(isHedge) {
			r.undoings = append(r.undoings, s.undoings()...)
		}
	}
	return r
}

// objections are how people say that an answer is false.
const objections = "that's wrong, that is wrong, this is wrong, you're wrong, you are wrong, not true, that's false, that is false, is incorrect, that's incorrect, " +
	"not correct, that's not right, false positive, not a bug, not the cause, thats wrong, not the problem, not the issue, isn't the cause, isn't the problem, " +
	"didn't work, did not work, didn't help, didn't fix, still fails, still failing, still broken, still not working, still doesn't work, same error, " +
	"you're mistaken, you are mistaken, youre wrong, that's mistaken, that is not right, that isn't right, that isn't true, that's not the reason, " +
	"das ist falsch, stimmt nicht, immer noch kaputt, hat nicht geholfen"

func (p phrase) objects() bool {
	before, _, found := p.find(strings.Split(objections, ", ")...)
	return found && !before.has(isHedge) || p.opensWithVerdict()
}

// verdicts are objections only as a clause of their own: "wrong again", and not "wrong file".
const verdicts = "wrong, incorrect, false, wrong again, still wrong, that's not it, that is not it, thats not it, that isn't it, not it, falsch, wieder falsch, das ist es nicht"

func (p phrase) opensWithVerdict() bool {
	for len(p) > 1 && p[0].among("no nope nah sorry hmm nein") {
		p = p[1:]
	}
	if end := slices.IndexFunc(p, func(w word) bool { return w.pause != 0 }); end >= 0 {
		p = p[:end+1]
	}
	return slices.ContainsFunc(strings.Split(verdicts, ", "), func(verdict string) bool {
		before, after, found := p.find(verdict)
		return found && len(before)+len(after) == 0
	})
}

// Denies reports whether the remark calls a note false: by naming its subject, or by being the answer to it.
func (r Remark) Denies(note Claim, answersIt bool) bool {
	const leastShared = 3
	for _, objection := range r.objections {
		named := objection.terms()
		if shared := named.shared(note.terms()); shared >= leastShared || answersIt && (shared > 0 || len(named) <= leastShared) {
			return true
		}
	}
	return false
}

// undoings returns what the clauses of a sentence ask to have taken out again.
func (p phrase) undoings() (undone []phrase) {
	bare := len(p.except("revert undo roll scrap no nope nah that this it the last change changes please").contentWords()) == 0
	refuses := len(p) > 0 && p[0].among("no nope nah")
	for len(p) > 0 {
		end := slices.IndexFunc(p, func(w word) bool { return w.pause != 0 }) + 1
		if end == 0 {
			end = len(p)
		}
		clause := p[:end]
		p = p[end:]
		if _, ok := clause.opensWith("revert", "undo", "roll back", "scrap"); ok && bare {
			undone = append(undone, nil)
		} else if rest, ok := clause.opensWith("revert", "undo", "scrap", "remove", "drop", "ditch", "get rid of", "not", "we don't need", "no need for"); ok && (refuses || !clause[0].among("not")) {
			if named := rest.except("idea approach again please").contentWords(); len(named) > 0 {
				undone = append(undone, named)
			}
		}
	}
	return undone
}

// Undoes reports whether the remark asks to undo the choice that a note reports: by naming what was chosen, or by being the answer to it.
func (r Remark) Undoes(note Claim, answersIt bool) bool {
	chosen, isPick := note.pick()
	return slices.ContainsFunc(r.undoings, func(named phrase) bool {
		if len(named) == 0 {
			return answersIt && note.Type == memory.TypeDecision
		}
		return isPick && chosen.name.isVariantOf(named) && named.terms().within(note.terms())
	})
}

// Drops reports whether the remark gives up something that a note chose or set up, for something that the note does not know of.
func (r Remark) Drops(note Claim) bool {
	said := note.terms()
	for _, ch := range r.changes {
		dropped := ch.dropped.terms()
		adopted := ch.adopted.terms().without(dropped)
		specific := len(dropped) > 1 || slices.ContainsFunc(ch.dropped, word.isName)
		if !specific || len(dropped) == 0 || len(adopted) == 0 || adopted.within(said) {
			continue
		}
		topic := ch.topic.terms()
		if slices.ContainsFunc(note.gist, func(s sentence) bool {
			clause, _ := affirmed(s.main())
			return dropped.within(clause.terms()) && (len(topic) == 0 || topic.shared(said) > 0)
		}) {
			return true
		}
	}
	return false
}

// Mentions reports whether a text names at least half of what a to-do is about.
// "The driver does not yet support arrays" is no to-do: it stays true after a workaround.
func Mentions(prose, toDo string) bool {
	var words phrase
	for _, s := range sentences(toDo) {
		words = append(words, s.main().except("still left yet need needs needed missing remaining todo")...)
	}
	about := words.terms()
	return len(about) > 0 && !words.has(isNegation) && 2*about.shared(termsOfAll(sentences(prose))) >= len(about)
}

// Work is what a turn that changed code says of itself.
type Work struct{ terms termSet }

// ReadWork reads such a turn's request, gist and notes.
func ReadWork(prose string) Work { return Work{termsOfAll(sentences(prose))} }

// shortcomings are words, beside the negations, that say what code fails to do.
const shortcomings = "only missing misses lacks fails rejects throws ignores broken redundant unsupported nur fehlt ignoriert"

// MayMend reports whether a note names a shortcoming of some code, and the work shares a quarter of its terms.
func (w Work) MayMend(note Claim) bool {
	const leastShared = 3
	said := note.terms()
	shared := said.shared(w.terms)
	fallsShort := slices.ContainsFunc(note.gist, func(s sentence) bool { return s.has(isNegation) || s.hasAmong(shortcomings) })
	return shared >= leastShared && 4*shared >= len(said) && fallsShort && slices.ContainsFunc(note.wordsBeyond(nil), word.isCode)
}
