package store_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

func TestWhatAHookUsesImportsNoPostgres(t *testing.T) {
	t.Parallel()
	listing, err := testenv.Go(testenv.ModuleRoot(t), "list", "-deps", "./internal/store", "./internal/capture", "./internal/recall").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.Lines(string(listing)) {
		if strings.Contains(path, "jackc") {
			t.Fatalf("they import %s", path)
		}
	}
}
