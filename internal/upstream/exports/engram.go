package exports

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tacit/tacit/internal/memory"
)

// An engramObservation is what an agent saved to engram. It is revised in place, and its export includes the deleted ones.
type engramObservation struct {
	ID        int64  `json:"id"`
	SyncID    string `json:"sync_id"`
	Session   string `json:"session_id"`
	Project   string `json:"project"`
	Scope     string `json:"scope"`
	Type      string `json:"type"`
	Title     string `json:"title"`
	Content   string `json:"content"`
	Topic     string `json:"topic_key"`
	CreatedAt moment `json:"created_at"`
	UpdatedAt moment `json:"updated_at"`
	DeletedAt moment `json:"deleted_at"`
}

func (e engramObservation) row() Row {
	m := memory.Memory{
		Project: e.Project, Title: e.Title, Content: cmp.Or(e.Content, e.Title), Tags: []string{e.Topic}, SourceRef: e.Session,
		WrittenBy: memory.ByAgent, CreatedAt: e.CreatedAt.Time, UpdatedAt: e.UpdatedAt.Time,
	}
	if e.Scope == "personal" {
		m.Project = memory.PersonalProject
	}
	if e.Type == "session_summary" {
		m.Importance = summaryImportance
	}
	return Row{Memory: outOfUseSince(Typed(m, e.Type), e.DeletedAt), Key: cmp.Or(e.SyncID, fmt.Sprint(e.Session, " ", e.ID, " ", e.CreatedAt.Unix()))}
}

// findProjectsInSessions gives an observation that names no project that of its session.
func findProjectsInSessions(rows []Row, listed json.RawMessage) {
	var sessions []struct{ ID, Project string }
	_ = json.Unmarshal(listed, &sessions) // without them, the rows go where those of no project go
	projects := map[string]string{}
	for _, session := range sessions {
		projects[session.ID] = session.Project
	}
	for i := range rows {
		m := &rows[i].Memory
		m.Project = cmp.Or(m.Project, projects[m.SourceRef])
	}
}
