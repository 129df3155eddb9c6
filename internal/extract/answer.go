package extract

import (
	"slices"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// This file reads "#remember this", which means the answer of the turn before.

// pointingWords are all that such a prompt has: words that point, and courtesies.
const pointingWords = pause + "/this/that/it/these/those/all/of/the/above/last/previous/your/one/answer/reply/command/commands/steps/fix/solution/" +
	"remember/keep/save/note/for/later/next/time/future/reference/too/as/also/and/so/now/can/could/you/please/thanks/thank/thx/" +
	"ok/okay/yes/yep/oh/ah/good/great/nice/cool/perfect/awesome/excellent/exactly/very/well/works/worked/that's/is/was/useful/helpful/important/" +
	"das/dies/es/dir/merk/merke/bitte/danke/ja/gut/super/prima/perfekt/fuer/spaeter"

// keepingWords are those with which an agent says that it will remember.
const keepingWords = "remember/remembered/noted/saved/stored/memory/mind/gemerkt/merke/notiert/gespeichert"

// meansEarlierAnswer reports whether neither the prompt nor the reply has anything of its own to remember.
func (t *turn) meansEarlierAnswer(picked []Note) bool {
	typed := words(t.user)
	if countOf(typed, pointingWords) < len(typed) || len(t.messages) > 0 || t.earlier != "" || t.reply.size > shortReply || t.reply.codeLines > 0 {
		return false
	}
	promises := func(said []string) bool { return countOf(said, keepingWords) > 0 && !slices.Contains(said, name) }
	if slices.ContainsFunc(picked, func(n Note) bool { return !promises(maskedWords(n.Text)) }) {
		return false
	}
	return !t.substantive() && len(t.reply.statements) == 0 || promises(t.reply.words())
}

// AnswerOf returns a note of what a turn's reply said, behind the question if both fit, or false if it said nothing.
func AnswerOf(t memory.Turn) (Note, bool) {
	said := t.Gist
	if !slices.ContainsFunc(sentences(said), func(s sentence) bool { return !s.filler() || namesValue(s.words) }) {
		return Note{}, false
	}
	if both := capitalized(t.Request) + answerMark + said; newSentence(t.Request).asks() && text.Length(both) <= memory.MaxNoteChars {
		said = both
	}
	return Note{
		Text: said, Title: (&gist{text: said}).headline(), Type: memory.TypeContext, WrittenBy: memory.ByReply,
		Trigger: memory.TriggerRemember, Importance: importanceRemembered, Reason: reasonRemembered,
	}, true
}

func namesValue(words []string) bool {
	return slices.Contains(words, name) || slices.Contains(words, number)
}

// Remembered returns a note that was already made, as it is once the user has asked for it to be kept.
func Remembered(m memory.Memory) memory.Memory {
	m.Tags = Tags(m.Type, memory.TriggerRemember, m.Project)
	m.Trigger, m.Importance, m.Reason = memory.TriggerRemember, importanceRemembered, reasonRemembered
	return m
}
