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

// start runs the server in a home of its own, and waits until its log says where it listens.
func start(ctx context.Context, options Options) (server, error) {
	home, err := filepath.Abs(options.WorkDir)
	if err != nil {
		return server{}, err
	}
	log, err := os.Create(filepath.Join(home, "serve.log"))
	if err != nil {
		return server{}, err
	}
	defer log.Close()
	s := server{process: exec.CommandContext(ctx, options.Binary, "serve", "--addr", "127.0.0.1:0", "--db", options.Database)}
	s.process.Stderr = log
	s.process.Env = []string{"HOME=" + home, "TACIT_HOME=" + filepath.Join(home, "serve"), "CLAUDE_CONFIG_DIR=" + filepath.Join(home, "claude")}
	if err := s.process.Start(); err != nil {
		return server{}, err
	}
	for giveUp := time.Now().Add(30 * time.Second); time.Now().Before(giveUp) && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if s.url = announcedURL(io.NewSectionReader(log, 0, 1<<16)); s.url != "" {
			return s, nil
		}
	}
	s.kill()
	return server{}, fmt.Errorf("the server did not start; see %s", log.Name())
}

func announcedURL(log io.Reader) string {
	for lines := bufio.NewScanner(log); lines.Scan(); {
		var entry struct{ Msg, URL string }
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Msg == "listening" {
			return entry.URL
		}
	}
	return ""
}

// kill gives the server no chance to finish a write, and returns the CPU time that it used.
func (s server) kill() time.Duration {
	_ = s.process.Process.Kill()
	_ = s.process.Wait() // it reports the kill
	return s.process.ProcessState.UserTime() + s.process.ProcessState.SystemTime()
}
