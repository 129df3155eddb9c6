package capture_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

func TestALongSessionIsFinalizedWholeAfterItsLastHook(t *testing.T) {
	t.Parallel()
	u := installed(t)
	s := u.start("long").Prompt("Fix the total.").
		Fail("go test ./cart", failingTest).Edit("cart/total.go", "float64", "int").Run("go test ./cart", passingTest).Reply("Done.")
	s.Prompt("Rename it everywhere.")
	for i := range 450 {
		s.Edit(fmt.Sprintf("pages/%d.html", i), "sum", "total")
	}
	u.playWithout(s.Reply("Done."))
	u.Run(u.repo, "", "doctor", "--fix") // catches up, which a hook may lack the time for
	u.Play(s.End())

	for giveUp := time.Now().Add(time.Minute); u.session(s.ID).Summary == ""; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("the session was never summed up")
		}
	}
	summary, solutions := u.session(s.ID).Summary, u.ofType(memory.TypeSolution)
	if !strings.Contains(summary, "451 files") || len(solutions) != 1 {
		t.Errorf("the summary is %q, and the solutions are %+v", summary, solutions)
	}
}
