package extract

import (
	"math"
	"strings"
)

// Kinds of talk. Their words are weighed together, since each is too rare to be learned alone.
const (
	talksAhead = iota
	talksPraise
)

var talkWords = phraseMatcher{lists: []phraseList{
	talksAhead:  `ahead: i'll, let me, i need, i'm going`,
	talksPraise: `praise: successfully/properly/correctly/smoother/cleaner/comprehensive/better/easier, much more, exactly what, should now`,
	`review: review/reviewer/reviewers/finding/findings/feedback/nit/nits/pr/agents/flagged/comment/comments/confirmed/valid`,
	`tidying: unused/redundant/duplicate/duplicated/duplicates/duplicating/duplication/dead/helper/helpers/extract/extracted/extracts
	refactor/refactored/refactoring/cleanup/typo/rename/renamed/import/imports/simplify/simplified/simplification`,
	`testing: test/tests/cover/covers/covered/coverage/covering/assert/asserts/assertion/assertions/mock/mocks/mocked/fake/verify/verifies/verified`,
	`documenting: readme/doc/docs/documentation/section/wording/changelog`,
	`limit: only/never/always/must/cannot/can't/doesn't/don't/require/requires/unless, does not, no longer`,
	`behaviour: silently/ignore/ignores/ignored/reject/rejects/rejected/strip/strips/treat/treats/internally/automatically/default/defaults, side effect`,
}}

func (f *features) talk(words []string) {
	counts := make([]int, len(talkWords.lists))
	for m := range talkWords.matches(words) {
		counts[m.list]++
	}
	for i, n := range counts {
		f.add("talk", talkWords.lists[i].name(), math.Log2(float64(1+n)))
	}
}

// hasLineNumber finds "cart.go:31" and "line 31", which mark a remark on code that is about to change.
func hasLineNumber(prose string) bool {
	for i := 1; i+1 < len(prose); i++ {
		digit := '0' <= prose[i+1] && prose[i+1] <= '9'
		if digit && (prose[i] == ':' && strings.Contains(prose[max(0, i-5):i], ".") || strings.HasSuffix(prose[:i+1], "line ") || strings.HasSuffix(prose[:i+1], "lines ")) {
			return true
		}
	}
	return false
}

// hasReference finds "#242" and a commit's hash, which mark the news of a day.
func hasReference(prose string) bool {
	const shortestHash = 7
	for word := range strings.FieldsSeq(prose) {
		word = strings.Trim(word, "`().,:;")
		digits, numbered := strings.CutPrefix(word, "#")
		if numbered && digits != "" && strings.Trim(digits, "0123456789") == "" ||
			len(word) >= shortestHash && strings.Trim(word, "0123456789abcdef") == "" && strings.ContainsAny(word, "0123456789") && strings.ContainsAny(word, "abcdef") {
			return true
		}
	}
	return false
}
