package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

// A refusal is an error as a client gets it.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func invalidf(format string, args ...any) error {
	return memory.InvalidError(fmt.Sprintf(format, args...))
}

// isMemoryService reports whether a request is in the protocol of MCP Memory Service, which has errors of its own.
func isMemoryService(r *http.Request) bool {
	path := r.URL.Path
	return strings.HasPrefix(path, "/api/") && !strings.HasPrefix(path, "/api/brain/") && !strings.HasPrefix(path, "/api/v1/")
}

func isZekra(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/brain/") }

// statusClientGone is nginx's status for a client that left. Only the log sees it.
const statusClientGone = 499

// refusalOf says what a client may know of an error. Of the server's own faults that is only their kind.
func refusalOf(r *http.Request, err error) refusal {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	invalid, isInvalid := errors.AsType[memory.InvalidError](err)
	switch {
	case tooLarge:
		return refusal{http.StatusRequestEntityTooLarge, "the request's body is over the limit of 4 MiB"}
	case errors.Is(err, memory.ErrTooLarge):
		return refusal{http.StatusRequestEntityTooLarge, invalid.Error()}
	case isInvalid && isMemoryService(r):
		return refusal{http.StatusUnprocessableEntity, invalid.Error()}
	case isInvalid:
		return refusal{http.StatusBadRequest, invalid.Error()}
	case errors.Is(err, access.ErrUnauthenticated):
		return refusal{http.StatusUnauthorized, err.Error()}
	case errors.Is(err, access.ErrDenied):
		return refusal{http.StatusForbidden, err.Error()}
	case errors.As(err, new(access.RateError)):
		return refusal{http.StatusTooManyRequests, err.Error()}
	case errors.Is(err, store.ErrNotFound):
		return refusal{http.StatusNotFound, "not found"}
	case errors.Is(err, access.ErrSealed):
		return refusal{http.StatusServiceUnavailable, "the vault is unavailable; the server's log says why"}
	case errors.Is(r.Context().Err(), context.Canceled):
		return refusal{statusClientGone, "the request was cancelled"}
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		return refusal{http.StatusServiceUnavailable, "the request ran out of time; try again"}
	}
	for _, cause := range []store.Error{store.ErrUnavailable, store.ErrLocked, store.ErrReadOnly, store.ErrFull} {
		if errors.Is(err, cause) {
			return refusal{http.StatusServiceUnavailable, cause.Error() + "; try again later"}
		}
	}
	return refusal{http.StatusInternalServerError, "the server failed; its log says why"}
}

func codeOf(status int) string {
	switch status {
	case http.StatusBadRequest:
		return "invalid_argument"
	case http.StatusUnauthorized:
		return "unauthenticated"
	case http.StatusForbidden:
		return "permission_denied"
	case http.StatusNotFound:
		return "not_found"
	case http.StatusMethodNotAllowed:
		return "method_not_allowed"
	case http.StatusRequestTimeout:
		return "timeout"
	case http.StatusGone:
		return "gone"
	case http.StatusConflict:
		return "conflict"
	case http.StatusRequestEntityTooLarge:
		return "too_large"
	case http.StatusTooManyRequests:
		return "rate_limited"
	case http.StatusServiceUnavailable:
		return "unavailable"
	}
	return "internal"
}

// refuse answers with an error in the shape of the request's protocol.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	type object = map[string]any
	refused := refusalOf(r, err)
	if e, ok := w.(*exchange); ok && refused.status >= http.StatusInternalServerError {
		e.fault = err
	}
	var detail any = refused.message
	switch refused.status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
		detail = object{"error": "authorization_required", "error_description": refused.message}
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	if isMemoryService(r) {
		respond(w, refused.status, object{"detail": detail})
	} else {
		respond(w, refused.status, object{"error": object{"code": codeOf(refused.status), "message": refused.message}})
	}
}

func loggable(err error) string { return privacy.Mask(err.Error()) }

// exceptNotFound is for routes on which a project that does not exist is just an empty one.
func exceptNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}
