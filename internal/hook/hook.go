// Package hook is one run of `tacit hook`: it reads a payload, has package app react to it, and answers.
//
// A hook never hurts the session. It exits 0, prints only what its agent accepts, uses no network and gives
// up after 2 seconds. A fault goes to the log, and the transcript makes up for it later.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/faultlog"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

var errTimedOut = errors.New("the hook ran out of time")

type hook struct {
	began    time.Time
	paths    config.Paths
	stdout   io.Writer
	watchdog *time.Timer

	app      app.App
	service  *capture.Service
	problems []config.Problem // of the session's settings
	loaded   bool             // whether those have been read
	notice   string           // of what was kept and recalled

	opening atomic.Bool // the store is being opened, which takes long only if it has to be migrated

	mu       sync.Mutex // guards what follows against the watchdog, which must not cut an answer in two
	owner    agent.Agent
	payload  agent.Payload
	recorded bool // the payload is in the store
}

// Run handles the payload on stdin. args are those after "hook".
func Run(args []string, stdin io.Reader, stdout io.Writer) {
	reserveStack(false)
	paths, err := config.Locate()
	if err != nil {
		return
	}
	h := newHook(paths, stdout)
	h.watchdog = time.AfterFunc(timeLimit(false), h.giveUp)
	// The context has no deadline: watching one costs a goroutine for each query, and the watchdog ends the process.
	h.guarded(func() error { return h.run(context.Background(), args, stdin) })
}

func newHook(paths config.Paths, stdout io.Writer) *hook {
	h := &hook{began: time.Now(), paths: paths, stdout: stdout, app: app.Local(nil, paths)}
	h.app.Settings = func(root string) config.Config {
		settings, problems := config.Load(paths, root)
		if !h.loaded {
			h.problems, h.loaded = problems, true
		}
		return settings
	}
	h.service = h.app.Capture()
	h.service.Debug = h.debugf
	return h
}

// guarded logs an error or a panic, since a panic's exit status would block the user's prompt.
func (h *hook) guarded(run func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			h.logFault(fmt.Errorf("the hook crashed: %v", cause))
		}
	}()
	if err := run(); err != nil {
		h.logFault(err)
	}
}

// giveUp ends the process. A transcript or a migration that held it up is left to a background job, or it would hold up every hook.
func (h *hook) giveUp() {
	h.mu.Lock()
	setAside, err := h.service.SetAside()
	if setAside && err == nil || h.opening.Load() {
		err = startDetached("upkeep")
	}
	h.logFault(errors.Join(errTimedOut, err))
	os.Exit(0)
}

func (h *hook) run(ctx context.Context, args []string, stdin io.Reader) (err error) {
	if err := h.read(args, stdin); err != nil {
		return err
	}
	p, limit := h.payload, timeLimit(h.payload.Moment == agent.AtEnd)
	if p.Moment == agent.AtEnd {
		h.watchdog.Reset(limit - time.Since(h.began))
	}
	if p.Moment == agent.AtCommand || p.Moment == agent.BeforeForget {
		return h.serveRequest(ctx)
	}
	if len(p.Observations) == 0 && p.Moment != agent.BeforeEdit && p.Moment != agent.AtSubagentStart {
		return nil
	}
	settings := h.service.Settings(h.service.Place(p.Transcript.Dir).Root)
	if !settings.Disabled && (capture.Trivial(h.owner, p, settings) || settings.Excludes(p.Transcript.Dir)) {
		h.answer(app.Reaction{}, nil)
		return nil
	}
	var guardErr error
	if !settings.Disabled {
		guardErr = h.service.Guard(p)
	}
	h.opening.Store(true)
	db, err := store.Open(ctx, h.paths.Database, store.Options{LockWait: limit / 2, ShortLived: true})
	h.opening.Store(false)
	if err != nil {
		h.answer(app.Reaction{}, errors.Join(err, guardErr))
		return nil
	}
	defer func() { err = errors.Join(err, db.CloseForExit()) }()
	h.app.Store, h.service.Store, h.service.Until = db, db, h.began.Add(limit/2)
	if settings.Disabled {
		return h.service.TurnOff(ctx, p.Transcript.SessionID)
	}
	reaction, err := app.React(ctx, h.service, h.owner, p, memory.Project{})
	if settings.Notices {
		var noticeErr error
		h.notice, noticeErr = h.app.Notice(ctx, p, reaction)
		err = errors.Join(err, noticeErr)
	}
	h.answer(reaction, err)
	if errors.Is(err, store.ErrLocked) || reaction.Off || settings.Excludes(p.Dir) {
		return nil
	}
	return h.afterAnswer(ctx, settings, reaction.Outcome)
}

func (h *hook) read(args []string, stdin io.Reader) error {
	owner, err := registry.Named(h.paths, agentName(args))
	if err != nil {
		return err
	}
	document, err := readDocument(stdin)
	if err != nil {
		return err
	}
	payload, err := owner.ReadPayload(document, agent.HookRun{Args: args, At: h.began})
	h.mu.Lock()
	defer h.mu.Unlock()
	h.owner, h.payload = owner, payload
	return err
}

// answer logs the fault, if there was one, and prints what is due.
func (h *hook) answer(reaction app.Reaction, fault error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.recorded = reaction.Recorded
	if fault != nil {
		h.logFault(fault)
	}
	h.print(agent.Answer{Context: reaction.Injection.Text, Notice: strings.TrimSpace(h.warning(fault) + "\n" + h.notice)})
}

// print needs the lock held.
func (h *hook) print(answer agent.Answer) {
	output := h.owner.WriteAnswer(h.payload, answer)
	if len(output) > 0 {
		signal.Ignore(syscall.SIGPIPE)
		_, _ = h.stdout.Write(output) // if the client has gone, nobody is left to tell
	}
}

// afterAnswer does what is for other sessions and other machines, which must never cost this session its answer.
func (h *hook) afterAnswer(ctx context.Context, settings config.Config, outcome capture.Outcome) error {
	if h.payload.Moment == agent.AtEnd {
		return errors.Join(h.startUpkeep(ctx, settings, h.service.Postponed), h.share(ctx, settings, outcome))
	}
	if h.payload.Moment != agent.AtStart {
		return h.share(ctx, settings, outcome)
	}
	var sweepErr error
	if settings.CaptureBlocked == "" {
		sweepErr = h.service.Sweep(ctx, capture.Source{Agent: h.owner, Transcript: h.payload.Transcript})
	}
	due, err := h.app.UpkeepDue(ctx)
	return errors.Join(sweepErr, err, h.startUpkeep(ctx, settings, due || h.service.Postponed), h.share(ctx, settings, outcome))
}

// logFault notes whether the payload went unrecorded, and where it may still be recovered from.
func (h *hook) logFault(fault error) {
	entry := h.entry(faultlog.Fault, fault.Error())
	if moment := h.payload.Moment; !h.recorded && len(h.payload.Observations) > 0 && moment != agent.AtStart && moment != agent.AtEnd {
		entry.Unrecorded = &faultlog.Unrecorded{Agent: h.owner.Info().Name, Transcript: h.payload.Transcript.Path}
	}
	_ = faultlog.Append(h.paths.Log, entry) // with the log unwritable too, only doctor can find the cause
}

func (h *hook) entry(level faultlog.Level, message string) faultlog.Entry {
	return faultlog.Entry{Level: level, Session: h.payload.Transcript.SessionID, Event: h.payload.Event, Message: message}
}

func (h *hook) debugf(format string, args ...any) {
	line := "[auto-capture] " + text.OneLine(fmt.Sprintf(format, args...))
	signal.Ignore(syscall.SIGPIPE)
	fmt.Fprintln(os.Stderr, line)
	_ = faultlog.Append(h.paths.Log, h.entry(faultlog.Debug, line))
}
