package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
)

func newReviewCommand(a *env) *cobra.Command {
	command := newReviewQueueCommand(a, true)
	command.Use, command.Short = "review", "Approve or reject drafts, one by one; without a terminal, list them"
	command.Example = `  tacit review
  tacit review list --json
  tacit review approve 3f9a1c2e 77b0d4aa
  tacit review reject --type pitfall --before 30d`

	list := newReviewQueueCommand(a, false)
	list.Use, list.Short, list.Example = "list", "List the drafts that await review", "  tacit review list --all"
	command.AddCommand(list,
		newReviewStepCommand(a, "approve", "Approved", "Make drafts active", retain.Service.Approve),
		newReviewStepCommand(a, "reject", "Rejected", "Take drafts out of use", retain.Service.Reject),
		newReviewStepCommand(a, "undo", "Took back the review of", "Take back an approval or a rejection", undoEach),
	)
	return command
}

func newReviewQueueCommand(a *env, mayAsk bool) *cobra.Command {
	command := &cobra.Command{Args: needArgs(0, 0)}
	var (
		flags       filterFlags
		interactive bool
	)
	flags.add(command)
	if mayAsk {
		command.Flags().BoolVarP(&interactive, "interactive", "i", false, "ask about each draft, even without a terminal")
	}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		service, err := a.memories(ctx)
		if err != nil {
			return err
		}
		filter, err := flags.filter(ctx, a)
		if err != nil {
			return err
		}
		queue, err := reviewQueue(ctx, service, filter)
		if err == nil && !*asJSON && !flags.narrows() {
			err = a.offerRepeatedRules(ctx, filter.Scope)
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(queue)
		}
		if !slices.Contains(filter.Types, memory.TypePattern) {
			folded, err := service.Store.CountEditCounts(ctx, filter)
			if err != nil {
				return err
			}
			defer noteEditCounts(a, folded, "--type pattern has those of the last 30 days")
			queue = slices.DeleteFunc(queue, retain.ReviewItem.IsEditCount)
		}
		switch {
		case len(queue) == 0:
			flags.noteNone(a, "drafts to review")
		case interactive || mayAsk && isTerminal(a.stdin) && isTerminal(a.stdout):
			return (&reviewer{a: a, service: service, queue: queue, withProject: flags.all}).run(ctx)
		default:
			printQueue(a, &flags.scopeFlags, queue)
		}
		return nil
	}
	return command
}

// reviewQueue returns the questions of the review that a filter selects.
func reviewQueue(ctx context.Context, service retain.Service, filter store.Filter) ([]retain.ReviewItem, error) {
	queue, err := service.ReviewQueue(ctx, filter.Scope)
	if err != nil || !filter.Narrows() {
		return queue, err
	}
	selected, err := idSet(ctx, service.Store, filter)
	return slices.DeleteFunc(queue, func(item retain.ReviewItem) bool { return !selected[item.ID] }), err
}

func printQueue(a *env, flags *scopeFlags, queue []retain.ReviewItem) {
	var rows [][]string
	for _, item := range queue {
		rows = append(rows, []string{memory.ShortID(item.ID), item.Project, string(item.Type), ago(item.CreatedAt), item.Title + groupNote(item)})
	}
	flags.table(a, []string{"ID", "PROJECT", "TYPE", "DRAFTED", "TITLE"}, rows)
	a.notef("Use `tacit review approve ID` or `tacit review reject ID`.")
}

func groupNote(item retain.ReviewItem) string {
	if item.Sessions < 2 {
		return ""
	}
	return " (and in " + count(item.Sessions-1, "other session", "other sessions") + ")"
}

type reviewStep func(retain.Service, context.Context, ...string) ([]memory.Memory, error)

func newReviewStepCommand(a *env, verb, done, short string, step reviewStep) *cobra.Command {
	command := &cobra.Command{Use: verb + " {ID... | FILTER...}", Short: short, Example: "  tacit review " + verb + " 3f9a1c2e"}
	var flags bulkFlags
	flags.add(command)
	command.Flags().Lookup("status").Usage = "these `statuses` (default: draft; for undo there is none)"
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, prefixes []string) error {
		ctx := command.Context()
		if _, _, err := a.writer(ctx); err != nil {
			return err
		}
		service, err := a.memories(ctx)
		if err != nil {
			return err
		}
		if len(prefixes) == 0 {
			if !flags.narrows() && flags.here() || verb == "undo" && len(flags.statuses) == 0 {
				return usagef("give the ids of memories, or a filter such as --type or --status")
			}
			if !command.Flags().Changed("status") {
				flags.statuses = []string{string(memory.StatusDraft)}
			}
			service.Ungrouped = true
		}
		memories, goOn, err := flags.choose(ctx, a, bulkStep{verb: strings.ToUpper(verb[:1]) + verb[1:], asJSON: *asJSON}, prefixes)
		if !goOn {
			return err
		}
		ids := idsOf(memories)
		changed, err := step(service, ctx, ids...)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return a.printJSON(changed)
		case len(changed) == 0:
			a.notef("Nothing changed: that was done already.")
		}
		for _, m := range changed {
			if m.Status == memory.StatusSuperseded && verb == "approve" {
				a.printf("It replaces %s", mention(m))
			} else {
				a.printf("%s %s", done, mention(m))
			}
		}
		return nil
	}
	return command
}

func undoEach(service retain.Service, ctx context.Context, ids ...string) ([]memory.Memory, error) { //nolint:revive // it has the shape of a method
	var changed []memory.Memory
	for _, id := range ids {
		if slices.ContainsFunc(changed, func(m memory.Memory) bool { return m.ID == id }) {
			continue
		}
		undone, err := service.Undo(ctx, id)
		if err != nil {
			return changed, err
		}
		changed = append(changed, undone...)
	}
	return changed, nil
}

// A reviewer walks a person through the queue.
type reviewer struct {
	a           *env
	service     retain.Service
	queue       []retain.ReviewItem
	withProject bool

	at      int
	decided []reviewed // in the order they were decided
}

type reviewed struct {
	at   int
	step string
}

func (r *reviewer) decide(ctx context.Context, decide reviewStep) error {
	service := r.service
	service.Step = memory.NewID()
	_, err := decide(service, ctx, r.queue[r.at].ID)
	r.decided, r.at = append(r.decided, reviewed{r.at, service.Step}), r.at+1
	return err
}

func (r *reviewer) undo(ctx context.Context) error {
	if len(r.decided) == 0 {
		r.a.notef("There is nothing to undo.")
		return nil
	}
	last := r.decided[len(r.decided)-1]
	r.decided = r.decided[:len(r.decided)-1]
	undone, _, err := r.service.UndoStep(ctx, last.step, func(int64) bool { return true })
	if len(undone) > 0 {
		r.at = last.at
	} else if err == nil {
		r.a.notef("That step cannot be undone: its memory has changed since, or was forgotten.")
	}
	return err
}

func (r *reviewer) run(ctx context.Context) error {
	if _, _, err := r.a.writer(ctx); err != nil {
		return err
	}
	for shown := -1; r.at < len(r.queue); {
		if shown != r.at {
			shown = r.at
			r.show(r.queue[r.at])
		}
		answer, err := r.a.ask(ctx, "[a]pprove, [r]eject, [e]dit, [s]kip, [u]ndo, [q]uit?")
		if answer = strings.ToLower(answer); errors.Is(err, io.EOF) || answer == "q" || answer == "quit" {
			break
		}
		if err == nil {
			err = r.act(ctx, answer)
		}
		if err != nil {
			return err
		}
	}
	r.a.printf("\nReviewed %d of %d.", len(r.decided), len(r.queue))
	return nil
}

func (r *reviewer) show(item retain.ReviewItem) {
	r.a.printf("\n%s %s", r.a.paint(dim, fmt.Sprintf("%d/%d", r.at+1, len(r.queue))), r.a.paint(bold, oneLine(item.Title+groupNote(item))))
	r.a.printHeading(item.Memory, r.withProject)
	r.a.printf("\n%s\n", inert(strings.TrimSpace(item.Content)))
	if item.Reason != "" { // it names what an approval would replace
		r.a.printf("%s\n", r.a.paint(dim, oneLine(item.Reason)))
	}
}

func (r *reviewer) act(ctx context.Context, answer string) (err error) {
	item := &r.queue[r.at]
	switch answer {
	case "a", "approve":
		err = r.decide(ctx, retain.Service.Approve)
	case "r", "reject":
		err = r.decide(ctx, retain.Service.Reject)
	case "s", "skip", "":
		r.at++
	case "e", "edit":
		edited, err := r.a.editInEditor(ctx, r.service, item.Memory)
		if err != nil {
			r.a.warnf("%v", err)
			return nil
		}
		item.Memory = edited
		r.show(*item)
	case "u", "undo":
		err = r.undo(ctx)
	default:
		r.a.notef("Type one of the letters in brackets.")
	}
	return err
}
