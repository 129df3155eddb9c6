package load

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A server is a running `tacit serve`.
type server struct {
	url     string
	process *exec.Cmd
}

// command runs the binary on the database, in a home of its own.
func (o Options) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, o.Binary, append(args, "--db", o.Database)...)
	command.Env = []string{
		"HOME=" + o.WorkDir, "TACIT_HOME=" + filepath.Join(o.WorkDir, "serve"), "CLAUDE_CONFIG_DIR=" + filepath.Join(o.WorkDir, "claude"),
	}
	return command
}

// start runs the server, and waits until its log says where it listens.
func start(ctx context.Context, options Options) (server, error) {
	log, err := os.Create(filepath.Join(options.WorkDir, "serve.log"))
	if err != nil {
		return server{}, err
	}
	defer log.Close()
	s := server{process: options.command(ctx, "serve", "--addr", "127.0.0.1:0")}
	s.process.Stderr = log
	if err := s.process.Start(); err != nil {
		return server{}, err
	}
	for giveUp := time.Now().Add(5 * time.Minute); time.Now().Before(giveUp) && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		s.url = announcedURL(io.NewSectionReader(log, 0, 1<<16), options.Ready)
		if s.url != "" {
			return s, nil
		}
	}
	s.kill()
	return server{}, fmt.Errorf("the server did not start; see %s", log.Name())
}

// announcedURL returns where the server listens, once its log also has the awaited message, if any.
func announcedURL(log io.Reader, awaited string) string {
	url := ""
	for lines := bufio.NewScanner(log); lines.Scan(); {
		var entry struct{ Msg, URL string }
		_ = json.Unmarshal(lines.Bytes(), &entry) // the last line may be unfinished
		if entry.Msg == "listening" {
			url = entry.URL
		}
		if url != "" && (awaited == "" || entry.Msg == awaited) {
			return url
		}
	}
	return ""
}

// kill gives the server no chance to finish a write.
func (s server) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait() // it reports the kill
}

// stop lets the server close its database.
func (s server) stop() {
	if s.process.Process.Signal(os.Interrupt) != nil {
		_ = s.process.Process.Kill() // Windows has no such signal
	}
	_ = s.process.Wait()
}
