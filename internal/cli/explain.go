package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/project"
)

func newExplainCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [TEXT]",
		Short: "Say whether a reply would be kept, as what, and why; nothing is stored",
		Long: `Run a text, from stdin or the command line, through the hooks as the final reply of a new session here.
A text of the form "User: ... Assistant: ..." is taken as a prompt and its reply. Nothing is stored.`,
		Example: `  echo "We chose Postgres because jobs and orders must commit together." | tacit explain
  tacit explain --prompt "no, always use pnpm here" --json < reply.md`,
	}
	prompt := command.Flags().String("prompt", "", "the `text` that the user typed")
	noTools := command.Flags().Bool("no-tools", false, "the turn did not edit, write or run anything")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, words []string) error {
		settings, err := a.settings()
		if err != nil {
			return err
		}
		text := strings.Join(words, " ")
		if len(words) == 0 {
			if text, err = a.readStdin(); err != nil {
				return err
			}
		}
		trial := trialOf(*prompt, text, settings.AutoCapture.UserOverrides)
		trial.Dir, trial.UsedTools = project.Resolve("."), !*noTools
		local, err := a.appForTrial(command.Context())
		if err != nil {
			return err
		}
		result, err := local.Try(command.Context(), trial)
		if err != nil {
			return err
		}
		e := explanationOf(result)
		if *asJSON {
			return a.printJSON(e)
		}
		a.printExplanation(e)
		return nil
	}
	return command
}

type explanation struct {
	Keep       bool           `json:"keep"`
	Reason     string         `json:"reason"`
	Mode       memory.Mode    `json:"mode"`
	Type       memory.Type    `json:"type,omitempty"`
	Trigger    memory.Trigger `json:"trigger,omitempty"`
	Importance float64        `json:"importance,omitempty"`
	Title      string         `json:"title,omitempty"`
	Gist       string         `json:"gist,omitempty"`
	Content    string         `json:"content,omitempty"`
	SecretRule string         `json:"secret_rule,omitempty"`
	CaptureOff string         `json:"capture_off,omitempty"` // why nothing at all is captured here
}

// trialOf takes a lone text as the reply, unless it has a marker, which only a user types.
func trialOf(prompt, text string, markers memory.Overrides) app.Trial {
	if prompt != "" {
		return app.Trial{Prompt: prompt, Reply: text}
	}
	if rest, labelled := strings.CutPrefix(text, memory.PromptLabel); labelled {
		prompt, reply, _ := strings.Cut(rest, "\n"+memory.ReplyLabel)
		return app.Trial{Prompt: prompt, Reply: reply}
	}
	if privacy.HasMarker(text, markers.ForceRemember) || privacy.HasMarker(text, markers.ForceSkip) {
		return app.Trial{Prompt: text}
	}
	return app.Trial{Reply: strings.TrimPrefix(text, memory.ReplyLabel)}
}

// appForTrial uses an empty store if the user has none: creating theirs would count as installing.
func (a *env) appForTrial(ctx context.Context) (app.App, error) {
	paths, err := a.paths()
	if err != nil {
		return app.App{}, err
	}
	if _, err := os.Stat(paths.Database); !errors.Is(err, fs.ErrNotExist) {
		return a.app(ctx)
	}
	db, _, err := a.temporaryStore(ctx)
	return app.Local(db, paths), err
}

func explanationOf(result app.TrialResult) explanation {
	e := explanation{
		Keep: len(result.Kept) > 0, Reason: result.Reason, Mode: result.Settings.AutoCapture.Mode,
		SecretRule: result.SecretRule, CaptureOff: result.CaptureOff,
	}
	if e.Keep {
		m := result.Kept[0]
		e.Type, e.Trigger, e.Importance, e.Title, e.Gist, e.Content = m.Type, m.Trigger, m.Importance, m.Title, m.Gist, m.Content
	}
	return e
}

func (a *env) printExplanation(e explanation) {
	if e.Keep {
		a.printf("%s, as %s: %s", a.paint(green, "Kept"), e.Type, oneLine(e.Reason))
		a.printField("Trigger", string(e.Trigger))
		a.printField("Importance", fmt.Sprintf("%.2f", e.Importance))
	} else {
		a.printf("%s: %s", a.paint(yellow, "Not kept"), oneLine(e.Reason))
	}
	a.printField("Title", e.Title)
	a.printField("Gist", e.Gist)
	a.printField("Secret rule", e.SecretRule)
	a.printField("Mode", string(e.Mode))
	if e.CaptureOff != "" {
		a.warnf("nothing is captured here: %s", e.CaptureOff)
	}
}
