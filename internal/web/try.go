package web

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
)

const nearMisses = 3

type tryPage struct {
	Rules   memory.RecallRules
	Brief   *trial // shown until a prompt is typed
	Prompt  *trial
	Verdict *extract.Verdict
	Off     bool // capture is switched off, whatever the verdict
}

// A trial is an injection that was not made.
type trial struct {
	recall.Injection
	Near []recall.Hit // the best matches, when none was good enough
}

// Chars is the size of the injection.
func (t trial) Chars() int { return utf8.RuneCountInString(t.Text) }

// try stores nothing. Its forms are POSTs so that what is typed stays out of addresses and logs.
func (d *Dashboard) try(v *visit) (err error) {
	project := v.Project
	if project.ID == 0 && len(v.Projects) > 0 { // a prompt is answered from one project, which the form then asks for
		project = v.Projects[max(0, slices.IndexFunc(v.Projects, func(p memory.Project) bool { return p.Name == v.Field("in") }))]
	}
	workspace := d.options.Workspace(project)
	settings := workspace.Settings
	page := tryPage{Rules: settings.Recall, Off: !settings.AutoCapture.Enabled || settings.CaptureBlocked != ""}
	scene := recall.Scene{
		ProjectID: project.ID, Project: project.Name, Root: workspace.Root, Branch: workspace.Branch,
		Rules: settings.Recall, DryRun: true,
	}
	switch prompt := v.text("prompt"); {
	case project.ID == 0:
	case strings.TrimSpace(prompt) == "":
		page.Brief = &trial{}
		page.Brief.Injection, err = d.recall().Brief(v.ctx, scene)
	default:
		page.Prompt, err = d.tryPrompt(v, scene, store.In(project), prompt)
	}
	if err != nil {
		return err
	}
	if reply := v.text("reply"); strings.TrimSpace(reply+v.text("asked")) != "" {
		page.Verdict = new(tryReply(memory.Exchange{Prompt: v.text("asked"), Reply: reply, UsedTools: v.Field("tools") != ""}, settings))
	}
	return v.render(http.StatusOK, "try", "Try it", page)
}

func (d *Dashboard) tryPrompt(v *visit, scene recall.Scene, scope store.Scope, prompt string) (t *trial, err error) {
	t = &trial{}
	if t.Injection, err = d.recall().ForPrompt(v.ctx, scene, prompt); err != nil || t.Text != "" {
		return t, err
	}
	t.Near, err = d.recall().Search(v.ctx, recall.Query{Text: prompt, Filter: store.Filter{Scope: scope, Limit: nearMisses}})
	return t, err
}

// tryReply takes a turn through the privacy step and the judge, as capture does.
func tryReply(x memory.Exchange, settings config.Config) extract.Verdict {
	var scrubber privacy.Scrubber
	holdsSecret := func(text string) bool { return scrubber.Scrub(text).Rule != "" }
	if settings.Privacy.OnSecret == config.OnSecretDrop && slices.ContainsFunc([]string{x.Prompt, x.Reply}, holdsSecret) {
		return extract.Verdict{Reason: "it holds a credential, and `privacy.onSecret` is `drop`"}
	}
	return extract.Judge(scrubber.Exchange(x).Value(), settings.AutoCapture.CaptureRules)
}
