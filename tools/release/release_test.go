package main_test

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

const version = "1.10.0-rc.1"

func TestGoInstall(t *testing.T) {
	t.Parallel()
	builder, checkout := clone(t)
	install := testenv.Go(checkout, "install", "./cmd/tacit")
	install.Env = append(install.Env, "GOBIN="+builder.Path("gobin"))
	run(t, install)
	check(t, os.RemoveAll(checkout), os.RemoveAll(builder.Path("origin")))
	u := newUser(t)
	u.install(builder.Path("gobin"))
	u.wantMemoryWorks()
}

func TestBadArgumentsAreRefusedBeforeAnyBuild(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string]string{"-version=1.2": "not like 1.2.3", "-platforms=plan9/386": "choose from linux/amd64"} {
		out, _ := testenv.Go(testenv.ModuleRoot(t), "run", "./tools/release", flag).CombinedOutput()
		wantText(t, string(out), want)
	}
}

// A dist is a finished release, whose checkout is gone.
type dist struct {
	*testenv.Home
	older string // the binary of an earlier version
}

func (d dist) file(format string, args ...any) string {
	return d.Path("dist/" + fmt.Sprintf(format, args...))
}

func (d dist) archive() string { return d.file("tacit_%s_linux_%s.tar.gz", version, runtime.GOARCH) }

func TestPackages(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the packages are installed on Linux")
	}
	testenv.Require(t, "goreleaser")
	testenv.Require(t, "syft")
	builder, checkout := clone(t)
	d := dist{builder, builder.Path("older/tacit")}
	run(t, testenv.Go(checkout, "run", "./tools/release", "-version", "v"+version, "-out", d.Path("dist"), "-platforms", "linux/"+runtime.GOARCH+",windows/amd64"))
	run(t, testenv.Go(checkout, "build", "-trimpath", "-ldflags", "-s -w -X github.com/tacit/tacit/internal/cli.releaseVersion=1.9.0", "-o", d.older, "./cmd/tacit"))
	if left := builder.Git(checkout, "status", "--porcelain", "--ignored"); left != "" {
		t.Errorf("the release left in the checkout:\n%s", left)
	}
	check(t, os.RemoveAll(checkout), os.RemoveAll(builder.Path("origin")))

	for name, test := range map[string]func(*testing.T){
		"checksums": d.testChecksums, "archive": d.testArchive, "zip": d.testZip, "upgrade": d.testUpgrade, "deb": d.testDeb, "rpm": d.testRPM,
		"homebrew": d.testHomebrew, "sbom": d.testSBOM, "npm": d.testNPM, "npx": d.testNPX, "npm without the binary": d.testNPMWithoutBinary,
	} {
		t.Run(name, test)
	}
}

func (d dist) sum(path string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(d.ReadFile(path))))
}

func (d dist) testChecksums(t *testing.T) {
	files, err := os.ReadDir(d.Path("dist"))
	check(t, err)
	for _, file := range files {
		if name := file.Name(); name != "checksums.txt" && name != "tacit.rb" {
			wantText(t, d.ReadFile("dist/checksums.txt"), d.sum("dist/"+name)+"  "+name+"\n")
		}
	}
}

func (d dist) testArchive(t *testing.T) {
	u := newUser(t)
	unpack(t, d.archive(), u.Path("download"))
	wantText(t, u.ReadFile("download/LICENSE"), "MIT License")
	wantText(t, u.ReadFile("download/THIRD-PARTY-NOTICES.txt"), "modernc.org/sqlite", "github.com/spf13/cobra", "The Go Authors")
	wantText(t, u.ReadFile("download/completions/_tacit"), "#compdef tacit")
	wantText(t, u.ReadFile("download/docs/getting-started.md"), "tacit install")
	wantText(t, u.ReadFile("download/docs/dev/release.md"), "GoReleaser")
	wantText(t, u.ReadFile("download/packaging/tacit.service"), "tacit serve")
	u.install(u.Path("download"))
	u.wantMemoryWorks()
}

func (d dist) testZip(t *testing.T) {
	u := newUser(t)
	unpack(t, d.file("tacit_%s_windows_amd64.zip", version), u.Path("download"))
	info, err := buildinfo.ReadFile(u.Path("download/tacit.exe"))
	check(t, err)
	wantText(t, info.String(), "GOOS=windows", "CGO_ENABLED=0")
	wantText(t, u.ReadFile("download/THIRD-PARTY-NOTICES.txt"), "inconshreveable/mousetrap") // linked only on Windows
}

func (d dist) testUpgrade(t *testing.T) {
	u := newUser(t)
	run(t, u.Program(".", d.older, "install"))
	u.Binary = u.Path(".tacit/bin/tacit")
	u.session(queue)
	server := u.Command(u.repo, "mcp") // holds the old binary open
	stdin, err := server.StdinPipe()
	check(t, err, server.Start())

	unpack(t, d.archive(), u.Path("new"))
	wantText(t, u.Finish(u.Program(".", u.Path("new/tacit"), "doctor")).Stdout, "stale binary", "1.9.0")
	u.install(u.Path("new"))
	wantText(t, u.Tacit(".", "version"), "tacit "+version)
	u.session(deploys)
	wantText(t, u.session("Fine."), queue, deploys)
	check(t, stdin.Close(), server.Wait())

	run(t, u.Program(".", d.older, "doctor", "--fix"))
	wantText(t, u.Tacit(".", "version"), "tacit "+version)
}

// wantSystemFiles checks what a package has installed under the folder root.
func (u *user) wantSystemFiles() {
	wantText(u.t, run(u.t, u.Program(".", u.Path("root/usr/bin/tacit"), "version")), "tacit "+version)
	wantText(u.t, u.ReadFile("root/usr/lib/systemd/system/tacit.service"), "ExecStart=/usr/bin/tacit serve")
	wantText(u.t, u.ReadFile("root/usr/share/bash-completion/completions/tacit"), "__start_tacit")
	wantText(u.t, u.ReadFile("root/usr/share/doc/tacit/THIRD-PARTY-NOTICES.txt"), "modernc.org/sqlite")
	wantText(u.t, u.ReadFile("root/usr/share/doc/tacit/docs/dev/release.md"), "GoReleaser")
}

// In both formats "~" sorts a pre-release before its release.
func (d dist) testDeb(t *testing.T) {
	u, dpkg, deb := newUser(t), testenv.Require(t, "dpkg-deb"), d.file("tacit_1.10.0~rc.1_%s.deb", runtime.GOARCH)
	wantText(t, run(t, u.Program(".", dpkg, "--field", deb)), "Package: tacit", "Version: 1.10.0~rc.1")
	run(t, u.Program(".", dpkg, "--extract", deb, u.Path("root")))
	u.wantSystemFiles()
}

func (d dist) testRPM(t *testing.T) {
	u, rpm := newUser(t), testenv.Require(t, "rpm")
	arch := strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64").Replace(runtime.GOARCH)
	run(t, u.Program(".", rpm, "--dbpath", u.Path("rpmdb"), "--install", "--badreloc", "--relocate", "/="+u.Path("root"), d.file("tacit-1.10.0~rc.1-1.%s.rpm", arch)))
	wantText(t, run(t, u.Program(".", rpm, "--dbpath", u.Path("rpmdb"), "--query", "tacit")), "tacit-1.10.0~rc.1-1")
	u.wantSystemFiles()
}

// Homebrew itself is not run: the formula must name the archive, its checksum, and only files that it holds.
func (d dist) testHomebrew(t *testing.T) {
	u, formula := newUser(t), d.ReadFile("dist/tacit.rb")
	wantText(t, formula, "/v"+version+"/"+filepath.Base(d.archive())+`"`, d.sum(d.archive()), `bin.install "tacit"`)
	unpack(t, d.archive(), u.Path("download"))
	for _, install := range regexp.MustCompile(`\.install "([^"]+)"`).FindAllStringSubmatch(formula, -1) {
		u.ReadFile("download/" + install[1])
	}
}

func (d dist) testSBOM(t *testing.T) {
	sbom := d.ReadFile(d.file("tacit_%s_linux_%s.spdx.json", version, runtime.GOARCH))
	wantText(t, sbom, "SPDX-2", "pkg:golang/modernc.org/sqlite@v", "pkg:golang/stdlib@")
}
