package storetest

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// BehindPgBouncer starts PgBouncer in transaction mode before an empty database, and returns the URL by which to reach it.
// It has so few sessions that its clients keep meeting each other's.
func BehindPgBouncer(t testing.TB) string {
	t.Helper()
	onPath, _ := exec.LookPath("pgbouncer")
	program := cmp.Or(onPath, "/usr/sbin/pgbouncer")
	if _, err := os.Stat(program); err != nil {
		if os.Getenv("TACIT_TEST_REQUIRE") != "1" {
			t.Skip("PgBouncer is not installed")
		}
		t.Fatal(err)
	}
	cluster := NewCluster(t)
	port, err := freePort()
	check(t, err)
	settings := filepath.Join(cluster.dir, "pgbouncer.ini")
	check(t, os.WriteFile(settings, fmt.Appendf(nil, `[databases]
tacit = host=127.0.0.1 port=%d dbname=postgres user=tacit
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
`, cluster.port, port), 0o644)) //nolint:gosec // PgBouncer may run as another user
	pooler := exec.CommandContext(t.Context(), program, settings)
	unprivileged(pooler)
	check(t, pooler.Start())
	t.Cleanup(func() { _ = pooler.Wait() })

	address := fmt.Sprint("127.0.0.1:", port)
	for giveUp := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		if err == nil {
			check(t, conn.Close())
			return "postgres://tacit@" + address + "/tacit?sslmode=disable"
		}
		if time.Now().After(giveUp) {
			t.Fatalf("PgBouncer did not start: %v", err)
		}
	}
}
