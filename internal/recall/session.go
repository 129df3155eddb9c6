package recall

// How much a term counts for a memory that lacks it, when another memory of its session has it.
const (
	sessionShare   = 0.4
	neighbourShare = 0.25 // more, if that one was stored just before or after it
)

// fromSessions returns the evidence that each pick borrows from the others.
// A turn often leaves unsaid what it is about, because the turns around it have said so.
func fromSessions(picks []pick) []float64 {
	best, byNum := map[string][]float64{}, map[int64]*pick{}
	for i, p := range picks {
		if p.SourceRef == "" {
			continue
		}
		byNum[p.Num] = &picks[i]
		if best[p.SourceRef] == nil {
			best[p.SourceRef] = make([]float64, len(p.match.Concepts))
		}
		for concept, met := range p.match.Concepts {
			best[p.SourceRef][concept] = max(best[p.SourceRef][concept], met.Evidence)
		}
	}
	borrowed := make([]float64, len(picks))
	for i, p := range picks {
		for concept, inSession := range best[p.SourceRef] {
			if p.match.Concepts[concept].Evidence > 0 {
				continue
			}
			nextDoor := 0.0
			for _, neighbour := range [...]*pick{byNum[p.Num-1], byNum[p.Num+1]} {
				if neighbour != nil && neighbour.SourceRef == p.SourceRef {
					nextDoor = max(nextDoor, neighbour.match.Concepts[concept].Evidence)
				}
			}
			borrowed[i] += sessionShare*inSession + neighbourShare*nextDoor
		}
	}
	return borrowed
}
