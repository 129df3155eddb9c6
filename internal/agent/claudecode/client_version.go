package claudecode

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/hookfile"
)

// A clientVersion is a version of Claude Code, such as "2.1.50". The empty one is unknown, and is taken to be recent.
type clientVersion string

const (
	oldestSupported clientVersion = "1.0.128"
	// safeFrom is the oldest client that a registration must suit when nobody knows which will read it.
	safeFrom clientVersion = "2.1.50"
	// argsFrom is the first that passes on a hook's "args". Earlier ones run its command alone, in a shell.
	argsFrom clientVersion = "2.1.139"
)

func (v clientVersion) known() bool { return v != "" }

func (v clientVersion) before(other clientVersion) bool {
	return v.known() && semver.Compare("v"+string(v), "v"+string(other)) < 0
}

// eventFrom returns the first client that knows one of the events that Tacit registers or once did.
// Up to 2.1.100, one event that a client does not know makes it ignore the whole settings file.
func eventFrom(event string) clientVersion {
	switch event {
	case "SessionEnd":
		return "1.0.85"
	case "SubagentStart":
		return "2.0.44"
	case "PostToolUseFailure":
		return "2.0.56"
	case "StopFailure":
		return "2.1.78"
	}
	return "0.0.0"
}

// subscriptions returns those that this client takes.
func (v clientVersion) subscriptions() []hookfile.Subscription {
	return slices.DeleteFunc(Subscriptions(), func(s hookfile.Subscription) bool { return v.before(eventFrom(s.Event)) })
}

// versionNeeded returns the oldest client with which Tacit registers in a scope.
// A project's hooks are the same for everybody, so they cannot be cut down for one person's client.
func versionNeeded(scope agent.Scope) clientVersion {
	if scope == agent.ScopeProject {
		return safeFrom
	}
	return oldestSupported
}

// findClient returns the client's program, or "". Older clients put themselves in the configuration folder, behind a shell alias.
func (s Settings) findClient() string {
	for _, candidate := range []string{"claude", filepath.Join(s.ConfigDir, "local", "claude")} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

// A versionCache spares the dashboard, which checks every minute, from starting the client until it has been replaced.
type versionCache struct {
	program os.FileInfo
	version clientVersion
}

func (in *Installer) clientVersion(ctx context.Context) clientVersion {
	path := in.findClient()
	program, err := os.Stat(path)
	if err != nil {
		return ""
	}
	if !os.SameFile(program, in.asked.program) || !program.ModTime().Equal(in.asked.program.ModTime()) {
		in.asked = versionCache{program, askVersion(ctx, path)}
	}
	return in.asked.version
}

// askVersion reads an answer such as "2.1.50 (Claude Code)".
func askVersion(ctx context.Context, client string) clientVersion {
	scratch, err := os.MkdirTemp("", "tacit-") // old clients write their state even for this
	if err != nil {
		return ""
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, client, "--version")
	command.Env = append(os.Environ(), "CLAUDE_CONFIG_DIR="+scratch)
	command.WaitDelay = time.Second
	out, _ := command.Output()
	for line := range strings.Lines(string(out)) { // a version manager's wrapper may print lines of its own
		version, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if semver.IsValid("v"+version) && strings.Contains(rest, "Claude Code") {
			return clientVersion(version)
		}
	}
	return ""
}
