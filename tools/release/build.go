package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const (
	mainPackage     = "./cmd/tacit"
	versionVariable = "github.com/tacit/tacit/internal/cli.releaseVersion"
)

type platform struct{ system, arch string }

func (p platform) binaryName() string {
	if p.system == "windows" {
		return "tacit.exe"
	}
	return "tacit"
}

// goCommand runs the go command for this platform and returns its output.
func (p platform) goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.system, "GOARCH="+p.arch)
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

// build returns the path of the platform's binary.
func (r release) build(p platform) (string, error) {
	path := filepath.Join(r.scratch, p.system+"-"+p.arch, p.binaryName())
	_, err := p.goCommand("build", "-trimpath", "-ldflags", "-s -w -X "+versionVariable+"="+r.version, "-o", path, mainPackage)
	return path, err
}

// generateCompletions asks a build for this machine for its scripts, and names them as the shells expect.
func (r release) generateCompletions() ([]file, error) {
	binary, err := r.build(platform{runtime.GOOS, runtime.GOARCH})
	if err != nil {
		return nil, err
	}
	var scripts []file
	for _, script := range []struct{ shell, name string }{
		{"bash", "tacit.bash"}, {"zsh", "_tacit"}, {"fish", "tacit.fish"}, {"powershell", "tacit.ps1"},
	} {
		data, err := exec.Command(binary, "completion", script.shell).Output()
		if err != nil {
			return nil, fmt.Errorf("complete for %s: %w", script.shell, err)
		}
		scripts = append(scripts, file{name: "completions/" + script.name, data: data})
	}
	return scripts, nil
}

// commitDate returns when the checkout's commit was made, or now if there is none.
func commitDate() time.Time {
	out, _ := exec.Command("git", "log", "-1", "--format=%ct").Output()
	seconds, err := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
	if err != nil {
		seconds = time.Now().Unix()
	}
	return time.Unix(seconds, 0).UTC()
}
