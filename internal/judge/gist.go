package judge

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Lengths, in characters.
const (
	MaxGist  = 300
	MaxTitle = 80
)

// A gist collects whole sentences while they fit.
type gist struct {
	text  string
	title string // set when there is a better one than the first sentence
}

func (g *gist) room() int { return MaxGist - utf8.RuneCountInString(g.text) - 1 }

// add appends text if it fits. The first text is cut to fit.
func (g *gist) add(text string) bool {
	switch {
	case g.text == "":
		g.text = clip(text, MaxGist)
	case strings.Contains(g.text, strings.TrimSuffix(text, ".")):
	case utf8.RuneCountInString(text) > g.room():
		return false
	default:
		g.text += " " + text
	}
	return true
}

// distil adds the passages of d that say most: the best one first, then those close behind it, in their order.
func (g *gist) distil(d *document, scores []float64) {
	const (
		mostPassages = 4
		closeBehind  = 1.6 // in log odds
		tooThin      = 90  // characters
	)
	ranked := d.ranked(scores)
	if len(ranked) == 0 {
		return
	}
	best := ranked[0]
	used := make([]bool, len(d.passages))
	g.addPassage(d, best.passage, used)
	// Which of the others fit is settled best first, on a copy.
	trial, trialUsed := *g, slices.Clone(used)
	var others []int
	for _, c := range ranked[1:min(len(ranked), mostPassages)] {
		if c.score < best.score-closeBehind && len(trial.text) >= tooThin {
			break
		}
		follows := c.passage > 0 && trialUsed[c.passage-1]
		if (follows || !d.passages[c.passage].opening().leansBack()) && trial.addPassage(d, c.passage, trialUsed) {
			others = append(others, c.passage)
		}
	}
	slices.Sort(others)
	for _, passage := range others {
		g.addPassage(d, passage, used)
	}
}

type candidate struct {
	passage int
	score   float64
}

// ranked orders the passages that are more than filler. To the model's scores it adds
// what the labels do not show: an explicit statement leads, and a gist must stand alone.
func (d *document) ranked(scores []float64) []candidate {
	const explicit, dependent = 1.0, 0.7
	statements := d.statements()
	var all []candidate
	for i := range d.passages {
		p := &d.passages[i]
		if p.start() < 0 {
			continue
		}
		c := candidate{i, scores[i]}
		if slices.ContainsFunc(statements, func(st statement) bool { return st.passage == i }) {
			c.score += explicit
		}
		if p.opening().leansBack() {
			c.score -= dependent
		}
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return all
}

// start returns the sentence at which a passage begins to say something, or -1.
// If the rest would not fit a gist, it moves on to the sentence that says most.
func (p *passage) start() int {
	first := slices.IndexFunc(p.sentences, func(s sentence) bool { return !s.filler() })
	if first < 0 || len(p.text) <= MaxGist {
		return first
	}
	best, size := first, 0
	for i := first; i < len(p.sentences); i++ {
		if p.sentences[i].weight() > p.sentences[best].weight()+1 {
			best = i
		}
	}
	for _, s := range p.sentences[first : best+1] {
		size += length(s.text) + 1
	}
	if size <= MaxGist {
		return first
	}
	if p.sentences[best].leansBack() {
		return max(first, best-1)
	}
	return best
}

func (p *passage) opening() sentence { return p.sentences[max(0, p.start())] }

// weight says roughly how much of a lasting fact a sentence holds.
func (s sentence) weight() int {
	switch {
	case s.filler():
		return 0
	case s.cues.has(cueDecided, cueRootCause, cueReversal) && s.firm():
		return 5
	case s.cues.has(cueBecause, cueConsequence, cueContrast, cueRule, cueDiscovery):
		return 3
	case s.substance >= 6:
		return 2
	}
	return 1
}

// addPassage adds a passage's sentences, and what it leads in to. It reports whether any fitted.
func (g *gist) addPassage(d *document, at int, used []bool) bool {
	if used[at] {
		return false
	}
	p := &d.passages[at]
	start := p.start()
	for i := start; i < len(p.sentences); i++ {
		s := p.sentences[i]
		text := s.text
		if i == start {
			text = withoutPreamble(text)
		} else if s.filler() {
			continue
		}
		if i == len(p.sentences)-1 && p.leadsIn() {
			text = d.completed(at, text, g.room(), used)
		}
		if !g.add(closed(text)) {
			break
		}
		used[at] = true
	}
	return used[at]
}

// completed finishes a lead-in with the short code or the items that follow it, as far as there is room.
func (d *document) completed(at int, leadIn string, room int, used []bool) string {
	text, separator := punctuated(leadIn, ":"), " "
	if code := d.passages[at].code; code != "" && length(text+code)+4 <= room {
		return text + " `" + code + "`"
	}
	for i := at + 1; i < len(d.passages) && d.passages[i].parent >= at && !d.passages[i].afterCode; i++ {
		item := &d.passages[i]
		if item.parent != at || item.start() < 0 {
			continue
		}
		next := separator + strings.TrimRight(item.opening().text, ".:")
		if used[i] || length(text+next) >= room {
			break
		}
		text, separator, used[i] = text+next, "; ", true
	}
	return text
}

// titleOpeners announce a fact without being part of it.
var titleOpeners = [...]string{
	"the root cause was that ", "the root cause is that ", "the problem was that ", "the problem is that ",
	"the issue was that ", "the issue is that ", "the bug was that ", "the bug is that ", "the cause was that ",
	"root cause: ", "the root cause: ", "cause: ", "problem: ", "the problem: ", "issue: ", "the issue: ", "bug: ", "the bug: ",
	"the problem is: ", "the issue is: ", "note: ", "note that ", "result: ", "decision: ", "plan: ", "it turns out that ", "it turns out ", "turns out ",
	"ursache: ", "entscheidung: ", "now ", "i've successfully ", "i've ", "i have successfully ",
}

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
	for _, opener := range titleOpeners {
		if len(title) > len(opener)+MaxTitle/8 && strings.EqualFold(title[:len(opener)], opener) {
			title = capitalized(title[len(opener):])
		}
	}
	if words := strings.SplitN(title, " ", 3); len(words) == 3 && words[0] == "I" && strings.HasSuffix(words[1], "ed") {
		title = strings.ToUpper(title[2:3]) + title[3:]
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
	return clip(title, MaxTitle)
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
