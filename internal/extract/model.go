package extract

import (
	_ "embed"
	"sync"
)

// A Model is what tools/train fits.
type Model struct {
	Line Table // which line of a reply states its lasting fact, if any does
	Keep Table // whether a turn is worth keeping
	Kind Table // which pattern a gist belongs to

	Note     Table // whether a span of the agent's is a note
	NoteType Table // which of [NoteTypes] it is
	User     Table // whether a span of the user's is a [UserRule] or a [UserFact]
}

// Tables names each of a model's tables by its file in the folder weights.
func (m *Model) Tables() map[string]*Table {
	return map[string]*Table{
		"line.txt": &m.Line, "keep.txt": &m.Keep, "kind.txt": &m.Kind, "note.txt": &m.Note, "note-type.txt": &m.NoteType, "user.txt": &m.User,
	}
}

var (
	//go:embed weights/line.txt
	lineRows string
	//go:embed weights/keep.txt
	keepRows string
	//go:embed weights/kind.txt
	kindRows string
	//go:embed weights/note.txt
	noteRows string
	//go:embed weights/note-type.txt
	noteTypeRows string
	//go:embed weights/user.txt
	userRows string
)

var (
	parseWeights sync.Once
	shipped      Model
)

// Shipped returns the model that [Judge] uses.
func Shipped() Model {
	parseWeights.Do(func() {
		shipped = Model{
			Line: parseTable(lineRows), Keep: parseTable(keepRows), Kind: parseTable(kindRows),
			Note: parseTable(noteRows), NoteType: parseTable(noteTypeRows), User: parseTable(userRows),
		}
	})
	return shipped
}
