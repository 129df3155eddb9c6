// Package fit fits the judge's model to labelled turns. The same turns always give the same model.
package fit

import (
	"hash/crc32"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/tools/internal/dataset"
)

// Folds is how many parts cross-validation splits the sessions into.
const Folds = 5

// Fold returns the part that a turn's session belongs to.
func Fold(turn dataset.Turn) int { return int(crc32.ChecksumIEEE([]byte(turn.Session)) % Folds) }

// An example is a labelled turn, read by the judge.
type example struct {
	dataset.Turn
	extract.Parsed
	scores []float64 // of its lines
}

// Model fits the three tables. The line table comes first, because the other two build on its scores.
func Model(turns []dataset.Turn) extract.Model {
	examples := make([]example, len(turns))
	for i, turn := range turns {
		examples[i] = example{Turn: turn, Parsed: extract.Parse(turn.Prompt, turn.Reply)}
	}
	var m extract.Model
	m.Line = fitLines(examples)
	// A table scores too well on the turns it was fitted on, so each is scored by one that has not seen its session.
	for fold := range Folds {
		unseen := fitLines(slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return Fold(e.Turn) == fold }))
		for i, e := range examples {
			if Fold(e.Turn) == fold {
				examples[i].scores = e.Rank(unseen)
			}
		}
	}
	m.Keep, m.Kind = fitKeep(examples), fitKinds(examples)
	return m
}

// penalties are the strengths of L2 regularisation, chosen by cross-validation.
type penalties struct {
	shape, cue, placedCue, word float64
}

func (p penalties) of(f extract.Feature) float64 {
	const intercept = 0.1
	switch group := path.Base(f.Group); group {
	case extract.GroupWord, extract.GroupOpener:
		if !slices.Contains(strings.Fields(vocabulary), f.Name) {
			return math.Inf(1)
		}
		if group == extract.GroupOpener {
			return 3 * p.word
		}
		return p.word
	case "cue", "short":
		return p.cue
	case "talk":
		return p.cue / 2
	case "is", "log", "share", "line", "form":
		if group == "form" || f.Name == "turn" || f.Name == "gist" || f.Name == "span" {
			return intercept
		}
		return p.shape
	}
	return p.placedCue
}

func fitLines(examples []example) extract.Table {
	const nextBest = 1.0 / 3 // a key line's credit, against the one before it
	var choices []choice
	for _, e := range examples {
		if len(e.KeyLines) == 0 {
			continue
		}
		lines, total := e.Lines(), 0.0
		c := make(choice, len(lines))
		for i, features := range e.LineFeatures() {
			c[i].features = features
			if rank := slices.Index(e.KeyLines, lines[i]); rank >= 0 {
				c[i].credit = math.Pow(nextBest, float64(rank))
				total += c[i].credit
			}
		}
		if total > 0 {
			for i := range c {
				c[i].credit /= total
			}
			choices = append(choices, c)
		}
	}
	return extract.NewTable(softmax(choices, penalties{shape: 15, cue: 6, placedCue: 18, word: 20}.of))
}

func fitKeep(examples []example) extract.Table {
	// An account of how existing code works is the most doubtful of keeps: the code says the same.
	const codeCredit = 0.7
	sizes, largest := map[string]float64{}, 0.0
	for _, e := range examples {
		sizes[e.Source]++
		largest = max(largest, sizes[e.Source])
	}
	var choices []choice
	for _, e := range examples {
		keep := 0.0
		if e.Type == string(memory.TriggerCode) {
			keep = codeCredit
		} else if e.Keep {
			keep = 1
		}
		// A small source weighs more, so that the largest one's habits do not pass for everyone's.
		weight := math.Sqrt(largest / sizes[e.Source])
		if e.Type == string(memory.TriggerDecision) {
			weight *= 2 // the rarest of keeps, and the worst to lose
		}
		choices = append(choices, choice{{e.KeepFeatures(e.scores), weight * keep}, {nil, weight * (1 - keep)}})
	}
	weights := softmax(choices, penalties{shape: 15, cue: 20, placedCue: 40, word: 5}.of)
	// Advice, supposition and opinion are not worth keeping, but are too rare in the training turns to be learned well.
	const prior = -0.3
	for _, key := range []string{"cue:advice", "cue:supposition", "cue:general", "asked:opinion", "asked:request"} {
		weights[key] += prior
	}
	return extract.NewTable(weights)
}

func fitKinds(examples []example) extract.Table {
	counts := map[string]float64{}
	for _, e := range examples {
		counts[e.Type]++
	}
	var choices []choice
	for _, e := range examples {
		right := slices.Index(memory.Patterns(), memory.Trigger(e.Type))
		if right < 0 {
			continue
		}
		var c choice
		for _, features := range e.KindFeatures(e.scores) {
			c = append(c, option{features: features})
		}
		// Rare kinds weigh more, or decisions would never be picked.
		c[right].credit = float64(len(examples)) / 20 / max(counts[e.Type], 50)
		choices = append(choices, c)
	}
	return pruned(softmax(choices, penalties{shape: 20, cue: 40, placedCue: 20, word: 20}.of), 0.03)
}
