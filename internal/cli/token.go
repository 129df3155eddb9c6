package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

func newTokenCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "token",
		Short: "Create, list and revoke a server's tokens, and grant them projects",
		Example: `  tacit token create ci --read shop
  tacit token list --db postgres://tacit@db/tacit`,
		Args: needArgs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	team := &teamFlags{}
	team.addDB(command)
	team.addOrg(command)
	command.AddCommand(newTokenCreateCommand(a, team), newTokenListCommand(a, team),
		newTokenGrantCommand(a, team), newTokenRevokeCommand(a, team))
	return command
}

// grantFlags are the projects named by --read and --write.
type grantFlags struct{ read, write []string }

func (f *grantFlags) add(command *cobra.Command) {
	command.Flags().StringSliceVar(&f.read, "read", nil, "a `project` that it may read; '*' for all")
	command.Flags().StringSliceVar(&f.write, "write", nil, "a `project` that it may read and write; '*' for all, new ones too")
}

// grants puts writing first, so that a write which moves from one grant to another is never broken.
// It wins for a project named by both flags.
func (f *grantFlags) grants(name string) []store.Grant {
	var grants []store.Grant
	for _, project := range f.write {
		grants = append(grants, store.Grant{Name: name, Project: project, Read: true, Write: true})
	}
	for _, project := range f.read {
		same := func(written string) bool {
			return strings.EqualFold(strings.TrimSpace(written), strings.TrimSpace(project))
		}
		if !slices.ContainsFunc(f.write, same) {
			grants = append(grants, store.Grant{Name: name, Project: project, Read: true})
		}
	}
	return grants
}

func newTokenCreateCommand(a *env, team *teamFlags) *cobra.Command {
	command := &cobra.Command{
		Use:   "create NAME",
		Short: "Create a token and print it, once",
		Long: `Create a token and print it, once. Tokens of one name share its grants, so giving
others to a name that has a token changes that token too; in a terminal, it asks first.
A project or an organisation that does not exist yet is created.`,
		Example: `  tacit token create laptop --write shop --read billing
  tacit token create ops --admin --org acme`,
		Args: needArgs(1, 1),
	}
	var request access.TokenRequest
	var projects grantFlags
	command.Flags().BoolVar(&request.Admin, "admin", false, "it may do anything in its organisation")
	command.Flags().StringVar(&request.Label, "label", "", "a `note` on what it is for")
	projects.add(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		db, err := team.openStore(ctx, a)
		if err != nil {
			return err
		}
		service := &access.Service{Store: db}
		org, err := service.EnsureOrg(ctx, team.org)
		if err != nil {
			return err
		}
		request.Name, request.Grants = args[0], projects.grants(args[0])
		if err := confirmSideEffects(ctx, a, service, access.Owner(org.ID), request); err != nil {
			return err
		}
		if err := noteNewProjects(ctx, a, db, org.ID, request.Grants); err != nil {
			return err
		}
		token, secret, err := service.CreateToken(ctx, access.Owner(org.ID), request)
		if err != nil {
			return err
		}
		a.printf("%s", secret)
		holder, err := service.Authenticate(ctx, secret)
		if err == nil {
			a.notef("Token %s for %s: %s. It is not shown again.", token.ID, inert(token.Name), inert(access.Describe(holder.Admin, holder.Grants)))
			if !holder.Admin && len(holder.Grants) == 0 {
				a.notef("`tacit token grant %s --write PROJECT` gives it one.", inert(token.Name))
			}
		}
		return err
	}
	return command
}

// confirmSideEffects tells of what a new token would change for its name. If other tokens change, a person is asked; a script goes on.
func confirmSideEffects(ctx context.Context, a *env, service *access.Service, owner access.Principal, request access.TokenRequest) error {
	holder, err := service.Holder(ctx, owner, request.Name)
	effects := holder.SideEffects(request)
	if len(effects.Dropped) > 0 {
		a.warnf("%s loses what its revoked token had (%s), since this one has grants of its own; `tacit token grant %[1]s` gives it back",
			inert(holder.Name), inert(access.Describe(false, effects.Dropped)))
	}
	changed := effects.Changed
	if err != nil || len(changed) == 0 {
		return err
	}
	a.warnf("%s already has %s, whose access changes too: %s", inert(holder.Name),
		count(len(holder.Members()), "token", "tokens"), inert(access.Describe(false, changed)))
	if !isTerminal(a.stdin) {
		return nil
	}
	return a.confirm(ctx, "Go on?")
}

// noteNewProjects tells of the projects that some grants are about to create, in case one is mistyped.
func noteNewProjects(ctx context.Context, a *env, db *store.Store, orgID int64, grants []store.Grant) error {
	told := map[string]bool{}
	for _, grant := range grants {
		name, invalid := access.ProjectName(grant.Project)
		if invalid != nil || told[name] { // granting it says what is wrong, and "*" is no project
			continue
		}
		told[name] = true
		_, err := db.ProjectNamed(ctx, orgID, name)
		if errors.Is(err, store.ErrNotFound) {
			a.notef("The project %s is new. If it is mistyped, `tacit token grant %s --none %[1]s` removes it again.", inert(name), inert(grant.Name))
		} else if err != nil {
			return err
		}
	}
	return nil
}

func newTokenListCommand(a *env, team *teamFlags) *cobra.Command {
	command := &cobra.Command{
		Use:     "list",
		Short:   "List an organisation's tokens and what they may do",
		Example: "  tacit token list --org acme",
		Args:    needArgs(0, 0),
	}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		service, owner, err := team.open(command.Context(), a)
		if err != nil {
			return err
		}
		if err := warnOfWaitingGrants(command.Context(), a, service, owner, ""); err != nil {
			return err
		}
		tokens, err := service.Tokens(command.Context(), owner)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return a.printJSON(tokens)
		case len(tokens) == 0:
			a.notef("No tokens yet. `tacit token create NAME --write PROJECT` makes one.")
			return nil
		}
		rows := make([][]string, len(tokens))
		for i, token := range tokens {
			rights := access.Describe(token.Admin, token.Grants)
			if token.Revoked() {
				rights = "revoked " + token.RevokedAt.Format(time.DateOnly)
			}
			rows[i] = []string{token.ID, token.Name, token.CreatedAt.Format(time.DateOnly), token.Label, rights}
		}
		a.printTable([]string{"ID", "NAME", "CREATED", "LABEL", "ACCESS"}, rows)
		return nil
	}
	return command
}

func newTokenGrantCommand(a *env, team *teamFlags) *cobra.Command {
	command := &cobra.Command{
		Use:   "grant NAME",
		Short: "Set what the tokens of a name may do in a project",
		Example: `  tacit token grant laptop --write billing
  tacit token grant laptop --none shop`,
		Args: needArgs(1, 1),
	}
	var projects grantFlags
	projects.add(command)
	withdrawn := command.Flags().StringSlice("none", nil, "a `project` whose grant is withdrawn")
	command.MarkFlagsOneRequired("read", "write", "none")
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx, name := command.Context(), args[0]
		service, owner, err := team.open(ctx, a)
		if err != nil {
			return err
		}
		if err := noteNewProjects(ctx, a, service.Store, owner.OrgID, projects.grants(name)); err != nil {
			return err
		}
		for _, grant := range projects.grants(name) {
			if _, err := service.Grant(ctx, owner, grant); err != nil {
				return err
			}
		}
		for _, project := range *withdrawn {
			if err := service.RevokeGrant(ctx, owner, name, project); err != nil {
				return err
			}
		}
		holder, err := service.Holder(ctx, owner, name)
		switch live := holder.Live(); {
		case err != nil:
			return err
		case len(live) > 0:
			a.printf("%s: %s", inert(name), inert(access.Describe(len(holder.Members()) == 0, holder.Grants)))
		case len(holder.Grants) > 0:
			a.warnf("no token is named %q yet; the grants apply once one is", name)
		}
		return nil
	}
	return command
}

func newTokenRevokeCommand(a *env, team *teamFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "revoke NAME|ID",
		Short: "Revoke one token by its id, or all tokens and grants of a name",
		Example: `  tacit token revoke laptop
  tacit token revoke 3f9a1c07be42`,
		Args: needArgs(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			service, owner, err := team.open(command.Context(), a)
			if err != nil {
				return err
			}
			revoked, err := service.RevokeToken(command.Context(), owner, args[0])
			if errors.Is(err, store.ErrNotFound) {
				return fmt.Errorf("%w; `tacit token list` shows the names and ids", err)
			}
			if err != nil {
				return err
			}
			a.printf("Revoked %s of %s.", count(len(revoked), "token", "tokens"), inert(revoked[0].Name))
			lockedOut, err := service.LocksOut(command.Context(), owner, "")
			if err != nil {
				return err
			}
			if lockedOut && slices.ContainsFunc(revoked, func(t store.Token) bool { return t.Admin }) {
				a.warnf("no admin token is left; `tacit token create NAME --admin` makes one")
			}
			return warnOfWaitingGrants(command.Context(), a, service, owner, revoked[0].Name)
		},
	}
}

// warnOfWaitingGrants tells of the grants that no token uses: those of one name, or with none those of all.
func warnOfWaitingGrants(ctx context.Context, a *env, service *access.Service, owner access.Principal, name string) error {
	holders, err := service.Holders(ctx, owner)
	for _, h := range holders {
		if (name == "" || h.Name == name) && len(h.Grants) > 0 && len(h.Members()) == 0 {
			a.warnf("%s has grants and no token that uses them (%s); `tacit token grant %[1]s --none PROJECT` removes one",
				inert(h.Name), inert(access.Describe(false, h.Grants)))
		}
	}
	return err
}
