package evidence_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/memory"
)

func worktree(t *testing.T) string {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"cart.go":     {Data: []byte("func sumPrices() { round_cents(); applyDiscounts() }")},
		"tax/rate.go": {Data: []byte("\ufeffvatRate\r\n")},
		"huge.json":   {Data: []byte(strings.Repeat(" ", 1<<20+1))},
	})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestAnchorsAreOnlyIdentifiersThatAreInTheFiles(t *testing.T) {
	root := worktree(t)
	for _, c := range []struct {
		gist, content string
		want          []string
	}{
		{"sumPrices replaced oldTotal.", "It calls round_cents.", []string{"sumPrices"}},
		{"Totals are exact.", "See round_cents and vatRate, as on GitHub.", []string{"round_cents", "vatRate"}},
		{"applyDiscount is only part of a name.", "", nil},
	} {
		m := memory.Memory{Gist: c.gist, Content: c.content, Files: []string{"cart.go", "tax/rate.go"}}
		if got := evidence.Anchors(root, m); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.gist, got, c.want)
		}
	}
}

func TestStale(t *testing.T) {
	root := worktree(t)
	for name, c := range map[string]struct{ gist, files, anchors, want string }{
		"no files":               {"", "", "oldTotal", ""},
		"all there":              {"", "cart.go tax/rate.go", "sumPrices vatRate", ""},
		"all files gone":         {"", "a.go b.go c.go", "", "a.go, b.go and more are gone"},
		"a folder became a file": {"", "cart.go/a.go", "", "cart.go/a.go is gone"},
		"a minor file gone":      {"", "cart.go a.go", "", ""},
		"a named file gone":      {"It is in a.go.", "cart.go lib/a.go", "", "lib/a.go is gone"},
		"an identifier gone":     {"", "cart.go", "applyDiscount", "applyDiscount is no longer in cart.go"},
		"half gone":              {"", "cart.go tax/rate.go", "oldTotal vatRate", "oldTotal is no longer in its files"},
		"most still there":       {"", "cart.go", "oldTotal sumPrices round_cents", ""},
		"a file too large":       {"", "huge.json", "oldTotal", ""},
		"a folder":               {"", "tax", "oldTotal", ""},
		"outside the worktree":   {"", "../a.go /no/a.go ~/a.go", "oldTotal", ""},
	} {
		m := memory.Memory{Gist: c.gist, Files: strings.Fields(c.files), Anchors: strings.Fields(c.anchors)}
		if got := evidence.Stale(root, m); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		for _, unknown := range []string{"", filepath.Join(root, "unmounted")} {
			if got := evidence.Stale(unknown, m); got != "" {
				t.Errorf("%s, without a worktree: got %q", name, got)
			}
		}
	}
}
