package extract

import (
	"cmp"
	"strings"

	"github.com/tacit/tacit/internal/text"
)

// titleOpeners announce a fact without being part of it.
var titleOpeners = phraseMatcher{lists: []phraseList{`
	^the ~ cause/problem/issue/bug/reason/insight/point/answer/difference/change/catch/fix is/was that, ^the key insight is/was ~ that, ^note that, ^it turns/turned out that, ^it turns/turned out
	^turns out that, ^turns out, ^now, ^plan to, ^successfully, ^i've/we've successfully, ^i/we have successfully, ^i've, ^i have now, ^i can see that, ^i found that, ^i see that
	^es hat sich herausgestellt ; dass`,
}}

const linkingWords = "a/an/the/of/in/on/at/to/for/with/from/by/as/and/or/but/that/is/are/was/it/its/when/where/which/if/via/into/while/before/after/because/" +
	"der/die/das/den/dem/ein/eine/und/oder/mit/von/im/zu"

// headline makes a one-line title of a gist.
func (g *gist) headline() string {
	if question, answer, ok := strings.Cut(g.text, "?"+answerMark); ok && g.title == "" {
		answer = shortTitle(opening(answer), MaxTitle/2)
		return shortTitle(question+"?", MaxTitle-text.Length(answerMark+answer)) + answerMark + answer
	}
	title := withoutAnnouncement(cmp.Or(g.title, opening(g.text)))
	if g.subject != "" {
		title = g.subject + ": " + title
	}
	return cmp.Or(shortTitle(title, MaxTitle), text.Clip(g.text, MaxTitle))
}

// opening returns the first sentence of a gist that can stand alone.
func opening(text string) string {
	const telling = 3 // content words
	all := sentences(text)
	for i, s := range all {
		whole := !strings.HasSuffix(s.text, "…") || i == 0
		if whole && !s.refersBack() && (s.contentWords >= telling || s.contentWords > 0 && s.cues.has(cueDecided, cueRule, cueChoice)) {
			return s.text
		}
		// A label such as "Race condition." goes with the sentence after it.
		if i == 0 && len(all) > 1 && len(s.text) <= MaxTitle/4 && s.contentWords > 0 && !s.refersBack() {
			return s.text + " " + all[1].text
		}
	}
	return text
}

// withoutAnnouncement removes a label that says nothing, and words such as "The problem was that".
func withoutAnnouncement(title string) string {
	const least = MaxTitle / 8
	if label, rest, ok := strings.Cut(title, ": "); ok && len(rest) > least && countContentWords(maskedWords(label)) == 0 {
		title = capitalized(rest)
	}
	tokens, end := maskedWords(title), 0
	for m := range titleOpeners.matches(tokens) {
		if m.start == 0 {
			end = max(end, m.end-occurrences(tokens[:m.end], pause))
		}
	}
	if parts := strings.SplitN(title, " ", end+1); end > 0 && len(parts) > end && len(parts[end]) > least && len(maskedWords(parts[end])) >= len(tokens)-end-1 {
		title = capitalized(parts[end])
	}
	if parts := strings.SplitN(title, " ", 3); len(parts) == 3 && parts[0] == "I" && strings.HasSuffix(parts[1], "ed") {
		title = capitalized(title[len("I "):])
	}
	return title
}

// shortTitle fits a sentence into limit characters: by leaving out asides, else
// by stopping where a whole claim ends, else by cutting it and saying so.
func shortTitle(prose string, limit int) string {
	bare := func(prose string) string { return strings.TrimRight(withoutTicks(prose), ".:。 ") }
	if title := bare(prose); text.Length(title) <= limit {
		if strings.HasSuffix(prose, ":") {
			return withoutLinkingEnd(title)
		}
		return title
	}
	title := bare(withoutAsides(prose))
	if text.Length(title) <= limit {
		return title
	}
	if end := claimEnd(title, limit); end > 0 {
		return title[:end]
	}
	return withoutLinkingEnd(strings.TrimSuffix(text.Clip(title, limit), "…")) + "…"
}

// withoutTicks removes the marks of code, except where a name would then read as grammar, as `any` would.
func withoutTicks(text string) string {
	parts := strings.Split(text, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		if oneOf(parts[i], linkingWords+"/any/all/this/not/new/only") {
			parts[i] = "`" + parts[i] + "`"
		}
	}
	return strings.Join(parts, "")
}

// claimEnd returns the last place within limit characters up to which a sentence makes a whole claim, or 0.
func claimEnd(text string, limit int) int {
	head, end := string([]rune(text)[:limit]), 0
	for _, mark := range [...]string{
		". ", "; ", " — ", " – ", " because ", " so ", ", so ", ", which ", ", but ", ", and ", ", not ", " instead of ", " rather than ",
		" since ", ", as ", ", weil ", ", da ", ", damit ", ", denn ", ", aber ", ", sodass ", "，",
	} {
		if i := strings.LastIndex(text[:min(len(text), len(head)+len(mark))], mark); i > end {
			end = len(strings.TrimRight(text[:i], ","))
		}
	}
	claim := text[:end]
	if _, rest, labelled := strings.Cut(strings.Replace(claim, " - ", ": ", 1), ": "); labelled {
		claim = rest
	}
	last := claim[strings.LastIndexByte(claim, ' ')+1:]
	if end < len(head)/2 || strings.Count(claim, " ") < 3 || opensCondition(claim) || oneOf(last, linkingWords+"/e.g/i.e/vs/fails/failed/happens") ||
		strings.Count(claim, "(") != strings.Count(claim, ")") || strings.Count(claim, `"`)%2 == 1 {
		return 0
	}
	return end
}

func withoutLinkingEnd(title string) string {
	for {
		title = strings.TrimRight(title, ",;:(—–- ")
		i := strings.LastIndexByte(title, ' ')
		if i <= len(title)/2 || !oneOf(title[i+1:], linkingWords) {
			return title
		}
		title = title[:i]
	}
}

// opensCondition reports whether a sentence's first clause cannot stand alone.
func opensCondition(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return oneOf(strings.ToLower(first), "when/if/since/because/after/before/while/with/without/for/instead/to/in/on/once/unless/based/looking/wenn/weil/da")
}

// withoutAsides removes remarks in brackets, and the folders of long paths.
func withoutAsides(text string) string {
	var kept []string
	depth, ticks := 0, 0
	for word := range strings.FieldsSeq(text) {
		inCode := ticks%2 == 1
		ticks += strings.Count(word, "`")
		if depth > 0 || word[0] == '(' && !inCode {
			depth += strings.Count(word, "(") - strings.Count(word, ")")
			if depth <= 0 && len(kept) > 0 {
				kept[len(kept)-1] += word[strings.LastIndexByte(word, ')')+1:]
			}
			continue
		}
		if file := word[strings.LastIndexByte(word, '/')+1:]; strings.Count(word, "/") >= 2 && strings.Index(file, ".") > 0 && !strings.ContainsAny(word, "<*") && !strings.Contains(word, "://") {
			word = file
		}
		kept = append(kept, word)
	}
	if depth > 0 || len(kept) == 0 {
		return text
	}
	return strings.Join(kept, " ")
}
