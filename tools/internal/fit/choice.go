package fit

import (
	"math"
	"slices"

	"github.com/tacit/tacit/internal/extract"
)

// A choice is a labelled pick among options: keeping or dropping a turn, one of its lines, one of the kinds.
type choice []option

type option struct {
	features []extract.Feature
	credit   float64 // how right it is to pick this; a choice's credits add up to its weight
}

// A penalty says how hard a feature's weight is pulled towards zero. Infinity leaves the feature out.
type penalty func(extract.Feature) float64

// softmax fits the weights under which the options with credit are likely.
func softmax(choices []choice, penalize penalty) map[string]float64 {
	problem := number(choices, penalize)
	weights := map[string]float64{}
	for i, weight := range minimize(len(problem.keys), problem.loss) {
		weights[problem.keys[i]] = weight
	}
	return weights
}

// A problem is choices whose features are numbered.
type problem struct {
	keys      []string
	penalties []float64
	choices   [][]numberedOption
}

type numberedOption struct {
	terms  []term
	credit float64
}

type term struct {
	feature int
	value   float64
}

func number(choices []choice, penalize penalty) problem {
	var p problem
	numbers := map[extract.Feature]int{}
	for _, c := range choices {
		options := make([]numberedOption, len(c))
		for i, o := range c {
			options[i].credit = o.credit
			for _, f := range o.features {
				name := extract.Feature{Group: f.Group, Name: f.Name}
				n, known := numbers[name]
				if !known {
					n = -1
					if strength := penalize(f); !math.IsInf(strength, 1) {
						n, p.keys, p.penalties = len(p.keys), append(p.keys, f.Key()), append(p.penalties, strength)
					}
					numbers[name] = n
				}
				if n >= 0 {
					options[i].terms = append(options[i].terms, term{n, f.Value})
				}
			}
		}
		p.choices = append(p.choices, options)
	}
	return p
}

// loss is the cross-entropy of the choices plus the penalties.
func (p problem) loss(weights, gradient []float64) float64 {
	loss := 0.0
	for i, w := range weights {
		loss += p.penalties[i] * w * w / 2
		gradient[i] = p.penalties[i] * w
	}
	var scores []float64
	for _, options := range p.choices {
		scores = scores[:0]
		credit := 0.0
		for _, o := range options {
			score := 0.0
			for _, t := range o.terms {
				score += weights[t.feature] * t.value
			}
			scores, credit = append(scores, score), credit+o.credit
		}
		top, total := slices.Max(scores), 0.0
		for i, o := range options {
			loss -= o.credit * (scores[i] - top)
			scores[i] = math.Exp(scores[i] - top)
			total += scores[i]
		}
		loss += credit * math.Log(total)
		for i, o := range options {
			excess := credit*scores[i]/total - o.credit
			for _, t := range o.terms {
				gradient[t.feature] += excess * t.value
			}
		}
	}
	return loss
}
