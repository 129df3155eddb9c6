// Bench times whole processes of the release build, interleaved with an empty Go program.
//
//	go run ./tools/bench [-runs 200] [-work DIR] [-transcripts DIR] [-baseline BINARY] [SECTION...]
//
// The sections are hooks, agents, million, transcript, limits, import and server; the default
// is all. Run it at the top of a checkout, on an idle Linux or macOS machine.
//
// With -baseline, the section hooks gives another build the same store and sessions, and runs the two in turn.
package main

import (
	"context"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/atomicfile"
	"github.com/tacit/tacit/internal/store"
)

// A bench holds the options and the programs that all sections share.
type bench struct {
	work, transcripts, baseline string
	runs, memories              int
	duration                    time.Duration

	tacit, empty, peak string
	storeFormat        string // names the generated stores that this tacit can use
}

type section struct {
	name string
	run  func(*bench, context.Context) error
}

func sections() []section {
	return []section{
		{"hooks", (*bench).hooks}, {"agents", (*bench).agents}, {"million", (*bench).million}, {"transcript", (*bench).longTranscript},
		{"limits", (*bench).limits}, {"import", (*bench).importing}, {"server", (*bench).server},
	}
}

func main() {
	b := &bench{storeFormat: fmt.Sprint("v", store.Version)}
	flag.StringVar(&b.work, "work", "", "a folder in which generated stores are kept for the next run (default: a temporary one)")
	flag.StringVar(&b.transcripts, "transcripts", "", "a folder of transcripts to import (default: generated ones)")
	flag.StringVar(&b.baseline, "baseline", "", "another tacit binary to compare the hooks and the server with, such as the last release's")
	flag.IntVar(&b.runs, "runs", 200, "how often each process is timed")
	flag.IntVar(&b.memories, "memories", 100_000, "memories in the store; the section million has ten times as many")
	flag.DurationVar(&b.duration, "duration", 10*time.Second, "of each phase of the server's load")
	flag.Parse()
	if err := b.run(context.Background(), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, chosen []string) (err error) {
	for _, name := range chosen {
		if !slices.ContainsFunc(sections(), func(s section) bool { return s.name == name }) {
			return fmt.Errorf("there is no section %q; see go doc ./tools/bench", name)
		}
	}
	if b.work == "" {
		b.work, err = os.MkdirTemp("", "tacit-bench")
		if err != nil {
			return err
		}
		defer os.RemoveAll(b.work)
	}
	b.work, err = filepath.Abs(b.work)
	if err != nil {
		return err
	}
	for path, pkg := range map[*string]string{&b.tacit: "./cmd/tacit", &b.empty: "./tools/bench/empty", &b.peak: "./tools/bench/peak"} {
		*path, err = b.build(ctx, pkg)
		if err != nil {
			return err
		}
	}
	fmt.Printf("%s on %s/%s with %d cores; %d runs each.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs)
	for _, s := range sections() {
		if len(chosen) == 0 || slices.Contains(chosen, s.name) {
			fmt.Printf("\n## %s\n\n", s.name)
			if err := s.run(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

// build compiles a program as the release command does, and copies it as install does.
// How a file was written decides how Linux caches it, and so what mapping it costs.
func (b *bench) build(ctx context.Context, pkg string) (string, error) {
	path := filepath.Join(b.work, "bin", filepath.Base(pkg))
	command := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags", "-s -w", "-o", path+".linked", pkg)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", pkg, err, out)
	}
	return path, atomicfile.Copy(path, path+".linked", 0o700)
}

// forBaseline returns the same benchmark for the other binary.
func (b *bench) forBaseline() (*bench, error) {
	content, err := os.ReadFile(b.baseline)
	if err != nil {
		return nil, err
	}
	other := *b
	other.tacit, other.storeFormat = filepath.Join(b.work, "bin", "baseline"), fmt.Sprintf("%08x", crc32.ChecksumIEEE(content))
	return &other, atomicfile.Copy(other.tacit, b.baseline, 0o700)
}

func progressf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
