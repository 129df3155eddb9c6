package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit/tacit/internal/agent/registry"
	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/project"
	"github.com/tacit/tacit/internal/retain"
)

// An importReport is what an import did with transcripts, and with files of memories.
type importReport struct {
	capture.Tally
	Files      capture.FileCount `json:"files"`
	Memories   *retain.Imported  `json:"memories,omitempty"`
	AgentNotes app.AgentNotes    `json:"agent_notes,omitzero"`
}

func newImportCommand(a *env) *cobra.Command {
	command := &cobra.Command{
		Use:   "import [PATH...]",
		Short: "Read earlier sessions, or restore exported memories",
		Long: `Reads your agents' transcripts as the hooks would have, with their original times. Without a
path it reads all of them. It can be interrupted and run again, and adds nothing the second time.

Claude Code's own memory folders are read too, as notes by the agent.

A file that is no transcript, or "-" for stdin, is read as memories: JSON Lines, as 'tacit export'
writes them, or a JSON list. A row needs only "content", and is restored as it is written.
The exports of MCP Memory Service, Zekra, claude-mem and engram are read as they are, with their
projects, types and times.`,
		Example: `  tacit import
  tacit import --agent codex
  tacit import ~/backup/transcripts
  tacit import memories.jsonl`,
	}
	project := command.Flags().String("project", "", "put restored memories in this project, whatever their rows say")
	agents := command.Flags().StringSlice("agent", nil, "read only the transcripts of the agent of this `name` (default: all)")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		report, err := importPaths(command.Context(), a, args, *agents, *project)
		if report == nil {
			return err
		}
		if *asJSON {
			err = errors.Join(err, a.printJSON(report))
		} else {
			printImport(a, report)
		}
		if err == nil && (report.Files.Unreadable > 0 || report.Memories != nil && report.Memories.Refused > 0) {
			return errReported
		}
		return err
	}
	return command
}

// importHistory reads all the transcripts of some agents, and says what it found if there are any.
func importHistory(ctx context.Context, a *env, agents []string) error {
	report, err := importPaths(ctx, a, nil, agents, "")
	if report != nil && (report.Lines.Read > 0 || report.Files.Unreadable > 0 || report.AgentNotes.Kept > 0) {
		printImport(a, report)
	}
	return err
}

// importPaths returns a report unless it could not begin.
func importPaths(ctx context.Context, a *env, args, agents []string, project string) (*importReport, error) {
	paths, err := a.paths()
	if err != nil {
		return nil, err
	}
	service := app.Local(nil, paths).Capture()
	transcripts, exports, err := sortOutImports(a, service, args)
	if err != nil {
		return nil, err
	}
	agents, err = parseEach(agents, registry.ParseName)
	if err != nil {
		return nil, err
	}
	if len(agents) > 0 {
		transcripts = slices.DeleteFunc(transcripts, func(from capture.Source) bool { return !slices.Contains(agents, from.Agent.Info().Name) })
	}
	settings, err := a.settings()
	if err != nil {
		return nil, err
	}
	if settings.CaptureBlocked != "" && len(transcripts) > 0 {
		return nil, fmt.Errorf("nothing is captured until the settings are mended: %s", settings.CaptureBlocked)
	}
	if service.Store, err = a.openStoreWith(ctx, len(exports) > 0); err != nil {
		return nil, err
	}
	// An empty store is found to be scrubbed at once. Once it is full, the next session would have all of it read to learn that.
	if _, err := (retain.Service{Store: service.Store}).RescrubStep(ctx, time.Second); err != nil {
		return nil, err
	}
	report := &importReport{}
	if len(exports) > 0 {
		report.Memories = &retain.Imported{}
	}
	for _, name := range exports {
		if err := importExport(ctx, a, name, project, report.Memories); err != nil {
			return report, err
		}
	}
	// Little stays alive in an import, so the collector would run all the time.
	debug.SetGCPercent(600)
	debug.SetMemoryLimit(80 << 20)
	bar := a.newProgress("Importing")
	defer bar.finish()
	report.Files, err = service.Import(ctx, transcripts, capture.ImportOptions{
		Progress: bar.update, Rename: len(args) > 0,
		Warn: func(err error) { bar.finish(); a.warnf("%v", err) },
	})
	report.Tally = service.Tally
	bar.finish()
	if err == nil {
		report.AgentNotes, err = importAgentMemories(ctx, a, args, app.AgentImport{Agents: agents, Project: project})
	}
	return report, err
}

// importAgentMemories reads the agents' own memory folders below the paths, or without any all of them.
func importAgentMemories(ctx context.Context, a *env, paths []string, request app.AgentImport) (app.AgentNotes, error) {
	local, err := a.app(ctx)
	if err != nil {
		return app.AgentNotes{}, err
	}
	for _, path := range paths {
		request.Paths = append(request.Paths, project.Resolve(path))
	}
	request.Warn = func(err error) { a.warnf("%v", err) }
	return local.ImportAgentMemories(ctx, request)
}

// sortOutImports expands folders, and tells transcripts from files of memories.
func sortOutImports(a *env, service *capture.Service, args []string) (transcripts []capture.Source, exports []string, err error) {
	if len(args) == 0 {
		if transcripts, err = service.Find(""); err != nil {
			a.warnf("%v", err)
		}
	}
	for _, arg := range args {
		info, err := os.Stat(arg)
		if arg == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			exports = append(exports, arg)
			continue
		}
		if err != nil {
			return nil, nil, fmt.Errorf("cannot import %s: %w", arg, errors.Unwrap(err))
		}
		if !info.IsDir() && info.Size() == 0 {
			a.warnf("%s is empty", arg)
		}
		path, _ := filepath.Abs(arg)
		found, err := service.Find(path)
		transcripts = append(transcripts, found...)
		switch {
		case err != nil && !info.IsDir():
			return nil, nil, err
		case err != nil:
			a.warnf("%v", err)
		case !info.IsDir() && len(found) == 0:
			exports = append(exports, arg)
		}
	}
	return transcripts, exports, nil
}

func printImport(a *env, r *importReport) {
	if own := r.AgentNotes; own.Folders > 0 {
		defer a.printf("Read %s of the agent's own memory, with %s.", count(own.Folders, "folder", "folders"), count(own.Kept, "new note", "new notes"))
	}
	if r.Memories != nil {
		printImported(a, *r.Memories)
		if r.Files == (capture.FileCount{}) {
			return
		}
	}
	if r.Files == (capture.FileCount{}) {
		a.printf("There are no transcripts to import.")
		return
	}
	a.printf("Read %s, with %s.", count(r.Files.Read+r.Files.Empty, "transcript", "transcripts"), count(r.Sessions, "new session", "new sessions"))
	drafts := max(0, r.Drafts-r.EditCounts)
	a.printf("  kept        %s, %s, %s", count(r.Kept, "memory", "memories"), count(drafts, "draft", "drafts"), count(r.Events, "event", "events"))
	if r.EditCounts > 0 {
		a.printf("              and %s how often a file was edited", count(r.EditCounts, "draft that only says", "drafts that only say"))
	}
	a.printf("  skipped     %s", tallied(
		share{r.Skipped, "turn not worth keeping", "turns not worth keeping"},
		share{r.Known, "turn already known", "turns already known"},
		share{r.Withheld, "turn kept out by #skip or privacy", "turns kept out by #skip or privacy"},
		share{r.Files.Withheld, "file of an excluded, disabled or forgotten session", "files of excluded, disabled or forgotten sessions"},
		share{r.Files.Orphaned, "subagent without its session", "subagents without their sessions"},
		share{r.Lines.Unknown, "line of an unknown type", "lines of unknown types"}))
	a.printf("  unreadable  %s", tallied(
		share{r.Files.Unreadable, "file", "files"},
		share{r.Lines.Unreadable, "line", "lines"},
		share{r.Lines.Oversized, "line over the limit of 64 MiB", "lines over the limit of 64 MiB"}))
	if r.Files.Read == 0 && r.Files.Empty > 0 && r.Lines.Unknown > 0 {
		a.printf("A folder is searched only for transcripts. To restore memories, name their file.")
	}
	if drafts > 0 {
		a.printf("`tacit review --all` goes through the drafts.")
	}
}

type share struct {
	n                int
	singular, plural string
}

func tallied(shares ...share) string {
	var parts []string
	for _, s := range shares {
		if s.n > 0 {
			parts = append(parts, count(s.n, s.singular, s.plural))
		}
	}
	if parts == nil {
		return "0"
	}
	return strings.Join(parts, ", ")
}
