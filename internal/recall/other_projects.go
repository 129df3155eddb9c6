package recall

import (
	"context"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// fixFromElsewhere returns how another of the user's projects last got rid of an error, if the settings ask for that.
func (s Service) fixFromElsewhere(ctx context.Context, scene Scene, failure memory.Occurrence) (Injection, error) {
	if !scene.Rules.FixesFromOtherProjects || !scene.Personal {
		return Injection{}, nil
	}
	fixes, err := s.Store.FixesAnywhere(ctx, memory.LocalOrg, failure.Signature, keyDepth)
	if err != nil {
		return Injection{}, err
	}
	for _, fix := range fixes {
		p, offered, err := s.fixAsPick(ctx, fix)
		if err != nil {
			return Injection{}, err
		}
		if !offered {
			continue
		}
		other, err := s.Store.Project(ctx, fix.ProjectID)
		if err != nil {
			return Injection{}, err
		}
		p.Branch = "" // it is none of this repository
		heading := "This error has occurred in another project, " + asLabel(other.Name) + ", whose files may differ"
		page := newPage(moment{store.InjectedFailure, scene.Rules.Failure, heading}, scene, s.now())
		page.addFix(p, fix)
		return s.deliver(ctx, page) // which is silent if the context has it already
	}
	return Injection{}, nil
}
