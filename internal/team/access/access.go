// Package access decides who may do what on a server, and keeps its projects' vaults.
//
// [Service.Authenticate] turns a token into a [Principal]. Every other method
// takes the principal that acts, and checks its rights itself.
//
// # Organisations, names and grants
//
// A token belongs to one organisation and has a name. Grants belong to the name,
// so a person may hold several tokens, and replace one without losing access.
// Nothing is cached: a revocation holds from the next request, on every replica.
package access

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
)

// An Error is a cause that callers branch on, with [errors.Is].
type Error string

func (e Error) Error() string { return string(e) }

// The causes. Bad input is a [memory.InvalidError], and what is missing is [store.ErrNotFound].
const (
	ErrUnauthenticated Error = "the token is unknown or revoked"
	ErrDenied          Error = "permission denied"
	ErrSealed          Error = "the vault is unavailable"
	ErrRepeated        Error = "this request has already made its token"
)

// A RevokedError is the [ErrUnauthenticated] of a token that once worked.
type RevokedError struct{}

func (RevokedError) Error() string { return ErrUnauthenticated.Error() }

func (RevokedError) Unwrap() error { return ErrUnauthenticated }

// A Service manages the tokens, grants and thresholds of a store's organisations.
type Service struct {
	Store *store.Store
	// SharedKey, if set, is accepted as an admin token of the first organisation.
	SharedKey string
	// Promotion, if set, stands in for the thresholds of organisations that have not set their own.
	Promotion *memory.Thresholds
	// RateLimit, if set, is how many requests a second each token may make.
	RateLimit int

	buckets sync.Map // of *rate.Limiter; only valid tokens get one, so it stays small
}

func requireAdmin(p Principal) error {
	if !p.Admin {
		return fmt.Errorf("%w: this needs an admin token", ErrDenied)
	}
	return nil
}

func require(p Principal, right Right, project memory.Project) error {
	if !p.Can(right, project) {
		return denied(right)
	}
	return nil
}

// denied reads the same for a project that exists and for one that does not.
func denied(right Right) error {
	return fmt.Errorf("%w: this token may not %s that project; ask an admin for a grant", ErrDenied, right)
}

// Project returns the project of this name if p has the right on it. Only a principal with
// that right everywhere learns that there is none: it gets [store.ErrNotFound], and others [ErrDenied].
func (s *Service) Project(ctx context.Context, p Principal, right Right, name string) (memory.Project, error) {
	name, err := ProjectName(name)
	if err != nil {
		return memory.Project{}, err
	}
	for _, g := range p.Grants {
		if g.Project == name && right.in(g) {
			return memory.Project{ID: g.ProjectID, OrgID: p.OrgID, Name: name}, nil
		}
	}
	if !p.Everywhere(right) {
		return memory.Project{}, denied(right)
	}
	return s.Store.ProjectNamed(ctx, p.OrgID, name)
}

// EnsureProject returns the project of this name for writing, and creates it if p may write everywhere.
func (s *Service) EnsureProject(ctx context.Context, p Principal, name string) (memory.Project, error) {
	project, err := s.Project(ctx, p, Write, name)
	if !errors.Is(err, store.ErrNotFound) {
		return project, err
	}
	err = s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		project, err = tx.EnsureProject(ctx, p.OrgID, memory.Place{Name: strings.TrimSpace(name)})
		return err
	})
	return project, err
}

// ProjectName returns a project's name as it is stored, or says what is wrong with it.
func ProjectName(name string) (string, error) {
	name, err := CheckName("project name", name)
	if name == store.EveryProject {
		return "", memory.InvalidError(`"*" stands for every project: name one`)
	}
	return strings.ToLower(name), err
}

const maxNameLength = 200

// CheckName trims a name, and refuses one that could not be shown or stored as it is.
func CheckName(what, name string) (string, error) {
	name = strings.TrimSpace(name)
	var fault string
	switch {
	case name == "":
		fault = "is empty"
	case utf8.RuneCountInString(name) > maxNameLength:
		fault = fmt.Sprintf("is over %d characters", maxNameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		fault = "holds a control character or is not UTF-8"
	case privacy.Mask(name) != name:
		fault = "looks like a credential, and names are stored in the clear"
	default:
		return name, nil
	}
	return "", memory.InvalidError("the " + what + " " + fault)
}
