package privacy

import (
	"slices"

	"github.com/tacit/tacit/internal/memory"
)

// Clean holds a value whose every text has been scrubbed. Only a [Scrubber]
// can fill one, so a function that takes it cannot be handed raw text.
// The value shares no memory with the one it was made from.
type Clean[T any] struct{ value T }

// Value returns the scrubbed value.
func (c Clean[T]) Value() T { return c.value }

// Text scrubs one text.
func (s *Scrubber) Text(raw string) Clean[string] { return Clean[string]{s.Scrub(raw).Text} }

// Memory scrubs a memory, including the strings in its metadata.
func (s *Scrubber) Memory(m memory.Memory) Clean[memory.Memory] {
	p := s.newPass()
	p.learnJSON(m.Metadata)
	p.scrubFields([]*string{
		&m.Title, &m.Gist, &m.Content, &m.Branch, &m.SourceKind, &m.SourceRef, &m.Reason, &m.Author, &m.Stale,
	}, &m.Tags, &m.Files)
	m.Metadata = p.scrubJSON(m.Metadata)
	return Clean[memory.Memory]{m}
}

// Occurrence scrubs an occurrence and its detail.
func (s *Scrubber) Occurrence(o memory.Occurrence) Clean[memory.Occurrence] {
	s.newPass().scrubFields([]*string{
		&o.Tool, &o.Summary, &o.Command, &o.Diagnostic, &o.Excerpt, &o.Commit,
	}, &o.Files, &o.Failing)
	return Clean[memory.Occurrence]{o}
}

// Turn scrubs a turn and its summary.
func (s *Scrubber) Turn(t memory.Turn) Clean[memory.Turn] {
	s.newPass().scrubFields([]*string{
		&t.Branch, &t.Summary, &t.Request, &t.Gist, &t.Cause, &t.Verdict, &t.Dropped,
	}, &t.FilesModified)
	return Clean[memory.Turn]{t}
}

// Exchange scrubs the text of a turn.
func (s *Scrubber) Exchange(e memory.Exchange) Clean[memory.Exchange] {
	s.newPass().scrubFields([]*string{&e.Prompt, &e.Plan, &e.Reply}, &e.Statements, &e.Earlier)
	return Clean[memory.Exchange]{e}
}

// Fix scrubs a learned fix.
func (s *Scrubber) Fix(f memory.Fix) Clean[memory.Fix] {
	s.newPass().scrubFields([]*string{&f.Problem, &f.Remedy}, &f.Files)
	return Clean[memory.Fix]{f}
}

// scrubFields scrubs the texts in place, and replaces each list with a scrubbed copy.
func (p *pass) scrubFields(texts []*string, lists ...*[]string) {
	for _, list := range lists {
		*list = slices.Clone(*list)
		for i := range *list {
			texts = append(texts, &(*list)[i])
		}
	}
	for _, text := range texts {
		p.learn(*text)
	}
	for _, text := range texts {
		*text = p.scrub(*text).Text
	}
}
