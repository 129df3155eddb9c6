package hook

import (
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
	var stdout strings.Builder
	h := newHook(config.Paths{Log: filepath.Join(t.TempDir(), "tacit.log")}, &stdout)
	h.guarded(func() error { panic(os.ErrInvalid) })
	faults, err := faultlog.Read(h.paths.Log, faultlog.Fault, time.Time{})
	if err != nil || len(faults) != 1 || faults[0].Message != "the hook crashed: invalid argument" || stdout.Len() > 0 {
		t.Errorf("logged %+v, %v; printed %q", faults, err, &stdout)
	}
}
