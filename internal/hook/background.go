package hook

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/team/outbox"
)

// share notes what the remotes are to get, and between turns starts the sync that takes it to them.
func (h *hook) share(ctx context.Context, settings config.Config, outcome capture.Outcome) error {
	p, db := h.payload, h.app.Store
	if p.Moment == agent.BeforeEdit || p.Moment == agent.AfterCall || p.Moment == agent.AtSubagentStart {
		return nil
	}
	destinations := outbox.Destinations(settings, os.Getenv)
	if len(destinations) == 0 {
		return nil
	}
	// A remote that is new to the store gets what this very hook has captured.
	err := outbox.Adopt(ctx, db, destinations, h.began)
	if err == nil && outcome.TurnID != "" {
		turn := outbox.Turn{ProjectID: outcome.Project.ID, SessionID: p.Transcript.SessionID, ID: outcome.TurnID, Dir: p.Dir}
		err = outbox.RouteTurn(ctx, db, destinations, turn)
	}
	if err != nil || p.Moment != agent.AtStart && p.Moment != agent.AtStop && p.Moment != agent.AtEnd {
		return err
	}
	if p.Moment == agent.AtStart {
		return startDetached("sync", "--background", "--probe")
	}
	if due, err := outbox.Due(ctx, db, destinations, time.Now()); !due {
		return err
	}
	return startDetached("sync", "--background")
}

// startUpkeep starts the background job if it is due, or if a session waits for the distiller.
func (h *hook) startUpkeep(ctx context.Context, settings config.Config, due bool) (err error) {
	if !due && settings.Distill.Automatic() {
		due, err = h.app.Store.DistillDue(ctx, time.Now())
	}
	if !due {
		return err
	}
	return startDetached("upkeep")
}

// startDetached runs tacit so that it outlives this process. It has none of the hook's streams, whose end the client waits for.
func startDetached(args ...string) error {
	self, err := os.Executable()
	command := exec.Command(self, args...)
	command.SysProcAttr = detached()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return fmt.Errorf("start %s in the background: %w", args[0], err)
	}
	return command.Process.Release()
}
