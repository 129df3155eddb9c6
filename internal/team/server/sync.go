package server

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/team/replica"
)

// syncProject returns the project that a client means, among those on which it has any right.
// The id is 0 if there is none yet and the caller may know that.
func (s *Server) syncProject(ctx context.Context, c *call, ref replica.ProjectRef) (project memory.Project, err error) {
	if ref.Name, err = access.ProjectName(ref.Name); err != nil {
		return project, err
	}
	projects, err := s.store.Projects(ctx, store.Scope{OrgID: c.OrgID})
	if err != nil {
		return project, err
	}
	project = ref.Match(slices.DeleteFunc(projects, func(p memory.Project) bool { return !c.CanRead(p) && !c.CanWrite(p) }))
	if project.ID == 0 && !c.Everywhere(access.Read) && !c.Everywhere(access.Write) {
		err = refusal{http.StatusForbidden, replica.NoGrant + " of that name or repository; " +
			"ask an admin for one, or name the server's project with `tacit remote add --as`"}
	}
	return project, err
}

// rewound reports whether a client has seen a history that the project no longer has.
func (s *Server) rewound(ctx context.Context, project memory.Project, checkpoint string) (bool, error) {
	if checkpoint == "" {
		return false, nil
	}
	passed, err := s.store.PassedCheckpoint(ctx, project.ID, checkpoint)
	return !passed, err
}

// checkpoint is withheld from those who may not read, since it counts the project's changes.
func (s *Server) checkpoint(ctx context.Context, c *call, project memory.Project) (string, error) {
	if !c.CanRead(project) {
		return "", nil
	}
	return s.store.Checkpoint(ctx, project.ID)
}

func (s *Server) syncPull(ctx context.Context, c *call, in replica.PullRequest) (replica.PullResponse, error) {
	project, err := s.syncProject(ctx, c, in.Project)
	if err != nil {
		return replica.PullResponse{}, err
	}
	out := replica.PullResponse{
		Server: memory.DeriveID(s.storeID, strconv.FormatInt(c.OrgID, 10)), Project: project.Name,
		Writable: c.Everywhere(access.Write) || c.CanWrite(project),
		Protocol: replica.Protocol, Now: time.Now().UTC(), Changes: []replica.Change{},
	}
	if c.TokenID != "" { // the other names stand for many people
		out.Caller = c.Name
	}
	if out.WritableSince, err = s.access.WritesSince(ctx, c.Principal, project); err != nil {
		return out, err
	}
	if out.Thresholds, err = s.chosenThresholds(ctx, c); err != nil {
		return out, err
	}
	if out.Rewound, err = s.rewound(ctx, project, in.Checkpoint); err != nil || out.Rewound || !c.CanRead(project) {
		return out, err
	}
	if out.Changes, out.Next, out.More, err = replica.Page(ctx, s.store.Reader, project.ID, in.After); err != nil {
		return out, err
	}
	// It is taken after the page, so that it vouches for all that is in it.
	out.Checkpoint, err = s.checkpoint(ctx, c, project)
	return out, err
}

// chosenThresholds returns nil for an organisation that leaves the thresholds to its members.
func (s *Server) chosenThresholds(ctx context.Context, c *call) (*memory.Thresholds, error) {
	org, err := s.store.Org(ctx, c.OrgID)
	if err != nil {
		return nil, err
	}
	thresholds, err := s.access.Thresholds(ctx, c.Principal)
	if err != nil || !org.Tuned && thresholds == memory.DefaultThresholds() {
		return nil, err
	}
	return &thresholds, nil
}

func (s *Server) syncPush(ctx context.Context, c *call, in replica.PushRequest) (out replica.PushResponse, err error) {
	if err := within("the number of changes and erased sessions", len(in.Changes)+len(in.ErasedSessions), 0, replica.BatchChanges); err != nil {
		return out, err
	}
	project, err := s.syncProject(ctx, c, in.Project)
	if err != nil {
		return out, err
	}
	if !c.CanWrite(project) && !c.Everywhere(access.Write) {
		return out, refusal{http.StatusForbidden, "this token may not write that project; ask an admin for a grant"}
	}
	if rewound, err := s.rewound(ctx, project, in.Checkpoint); err != nil {
		return out, err
	} else if rewound {
		return out, refusal{http.StatusConflict, "the checkpoint is unknown; pull first"}
	}
	if project, err = s.learnProject(ctx, c, project, in.Project); err != nil {
		return out, err
	}
	out.Project = project.Name
	if out.Refused, err = s.receive(ctx, c, project, in); err != nil {
		return out, err
	}
	for _, id := range in.ErasedSessions {
		if err := s.eraseSession(ctx, c, project, id); err != nil {
			return out, err
		}
	}
	out.Checkpoint, err = s.checkpoint(ctx, c, project)
	return out, err
}

// eraseSession looks for a client's session in the project, and not by its [sessionID]:
// after a merge that names the project which is gone, and a new one may have taken its number.
func (s *Server) eraseSession(ctx context.Context, c *call, project memory.Project, id string) error {
	id, err := access.CheckName("id of a session", id)
	if err != nil {
		return err
	}
	found, err := s.store.SessionIDs(ctx, store.In(project), id+projectMark)
	for _, stored := range found {
		if strings.LastIndex(stored, projectMark) == len(id) {
			if _, err := s.editor(c).ForgetSession(ctx, stored); err != nil {
				return err
			}
		}
	}
	return err
}

// learnProject creates the project if need be, and notes the client's git remotes, by which teammates' clones find it.
// A grant on one project does not let its holder point a second repository at it.
func (s *Server) learnProject(ctx context.Context, c *call, project memory.Project, ref replica.ProjectRef) (memory.Project, error) {
	unknown := slices.DeleteFunc(ref.UsableAliases(), func(alias string) bool { return slices.Contains(project.Aliases, alias) })
	if project.ID != 0 && (len(unknown) == 0 || slices.ContainsFunc(project.Aliases, replica.Hosted) && !c.Everywhere(access.Write)) {
		return project, nil
	}
	learned := project
	err := s.store.Write(ctx, func(tx *store.Tx) (err error) {
		if project.ID == 0 {
			place := memory.Place{Name: strings.TrimSpace(ref.Name), Named: ref.Named, Aliases: unknown}
			if learned, err = tx.EnsureProject(ctx, c.OrgID, place); err != nil {
				return err
			}
		}
		return tx.AddAliases(ctx, learned, unknown)
	})
	return learned, err
}

// receive stores the changes in one transaction, but for those that it refuses.
func (s *Server) receive(ctx context.Context, c *call, project memory.Project, in replica.PushRequest) ([]replica.Refusal, error) {
	now, refused := time.Now().UTC().Truncate(time.Microsecond), []replica.Refusal{}
	var admitted []replica.Change
	for _, change := range in.Changes {
		clean, err := replica.Admit(change, now)
		if err != nil {
			refused = append(refused, replica.Refusal{ID: change.ID, Reason: err.Error()})
			continue
		}
		if m := clean.Memory; m != nil && m.Content != change.Memory.Content {
			m.Content = s.moveSecrets(ctx, c, project, *change.Memory).Content
		}
		admitted = append(admitted, clean)
	}
	var taken []replica.Refusal
	err := s.store.Write(ctx, func(tx *store.Tx) (err error) {
		taken, err = replica.Receiver{Tx: tx, ProjectID: project.ID, Actor: c.Name, Now: now}.AcceptPush(ctx, admitted, store.CheckpointSeq(in.Checkpoint))
		return err
	})
	return append(refused, taken...), err
}
