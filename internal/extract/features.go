package extract

import (
	"math"
	"slices"
	"strings"
)

// Groups of features whose names are words. The trainer decides which words a model may know.
const (
	GroupWord   = "word"
	GroupOpener = "opener"
)

// Parsed is a prompt and a reply, parsed once for all that is asked of them.
// Its features are the same for the trainer and for the judge.
type Parsed struct{ prompt, reply document }

// Parse parses a turn.
func Parse(prompt, reply string) Parsed {
	return Parsed{parse(withoutContinuations(prompt)), parse(reply)}
}

// withoutContinuations removes the backslashes that people type in a terminal to start a new line without sending.
func withoutContinuations(prompt string) string {
	var kept strings.Builder
	for line := range strings.Lines(prompt) {
		rest, continued := strings.CutSuffix(line, "\\\n")
		if lastWord := rest[strings.LastIndexByte(rest, ' ')+1:]; continued && !strings.Contains(lastWord, `\`) { // which would be a path
			line = rest + "\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

type features []Feature

func (f *features) add(group, name string, value float64) {
	if value != 0 {
		*f = append(*f, Feature{group, name, value})
	}
}

func (f *features) flag(name string, set bool) {
	if set {
		f.add("is", name, 1)
	}
}

func (f *features) count(name string, n int) { f.add("log", name, math.Log1p(float64(n))) }

func (f *features) cues(group string, set cueSet) {
	for c := range set.all() {
		f.add(group, c.name(), 1)
	}
}

// words adds each distinct word, scaled so that a long text weighs no more than a short one.
func (f *features) words(group string, tokens []string) {
	slices.Sort(tokens)
	tokens = slices.Compact(tokens)
	value := 3 / math.Sqrt(float64(len(tokens)+8))
	for _, word := range tokens {
		f.add(group, word, value)
	}
}

func occurrences(tokens []string, token string) int {
	n := 0
	for _, t := range tokens {
		if t == token {
			n++
		}
	}
	return n
}
