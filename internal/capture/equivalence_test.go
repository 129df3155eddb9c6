package capture_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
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
func wantEquivalent(t *testing.T, a recordedAgent, firstSeed, n uint64, script func(*user) []scripted.Step) {
	live := installed(t).backdateInstall()
	a.play(live, script(live))
	want := a.outcome(live)
	if len(want) == 0 {
		t.Fatal("nothing was captured")
	}
	t.Run("live, then import", func(t *testing.T) {
		live.Tacit(live.repo, "import")
		wantSame(t, a.outcome(live), want)
	})
	t.Run("import", func(t *testing.T) {
		u := newUser(t)
		a.play(u, slices.DeleteFunc(script(u), func(step scripted.Step) bool { return step.File == "" }))
		u.Tacit(u.repo, "import")
		wantSame(t, a.outcome(u), want)
	})
	for seed := firstSeed; seed < firstSeed+n; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			lost := []float64{0.5, 0.2, 0.8, 1}[seed%4]
			u := installed(t).backdateInstall()
			var steps []scripted.Step
			for _, step := range script(u) {
				if step.File != "" || random.Float64() >= lost {
					steps = append(steps, step)
					if step.File == "" && random.IntN(8) == 0 {
						steps = append(steps, step)
					}
				}
			}
			a.play(u, steps)
			u.letTimePass()
			a.startBeside(u, script(u))
			wantSame(t, a.outcome(u), want)
			u.wantNoFaults()
		})
	}
}

// installAge is how far back an install is moved.
const installAge = 4 * capture.IdleAfter

func (u *user) backdateInstall() *user {
	u.sql("UPDATE meta SET value = ? WHERE name = 'installed_at'", time.Now().Add(-installAge).UTC().Format(time.RFC3339Nano))
	return u
}

// startBeside runs the first hook of a new session whose transcript is in the same folder as the script's.
func (a recordedAgent) startBeside(u *user, script []scripted.Step) {
	first := script[slices.IndexFunc(script, func(step scripted.Step) bool { return step.File == "" })]
	fields := decodeLines[map[string]any](u.t, [][]byte{first.Payload})[0]
	id := fmt.Sprint(fields["session_id"], "next")
	fields["session_id"] = id
	if a.announce != nil {
		a.announce(u, id)
	}
	if path, ok := fields["transcript_path"].(string); ok {
		fields["transcript_path"] = filepath.Join(filepath.Dir(path), "next.jsonl")
	}
	first.Payload, _ = json.Marshal(fields)
	a.play(u, []scripted.Step{first})
}

// letTimePass makes every session idle, by moving the install and the last writes into the past.
func (u *user) letTimePass() {
	u.t.Helper()
	u.backdateInstall()
	idle := time.Now().Add(-capture.IdleAfter - time.Minute)
	paths, _ := jsonl.Under(u.Dir)
	for _, path := range paths {
		if err := os.Chtimes(path, idle, idle); err != nil {
			u.t.Fatal(err)
		}
	}
}

func TestRecordingsEndTheSameHoweverTheyArrive(t *testing.T) {
	t.Parallel()
	for _, a := range recordedAgents() {
		recordings, err := os.ReadDir(a.dir)
		if err != nil {
			t.Fatal(err)
		}
		for i, recording := range recordings {
			t.Run(a.name+"/"+recording.Name(), func(t *testing.T) {
				t.Parallel()
				n := max(1, *seeds/2)
				wantEquivalent(t, a, uint64(i)*n, n, func(u *user) []scripted.Step { return a.steps(u, filepath.Join(a.dir, recording.Name())) })
			})
		}
	}
}

func TestRandomSessionsEndTheSameHoweverTheyArrive(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("session ", seed), func(t *testing.T) {
			t.Parallel()
			wantEquivalent(t, claudeCode(), 3*seed, 3, func(u *user) []scripted.Step { return randomSession(u, seed).Steps })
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
