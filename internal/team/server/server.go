// Package server is Tacit over HTTP. It speaks the protocols of MCP Memory Service,
// Zekra and Surchin, and MCP, as thin adapters over the services that the hooks use.
//
// [New] returns an [http.Handler], and [Server.Serve] runs it on a listener.
// A server keeps no state but its rate limits and a cache that follows the database, so replicas can share a PostgreSQL store.
//
// # Routes
//
// [Routes] is the one table of routes. The mux is built from it, and the tests
// hold the OpenAPI document and the isolation of projects against it.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

// Defaults and limits.
const (
	DefaultAddr      = "127.0.0.1:8000"
	DefaultRateLimit = 5000 // requests a second for each token
	DefaultTimeout   = 30 * time.Second
	MaxBodyBytes     = 4 << 20
)

// Options configure a [Server]. Access and Vault are required.
type Options struct {
	Access  *access.Service
	Vault   *access.Vault
	Version string
	// DataDir is the user's data folder if the store is their own, whose private tokens are then masked.
	DataDir string
	Log     *slog.Logger // nil: no log

	// Dashboard, if set, gets every path outside the API. It signs people in itself.
	Dashboard http.Handler

	// Hosts are the names that the server may be addressed by, besides localhost and IP addresses.
	Hosts []string
	// Anonymous lets requests that come straight from this machine do without a token.
	Anonymous bool
	Timeout   time.Duration // for one request
	EventDays int           // 0 keeps events for ever
}

// A Server answers requests. It is safe for concurrent use.
type Server struct {
	options Options
	store   *store.Store
	app     app.App
	access  *access.Service
	vault   *access.Vault
	recall  recall.Service
	log     *slog.Logger
	mux     *http.ServeMux
	started time.Time
	storeID string

	events   committer
	memories committer
	claims   retain.Claims
}

// New returns a server for the store of options.Access.
func New(ctx context.Context, options Options) (*Server, error) {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	s := &Server{
		options: options, store: options.Access.Store, access: options.Access, vault: options.Vault,
		app:    app.App{Store: options.Access.Store, DataDir: options.DataDir},
		recall: recall.Service{Store: options.Access.Store},
		log:    cmp.Or(options.Log, slog.New(slog.DiscardHandler)), started: time.Now(),
		events: newCommitter(options.Access.Store, options.Timeout), memories: newCommitter(options.Access.Store, options.Timeout),
	}
	s.mux = s.newMux()
	var err error
	s.storeID, err = s.store.ID(ctx)
	return s, err
}

// Serve answers on a listener, with TLS if config is set, until ctx ends.
// It then lets the requests in progress finish, and returns nil.
func (s *Server) Serve(ctx context.Context, listener net.Listener, config *tls.Config) error {
	timeout := s.options.Timeout
	web := &http.Server{
		Handler: s, TLSConfig: config, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: min(timeout, 10*time.Second), ReadTimeout: timeout, WriteTimeout: 3 * timeout,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	background.Go(func() { s.expireEvents(ctx) })
	background.Go(func() { s.keepIndex(ctx) })
	background.Go(func() {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
		defer cancel()
		if web.Shutdown(grace) != nil {
			s.log.Warn("cut off requests that did not finish in time")
			_ = web.Close()
		}
	})
	var err error
	if config != nil {
		err = web.ServeTLS(listener, "", "")
	} else {
		err = web.Serve(listener)
	}
	stop()
	background.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// IndexLoaded is what the log says once searches run at their full speed.
const IndexLoaded = "the search index is in memory"

// keepIndex rebuilds a search index that an earlier version wrote, and then keeps it in memory. Searches work meanwhile.
func (s *Server) keepIndex(ctx context.Context) {
	if _, err := s.store.Reindex(ctx, 0); err != nil && ctx.Err() == nil {
		s.log.Warn("could not rebuild the search index; the next start goes on with it", "error", loggable(err))
	}
	announce := sync.OnceFunc(func() { s.log.Info(IndexLoaded) })
	s.store.CacheIndex(ctx, func(err error) {
		if err == nil {
			announce()
		} else if ctx.Err() == nil {
			s.log.Warn("could not load the search index", "error", loggable(err))
		}
	})
}

// expireEvents removes old events now and every hour, in batches that keep no writer waiting long.
func (s *Server) expireEvents(ctx context.Context) {
	const batch = 500
	for s.options.EventDays > 0 {
		expired := 0
		err := s.store.Write(ctx, func(tx *store.Tx) (err error) {
			expired, err = tx.ExpireEvents(ctx, time.Now().AddDate(0, 0, -s.options.EventDays), batch)
			return err
		})
		pause := time.Hour
		if err != nil && ctx.Err() == nil {
			s.log.Warn("could not expire events", "error", loggable(err))
		} else if expired == batch {
			pause = 20 * time.Millisecond
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
