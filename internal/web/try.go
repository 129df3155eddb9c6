package web

import (
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
)

const nearMisses = 3

type tryPage struct {
	Rules   memory.RecallRules
	Brief   *trial // shown until a prompt is typed
	Prompt  *trial
	Verdict *app.TrialResult
}

// A trial is an injection that was not made.
type trial struct {
	recall.Injection
	Silence string       // why there is none, if there is more to say than that nothing matches
	Near    []recall.Hit // the best matches, when none was good enough
}

// Chars is the size of the injection.
func (t trial) Chars() int { return utf8.RuneCountInString(t.Text) }

// try stores nothing. Its forms are POSTs so that what is typed stays out of addresses and logs.
func (d *Dashboard) try(v *visit) error {
	project := v.oneProject()
	workspace := d.options.Workspace(project)
	local := d.app(workspace)
	page := tryPage{Rules: workspace.Settings.Recall}
	if project.ID != 0 {
		prompt := v.text("prompt")
		result, err := local.Try(v.ctx, app.Trial{Dir: workspace.Root, Project: project, Prompt: prompt, Unanswered: true})
		if err != nil {
			return err
		}
		if strings.TrimSpace(prompt) == "" {
			page.Brief = &trial{Injection: result.Brief}
		} else if page.Prompt, err = d.promptTrial(v, project, result); err != nil {
			return err
		}
	}
	if reply, asked := v.text("reply"), v.text("asked"); strings.TrimSpace(reply+asked) != "" {
		turn := app.Trial{Dir: workspace.Root, Project: project, Prompt: asked, Reply: reply, UsedTools: v.Field("tools") != ""}
		result, err := local.Try(v.ctx, turn)
		if err != nil {
			return err
		}
		page.Verdict = &result
	}
	return v.render(http.StatusOK, "try", "Try it", page)
}

func (d *Dashboard) promptTrial(v *visit, project memory.Project, result app.TrialResult) (t *trial, err error) {
	t = &trial{Injection: result.OnPrompt, Silence: result.Silence}
	if t.Text == "" {
		t.Near, err = d.recall().Search(v.ctx, recall.Query{Text: result.Searched, Filter: store.Filter{Scope: store.In(project), Limit: nearMisses}})
	}
	return t, err
}
