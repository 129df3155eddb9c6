package judge

import (
	"github.com/tacit/tacit/internal/memory"
)

// KindFeatures describes the turn's gist as a case of each of [memory.Patterns].
func (r Reading) KindFeatures(scores []float64) [][]Feature {
	var g gist
	g.distil(&r.reply, scores)
	shared := r.gistFeatures(sentences(g.text))
	var all [][]Feature
	for _, kind := range memory.Patterns() {
		all = append(all, asKind(kind, shared))
	}
	return all
}

// gistFeatures are mostly the gist's own. The rest of the turn only says whether something was broken or asked.
func (r Reading) gistFeatures(gist []sentence) []Feature {
	f := features{{"is", "gist", 1}}
	var said cueSet
	var tokens []string
	for i, s := range gist {
		if said, tokens = said|s.cues, append(tokens, s.words...); i == 0 {
			f.cues("opens", s.cues)
		}
	}
	f.cues("cue", said)
	f.words(tokens)
	const setting cueSet = 1<<cueFault | 1<<cueFix | 1<<cueRootCause | 1<<cueChange | 1<<cueStatus | 1<<cueProposal | 1<<cueNow | 1<<cueOffer | 1<<cueIntention
	f.cues("turn", r.reply.cues&setting)
	f.cues("asked", r.prompt.cues&setting)
	for i := range r.prompt.passages {
		if r.prompt.passages[i].asks() {
			f.flag("answer", true)
			break
		}
	}
	return f
}

func asKind(kind memory.Trigger, shared []Feature) []Feature {
	const abbreviation = 4
	own := make([]Feature, len(shared))
	for i, f := range shared {
		own[i] = Feature{string(kind[:abbreviation]) + "/" + f.Group, f.Name, f.Value}
	}
	return own
}

// kindOf names the pattern that a gist belongs to: what its first sentence says outright, or else the model's pick.
func (r Reading) kindOf(text string, table Table) memory.Trigger {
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
		if score := table.Score(asKind(kind, shared)); best == "" || score > bestScore {
			best, bestScore = kind, score
		}
	}
	return best
}
