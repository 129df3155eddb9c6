package server

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

// defaultProject takes what names no project, unless the token may write just one.
const defaultProject = "default"

// projectToWrite returns the project of this name, or for no name the caller's default, creating it if the caller may.
func (s *Server) projectToWrite(ctx context.Context, c *call, name string) (memory.Project, error) {
	if name == "" {
		name = defaultProject
		writable := slices.DeleteFunc(slices.Clone(c.Grants), func(g store.Grant) bool { return !g.Write })
		if len(writable) == 1 && !c.Everywhere(access.Write) {
			name = writable[0].Project
		} else if len(writable) > 1 && !c.Everywhere(access.Write) &&
			!slices.ContainsFunc(writable, func(g store.Grant) bool { return g.Project == name }) {
			return memory.Project{}, invalidf("this token may write several projects: name one, with repo_id or the tag project:NAME")
		}
	}
	return s.access.EnsureProject(ctx, c.Principal, name)
}

// A writeRule stores a memory, or finds it known. [retain.Retain] is the usual one.
type writeRule func(context.Context, *store.Tx, privacy.Clean[memory.Memory]) (retain.Result, error)

// remember moves a memory's secrets to the vault, and stores what is left by a rule.
func (s *Server) remember(ctx context.Context, c *call, project memory.Project, m memory.Memory, rule writeRule) (retain.Result, error) {
	clean, err := s.app.Prepare(ctx, app.Request{
		Memory: m, Project: project, By: app.Caller{Author: c.Name},
		MoveSecrets: func(m memory.Memory) memory.Memory { return s.moveSecrets(ctx, c, project, m) },
	})
	if err != nil {
		return retain.Result{}, err
	}
	s.claims.ReadAhead(clean.Value())
	result, err := commit(ctx, s.memories, strconv.FormatInt(project.ID, 10), func(ctx context.Context, tx *store.Tx) (retain.Result, error) {
		if m.CreatedAt.IsZero() {
			return rule(ctx, tx, datedNow(clean))
		}
		return rule(ctx, tx, clean)
	}, store.Expect(clean))
	if err == nil && result.Decision == retain.Forgotten {
		err = invalidf("this text was erased after the time it is dated, and does not come back")
	}
	return result, err
}

// datedNow dates a memory by its turn to be stored. Dated by its request, it would often
// follow a later one, and the write decision would have to search for its successors too.
func datedNow(clean privacy.Clean[memory.Memory]) privacy.Clean[memory.Memory] {
	m := clean.Value()
	m.CreatedAt = time.Now().UTC().Truncate(time.Microsecond)
	m.UpdatedAt = m.CreatedAt
	return new(privacy.Scrubber).Memory(m)
}

// moveSecrets scrubs a memory, with the secrets of its content put in the vault.
func (s *Server) moveSecrets(ctx context.Context, c *call, project memory.Project, raw memory.Memory) memory.Memory {
	clean := new(privacy.Scrubber).Memory(raw).Value()
	if clean.Content == raw.Content {
		return clean
	}
	extract := s.vault.Extract
	if isZekra(c.request) {
		extract = s.vault.ExtractReplacing
	}
	text, moved, err := extract(ctx, c.Principal, project, raw.Content, clean.SourceRef)
	if err != nil {
		s.log.Warn("masked a secret that the vault could not take", "project", project.Name, "error", loggable(err))
	}
	if len(moved) > 0 {
		// It is scrubbed beside the other fields, so that what they mark private is masked in it too.
		raw.Content = text
		clean.Content = new(privacy.Scrubber).Memory(raw).Value().Content
	}
	return clean
}

// editor changes memories in the caller's name.
func (s *Server) editor(c *call) retain.Service { return retain.Service{Store: s.store, Actor: c.Name} }
