package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/distill"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

type distillFlags struct {
	scopeFlags
	session, since    string
	dryRun, yes, json bool
}

func newDistillCommand(a *env) *cobra.Command {
	var f distillFlags
	command := &cobra.Command{
		Use:   "distill",
		Short: "Have a model write the notes of earlier sessions",
		Long: `Sends the scrubbed prompts, replies and commit messages of this project's sessions to the model that
distill.backend names, and keeps the notes that it writes. It asks first. Turns that were distilled
before are not sent again, so an interrupted run carries on where it stopped.`,
		Example: `  tacit distill --dry-run
  tacit distill --all --since 30d
  tacit distill --session 3f2a9c1e --yes`,
		Args: needArgs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error { return runDistill(command.Context(), a, f) },
	}
	f.add(command)
	flags := command.Flags()
	flags.StringVar(&f.session, "session", "", "only the session with this `id`")
	flags.StringVar(&f.since, "since", "", "only sessions active from this `time` on: "+timeForms)
	flags.BoolVar(&f.dryRun, "dry-run", false, "show what would be sent and its tokens, and send nothing")
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&f.json, "json", false, "print one JSON value")
	return command
}

// A distillPlan is what a run would send.
type distillPlan struct {
	Instructions string            `json:"instructions"`
	Requests     []distill.Request `json:"requests"`
	Tokens       int               `json:"tokens"`
	sessions     []string
}

func (p distillPlan) String() string {
	return fmt.Sprintf("%s in %s, about %d tokens", text.Count(len(p.sessions), "session", "sessions"), text.Count(len(p.Requests), "request", "requests"), p.Tokens)
}

func runDistill(ctx context.Context, a *env, f distillFlags) error {
	local, err := a.app(ctx)
	if err != nil {
		return err
	}
	if _, err := a.settings(); err != nil { // it warns of faulty ones
		return err
	}
	service, settings := distill.Service{Capture: local.Capture()}, local.Settings("").Distill
	if !f.dryRun {
		if err := distill.Check(settings); err != nil {
			return err
		}
	}
	plan, err := planDistill(ctx, a, f, service)
	switch {
	case err != nil:
		return err
	case f.dryRun && f.json:
		return a.printJSON(plan)
	case len(plan.sessions) == 0 && !f.json:
		f.noteNone(a, "turns to distil")
		return nil
	case f.dryRun:
		printDistillPlan(a, plan)
		return nil
	case !f.yes && len(plan.sessions) > 0:
		if err := a.confirm(ctx, fmt.Sprintf("Send %s, to %s?", plan, distill.Recipient(settings))); err != nil {
			return err
		}
	}
	release, err := service.Lock()
	if release == nil {
		return errors.Join(err, errors.New("another process is distilling; try again when it has finished"))
	}
	a.onExit(release)
	return distilSessions(ctx, a, service, plan.sessions, f.json)
}

// sessions returns the chosen sessions, oldest first, so that a later one can overturn an earlier one's notes.
func (f distillFlags) sessions(ctx context.Context, a *env, db *store.Store) ([]memory.Session, error) {
	if f.session != "" {
		if !f.here() {
			return nil, usagef("give --session without --project or --all")
		}
		session, err := db.FindSession(ctx, store.Scope{}, f.session)
		return []memory.Session{session}, withHint(err, "`tacit sessions --all` shows the ids")
	}
	scope, err := f.scope(ctx, a)
	if err != nil {
		return nil, err
	}
	sessions, err := db.Sessions(ctx, scope, 0, 0)
	slices.Reverse(sessions)
	return sessions, err
}

func planDistill(ctx context.Context, a *env, f distillFlags, service distill.Service) (distillPlan, error) {
	plan := distillPlan{Instructions: distill.Instructions, Requests: []distill.Request{}}
	since, err := parseTime("--since", f.since)
	if err != nil {
		return plan, err
	}
	sessions, err := f.sessions(ctx, a, service.Capture.Store)
	if err != nil {
		return plan, err
	}
	bar := a.newProgress("Reading")
	defer bar.finish()
	for i, session := range sessions {
		bar.update(int64(i), int64(len(sessions)))
		if session.EndedAt != nil && session.EndedAt.Before(since) {
			continue
		}
		job, err := service.Plan(ctx, session.ID)
		if ctx.Err() != nil {
			return plan, ctx.Err()
		}
		if err != nil {
			a.warnf("session %s cannot be read: %v", memory.ShortSessionID(session.ID), err)
		}
		if err != nil || job.Empty() {
			continue
		}
		requests, err := service.Requests(ctx, job)
		if err != nil {
			return plan, err
		}
		for _, request := range requests {
			plan.Requests, plan.Tokens = append(plan.Requests, request), plan.Tokens+request.Tokens
		}
		plan.sessions = append(plan.sessions, session.ID)
	}
	return plan, nil
}

func printDistillPlan(a *env, plan distillPlan) {
	a.printf("%s\n%s", a.paint(dim, "The instructions, sent with each request:"), plan.Instructions)
	for _, request := range plan.Requests {
		heading := fmt.Sprintf("Session %s of %s, about %d tokens:", memory.ShortSessionID(request.SessionID), request.Project, request.Tokens)
		a.printf("%s\n%s\n", a.paint(dim, inert(heading)), inert(request.Input))
	}
	a.printf("Would send %s. This was a dry run; nothing was sent.", plan)
}

type distillTotal struct {
	Sessions int `json:"sessions"`
	Failed   int `json:"failed"`
	Notes    int `json:"notes"`
	Refused  int `json:"refused"`
	Tokens   int `json:"tokens"`
}

func distilSessions(ctx context.Context, a *env, service distill.Service, ids []string, asJSON bool) error {
	const mostFailures = 3 // in a row; after that the backend is at fault, and not the sessions
	var total distillTotal
	for i, failures := 0, 0; i < len(ids) && failures < mostFailures && ctx.Err() == nil; i++ {
		result, err := service.Distil(ctx, ids[i])
		total.Notes, total.Refused, total.Tokens = total.Notes+result.Notes, total.Refused+len(result.Refused), total.Tokens+result.Tokens
		label := fmt.Sprintf("[%d/%d] session %s", i+1, len(ids), inert(memory.ShortSessionID(ids[i])))
		switch {
		case err == nil:
			total.Sessions, failures = total.Sessions+1, 0
			a.notef("%s: %s", label, text.Count(result.Notes, "note", "notes"))
		case ctx.Err() == nil:
			total.Failed, failures = total.Failed+1, failures+1
			a.warnf("%s: %v", label, err)
		}
		for _, refusal := range result.Refused {
			a.notef("  refused, because %s", oneLine(privacy.Mask(refusal)))
		}
	}
	if !asJSON {
		a.printf("Distilled %s into %s, for %d tokens.", text.Count(total.Sessions, "session", "sessions"), text.Count(total.Notes, "note", "notes"), total.Tokens)
	} else if err := a.printJSON(total); err != nil {
		return err
	}
	if left := len(ids) - total.Sessions; left > 0 {
		return fmt.Errorf("%s not distilled; the same command carries on", text.Count(left, "session is", "sessions are"))
	}
	return nil
}
