package app

import (
	"context"
	"errors"
	"strings"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/recall"
)

// recallWithLateBrief is [recallFor] for a client that takes the brief with a prompt, or runs no hook after a compaction.
func recallWithLateBrief(ctx context.Context, service recall.Service, scene recall.Scene, p agent.Payload, outcome capture.Outcome) (recall.Injection, error) {
	var err error
	if outcome.Compacted {
		err = service.Reset(ctx, scene.SessionID)
	}
	timing := p.Brief
	p.Brief, outcome.Compacted = 0, false
	if timing == agent.BriefLater || err != nil {
		return recall.Injection{}, err
	}
	due := timing == agent.BriefNow
	if timing == agent.BriefIfEmptied {
		due, err = service.LostBrief(ctx, scene)
		scene.Compacted = due
	}
	var brief recall.Injection
	if due {
		start := p
		start.Moment = agent.AtStart
		brief, err = recallFor(ctx, service, scene, start, outcome)
	}
	rest, restErr := recallFor(ctx, service, scene, p, outcome)
	rest.Text, rest.Hits = strings.TrimSpace(brief.Text+"\n"+rest.Text), append(brief.Hits, rest.Hits...)
	return rest, errors.Join(err, restErr)
}
