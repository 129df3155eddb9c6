package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/agent/claudecode"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/faultlog"
	"github.com/tacit/tacit/internal/store"
)

// A hook gives up a little inside its limit, and gives half of that to catching up or waiting for the lock.
const (
	hookLimit       = 1900 * time.Millisecond
	sessionEndLimit = 900 * time.Millisecond
)

func newHookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Handle one of Claude Code's hook events",
		Long: `Reads one hook payload on stdin, records it, and prints context for the model if any is due.
Claude Code runs it; 'tacit install' sets that up. It always exits 0, uses no network and gives up
after 2 seconds. What went wrong is in the log that 'tacit doctor' reads.`,
		Example: `  echo '{"hook_event_name":"SessionStart","session_id":"try","cwd":"'$PWD'"}' | tacit hook`,
		Run:     func(_ *cobra.Command, args []string) { runHook(args) },
	}
}

func asksForHelp(args []string) bool {
	return slices.Equal(args, []string{"--help"}) || slices.Equal(args, []string{"-h"})
}

// A hook is one run of `tacit hook`.
type hook struct {
	began    time.Time
	stdin    io.Reader
	stdout   io.Writer
	settings repoSettings
	watchdog *time.Timer

	mu      sync.Mutex // held for the last act, so that the watchdog cannot cut an answer in two
	payload claudecode.Payload
}

// runHook never fails: a fault goes to the log, and the transcript makes up for it later.
func runHook(args []string) {
	reserveStack(false)
	paths, err := config.Locate()
	if err != nil {
		return
	}
	h := &hook{began: time.Now(), stdin: os.Stdin, stdout: os.Stdout, settings: repoSettings{paths: paths}}
	h.watchdog = time.AfterFunc(hookLimit, func() {
		h.mu.Lock()
		h.log(faultlog.Fault, errHookTimedOut.Error())
		os.Exit(0)
	})
	h.run(args, h.handle)
}

var errHookTimedOut = errors.New("the hook ran out of time")

func (h *hook) run(args []string, handle func(context.Context) (string, error)) {
	defer func() {
		if cause := recover(); cause != nil {
			h.log(faultlog.Fault, fmt.Sprintf("the hook crashed: %v", cause))
		}
	}()
	projectDir := os.Getenv("CLAUDE_PROJECT_DIR")
	payload, err := claudecode.ReadPayload(h.stdin, projectDir, h.began)
	if err != nil {
		h.log(faultlog.Fault, err.Error())
		return
	}
	if (claudecode.Settings{ConfigDir: h.settings.paths.ClaudeDir, ProjectDir: projectDir}).Shadowed(args, payload.Event) {
		return
	}
	h.mu.Lock()
	h.payload = payload
	h.mu.Unlock()

	// The context has no deadline: watching one costs a goroutine for each query, and the watchdog ends the process.
	injection, err := handle(context.Background())
	if err != nil {
		h.log(faultlog.Fault, err.Error())
	}
	warning := h.warning(err)
	h.mu.Lock()
	defer h.mu.Unlock()
	if injection != "" || warning != "" {
		signal.Ignore(syscall.SIGPIPE)
		_ = payload.Answer(h.stdout, injection, warning) // if the client has gone, nobody is left to tell
	}
}

// handle captures the payload, and returns the context that is due.
func (h *hook) handle(ctx context.Context) (injection string, err error) {
	p, limit := h.payload, hookLimit
	if p.Moment == claudecode.AtEnd {
		limit = sessionEndLimit
		h.watchdog.Reset(limit - time.Since(h.began))
	}
	if len(p.Observations) == 0 && p.Moment != claudecode.BeforeEdit {
		return "", nil
	}
	service := newCapture(nil, &h.settings)
	settings := h.settings.of(service.Place(p.Journal.Dir).Root)
	if p.Moment != claudecode.BeforeEdit && !settings.Disabled && capture.Trivial(p.Journal, p.Observations, settings) {
		return "", nil
	}
	if settings.Excludes(p.Journal.Dir) && !settings.Disabled {
		return "", nil
	}
	if p.Moment == claudecode.AtStop {
		go extract.Warm() // on another core, while the store opens
	}
	if service.Store, err = store.Open(ctx, h.settings.paths.Database, store.Options{LockWait: limit / 2, Brief: true}); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, service.Store.Leave()) }()
	if settings.Disabled {
		return "", service.TurnOff(ctx, p.Journal.SessionID)
	}
	service.Until, service.Debug = h.began.Add(limit/2), h.debugf
	outcome, captureErr := service.Observe(ctx, p.Journal, p.Dir, p.Observations)
	if service.Tally.Lines.Oversized > 0 {
		captureErr = errors.Join(captureErr, capture.ErrLineTooLong)
	}
	if settings.Excludes(p.Dir) || outcome.Off {
		return "", captureErr
	}
	injection, err = recallFor(ctx, service.Store, p, outcome, settings.Recall)
	if !errors.Is(captureErr, store.ErrLocked) { // a second wait for the lock would cost the answer
		err = errors.Join(err, h.share(ctx, service.Store, settings, outcome))
	}
	return injection, errors.Join(captureErr, err)
}

// reserveStack grows the stack once, while it is shallow. SQLite would double it several times
// from deep inside, where each move has many frames to look up. Left untouched, the room costs nothing.
//
//go:noinline
func reserveStack(touch bool) {
	if touch {
		var frame [100 << 10]byte
		runtime.KeepAlive(&frame)
	}
}

func (h *hook) log(level faultlog.Level, message string) {
	entry := faultlog.Entry{Level: level, Session: h.payload.Journal.SessionID, Event: h.payload.Event, Message: message}
	_ = faultlog.Append(h.settings.paths.Log, entry) // with the log unwritable too, only doctor can find the cause
}

func (h *hook) debugf(format string, args ...any) {
	line := "[auto-capture] " + fmt.Sprintf(format, args...)
	signal.Ignore(syscall.SIGPIPE)
	fmt.Fprintln(os.Stderr, inert(line))
	h.log(faultlog.Debug, line)
}
