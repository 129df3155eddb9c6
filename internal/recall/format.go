package recall

import "github.com/tacit/tacit/internal/memory"

// Format writes hits as context for an agent, wrapped and made inert as an injection is. It records nothing.
func (s Service) Format(hits []Hit) string {
	const roomPerHit = 2 * maxTextChars
	budget := memory.Budget{MaxChars: roomPerHit * (len(hits) + 1)}
	p := newPage(moment{budget: budget, heading: "Notes from earlier sessions"}, Scene{}, s.now())
	for _, hit := range hits {
		var k pick
		k.Memory = hit.Memory
		p.addMemory(k)
	}
	return p.injection().Text
}
