package agent

import (
	"slices"
	"testing"

	"github.com/tacit/tacit/internal/memory"
)

func TestPatchedFiles(t *testing.T) {
	const patch = "*** Begin Patch\n*** Add File: a.txt\n+héllo\n+*** Add File: no.txt\n*** Update File: b.go\n*** Move to: c.go\n@@\n *** Add File: no.txt\n-old\n+newer\n*** Delete File: d.go\n*** End Patch"
	got := PatchedFiles(memory.ToolCall{ID: "call"}, patch)
	want := []memory.ToolCall{
		{ID: "call#0", Kind: memory.ToolWrite, Path: "a.txt", NewChars: 27},
		{ID: "call#1", Kind: memory.ToolEdit, Path: "c.go", OldChars: 4, NewChars: 6},
		{ID: "call#2", Kind: memory.ToolEdit, Path: "d.go"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
