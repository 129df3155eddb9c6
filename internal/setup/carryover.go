package setup

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
)

// carryOver says which servers of the upstream systems Tacit will feed, and starts sharing with them.
func (s *Setup) carryOver(ctx context.Context, dryRun bool, result *Result) error {
	settings, _ := config.Load(s.Paths, "") // doctor reports its problems
	inSessions := map[string]string{}
	for _, in := range s.Installers {
		maps.Copy(inSessions, in.SessionEnv())
	}
	for _, d := range outbox.Destinations(settings, func(name string) string { return cmp.Or(inSessions[name], os.Getenv(name)) }) {
		switch {
		case !d.CarriedOver:
		case d.Fault != "":
			result.Warnings = append(result.Warnings, fmt.Sprintf("the set-up at %s is not carried over: %s", d.Origin, d.Fault))
		case d.Kind == config.RemoteZekra:
			result.Notes = append(result.Notes, fmt.Sprintf("Found a Zekra set-up: replies that are kept while ZEKRA_CAPTURE=1 is set also go to %s.", d.URL))
		default:
			result.Notes = append(result.Notes, fmt.Sprintf(
				"Found an MCP Memory Service set-up (%s): new memories also go to %s. `tacit remote remove %s` stops that.", d.Origin, d.URL, d.Name))
		}
	}
	destinations := outbox.Destinations(settings, os.Getenv)
	if len(destinations) == 0 || dryRun {
		return nil
	}
	return s.updateStore(ctx, func(db *store.Store) error { return outbox.Adopt(ctx, db, destinations, time.Now()) })
}
