package main_test

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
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
	for _, file := range []string{"go.mod", "go.sum", "LICENSE", ".gitignore", ".goreleaser.yaml"} {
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
	for members := tar.NewReader(plain); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		check(t, err)
		path := filepath.Join(dir, header.Name)
		data, err := io.ReadAll(members)
		check(t, err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, header.FileInfo().Mode()))
	}
}

// A user has a repository, and a Tacit that is reached only the way Claude Code reaches it.
type user struct {
	*testenv.Home
	t        *testing.T
	repo     string
	settings string // the file with the hooks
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
	check(u.t, json.Unmarshal([]byte(u.ReadFile(u.settings)), &settings))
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
	return &user{Home: home, t: t, repo: home.Repo("shop"), settings: ".claude/settings.json"}
}

// wantMemoryWorks checks that a later session is told what an earlier one kept.
func (u *user) wantMemoryWorks() {
	u.t.Helper()
	u.session(queue)
	wantText(u.t, u.session(deploys), queue)
}

const queue, deploys = "We chose Postgres for the job queue.", "We decided to deploy only on Tuesdays."
