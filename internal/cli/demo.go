package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/demo"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/web"
)

// A demoReport is what was kept of the example sessions, and what a next session would be told.
type demoReport struct {
	Tally     capture.Tally   `json:"tally"`
	Memories  []memory.Memory `json:"memories"`
	Brief     string          `json:"brief"`
	OnPrompt  string          `json:"on_prompt"`
	OnFailure string          `json:"on_failure"`
}

func newDemoCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "demo",
		Short: "See what Tacit keeps and recalls, on example sessions",
		Long: `Runs made-up sessions through the real pipeline, in a temporary store that is removed afterwards.
It needs no agent, and neither reads nor changes your own settings or memories.`,
		Example: `  tacit demo
  tacit demo --ui`,
		Args: needArgs(0, 0),
	}
	asJSON := jsonFlag(command)
	inBrowser := command.Flags().Bool("ui", false, "open the dashboard on the example data, until Ctrl-C")
	var ui uiFlags
	ui.add(command)
	command.MarkFlagsMutuallyExclusive("json", "ui")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if flags := command.Flags(); !*inBrowser && (flags.Changed("addr") || flags.Changed("no-open")) {
			return usagef("--addr and --no-open go with --ui")
		}
		ctx := command.Context()
		db, dir, err := a.temporaryStore(ctx)
		if err != nil {
			return err
		}
		tally, err := fillDemoStore(ctx, a, db, dir, *inBrowser)
		if err != nil {
			return err
		}
		if *inBrowser {
			return ui.serve(ctx, a, db, demo.Project, web.Options{DataDir: dir})
		}
		report, err := tourDemo(ctx, db, tally)
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(report)
		}
		printDemo(a, report)
		return nil
	}
	return command
}

// fillDemoStore writes the example sessions into dir, and imports them.
func fillDemoStore(ctx context.Context, a *env, db *store.Store, dir string, wholeMonth bool) (capture.Tally, error) {
	sessions, err := demo.Write(dir, time.Now(), wholeMonth)
	if err != nil {
		return capture.Tally{}, err
	}
	service := app.Local(db, config.Paths{DataDir: dir}).Capture()
	service.Settings = func(string) config.Config { return config.Default() }
	options := capture.ImportOptions{Progress: func(_, _ int64) {}, Warn: func(err error) { a.warnf("%v", err) }}
	for _, session := range sessions {
		if err := openDemoSession(ctx, db, session); err != nil {
			return capture.Tally{}, err
		}
		found, err := service.Find(session.Transcript)
		if err != nil {
			return capture.Tally{}, err
		}
		if _, err := service.Import(ctx, found, options); err != nil {
			return capture.Tally{}, err
		}
	}
	return service.Tally, nil
}

// openDemoSession hands a session what the hooks would have, out of what the earlier ones left.
func openDemoSession(ctx context.Context, db *store.Store, session demo.Session) error {
	projects, err := db.Projects(ctx, store.Scope{})
	if err != nil || len(projects) == 0 {
		return err
	}
	service := recall.Service{Store: db, Now: func() time.Time { return session.Start }}
	scene := recall.Scene{
		SessionID: session.ID, ProjectID: projects[0].ID, Project: projects[0].Name, Branch: session.Branch, Rules: memory.DefaultRecallRules(),
	}
	if _, err := service.Brief(ctx, scene); err != nil {
		return err
	}
	_, err = service.ForPrompt(ctx, scene, session.Prompt)
	return err
}

func tourDemo(ctx context.Context, db *store.Store, tally capture.Tally) (demoReport, error) {
	memories, err := db.Memories(ctx, store.Filter{Statuses: memory.Statuses()})
	if err != nil || len(memories) == 0 {
		return demoReport{}, err
	}
	report, service := demoReport{Tally: tally, Memories: memories}, recall.Service{Store: db}
	scene := recall.Scene{
		SessionID: "next", ProjectID: memories[0].ProjectID, Project: memories[0].Project, Branch: "main",
		Rules: memory.DefaultRecallRules(), Personal: true, DryRun: true,
	}
	failure, _ := capture.Classify(memory.ToolCall{
		Tool: "Bash", Kind: memory.ToolShell, Command: demo.FailingCommand, Output: demo.FailingOutput, Ending: memory.Failed,
	}, "")
	brief, err := service.Brief(ctx, scene)
	if err != nil {
		return report, err
	}
	onPrompt, err := service.ForPrompt(ctx, scene, demo.Prompt)
	if err != nil {
		return report, err
	}
	onFailure, err := service.ForFailure(ctx, scene, failure)
	report.Brief, report.OnPrompt, report.OnFailure = brief.Text, onPrompt.Text, onFailure.Text
	return report, err
}

func printDemo(a *env, r demoReport) {
	heading := func(text string) { a.printf("%s\n", a.paint(bold, text)) }
	heading("Tacit watched " + count(r.Tally.Sessions, "example session", "example sessions") + " in a web shop, and made these notes:")
	var rows [][]string
	for _, m := range r.Memories {
		if m.Form == memory.FormNote {
			rows = append(rows, []string{memory.ShortID(m.ID), string(m.Type), string(m.Status), m.Title})
		}
	}
	a.printTable([]string{"ID", "TYPE", "STATUS", "TITLE"}, rows)
	a.printf("\nIt archived %d more memories for search, and left out %s, %s and a private span.\n", len(r.Memories)-len(rows),
		count(r.Tally.Skipped, "turn of chatter", "turns of chatter"), count(r.Tally.Withheld, "turn marked #skip", "turns marked #skip"))
	for _, part := range [][2]string{
		{"The next session starts out knowing:", r.Brief},
		{"On the prompt \"" + demo.Prompt + "\" it would be told:", r.OnPrompt},
		{"And if TestTotal fails again:", r.OnFailure},
	} {
		heading(part[0])
		a.printf("  %s\n", strings.ReplaceAll(inert(strings.TrimSpace(part[1])), "\n", "\n  "))
	}
	a.printf("These sessions are made up. On real ones fewer lines are as good: the README has the figures.")
	a.printf("Nothing of this was saved. `tacit install` sets it up for your own sessions.")
}
