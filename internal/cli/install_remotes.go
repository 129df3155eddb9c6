package cli

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/team/outbox"
)

// carryOver says which servers of the upstream systems Tacit will feed, and starts sharing with them.
func (in *installer) carryOver(ctx context.Context) error {
	settings, _ := config.Load(in.paths, "") // doctor reports its problems
	inSessions := in.settings.Env()
	for _, d := range outbox.Destinations(settings, func(name string) string { return cmp.Or(inSessions[name], os.Getenv(name)) }) {
		switch {
		case !d.CarriedOver:
		case d.Fault != "":
			in.env.warnf("the set-up at %s is not carried over: %s", d.Origin, d.Fault)
		case d.Kind == config.RemoteZekra:
			in.say("Found a Zekra set-up: replies that are kept while ZEKRA_CAPTURE=1 is set also go to %s.", inert(d.URL))
		default:
			in.say("Found an MCP Memory Service set-up (%s): new memories also go to %s. `tacit remote remove %s` stops that.",
				inert(d.Origin), inert(d.URL), d.Name)
		}
	}
	if destinations := outbox.Destinations(settings, os.Getenv); len(destinations) > 0 && !in.dryRun {
		return outbox.Adopt(ctx, in.env.store, destinations, time.Now())
	}
	return nil
}
