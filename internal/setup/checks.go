package setup

import (
	"github.com/tacit/tacit/internal/doctor"
	"github.com/tacit/tacit/internal/project"
)

// Checks lists what doctor looks at.
func (s *Setup) Checks() []doctor.Check {
	return []doctor.Check{
		{Name: "registration", Run: s.checkRegistration},
		{Name: "hooks", Run: s.checkHooks},
		doctor.Settings(s.Paths, s.ProjectDir, project.Resolve(".")),
		doctor.Database(s.Paths.Database),
		doctor.LastCapture(s.Paths.Database),
		doctor.Faults(s.Paths),
		doctor.Transcripts(s.Paths),
		doctor.PrivateKey(s.Paths),
		doctor.OldSecrets(s.Paths.Database),
		doctor.Distiller(s.Paths),
		{Name: "remotes", Run: s.checkRemotes},
	}
}
