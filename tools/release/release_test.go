package main_test

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
	return string(out)
}

func wantText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%.2000s", want, text)
		}
	}
}

// clone commits the source as it stands, edits included, and clones that by its URL.
func clone(t *testing.T) (builder *testenv.Home, checkout string) {
	builder, root := testenv.NewHome(t), testenv.ModuleRoot(t)
	for _, dir := range []string{"cmd", "internal", "tools/release", "plugin", "packaging", "docs"} {
		check(t, os.CopyFS(builder.Path("origin/"+dir), os.DirFS(filepath.Join(root, dir))))
	}
	for _, file := range []string{"go.mod", "go.sum", "LICENSE", ".gitignore"} {
		builder.WriteFile("origin/"+file, builder.ReadFile(filepath.Join(root, file)))
	}
	origin := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(builder.Repo("origin")), "/")}
	builder.Git(".", "clone", "-q", origin.String(), "checkout")
	return builder, builder.Path("checkout")
}

func unpack(t *testing.T, archive, dir string) {
	if strings.HasSuffix(archive, ".zip") {
		zipped, err := zip.OpenReader(archive)
		check(t, err)
		check(t, os.CopyFS(dir, zipped), zipped.Close())
		return
	}
	file, err := os.Open(archive)
	check(t, err)
	defer file.Close()
	plain, err := gzip.NewReader(file)
	check(t, err)
	check(t, os.MkdirAll(dir, 0o755))
	for members := tar.NewReader(plain); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		check(t, err)
		if path := filepath.Join(dir, header.Name); header.Typeflag == tar.TypeDir {
			check(t, os.Mkdir(path, 0o755))
		} else {
			data, err := io.ReadAll(members)
			check(t, err, os.WriteFile(path, data, header.FileInfo().Mode()))
		}
	}
}

// A user has a repository, and a Tacit that is reached only the way Claude Code reaches it.
type user struct {
	*testenv.Home
	t        *testing.T
	repo     string
	sessions int
}

// install runs a binary's install, and then takes the folder that it came in away.
func (u *user) install(dir string) {
	u.Binary = filepath.Join(dir, testenv.Executable("tacit"))
	u.Tacit(".", "install")
	check(u.t, os.RemoveAll(dir))
	u.Binary = u.Path(".tacit/bin/" + testenv.Executable("tacit"))
}

// session runs the registered hooks for one turn, and returns the brief that the session started with.
func (u *user) session(reply string) (brief string) {
	var settings struct {
		Hooks map[string][]struct {
			Hooks []struct{ Command string }
		}
	}
	check(u.t, json.Unmarshal([]byte(u.ReadFile(".claude/settings.json")), &settings))
	u.sessions++
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"} {
		payload, err := json.Marshal(map[string]string{
			"hook_event_name": event, "session_id": fmt.Sprint("session-", u.sessions), "prompt_id": fmt.Sprint("prompt-", u.sessions),
			"cwd": u.repo, "source": "startup", "prompt": "What did we settle? #remember", "last_assistant_message": reply,
		})
		check(u.t, err)
		hook := settings.Hooks[event][0].Hooks[0]
		command := u.Program(u.repo, testenv.Require(u.t, "sh"), "-c", hook.Command)
		command.Stdin = strings.NewReader(string(payload))
		if out := run(u.t, command); event == "SessionStart" {
			brief = out
		}
	}
	return brief
}

func newUser(t *testing.T) *user {
	home := testenv.NewHome(t)
	return &user{Home: home, t: t, repo: home.Repo("shop")}
}

func TestShipping(t *testing.T) {
	const queue, deploys = "We chose Postgres for the job queue.", "We decided to deploy only on Tuesdays."
	builder, checkout := clone(t)
	dist := builder.Path("dist")
	release := func(version string) string {
		paths := run(t, testenv.Go(checkout, "run", "./tools/release", "-version", version, "-out", dist, "-platforms", runtime.GOOS+"/"+runtime.GOARCH))
		archive, _, _ := strings.Cut(paths[strings.Index(paths, dist):], "\n")
		return archive
	}
	older, newer := release("1.9.0"), release("v1.10.0")
	goInstall := testenv.Go(checkout, "install", "-trimpath", "./cmd/tacit") // so that it reuses what the release compiled
	goInstall.Env = append(goInstall.Env, "GOBIN="+builder.Path("gobin"))
	run(t, goInstall)
	check(t, os.RemoveAll(checkout), os.RemoveAll(builder.Path("origin")))

	t.Run("archive", func(t *testing.T) {
		wantText(t, builder.ReadFile("dist/checksums.txt"), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(builder.ReadFile(newer))), filepath.Base(newer)))
		u := newUser(t)
		unpack(t, newer, u.Path("download"))
		wantText(t, u.ReadFile("download/LICENSE"), "MIT License")
		wantText(t, u.ReadFile("download/THIRD-PARTY-NOTICES.txt"), "modernc.org/sqlite", "github.com/spf13/cobra", "The Go Authors")
		wantText(t, u.ReadFile("download/completions/_tacit"), "#compdef tacit")
		u.install(u.Path("download"))
		u.session(queue)
		wantText(t, u.session(deploys), queue)
	})

	t.Run("go install", func(t *testing.T) {
		u := newUser(t)
		u.install(builder.Path("gobin"))
		u.session(queue)
		wantText(t, u.session(deploys), queue)
	})

	t.Run("upgrade", func(t *testing.T) {
		u := newUser(t)
		unpack(t, older, u.Path("old"))
		u.install(u.Path("old"))
		u.session(queue)
		server := u.Command(u.repo, "mcp") // holds the old binary open
		stdin, err := server.StdinPipe()
		check(t, err, server.Start())

		unpack(t, newer, u.Path("new"))
		wantText(t, u.Finish(u.Program(".", u.Path("new/"+testenv.Executable("tacit")), "doctor")).Stdout, "stale binary", "1.9.0")
		u.install(u.Path("new"))
		wantText(t, u.Tacit(".", "version"), "tacit 1.10.0")
		u.session(deploys)
		wantText(t, u.session("Fine."), queue, deploys)
		check(t, stdin.Close(), server.Wait())

		unpack(t, older, u.Path("old"))
		run(t, u.Program(".", u.Path("old/"+testenv.Executable("tacit")), "doctor", "--fix"))
		wantText(t, u.Tacit(".", "version"), "tacit 1.10.0")
	})

	t.Run("deb", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("only Linux has a Debian package")
		}
		u, dpkg, deb := newUser(t), testenv.Require(t, "dpkg-deb"), filepath.Join(dist, "tacit_1.10.0_"+runtime.GOARCH+".deb")
		wantText(t, run(t, exec.Command(dpkg, "--field", deb)), "Package: tacit", "Version: 1.10.0")
		run(t, exec.Command(dpkg, "--extract", deb, u.Path("root")))
		wantText(t, run(t, u.Program(".", u.Path("root/usr/bin/tacit"), "version")), "tacit 1.10.0")
		wantText(t, u.ReadFile("root/usr/lib/systemd/system/tacit.service"), "ExecStart=/usr/bin/tacit serve")
		wantText(t, u.ReadFile("root/usr/share/bash-completion/completions/tacit"), "__start_tacit")
	})
}
