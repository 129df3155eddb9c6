package judge

import (
	"strings"
	"unicode/utf8"
)

// titleOpeners announce a fact without being part of it.
var titleOpeners = [...]string{
	"the root cause was that ", "the root cause is that ", "the problem was that ", "the problem is that ",
	"the issue was that ", "the issue is that ", "the bug was that ", "the bug is that ", "the cause was that ",
	"the reason is that ", "note that ", "plan: ", "it turns out that ", "it turns out ", "turns out ",
	"now ", "i've successfully ", "i've ", "i have successfully ",
}

const linkingWords = "a/an/the/of/in/on/at/to/for/with/from/by/as/and/or/but/that/is/are/was/it/its/when/if/via/der/die/das/den/dem/ein/eine/und/oder/mit/von/im/zu"

// headline makes a one-line title of a gist's first sentence.
func (g *gist) headline() string {
	title := g.title
	if title == "" {
		for _, s := range sentences(g.text) {
			// A label such as "Race condition." says too little alone.
			if title += " " + s.text; len(title) > MaxTitle/4 {
				break
			}
		}
	}
	title = strings.TrimSpace(title)
	if label, rest, ok := strings.Cut(title, ": "); ok && len(rest) > MaxTitle/8 && substanceOf(maskedWords(label)) == 0 {
		title = capitalized(rest)
	}
	for _, opener := range titleOpeners {
		if len(title) > len(opener)+MaxTitle/8 && strings.EqualFold(title[:len(opener)], opener) {
			title = capitalized(title[len(opener):])
		}
	}
	if words := strings.SplitN(title, " ", 3); len(words) == 3 && words[0] == "I" && strings.HasSuffix(words[1], "ed") {
		title = strings.ToUpper(title[2:3]) + title[3:]
	}
	if g.subject != "" {
		title = g.subject + ": " + title
	}
	title = strings.TrimRight(strings.ReplaceAll(title, "`", ""), ".:。")
	if utf8.RuneCountInString(title) > MaxTitle {
		title = withoutAsides(title)
	}
	if utf8.RuneCountInString(title) <= MaxTitle {
		return title
	}
	if end := lastClauseEnd(prefix(title, MaxTitle+len(" instead of ")), MaxTitle/2); end > 0 && utf8.RuneCountInString(title[:end]) <= MaxTitle && !opensCondition(title) {
		return title[:end]
	}
	title = strings.TrimSuffix(clip(title, MaxTitle), "…")
	for i := strings.LastIndexByte(title, ' '); i > len(title)/2 && oneOf(title[i+1:], linkingWords); i = strings.LastIndexByte(title, ' ') {
		title = title[:i]
	}
	return strings.TrimRight(title, ",;:") + "…"
}

// opensCondition reports whether a sentence's first clause cannot stand alone.
func opensCondition(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return oneOf(strings.ToLower(first), "when/if/since/because/after/before/while/with/without/for/instead/wenn/weil/da")
}

// withoutAsides removes remarks in brackets, and the folders of long paths.
func withoutAsides(text string) string {
	var kept []string
	depth := 0
	for word := range strings.FieldsSeq(text) {
		if depth > 0 || word[0] == '(' {
			if depth += strings.Count(word, "(") - strings.Count(word, ")"); depth <= 0 && len(kept) > 0 {
				kept[len(kept)-1] += word[strings.LastIndexByte(word, ')')+1:]
			}
			continue
		}
		if file := word[strings.LastIndexByte(word, '/')+1:]; strings.Count(word, "/") >= 2 && strings.Index(file, ".") > 0 && !strings.Contains(word, "://") {
			word = file
		}
		kept = append(kept, word)
	}
	if depth > 0 || len(kept) == 0 {
		return text
	}
	return strings.Join(kept, " ")
}
