package retain_test

import (
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestATitleAndGistFollowTheTextOnlyWhereTheyQuoteIt(t *testing.T) {
	const (
		gist   = "The upload fails because the proxy caps bodies at 25 MB."
		text   = "I looked at the logs first.\n\n" + gist + "\n\nNothing else has changed."
		raised = "The upload fails because the proxy caps bodies at 80 MB."
	)
	captured := memory.Memory{Content: text, Title: "The proxy caps bodies", Gist: gist, Trigger: memory.TriggerError}
	given := memory.Memory{Content: text, Title: "Uploads", Gist: "Mind the proxy when bodies are large."}
	written := retain.Change{Title: new("Bodies at 25 MB"), Gist: new("The proxy caps bodies at 25 MB.")}
	for name, tc := range map[string]struct {
		memory      memory.Memory
		before      retain.Change
		content     string
		title, gist string // an empty title is any but the old one
	}{
		"a word is appended":        {captured, retain.Change{}, text + " Ok.", captured.Title, gist},
		"another part is rewritten": {captured, retain.Change{}, "See the logs.\n\n" + gist, captured.Title, gist},
		"what it quotes is changed": {captured, retain.Change{}, raised, "", raised},
		"approved, then changed":    {captured, retain.Change{Importance: new(0.9)}, raised, "", raised},
		"written in an edit":        {captured, written, raised, *written.Title, *written.Gist},
		"given with the memory":     {given, retain.Change{}, raised, given.Title, given.Gist},
		"a note":                    {memory.Memory{Content: gist, Gist: gist}, retain.Change{Title: new("Uploads")}, gist + " Ok.", "Uploads", gist + " Ok."},
		"a note of a commit": {
			memory.Memory{Content: "fix: raise the proxy's cap on bodies.", Title: "fix: raise the proxy's cap on bodies", Gist: "fix: raise the proxy's cap on bodies.", Trigger: memory.TriggerError},
			retain.Change{}, "fix: raise the proxy's cap on bodies. Ok.", "fix: raise the proxy's cap on bodies", "fix: raise the proxy's cap on bodies. Ok.",
		},
		"without spaces": {
			memory.Memory{Content: "先看日志。\n\n代理把上传限制在二十五兆。", Title: "代理把上传限制在二十五兆", Gist: "代理把上传限制在二十五兆。", Trigger: memory.TriggerError},
			retain.Change{}, "代理把上传限制在八十兆。", "", "代理把上传限制在八十兆。",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, storetest.SQLite(t), "shop")
			tc.memory.ProjectID = d.project.ID
			id := d.keep(tc.memory).Memory.ID
			must(d.Edit(t.Context(), id, tc.before))
			m := must(d.Edit(t.Context(), id, retain.Change{Content: &tc.content}))
			if m.Gist != tc.gist || tc.title != "" && m.Title != tc.title || tc.title == "" && m.Title == tc.memory.Title {
				t.Errorf("the title is %q, and the gist %q", m.Title, m.Gist)
			}
			if m.WrittenBy != memory.ByUser || m.Form != memory.FormNote {
				t.Errorf("it is a %s by %s", m.Form, m.WrittenBy)
			}
		})
	}
}
