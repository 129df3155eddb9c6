// Release builds Tacit's archives and Debian packages, and their checksums.
//
//	go run ./tools/release [-version 1.2.3] [-out dist] [-platforms linux/amd64,darwin/arm64]
//
// Run it at the top of a checkout. The same commit and Go version give the same bytes.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

func main() {
	version := flag.String("version", "", "the version to stamp (default: the plugin manifest's)")
	out := flag.String("out", "dist", "the folder to write to")
	platforms := flag.String("platforms", allPlatforms, "what to build for")
	flag.Parse()
	if err := run(strings.TrimPrefix(*version, "v"), *out, strings.Split(*platforms, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// A release is what all its packages share.
type release struct {
	version     string
	date        time.Time // of every packed file
	scratch     string
	completions []file
}

// A file is one member of a package, or a package itself.
type file struct {
	name       string
	data       []byte
	executable bool
}

func run(version, out string, platforms []string) error {
	manifest, err := manifestVersion()
	if err != nil {
		return fmt.Errorf("%w; run this at the top of a checkout", err)
	}
	if version == "" {
		version = manifest
	}
	if !regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.]+)?$`).MatchString(version) {
		return fmt.Errorf("version %q is not like 1.2.3 or 1.2.3-rc.1", version)
	}
	for _, name := range platforms {
		if !slices.Contains(strings.Split(allPlatforms, ","), name) {
			return fmt.Errorf("unknown platform %q; choose from %s", name, allPlatforms)
		}
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	r := release{version: version, date: commitDate()}
	if r.scratch, err = os.MkdirTemp("", "tacit-release-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)
	if r.completions, err = r.generateCompletions(); err != nil {
		return err
	}
	var checksums []byte
	for _, name := range platforms {
		system, arch, _ := strings.Cut(name, "/")
		packages, err := r.packages(platform{system, arch})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for _, p := range packages {
			checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(p.data), p.name)
			if err := publish(out, p); err != nil {
				return err
			}
		}
	}
	return publish(out, file{name: "checksums.txt", data: checksums})
}

func publish(out string, f file) error {
	path := filepath.Join(out, f.name)
	fmt.Println(path)
	return os.WriteFile(path, f.data, 0o644)
}

func manifestVersion() (string, error) {
	data, err := os.ReadFile("plugin/.claude-plugin/plugin.json")
	if err != nil {
		return "", err
	}
	var manifest struct{ Version string }
	err = json.Unmarshal(data, &manifest)
	return manifest.Version, err
}
