package server

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"time"

	"github.com/tacit/tacit/internal/team/access"
)

// A call is a request on its way through the server, and who made it.
type call struct {
	access.Principal
	request *http.Request
}

// An exchange notes what the log says of a request.
type exchange struct {
	http.ResponseWriter
	status int
	caller access.Principal
	fault  error
}

func (e *exchange) WriteHeader(status int) {
	e.status = status
	e.ResponseWriter.WriteHeader(status)
}

// Unwrap lets an [http.ResponseController] reach the connection.
func (e *exchange) Unwrap() http.ResponseWriter { return e.ResponseWriter }

// ServeHTTP answers a request and logs it. The log has the route's pattern, never
// the path, query or body, which may hold a key or somebody's text.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, e := time.Now(), &exchange{ResponseWriter: w, status: http.StatusOK}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	r.Body = http.MaxBytesReader(w, r.Body, MaxBodyBytes)
	if err := s.admit(r); err != nil {
		s.refuse(e, r, err)
	} else {
		s.mux.ServeHTTP(e, r)
	}

	level, attrs := slog.LevelInfo, append(make([]slog.Attr, 0, 8),
		slog.String("route", r.Pattern), slog.Int("status", e.status),
		slog.Float64("ms", milliseconds(start)), slog.String("from", r.RemoteAddr))
	if e.caller.Name != "" {
		attrs = append(attrs, slog.Int64("org", e.caller.OrgID), slog.String("caller", e.caller.Name))
	}
	if e.fault != nil {
		level, attrs = slog.LevelError, append(attrs, slog.String("error", loggable(e.fault)))
	}
	s.log.LogAttrs(r.Context(), level, "request", attrs...)
}

func milliseconds(since time.Time) float64 { return float64(time.Since(since).Microseconds()) / 1000 }

// endpoint authenticates, limits and times a route's requests.
func (s *Server) endpoint(route Route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		ctx, cancel := context.WithTimeout(r.Context(), s.options.Timeout)
		defer cancel()
		c := &call{request: r}
		var result any
		var err error
		if !route.Public {
			if c.Principal, err = s.authenticate(ctx, r); err == nil {
				err = s.access.Throttle(c.Principal)
			}
			if e, ok := w.(*exchange); ok {
				e.caller = c.Principal
			}
		}
		if err == nil {
			result, err = route.handle(s, ctx, c)
		}
		if err != nil {
			s.refuse(w, r, err)
		} else if handler, ok := result.(http.Handler); ok {
			handler.ServeHTTP(w, r)
		} else {
			respond(w, http.StatusOK, result)
		}
	}
}

func respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only when the client has gone
}
