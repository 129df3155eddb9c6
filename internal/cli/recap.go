package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
)

func newRecapCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "recap",
		Short: "Tell by day what was worked on, decided, fixed and left open",
		Example: `  tacit recap
  tacit recap --since 1d --all`,
		Args: needArgs(0, 0),
	}
	var flags scopeFlags
	flags.add(command)
	sinceText := command.Flags().String("since", "1w", "from this `time` on: "+timeForms)
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		since, err := parseTime("--since", *sinceText)
		if err != nil {
			return err
		}
		local, err := a.app(ctx)
		if err != nil {
			return err
		}
		scope, err := flags.scope(ctx, a)
		if err != nil {
			return err
		}
		days, err := local.Recap(ctx, scope, since)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return a.printJSON(days)
		case len(days) == 0:
			flags.noteNone(a, "work since "+localTime(since))
		}
		for i, day := range days {
			if i > 0 {
				a.printf("")
			}
			a.printDay(day, flags.all)
		}
		return nil
	}
	return command
}

func (a *env) printDay(day app.Day, withProject bool) {
	date, _ := time.Parse(time.DateOnly, day.Date)
	a.printf("%s", a.paint(bold, date.Format("Monday, 2006-01-02")))
	a.printRecapLines("Worked on", day.Worked, withProject)
	a.printRecapLines("Decided", day.Decided, withProject)
	a.printRecapLines("Fixed", day.Fixed, withProject)
	a.printRecapLines("Left open", day.Open, withProject)
}

func (a *env) printRecapLines(heading string, lines []app.RecapLine, withProject bool) {
	const indent = 4
	if len(lines) > 0 {
		a.printf("  %s", heading)
	}
	for _, line := range lines {
		source := "session " + memory.ShortSessionID(line.SessionID)
		if line.MemoryID != "" {
			source = memory.ShortID(line.MemoryID)
		}
		text := cmp.Or(line.Text, "No words were kept")
		if withProject {
			text = line.Project + ": " + text
		}
		a.printf("  - %s %s", a.wrap(oneLine(text), indent), a.paint(dim, "["+oneLine(source)+"]"))
		if line.Branch != "" {
			line.Summary = "On " + line.Branch + ": " + line.Summary
		}
		if line.Summary != "" {
			a.printf("%s%s", strings.Repeat(" ", indent), a.paint(dim, a.wrap(oneLine(line.Summary), indent)))
		}
	}
}
