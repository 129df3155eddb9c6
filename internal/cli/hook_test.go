package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/faultlog"
)

// No input is known to make the binary panic, so this test supplies the panic itself.
func TestAHookThatPanicsLogsItAndPrintsNothing(t *testing.T) {
	dir := t.TempDir()
	var stdout strings.Builder
	h := &hook{
		settings: repoSettings{paths: config.Paths{Log: filepath.Join(dir, "tacit.log"), ClaudeDir: dir}},
		stdin:    strings.NewReader(`{"hook_event_name":"Stop","session_id":"s"}`), stdout: &stdout,
	}
	t.Setenv("CLAUDE_PROJECT_DIR", dir)
	h.run(nil, func(context.Context) (string, error) { panic(os.ErrInvalid) })
	faults, err := faultlog.Read(h.settings.paths.Log, faultlog.Fault, time.Time{})
	if err != nil || len(faults) != 1 || faults[0].Message != "the hook crashed: invalid argument" || stdout.Len() > 0 {
		t.Errorf("logged %+v, %v; printed %q", faults, err, &stdout)
	}
}
