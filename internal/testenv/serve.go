package testenv

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// A Server is a running `tacit serve`. It is killed when the test ends.
type Server struct {
	URL string

	command        *exec.Cmd
	stdout, stderr strings.Builder
	wait           func() Result
}

// Serve starts a server on a free port of loopback, unless args has an --addr, and returns once it listens.
func (h *Home) Serve(args ...string) *Server {
	h.t.Helper()
	s := &Server{command: h.Command(".", append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...)}
	s.command.Stdout = &s.stdout
	pipe, err := s.command.StderrPipe()
	if err == nil {
		err = s.command.Start()
	}
	if err != nil {
		h.t.Fatal(err)
	}
	log := io.TeeReader(pipe, &s.stderr)
	for lines := bufio.NewScanner(log); s.URL == "" && lines.Scan(); {
		var entry struct{ Msg, URL string }
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Msg == "listening" {
			s.URL = entry.URL
		}
	}
	var reading sync.WaitGroup
	reading.Go(func() { _, _ = io.Copy(io.Discard, log) })
	s.wait = sync.OnceValue(func() Result {
		reading.Wait()
		_ = s.command.Wait() // the exit code tells
		return Result{Stdout: s.stdout.String(), Stderr: s.stderr.String(), ExitCode: s.command.ProcessState.ExitCode()}
	})
	h.t.Cleanup(func() { s.Stop(os.Kill) })
	if s.URL == "" {
		h.t.Fatalf("the server did not start: %+v", s.wait())
	}
	return s
}

// Stop sends the server a signal, or kills it where there are none, and returns all that it printed.
func (s *Server) Stop(signal os.Signal) Result {
	if s.command.Process.Signal(signal) != nil {
		_ = s.command.Process.Kill()
	}
	return s.wait()
}
