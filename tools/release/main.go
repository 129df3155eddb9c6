// Release builds Tacit's archives, packages, SBOMs and checksums, and publishes nothing.
//
//	go run ./tools/release [-version 1.2.3] [-out dist] [-platforms linux/amd64,darwin/arm64]
//
// Run it at the top of a checkout, with goreleaser and syft on the PATH. It writes the files
// that .goreleaser.yaml packs beside the binary, runs GoReleaser, and collects the results.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/tacit/tacit/internal/atomicfile"
)

const allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

// .goreleaser.yaml names these folders too.
const (
	workDir  = ".release"
	filesDir = workDir + "/files"
	distDir  = workDir + "/dist"
)

func main() {
	version := flag.String("version", "", "the version to stamp (default: the plugin manifest's)")
	out := flag.String("out", "dist", "the folder to write to")
	platforms := flag.String("platforms", allPlatforms, "what to build for")
	flag.Parse()
	if err := run(strings.TrimPrefix(*version, "v"), *out, *platforms); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(version, out, platformList string) error {
	manifest, err := manifestVersion()
	if err != nil {
		return fmt.Errorf("%w; run this at the top of a checkout", err)
	}
	if version == "" {
		version = manifest
	}
	if semver.Canonical("v"+version) != "v"+version {
		return fmt.Errorf("version %q is not like 1.2.3 or 1.2.3-rc.1", version)
	}
	platforms, err := parsePlatforms(platformList)
	if err != nil {
		return err
	}
	for _, program := range []string{"goreleaser", "syft"} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%s is not on the PATH; `brew install goreleaser syft` or `micromamba install -c conda-forge goreleaser syft` installs both", program)
		}
	}
	defer os.RemoveAll(workDir)
	if err := writeFiles(version, platforms); err != nil {
		return err
	}
	if err := runGoReleaser(version, platformList); err != nil {
		return err
	}
	return collect(out)
}

// runGoReleaser makes a snapshot, which needs no tag and cannot publish.
func runGoReleaser(version, platformList string) error {
	command := exec.Command("goreleaser", "release", "--snapshot", "--clean", "--timeout", "2h")
	if !strings.Contains(platformList, "linux") {
		command.Args = append(command.Args, "--skip", "nfpm")
		if !strings.Contains(platformList, "darwin") {
			command.Args = append(command.Args, "--skip", "homebrew")
		}
	}
	command.Env = append(os.Environ(), "VERSION="+version, "PLATFORMS="+platformList)
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("goreleaser: %w", err)
	}
	return nil
}

// collect copies what is to be published to out, and prints each path.
func collect(out string) error {
	var artifacts []struct{ Path, Type string }
	if err := readJSON(distDir+"/artifacts.json", &artifacts); err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	for _, artifact := range artifacts {
		if slices.Contains([]string{"Binary", "Metadata"}, artifact.Type) {
			continue
		}
		path := filepath.Join(out, filepath.Base(artifact.Path))
		if err := atomicfile.Copy(path, artifact.Path, 0o644); err != nil {
			return err
		}
		fmt.Println(path)
	}
	return nil
}

func manifestVersion() (string, error) {
	var manifest struct{ Version string }
	err := readJSON("plugin/.claude-plugin/plugin.json", &manifest)
	return manifest.Version, err
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}
