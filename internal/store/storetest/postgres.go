package storetest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

var errNoPostgres = errors.New("PostgreSQL's initdb is not installed")

// A Cluster is a throwaway PostgreSQL server on loopback.
type Cluster struct {
	bin, dir  string
	port      int
	databases atomic.Int64
}

// shared is the one cluster of a test binary, started on first use.
var shared struct {
	once    sync.Once
	cluster *Cluster
	err     error
}

// Main runs a package's tests and then removes the shared cluster. Call it from TestMain.
func Main(m *testing.M) int {
	defer StopShared()
	return m.Run()
}

// StopShared removes the shared cluster, if it was started.
func StopShared() {
	if shared.cluster != nil {
		shared.cluster.Remove()
	}
}

// PostgresURL returns the URL of an empty database in the shared cluster.
func PostgresURL(t testing.TB) string {
	t.Helper()
	shared.once.Do(func() { shared.cluster, shared.err = StartCluster() })
	check(t, shared.err)
	return shared.cluster.NewDatabase(t)
}

// NewCluster starts a cluster for one test, which may stop and start it.
func NewCluster(t testing.TB) *Cluster {
	t.Helper()
	c, err := StartCluster()
	check(t, err)
	t.Cleanup(c.Remove)
	return c
}

func check(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, errNoPostgres) && os.Getenv("TACIT_TEST_REQUIRE") != "1" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// StartCluster is [NewCluster] outside a test. The caller removes it.
func StartCluster() (*Cluster, error) {
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
		if len(installed) == 0 {
			return nil, errNoPostgres
		}
		initdb = installed[len(installed)-1]
	}
	c := &Cluster{bin: filepath.Dir(initdb)}
	c.port, err = freePort()
	if err != nil {
		return nil, err
	}
	c.dir, err = os.MkdirTemp("", "tacit-pg")
	if err != nil {
		return nil, err
	}
	err = handOver(c.dir)
	if err == nil {
		err = c.run("initdb", "--no-sync", "--auth=trust", "--username=tacit", "--encoding=UTF8", "--locale=C")
	}
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil //nolint:forcetypeassert // it is a TCP listener
}

func (c *Cluster) run(program string, args ...string) error {
	cmd := exec.CommandContext(context.Background(), filepath.Join(c.bin, program), args...)
	cmd.Dir = c.dir
	cmd.Env = []string{"PGDATA=" + filepath.Join(c.dir, "data"), "PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	unprivileged(cmd)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// Start starts the server and waits until it answers.
func (c *Cluster) Start() error {
	return c.run("pg_ctl", "start", "--wait", "--log="+filepath.Join(c.dir, "log"),
		fmt.Sprintf("--options=-h 127.0.0.1 -p %d -c unix_socket_directories=", c.port))
}

// Crash stops the server without a checkpoint, so that the next start has to recover.
func (c *Cluster) Crash() error { return c.run("pg_ctl", "stop", "--wait", "--mode=immediate") }

// Remove stops the server and deletes its data.
func (c *Cluster) Remove() {
	_ = c.Crash()
	_ = os.RemoveAll(c.dir)
}

// URL names the cluster's own database.
func (c *Cluster) URL() string {
	return fmt.Sprintf("postgres://tacit@127.0.0.1:%d/postgres?sslmode=disable", c.port)
}

// NewDatabase returns the URL of an empty schema of its own, which is far cheaper to make than a database.
func (c *Cluster) NewDatabase(t testing.TB) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), c.URL())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	schema := fmt.Sprintf("test_%d", c.databases.Add(1))
	if _, err := conn.Exec(t.Context(), "CREATE SCHEMA "+schema); err != nil {
		t.Fatal(err)
	}
	return c.URL() + "&search_path=" + schema
}

// PID returns the id of the server's main process, or 0 if it is not running.
func (c *Cluster) PID() (pid int) {
	file, _ := os.ReadFile(filepath.Join(c.dir, "data", "postmaster.pid"))
	_, _ = fmt.Sscan(string(file), &pid)
	return pid
}
