package cli_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

func TestAnEmptyExportIsNoTranscript(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	got := home.Run(home.Repo("shop"), "", "import", home.WriteFile("export.json", ""))
	if strings.Contains(got.Stdout, "transcript") || !strings.Contains(got.Stderr, "export.json is empty") {
		t.Errorf("got %+v", got)
	}
}
