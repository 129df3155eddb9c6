package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

func newExplainCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [TEXT]",
		Short: "Say whether a reply would be kept, as what, and why; nothing is stored",
		Long: `Judge a text, from stdin or the command line, as the final reply of a turn, with the settings in force here.
A text of the form "User: ... Assistant: ..." is taken as a prompt and its reply. Nothing is stored.`,
		Example: `  echo "We chose Postgres because jobs and orders must commit together." | tacit explain
  tacit explain --prompt "no, always use pnpm here" --json < reply.md`,
	}
	prompt := command.Flags().String("prompt", "", "the `text` that the user typed")
	noTools := command.Flags().Bool("no-tools", false, "the turn did not edit, write or run anything")
	asJSON := jsonFlag(command)
	command.RunE = func(_ *cobra.Command, words []string) error {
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
		x := exchangeOf(*prompt, text, settings.AutoCapture.UserOverrides)
		x.UsedTools = !*noTools
		e := explainExchange(x, settings)
		if e.CaptureOff = whyCaptureIsOff(settings); *asJSON {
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

// exchangeOf takes a lone text as the reply, unless it has a marker, which only a user types.
func exchangeOf(prompt, text string, markers memory.Overrides) memory.Exchange {
	if prompt != "" {
		return memory.Exchange{Prompt: prompt, Reply: text}
	}
	if rest, labelled := strings.CutPrefix(text, memory.PromptLabel); labelled {
		prompt, reply, _ := strings.Cut(rest, "\n"+memory.ReplyLabel)
		return memory.Exchange{Prompt: strings.TrimSpace(prompt), Reply: reply}
	}
	if remember, skip := extract.Overrides(text, markers); remember || skip {
		return memory.Exchange{Prompt: text}
	}
	return memory.Exchange{Reply: strings.TrimPrefix(text, memory.ReplyLabel)}
}

func explainExchange(x memory.Exchange, settings config.Config) explanation {
	var scrubber privacy.Scrubber
	rules := settings.AutoCapture.CaptureRules
	remember, skip := extract.Overrides(x.Prompt, rules.UserOverrides)
	e := explanation{Mode: rules.Mode, SecretRule: cmp.Or(scrubber.Scrub(x.Prompt).Rule, scrubber.Scrub(x.Reply).Rule)}
	clean := scrubber.Exchange(x).Value()
	switch {
	case skip:
		e.Reason = "the user asked to skip it"
	case strings.TrimSpace(x.Prompt+x.Reply) == "":
		e.Reason = "there is no text"
	case strings.TrimSpace(clean.Prompt+clean.Reply) == "":
		e.Reason = "all of it is private"
	case e.SecretRule != "" && !remember && settings.Privacy.OnSecret == config.OnSecretDrop:
		e.Reason = "it holds a credential, and privacy.onSecret is " + config.OnSecretDrop
	default:
		v := extract.Judge(clean, rules)
		if e.Keep, e.Reason = v.Keep, v.Reason; v.Keep {
			e.Type, e.Trigger, e.Importance = v.Type, v.Trigger, v.Importance
			e.Title, e.Gist, e.Content = v.Title, v.Gist, v.Content
		}
	}
	return e
}

func whyCaptureIsOff(settings config.Config) string {
	switch {
	case settings.Disabled:
		return "TACIT_DISABLE is set"
	case !settings.AutoCapture.Enabled:
		return "autoCapture.enabled is false"
	case settings.Excludes("."):
		return "privacy.exclude covers this folder"
	}
	return settings.CaptureBlocked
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
