package distill

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/store"
)

// A consent is all that the settings say of whether a session may be sent, and where to.
type consent struct {
	refused bool
	distill config.Distill
	privacy config.Privacy
	pauses  config.Pauses
}

// consentTo reads the settings anew. With no backend chosen it is not refused, so that a dry run can show the session.
func (s Service) consentTo(ctx context.Context, record store.SessionRecord) (consent, error) {
	s.Capture.ReloadSettings()
	root := s.Capture.Place(record.Dir).Root
	settings := s.Capture.Settings(root)
	c := consent{refused: s.refuses(root), distill: settings.Distill, privacy: settings.Privacy, pauses: settings.Pauses}
	if _, err := os.Stat(root); err == nil {
		return c, nil
	}
	// A worktree that has been removed took its .tacit.json along, so the repository's own speaks for it.
	projects, err := s.Capture.Store.Projects(ctx, store.Scope{ProjectIDs: []int64{record.ProjectID}})
	for _, p := range projects {
		c.refused = c.refused || slices.ContainsFunc(project.Folders(p), s.refuses)
	}
	return c, err
}

func (s Service) refuses(root string) bool {
	settings := s.Capture.Settings(root)
	turnedOff := settings.Distill.Backend == config.BackendOff && settings.Origin("distill.backend") != s.Capture.Settings("").Origin("distill.backend")
	return turnedOff || settings.Disabled
}

var errSettingsChanged = errors.New("the settings have changed meanwhile, so the rest of the session was not sent")

// stillAllowed returns those of a job's turns that may be sent now. The request before may have taken minutes.
func (s Service) stillAllowed(ctx context.Context, job Job, turns []turn) ([]turn, error) {
	now, err := s.consentTo(ctx, job.Session)
	if err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(now, job.consent) {
		return nil, errSettingsChanged
	}
	waiting, err := s.Capture.UndistilledTurns(ctx, job.Session.ID)
	return slices.DeleteFunc(slices.Clone(turns), func(t turn) bool { return waiting[t.Turn.ID] == 0 }), err
}
