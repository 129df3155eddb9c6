package capture_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/agent/jsonl"
	"github.com/tacit/tacit/internal/capture"
)

var seeds = flag.Uint64("seeds", 4, "how many seeds the equivalence tests try")

// wantEquivalent checks that live capture, import alone, and live capture with
// hooks lost or repeated and then caught up all keep the same.
func wantEquivalent(t *testing.T, firstSeed, n uint64, script func(*user) []scripted.Step) {
	live := installed(t)
	live.PlaySteps(script(live))
	want := live.outcome()
	if len(want) == 0 {
		t.Fatal("nothing was captured")
	}
	t.Run("live, then import", func(t *testing.T) {
		live.Tacit(live.repo, "import")
		wantSame(t, live.outcome(), want)
	})
	t.Run("import", func(t *testing.T) {
		u := newUser(t)
		u.PlaySteps(slices.DeleteFunc(script(u), func(step scripted.Step) bool { return step.File == "" }))
		u.Tacit(u.repo, "import")
		wantSame(t, u.outcome(), want)
	})
	for seed := firstSeed; seed < firstSeed+n; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			lost := []float64{0.5, 0.2, 0.8, 1}[seed%4]
			u := installed(t)
			var steps []scripted.Step
			for _, step := range script(u) {
				if step.File != "" || random.Float64() >= lost {
					steps = append(steps, step)
					if step.File == "" && random.IntN(8) == 0 {
						steps = append(steps, step)
					}
				}
			}
			u.PlaySteps(steps)
			u.letTimePass()
			u.PlaySteps([]scripted.Step{{Event: "SessionStart", Payload: u.startBeside(script(u))}})
			wantSame(t, u.outcome(), want)
			u.wantNoFaults()
		})
	}
}

// startBeside returns the first hook of a new session whose transcript is in the same folder as the script's.
func (u *user) startBeside(script []scripted.Step) []byte {
	next := u.NewSession("next", u.repo)
	next.Transcript = script[slices.IndexFunc(script, func(step scripted.Step) bool { return step.File != "" })].File + ".next"
	return next.Start("startup").Steps[0].Payload
}

// letTimePass makes every session idle, by moving the install and the last writes into the past.
func (u *user) letTimePass() {
	u.t.Helper()
	idle := time.Now().Add(-capture.IdleAfter - time.Minute)
	u.sql("UPDATE meta SET value = ? WHERE name = 'installed_at'", idle.Add(-time.Minute).UTC().Format(time.RFC3339Nano))
	paths, _ := jsonl.Under(u.ClaudeDir)
	for _, path := range paths {
		if err := os.Chtimes(path, idle, idle); err != nil {
			u.t.Fatal(err)
		}
	}
}

func TestRecordingsEndTheSameHoweverTheyArrive(t *testing.T) {
	t.Parallel()
	recordings, err := os.ReadDir(recordingsDir)
	if err != nil {
		t.Fatal(err)
	}
	for i, recording := range recordings {
		t.Run(recording.Name(), func(t *testing.T) {
			t.Parallel()
			wantEquivalent(t, uint64(i)**seeds, *seeds, func(u *user) []scripted.Step { return u.recorded(recording.Name(), time.Now()) })
		})
	}
}

func TestRandomSessionsEndTheSameHoweverTheyArrive(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("session ", seed), func(t *testing.T) {
			t.Parallel()
			wantEquivalent(t, 3*seed, 3, func(u *user) []scripted.Step { return randomSession(u, seed).Steps })
		})
	}
}

func randomSession(u *user, seed uint64) *scripted.Session {
	random := rand.New(rand.NewPCG(seed, 1))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	s := u.start("random")
	for range 5 {
		s.Prompt(pick("Go on.", "Go on.", "Fix the cart.", "No, always use pnpm here.", "Tidy up. #skip", "Use port 8443 #remember",
			"Deploy to <private>host-77x-eu</private> now.", "<private>all of it</private>", "Log in to postgres://app:h8Kq2mZp9x@db/app"))
		for range random.IntN(5) {
			switch random.IntN(9) {
			case 0, 1:
				s.Edit("cart/cart.go", "a", pick("b", "cc"))
			case 2, 3:
				s.Fail("go test ./cart", failingTest)
			case 4:
				s.Run("go test ./cart", passingTest)
			case 5:
				s.Say(pick("Let me look.", localeDecision))
			case 6:
				s.Interject(pick("Hurry up.", "#skip", "#remember"))
			case 7:
				s.Call("", "Edit", scripted.Fields{"file_path": s.Dir + "/cart/cart.go"}, "<tool_use_error>String to replace not found in file.</tool_use_error>")
			case 8:
				s.Run("ls", "cart")
			}
		}
		if random.IntN(6) == 0 {
			s.Interrupt()
		} else {
			s.Reply(pick("Done.", "Done.", queueDecision, imageDecision, "The root cause was that Total rounded each line before summing."))
		}
		if random.IntN(6) == 0 {
			s.End().Start("resume")
		}
	}
	return s.Prompt("Thanks.").Reply("Bye.").End()
}
