package setup

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/text"
)

// checkRemotes reports what the last syncs left in the store. Its findings are warnings at worst: capture and recall go on.
func (s *Setup) checkRemotes(ctx context.Context) []doctor.Finding {
	settings, _ := config.Load(s.Paths, "") // its problems have a check of their own
	destinations := outbox.Destinations(settings, os.Getenv)
	var statuses []outbox.Status
	err := doctor.WithStore(ctx, s.Paths.Database, func(db *store.Store) (err error) {
		statuses, err = outbox.Statuses(ctx, db, destinations)
		return err
	})
	var findings []doctor.Finding
	for _, status := range statuses {
		findings = append(findings, remoteFindings(status)...)
	}
	if err != nil { // the database's check says why
		for _, d := range destinations {
			findings = append(findings, doctor.Fine("%s (%s at %s): backlog unknown", d.Name, d.Kind, d.URL))
		}
	}
	if findings == nil {
		return []doctor.Finding{doctor.Fine("none, so nothing is shared")}
	}
	return findings
}

func remoteFindings(s outbox.Status) []doctor.Finding {
	summary := fmt.Sprintf("%s (%s at %s): projects: %s; %d unsent", s.Name, s.Kind, s.URL, s.SharedProjects(), s.Backlog)
	var findings []doctor.Finding
	warn := func(remedy, format string, args ...any) {
		findings = append(findings, doctor.Finding{Status: doctor.Warning, Message: fmt.Sprintf(format, args...), Remedy: remedy})
	}
	switch {
	case s.Origin == "" && s.Backlog > 0:
		warn("It is sent from the next session that has its ZEKRA_ variables; `tacit remote remove "+s.Name+"` drops it.", "%s; last sync: %s", summary, s.LastSync())
	case s.KeyRefused:
		warn(s.NewKeyAdvice+".", "%s; the server refuses your token, which is unknown or revoked, so nothing is sent or received", summary)
	case s.LastError != "":
		remedy := "Check its URL and key. `tacit sync` tries now"
		if s.RetryAt.After(time.Now()) {
			remedy += "; otherwise a new session does, or a turn after " + s.RetryAt.UTC().Format(time.RFC3339)
		}
		warn(remedy+".", "%s; last error: %s", summary, s.LastError)
	default:
		findings = append(findings, doctor.Fine("%s; last sync: %s", summary, s.LastSync()))
	}
	for _, p := range s.Projects {
		if p.LastError != "" {
			warn("Ask the server's admin for a grant, or stop sharing the project.", "%s, for %s: %s", s.Name, p.Name, p.LastError)
		} else if p.ReadOnly && p.Backlog > 0 {
			warn("To share them, ask the server's admin for a write grant, and then run `tacit remote send "+s.Name+"`.",
				"%s, for %s: the key may only read, so %d stay unsent", s.Name, p.Name, p.Backlog)
		}
	}
	if s.Withheld > 0 {
		warn("To leave it so, run `tacit sync`.", "%s", outbox.WithheldNotice(s.Name, s.Withheld))
	}
	for _, name := range s.Unknown {
		if !s.SyncedAt.IsZero() {
			warn("`tacit project` lists the names.", "%s: there is no project %q here", s.Name, name)
		}
	}
	if len(s.Refused) > 0 {
		first := s.Refused[0]
		warn("The others still go. `tacit remote --json` lists what was refused; edit or forget it.", "%s refused %s, such as %s: %s",
			s.Name, text.Count(len(s.Refused), "memory", "memories"), memory.ShortID(first.ID), first.Reason)
	}
	return findings
}
