package extract

import (
	"slices"

	"github.com/tacit/tacit/internal/memory"
)

// KindFeatures describes the turn's gist as a case of each of [memory.Patterns].
func (r Parsed) KindFeatures(scores []float64) [][]Feature {
	var g gist
	g.distil(&r.reply, scores)
	shared := r.gistFeatures(sentences(g.text))
	var all [][]Feature
	for _, kind := range memory.Patterns() {
		all = append(all, asKind(kind, shared))
	}
	return all
}

// gistFeatures describes a gist, and its setting: whether something was broken, built or asked.
func (r Parsed) gistFeatures(gist []sentence) []Feature {
	f := features{{"is", "gist", 1}}
	var said cueSet
	var tokens []string
	for i, s := range gist {
		said, tokens = said|s.cues, append(tokens, s.words...)
		if i == 0 {
			f.cues("opens", s.cues)
		}
	}
	f.cues("gist", said)
	f.words(GroupWord, tokens)
	f.words("all/"+GroupWord, r.reply.words())
	f.claims(&r.reply)
	f.combinations(&r.reply)
	f.cues("asked", r.prompt.cues)
	f.flag("answer", slices.ContainsFunc(r.prompt.blocks, func(p block) bool { return p.asks() }))
	return f
}

func asKind(kind memory.Trigger, shared []Feature) []Feature {
	own := make([]Feature, len(shared))
	for i, f := range shared {
		own[i] = Feature{kindPrefix(kind) + f.Group, f.Name, f.Value}
	}
	return own
}

// kindPrefix sets one pattern's weights apart from another's.
func kindPrefix(kind memory.Trigger) string { return string(kind[:len(memory.TriggerCode)]) + "/" }

// kindOf names the pattern that a gist belongs to: what its first sentence says outright, or else the model's pick.
func (r Parsed) kindOf(text string, table Table) memory.Trigger {
	gist := sentences(text)
	if len(gist) > 0 {
		if trigger, _ := gist[0].states(gist[0].cues, len(text) > r.reply.size/2); trigger != "" {
			return trigger
		}
	}
	shared := r.gistFeatures(gist)
	var best memory.Trigger
	var bestScore float64
	for _, kind := range memory.Patterns() {
		if score := table.scoreUnder(kindPrefix(kind), shared); best == "" || score > bestScore {
			best, bestScore = kind, score
		}
	}
	return best
}
