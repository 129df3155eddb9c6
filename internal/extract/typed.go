package extract

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/text"
)

// This file tells what the user typed from what they pasted, whose rules are somebody else's.

// typedBlocks returns the blocks of a prompt that the user is likely to have typed.
func (d *document) typedBlocks() []int {
	const long = 1200 // characters; of a longer prompt only the ends are typed
	var typed []int
	for i := range d.blocks {
		b := &d.blocks[i]
		if isMailHeader(b.text) || b.greetsSomebody() || isChatHeader(b.text) {
			break
		}
		if b.asksAboutPaste() {
			typed = nil
		}
		ownForm := b.form == formProse || b.form == formItem
		if ownForm && !isLogLine(b.text) && (d.size <= long || b.form == formProse && (i == 0 || i == len(d.blocks)-1)) {
			typed = append(typed, i)
		}
		if b.introducesPaste() {
			break
		}
	}
	return typed
}

// How a prompt leads in to text that is not addressed to the agent.
const (
	namesPaste = iota // before a colon or as a question
	handsOver         // even without a colon
	dictates          // even in the same line
	follows           // after the paste
)

var pasteWords = phraseMatcher{lists: []phraseList{
	namesPaste: `log/logs/output/error/errors/warning/warnings/trace/mail/email/message/review/comment/comments/feedback/ticket/docs/readme/page/text/post/thread/transcript
	says/said/wrote/sent/got/get/getting/prints/printed/shows/pasted/received/forwarded, this/these/following $, ausgabe/meldung/fehlermeldung/nachricht/schreibt/schrieb/bekomme/folgendes`,
	handsOver: `^here's/here/see/below ~ log/logs/output/error/trace/mail/email/message/review/ticket/text/thread, this/following mail/email/thread/letter/log, this/following output/error/trace $, ^hier ~ log/ausgabe/meldung/mail`,
	dictates: `translate/summarise/summarize/rephrase/reword/proofread/uebersetze, the/a/an/this ~ text/prompt/label/banner/heading/title/tooltip/caption/string/message/warning ~ to/be/say/read/says/reads $
	says/said/wrote/writes/schreibt/schrieb $`,
	follows: `^that's/that ~ what ~ says/said/wrote`,
}}

// introducesPaste reports whether the block announces that what follows is somebody else's text.
func (b *block) introducesPaste() bool {
	if len(b.sentences) == 0 {
		return false
	}
	last := b.sentences[len(b.sentences)-1]
	said := pasteWords.listsIn(last.words)
	announces := said.has(namesPaste, handsOver, dictates) && (b.leadsIn() || last.asks() && last.contentWords < leastContentWords) || said.has(handsOver)
	return announces && !last.namesRules()
}

// asksAboutPaste reports whether the block says that what came before is somebody else's text, and asks about it.
func (b *block) asksAboutPaste() bool {
	return len(b.sentences) > 0 && b.asks() && (strings.HasPrefix(b.text, "^") || pasteWords.listsIn(b.sentences[0].words).has(follows))
}

func (s sentence) namesRules() bool {
	return s.cues.has(cueRule) || countOf(s.words, "rule/rules/convention/conventions/regel/regeln/remember/follow") > 0
}

// dictates reports whether the sentence gives a text to work on after a colon: "Translate to German: Never push to main."
func (s sentence) dictates() bool {
	before, _, found := strings.Cut(s.text, ": ")
	if !found {
		return false
	}
	leadIn := newSentence(before)
	return pasteWords.listsIn(leadIn.words).has(dictates) && !leadIn.namesRules()
}

// greetsSomebody reports whether the block opens a letter to somebody other than the agent: "Hi Anna,".
func (b *block) greetsSomebody() bool {
	said := strings.Fields(strings.ToLower(text.HeadBytes(b.text, 60)))
	return len(said) > 1 && len(said) <= 4 && strings.HasSuffix(b.text, ",") && oneOf(said[0], "hi/hello/hey/dear/hallo/liebe/lieber/sehr") &&
		!oneOf(strings.TrimSuffix(said[1], ","), "claude/codex/gemini/there/again")
}

// isChatHeader reports whether a line is a name and a time of day, as a chat puts above a message.
func isChatHeader(line string) bool {
	const longest = 50
	if first, _ := utf8.DecodeRuneInString(line); len(line) > longest || !unicode.IsUpper(first) {
		return false
	}
	said := strings.Fields(strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(line, "]):"), " AM"), " PM"))
	_, err := time.Parse("15:04", strings.TrimLeft(said[len(said)-1], "[("))
	return err == nil && !slices.ContainsFunc(said, func(word string) bool { return startsLower(word) && !oneOf(word, "at/um/today/yesterday") })
}

func isMailHeader(line string) bool {
	key, _, _ := strings.Cut(strings.ToLower(line), ":")
	return oneOf(key, "from/to/cc/subject/sent/von/an/betreff/gesendet") && len(key) < len(line) || strings.HasSuffix(line, " wrote:") ||
		strings.Contains(line, "orwarded message") || oneOf(key, "dear all/hi all/hi team/hello team")
}

// isLogLine reports whether a line opens as a program's output does: with a level, a time, a tag, a container or a place in a file.
func isLogLine(line string) bool {
	const levels = "warn/warning/err/err!/error/info/debug/trace/fatal/notice/hint/deprecated/deprecationwarning/userwarning/panic/remote"
	opening := strings.Fields(text.HeadBytes(line, 120))
	if r, _ := utf8.DecodeRuneInString(line); strings.ContainsRune("[<{$%#❯⚠✖│⎿", r) && !strings.HasPrefix(line, "[private]") && !strings.HasPrefix(line, "[Image") {
		return true
	}
	return len(opening) > 1 && opening[1] == "|" || slices.ContainsFunc(opening[:min(len(opening), 3)], func(word string) bool {
		bare := strings.Trim(word, "[]():")
		marked := bare != word || bare == strings.ToUpper(bare) || opening[0] == "npm" || opening[0] == "warning"
		return marked && oneOf(strings.ToLower(bare), levels) || hasLineNumber(word) && strings.HasSuffix(word, ":") ||
			unicode.IsDigit(rune(word[0])) && strings.Count(word, ":")+strings.Count(word, "-") >= 2
	})
}
