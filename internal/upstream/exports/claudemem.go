package exports

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// A claudeMemRecord is one of claude-mem's observations, or the summary of a session. A model wrote both.
type claudeMemRecord struct {
	Project    string `json:"project"`
	MergedInto string `json:"merged_into_project"`
	Session    string `json:"memory_session_id"`
	OldSession string `json:"sdk_session_id"`
	CreatedAt  moment `json:"created_at"`
	Millis     int64  `json:"created_at_epoch"`

	Type          string `json:"type"`
	Title         string `json:"title"`
	Subtitle      string `json:"subtitle"`
	Narrative     string `json:"narrative"`
	Text          string `json:"text"` // in early versions, in place of the narrative
	Facts         list   `json:"facts"`
	Concepts      list   `json:"concepts"`
	FilesModified list   `json:"files_modified"`

	Request      string `json:"request"`
	Investigated string `json:"investigated"`
	Learned      string `json:"learned"`
	Completed    string `json:"completed"`
	NextSteps    string `json:"next_steps"`
	Notes        string `json:"notes"`
	FilesEdited  list   `json:"files_edited"`
}

func (c claudeMemRecord) row() Row {
	repository, _, _ := strings.Cut(cmp.Or(c.MergedInto, c.Project), "/") // a worktree's project is repository/worktree
	m := memory.Memory{
		Project: repository, SourceRef: cmp.Or(c.Session, c.OldSession), WrittenBy: memory.ByDistiller,
		Tags: c.Concepts, Files: slices.Concat(c.FilesModified, c.FilesEdited), CreatedAt: c.CreatedAt.Time,
	}
	if m.CreatedAt.IsZero() && c.Millis != 0 {
		m.CreatedAt = time.UnixMilli(c.Millis).UTC()
	}
	if summary := c.summary(); summary != "" {
		m.Content, m.Importance = summary, summaryImportance
		m = Typed(m, "session-summary")
	} else {
		m.Title, m.Content = c.Title, cmp.Or(paragraphs(c.Subtitle, cmp.Or(c.Narrative, c.Text), bullets(c.Facts)), c.Title)
		m = Typed(m, c.Type)
	}
	// Its ids count from 1 on every machine.
	return Row{Memory: m, Key: m.SourceRef + " " + memory.ContentHash(m.Content)}
}

func (c claudeMemRecord) summary() string {
	section := func(label, text string) string {
		if strings.TrimSpace(text) == "" {
			return ""
		}
		return label + ": " + text
	}
	return paragraphs(section("Request", c.Request), section("Investigated", c.Investigated), section("Learned", c.Learned),
		section("Completed", c.Completed), section("Next steps", c.NextSteps), section("Notes", c.Notes))
}

func bullets(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "- " + strings.Join(items, "\n- ")
}
