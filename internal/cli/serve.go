package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/team/server"
)

type serveFlags struct {
	teamFlags
	addr, certFile, tlsKeyFile string
	hosts                      []string
	anonymous                  bool
	rateLimit                  int
	timeout                    time.Duration
	logLevel                   slog.Level
}

func newServeCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the team server",
		Long: `Run the team server. It speaks the protocols of MCP Memory Service, Zekra and Surchin,
MCP over HTTP, and Tacit's own sync, and it serves the dashboard.

The first start prints an admin token, once. $MCP_API_KEY, if set, is accepted as one too.`,
		Example: `  tacit serve
  tacit serve --addr :8443 --allow-host memory.example.com --tls-cert cert.pem --tls-key key.pem
  tacit serve --db postgres://tacit@db/tacit`,
		Args: needArgs(0, 0),
	}
	var f serveFlags
	flags := command.Flags()
	flags.StringVar(&f.addr, "addr", server.DefaultAddr, "the `host:port` to listen on")
	f.addDB(command)
	f.addKeyFile(command)
	flags.StringVar(&f.certFile, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `file`")
	flags.StringVar(&f.tlsKeyFile, "tls-key", "", "the PEM `file` with the certificate's key")
	flags.StringSliceVar(&f.hosts, "allow-host", nil, "a `name` that clients reach the server by, besides localhost, IP addresses and the certificate's")
	flags.BoolVar(&f.anonymous, "allow-anonymous", false, "let this machine read and write without a token; only on a loopback address")
	flags.IntVar(&f.rateLimit, "rate-limit", server.DefaultRateLimit, "`requests` a second for each token; 0 for no limit")
	flags.DurationVar(&f.timeout, "timeout", server.DefaultTimeout, "the `time` allowed for one request")
	flags.TextVar(&f.logLevel, "log-level", slog.LevelInfo, "the `level` to log: info (every request), warn or error")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	command.MarkFlagsMutuallyExclusive("allow-anonymous", "allow-host")
	command.RunE = func(command *cobra.Command, _ []string) error { return serve(command.Context(), a, f) }
	return command
}

func serve(ctx context.Context, a *env, f serveFlags) error {
	if f.rateLimit < 0 || f.timeout <= 0 {
		return usagef("--rate-limit must be 0 or more, and --timeout more than 0")
	}
	secure, err := f.loadCertificate()
	if err != nil {
		return err
	}
	listener, err := f.listen(ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	options, err := f.options(ctx, a)
	if err != nil {
		return err
	}
	handler, err := server.New(ctx, options)
	if err != nil {
		return err
	}
	token, err := options.Access.FirstToken(ctx)
	if err != nil {
		return fmt.Errorf("create the first token: %w", err)
	}
	if token != "" {
		a.notef("This is the admin token. It is not shown again; `tacit token create NAME --admin` makes another.")
		a.printf("%s", token)
	}
	scheme := "https"
	if secure == nil {
		if scheme = "http"; !isLoopback(listener) {
			options.Log.Warn("tokens and memories cross the network in the clear; use --tls-cert, or a proxy that does")
		}
	}
	defer rescrubInBackground(ctx, options.Access.Store, options.Log)()
	options.Log.Info("listening", "url", scheme+"://"+listener.Addr().String(), "version", options.Version)
	if err := handler.Serve(ctx, listener, secure); err != nil {
		return err
	}
	options.Log.Info("stopped")
	return nil
}

// loadCertificate returns nil without TLS. The certificate's names are allowed as hosts.
func (f *serveFlags) loadCertificate() (*tls.Config, error) {
	if f.certFile == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(f.certFile, f.tlsKeyFile)
	if err != nil {
		return nil, fmt.Errorf("load --tls-cert and --tls-key: %w", err)
	}
	f.hosts = append(f.hosts, certificate.Leaf.DNSNames...)
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}

func (f *serveFlags) listen(ctx context.Context) (net.Listener, error) {
	host, _, err := net.SplitHostPort(f.addr)
	if err != nil {
		return nil, usagef("--addr must be HOST:PORT, such as %s", server.DefaultAddr)
	}
	if f.anonymous && !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
		return nil, usagef("--allow-anonymous is only for a loopback address, such as %s", server.DefaultAddr)
	}
	if host != "" {
		f.hosts = append(f.hosts, host)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", f.addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --addr", err)
	}
	return listener, nil
}

func isLoopback(listener net.Listener) bool {
	addr, ok := listener.Addr().(*net.TCPAddr)
	return ok && addr.IP.IsLoopback()
}

func (f *serveFlags) options(ctx context.Context, a *env) (server.Options, error) {
	paths, err := a.paths()
	if err != nil {
		return server.Options{}, err
	}
	// No repository's settings count: where the server happens to be started says nothing of its projects.
	settings, problems := config.Load(paths, "")
	for _, problem := range problems {
		a.warnf("%s", problem)
	}
	db, err := f.openStore(ctx, a)
	if err != nil {
		return server.Options{}, err
	}
	vault, err := f.openVault(ctx, a, db)
	if err != nil {
		return server.Options{}, err
	}
	log := slog.New(slog.NewJSONHandler(a.stderr, &slog.HandlerOptions{Level: f.logLevel}))
	if err := vault.Check(ctx); err != nil {
		log.Warn("secrets will be masked instead of kept", "error", err.Error())
	}
	service := &access.Service{
		Store: db, SharedKey: strings.TrimSpace(os.Getenv("MCP_API_KEY")), Promotion: &settings.Promotion, RateLimit: f.rateLimit,
	}
	dataDir := ""
	if db.Path() == paths.Database {
		dataDir = paths.DataDir
	}
	return server.Options{
		DataDir: dataDir, Dashboard: sharedDashboard(a, service, vault, settings, log),

		Access: service, Vault: vault, Version: version(), Log: log, Hosts: f.hosts, Anonymous: f.anonymous,
		Timeout: f.timeout, EventDays: settings.Retention.EventDays,
	}, nil
}
