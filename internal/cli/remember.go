package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/retain"
)

func newRememberCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "remember [TEXT]",
		Short: "Keep something in your own words; without TEXT, or with -, read it from stdin",
		Example: `  tacit remember "We deploy on Tuesdays, because support is staffed then"
  tacit remember --global "Never commit unless I ask"
  tacit remember --type decision --file db/queue.go --pin < note.md`,
	}
	m := memory.Memory{Reason: "it was written by hand"}
	flags := command.Flags()
	projectName := flags.StringP("project", "p", "", "the project's `name` (default: that of the working directory)")
	global := flags.BoolP("global", "g", false, "make it personal: it applies in every project")
	flags.StringVar((*string)(&m.Type), "type", "", "its `type` (default: taken from the text)")
	flags.StringVar(&m.Title, "title", "", "its `title` (default: taken from the text)")
	flags.StringSliceVar(&m.Tags, "tag", nil, "its `tags`")
	flags.StringArrayVar(&m.Files, "file", nil, "a `file` that it concerns; repeat it for several")
	flags.Float64Var(&m.Importance, "importance", 0, "a `number` above 0 and up to 1 (default: taken from the text)")
	flags.BoolVar(&m.Pinned, "pin", false, "put it first in every session's brief")
	asJSON := jsonFlag(command)
	isSentence := func(arg string) bool { return strings.ContainsFunc(arg, unicode.IsSpace) }
	runWithText(command, isSentence, func(words []string) (err error) {
		if *global && *projectName != "" {
			return usagef("give --global or --project, not both")
		}
		if *global {
			*projectName = memory.PersonalProject
		}
		m.Content = strings.TrimSpace(strings.Join(words, " "))
		if len(words) == 0 || m.Content == "-" {
			if m.Content, err = a.readStdin(); err != nil {
				return err
			}
		}
		result, err := remember(command.Context(), a, m, *projectName)
		if err == nil && m.Pinned && result.Memory.Pinned {
			err = a.checkPin(command.Context(), result.Memory)
		}
		if err != nil {
			return err
		}
		if err := a.printRemembered(result, m.Content, *asJSON); err != nil || result.Memory.Type != memory.TypeRule {
			return err
		}
		return a.offerRepeatsOf(command.Context(), result.Memory)
	})
	return command
}

func remember(ctx context.Context, a *env, m memory.Memory, projectName string) (retain.Result, error) {
	if m.Content == "" {
		return retain.Result{}, retain.ErrEmpty
	}
	local, by, err := a.writer(ctx)
	if err != nil {
		return retain.Result{}, err
	}
	request := app.Request{Memory: m, Place: by.Place, By: by}
	if by.InSession {
		request.Memory.Reason = "an agent asked to remember it"
	}
	request.Memory.Files = a.filesIn(request.Place, m.Files)
	if request.Project, err = local.ProjectFor(ctx, memory.LocalOrg, request.Place, projectName); err != nil {
		return retain.Result{}, err
	}
	if projectName != "" {
		request.Place = memory.Place{}
	}
	return local.Remember(ctx, request)
}

// filesIn turns names typed in the working directory into those that memories keep.
func (a *env) filesIn(place memory.Place, typed []string) []string {
	files := []string{}
	for _, file := range typed {
		if file == "" {
			continue
		}
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			a.warnf("there is no file %s here, so the memory may be marked stale; `tacit edit ID --file` corrects it", file)
		}
		files = append(files, project.Relative(place.Root, project.Resolve(file)))
	}
	return files
}

func (a *env) printRemembered(result retain.Result, given string, asJSON bool) error {
	m := result.Memory
	if result.Decision != retain.Noop && m.Content != given {
		a.notef("Secret or private text was taken out.")
	}
	if asJSON {
		return a.printJSON(struct {
			memory.Memory
			Decision   retain.Decision `json:"decision"`
			Supersedes []memory.Memory `json:"supersedes,omitempty"`
		}{m, result.Decision, result.Superseded})
	}
	if result.Decision == retain.Noop {
		a.printf("Already known, and now more important: %s", mention(m))
		return nil
	}
	where := "in " + oneLine(m.Project)
	if m.Scope == memory.ScopePersonal {
		where = "for every project"
	}
	a.printf("Remembered %s %s, as %s: %s", memory.ShortID(m.ID), where, m.Type, oneLine(m.Title))
	verb := "supersedes"
	if result.Decision == retain.Invalidate {
		verb = "retracts"
	}
	for _, old := range result.Superseded {
		a.printf("It %s %s", verb, mention(old))
		a.notef("To keep both: tacit edit %s --restore", memory.ShortID(old.ID))
	}
	return nil
}
