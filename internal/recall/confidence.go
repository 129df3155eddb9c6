package recall

import (
	"math"
	"slices"

	"github.com/tacit/tacit/internal/memory"
)

// What moves the bar for a match, in the log odds of [search.Query.Confidence].
const (
	importanceWeight = 0.6 // how far it is lower for the most important memory than for the least
	draftPenalty     = 1.5
	distilledBonus   = 1.2 // its cues make a note longer, but no more likely to match by chance
	standOutWeight   = 0.5 // for a match that is well ahead of the rest
)

// What another match needs to be shown with the best.
const (
	runnerUpShare = 0.6 // of its evidence
	runnerUpSlack = 1.0 // how far it may then fall short of the bar, unless it is a picked note
)

// confident returns the picks that are worth their space: none, unless one is likely to bear on the prompt.
// It also returns those that came near.
func confident(picks []pick) (sure, near []pick) {
	picks = slices.DeleteFunc(picks, func(p pick) bool { return p.match.Evidence == 0 })
	best := 0.0
	for i, p := range picks {
		if p.picked() {
			picks[i].score = oddsOfPicked(p, picks)
		} else {
			picks[i].score = p.confidence + standOutWeight*standsOut(p, picks) + merit(p)
		}
		if picks[i].score > 0 {
			best = max(best, p.match.Evidence)
		}
	}
	for _, p := range picks {
		switch {
		case p.picked() && p.score > 0, !p.picked() && best > 0 && p.match.Evidence >= runnerUpShare*best && p.score > -runnerUpSlack:
			sure = append(sure, p)
		case p.score > -nearMiss:
			near = append(near, p)
		}
	}
	return sure, near
}

// standsOut compares a match with those that are well behind the best, which show what chance brings in this store.
func standsOut(p pick, all []pick) float64 {
	const chanceRank, usual = 4, 0.6
	var evidence []float64
	for _, other := range all {
		if other.KeptTurnID == "" { // a turn's notes match along with it, and not by chance
			evidence = append(evidence, other.match.Evidence)
		}
	}
	if len(evidence) <= chanceRank {
		return 0
	}
	slices.Sort(evidence)
	return math.Log((p.match.Evidence+1)/(evidence[len(evidence)-1-chanceRank]+1)) - usual
}

func merit(p pick) float64 {
	if p.Status == memory.StatusDraft { // it is about one failure, and is recalled when that happens again
		return -draftPenalty
	}
	if p.WrittenBy == memory.ByDistiller {
		return distilledBonus + importanceWeight*(p.Importance-0.5)
	}
	return importanceWeight * (p.Importance - 0.5)
}
