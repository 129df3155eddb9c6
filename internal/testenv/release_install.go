package testenv

import (
	"path/filepath"

	"github.com/tacit/tacit/internal/atomicfile"
)

// InstallAsRelease has the last release register in a scope, and then puts this build in its binary's place.
func (h *Home) InstallAsRelease(repo, scope string) {
	h.t.Helper()
	h.mustRun(h.Program(repo, Release(h.t), "install", "--scope", scope))
	if err := atomicfile.Copy(filepath.Join(h.TacitDir, "bin", Executable("tacit")), Binary(h.t), 0o755); err != nil {
		h.t.Fatal(err)
	}
}
