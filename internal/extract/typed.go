package extract

import (
	"slices"
	"strings"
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
		if isMailHeader(b.text) {
			break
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

var pasteWords = phraseMatcher{lists: []phraseList{`log/logs/output/error/errors/warning/warnings/trace/mail/email/message/review/comment/comments/feedback/ticket/docs/readme/page/text/post/thread/transcript
	says/said/wrote/sent/got/get/getting/prints/printed/shows/pasted/received/forwarded, this/these/following $, ausgabe/meldung/fehlermeldung/nachricht/schreibt/schrieb/bekomme/folgendes`,
}}

// introducesPaste reports whether the block announces that what follows is somebody else's text.
func (b *block) introducesPaste() bool {
	if len(b.sentences) == 0 {
		return false
	}
	last := b.sentences[len(b.sentences)-1]
	return (b.leadsIn() || last.asks() && last.contentWords < leastContentWords) && pasteWords.listsIn(last.words) != 0 && !last.cues.has(cueRule) &&
		countOf(last.words, "rule/rules/convention/conventions/regel/regeln/remember/follow") == 0
}

func isMailHeader(line string) bool {
	key, _, _ := strings.Cut(strings.ToLower(line), ":")
	return oneOf(key, "from/to/cc/subject/sent/von/an/betreff/gesendet") && len(key) < len(line) || strings.HasSuffix(line, " wrote:") ||
		strings.Contains(line, "orwarded message") || oneOf(key, "dear all/hi all/hi team/hello team/hi all,/hi team,/dear all,/hello team,")
}

// isLogLine reports whether a line opens as a program's output does: with a level, a time, a tag or a place in a file.
func isLogLine(line string) bool {
	const levels = "warn/warning/err/err!/error/info/debug/trace/fatal/notice/hint/deprecated/deprecationwarning/userwarning/panic/remote"
	opening := strings.Fields(text.HeadBytes(line, 120))
	if r, _ := utf8.DecodeRuneInString(line); strings.ContainsRune("[<{$%#❯⚠✖│⎿", r) && !strings.HasPrefix(line, "[private]") && !strings.HasPrefix(line, "[Image") {
		return true
	}
	return slices.ContainsFunc(opening[:min(len(opening), 3)], func(word string) bool {
		bare := strings.Trim(word, "[]():")
		marked := bare != word || bare == strings.ToUpper(bare) || opening[0] == "npm" || opening[0] == "warning"
		return marked && oneOf(strings.ToLower(bare), levels) || hasLineNumber(word) && strings.HasSuffix(word, ":") ||
			unicode.IsDigit(rune(word[0])) && strings.Count(word, ":")+strings.Count(word, "-") >= 2
	})
}
