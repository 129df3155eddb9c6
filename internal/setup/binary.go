package setup

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/config"
)

const modulePath = "github.com/tacit/tacit"

// A stableBinary is the copy of Tacit that the hooks run. The running one may be in a build cache or a download.
type stableBinary struct {
	path    string
	running string
	base    string // the variable that stands for the folder above bin; empty for a system package
}

// locateBinary chooses ~/.local/bin, or TACIT_HOME/bin. A system package's binary stays put, so that upgrades reach the hooks.
func locateBinary(paths config.Paths) (stableBinary, error) {
	running, err := os.Executable()
	if err != nil {
		return stableBinary{}, fmt.Errorf("find the running binary: %w", err)
	}
	name := "tacit"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	switch {
	case running == "/usr/bin/tacit" || running == "/usr/local/bin/tacit":
		return stableBinary{path: running, running: running}, nil
	case os.Getenv("TACIT_HOME") != "":
		return stableBinary{path: filepath.Join(paths.DataDir, "bin", name), running: running, base: "${TACIT_HOME}"}, nil
	}
	return stableBinary{path: filepath.Join(paths.Home, ".local", "bin", name), running: running, base: "${HOME}/.local"}, nil
}

func (b stableBinary) isPackaged() bool { return b.base == "" }

// isFromNPM reports whether the running binary is in an npm package. The `tacit` on the PATH is then a script that starts it.
func (b stableBinary) isFromNPM() bool {
	return strings.Contains(filepath.ToSlash(b.running), "/node_modules/")
}

// sameProgram reports whether path can be run, and is the same build as other.
func sameProgram(path, other string) bool {
	if _, err := exec.LookPath(path); err != nil {
		return false
	}
	a, errA := os.Stat(path)
	b, errB := os.Stat(other)
	if errA != nil || errB != nil || a.Size() != b.Size() {
		return false
	}
	return os.SameFile(a, b) || sameContent(path, other)
}

// sameContent compares two files of one size in pieces: the dashboard does it every minute, and a binary is tens of megabytes.
func sameContent(pathA, pathB string) bool {
	a, err := os.Open(pathA)
	if err != nil {
		return false
	}
	defer a.Close()
	b, err := os.Open(pathB)
	if err != nil {
		return false
	}
	defer b.Close()
	pieceA, pieceB := make([]byte, 64<<10), make([]byte, 64<<10)
	for {
		n, err := a.Read(pieceA)
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		if _, err := io.ReadFull(b, pieceB[:n]); err != nil || !bytes.Equal(pieceA[:n], pieceB[:n]) {
			return false
		}
	}
}

// isTacit reports whether the file at path is a build of Tacit.
func isTacit(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && info.Main.Path == modulePath
}

// replace copies the running binary into place. Hooks and MCP servers that are running the old one go on undisturbed.
func (b stableBinary) replace() error {
	fresh := fmt.Sprintf("%s.new-%d", b.path, os.Getpid())
	if err := atomicfile.Copy(fresh, b.running, 0o755); err != nil {
		return err
	}
	defer os.Remove(fresh)
	if runtime.GOOS == "windows" { // a running program can be renamed there, but not replaced
		stale, _ := filepath.Glob(b.path + ".old-*")
		for _, path := range stale {
			_ = os.Remove(path)
		}
		if err := os.Rename(b.path, fmt.Sprintf("%s.old-%d", b.path, os.Getpid())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Rename(fresh, b.path)
}

// portablePath names the binary without this user's folders, in the form that .mcp.json expands.
func (b stableBinary) portablePath() string {
	if b.isPackaged() || runtime.GOOS == "windows" {
		return "tacit"
	}
	return b.base + "/bin/tacit"
}

// pathAdvice says whether typing "tacit" runs this build.
func (b stableBinary) pathAdvice() string {
	dir := filepath.Dir(b.path)
	found, err := exec.LookPath("tacit")
	switch {
	case err == nil && (sameProgram(found, b.path) || b.isFromNPM() && !isTacit(found)):
		return "`tacit` is on your PATH."
	case err == nil:
		return fmt.Sprintf("The `tacit` on your PATH is %s, another build. Remove it, or put %s first.", found, dir)
	case runtime.GOOS == "windows":
		return fmt.Sprintf("`tacit` is not on your PATH. The hooks work without it; to type it, add %s to your account's Path variable.", dir)
	}
	return fmt.Sprintf("`tacit` is not on your PATH. The hooks work without it; to type it, add this to your shell's profile:\n  export PATH=%q", dir+":$PATH")
}
