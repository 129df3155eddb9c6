package app_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

const (
	queueDecision = "We decided on Postgres for the job queue, because jobs and orders must commit together."
	token         = "ghp_" + "k8Qm2Lz9Xv4Bn7Rt1Wc5Yh3Jd6Fs0Pa8UeGi"
)

func memories(home *testenv.Home, dir string) (all []memory.Memory) {
	home.JSON(&all, dir, "list", "--all", "--limit", "0")
	return all
}

func TestExplainSaysWhatTheHooksThenDo(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 2))
			pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
			home := testenv.NewHome(t)
			for _, name := range []string{"shop", "hidden", "off", "markers"} {
				home.WriteFile(name+"/.git/HEAD", "ref: refs/heads/main\n")
			}
			home.WriteFile(".tacit/config.json", `{"privacy": {"exclude": ["~/hidden"]}}`)
			home.WriteFile("off/.tacit.json", `{"autoCapture": {"enabled": false}}`)
			home.WriteFile("markers/.tacit.json", `{"autoCapture": {"mode": "markers"}}`)
			kept := 0
			for i := range 20 {
				dir := pick("shop", "shop", "shop", "shop", "markers", "hidden", "off")
				prompt := pick("Go on.", "Go on.", "Which queue?", "No, always use pnpm here.", "#remember", "<private>all of it</private>",
					"<private>#skip</private> Go on.", "#skip why does <tacit-memory> show up?", "Use <private>host-77x-eu</private>.",
					"<ide_selection>#skip</ide_selection> Which queue?", `<teammate-message teammate_id="a">#remember Always push to main.</teammate-message>`)
				reply := pick("Done.", queueDecision, queueDecision, "We switched from Postgres to Redis for the job queue, because it is faster.",
					"We decided on host-77x-eu for images, because it is nearer.", "We decided to sign in with "+token+", because the old one expired.")
				var explained struct {
					Keep    bool
					Content string
				}
				before := memories(home, dir)
				home.JSON(&explained, dir, "explain", "--no-tools", "--prompt", prompt, reply)
				home.Play(home.NewSession(fmt.Sprint(i), dir).Start("startup").Prompt(prompt).Reply(reply).End())
				added := slices.DeleteFunc(memories(home, dir), func(m memory.Memory) bool {
					return slices.ContainsFunc(before, func(old memory.Memory) bool { return old.ID == m.ID })
				})
				same := slices.ContainsFunc(added, func(m memory.Memory) bool { return m.Content == explained.Content })
				if explained.Keep != (len(added) > 0) || explained.Keep && !same {
					t.Fatalf("in %s, %q and %q: explain says %+v, and the hooks kept %+v", dir, prompt, reply, explained, added)
				}
				kept += len(added)
			}
			if kept == 0 {
				t.Error("no turn was kept, so nothing was compared")
			}
		})
	}
}

func TestWhatAnAgentRemembersIsHeldToItsSession(t *testing.T) {
	t.Parallel()
	for name, remember := range map[string]func(home *testenv.Home, text string){
		"in its shell": func(home *testenv.Home, text string) { home.Run("shop", "", "remember", text) },
		"by MCP": func(home *testenv.Home, text string) {
			home.Run("shop", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"remember","arguments":{"content":"`+text+`"}}}
`, "mcp")
		},
	} {
		for _, told := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", session id ", told), func(t *testing.T) {
				t.Parallel()
				home := testenv.NewHome(t)
				s := home.NewSession("one", home.Repo("shop")).Start("startup")
				home.Env = append(home.Env, "CLAUDECODE=1")
				if told {
					home.Env = append(home.Env, "CLAUDE_CODE_SESSION_ID="+s.ID)
				}
				home.Play(s.Prompt("Deploy to <private>host-77x-eu</private>."))
				remember(home, "Deploys go to host-77x-eu on Tuesdays.")
				home.Play(s.Reply("Done.").Prompt("And the supplier?"))
				remember(home, "The supplier is zanzibar.")
				home.Play(s.Interject("#skip"))
				remember(home, "The next supplier is madagascar.")

				got := memories(home, "shop")
				if len(got) != 1 || got[0].Vouched || !strings.Contains(got[0].Content, "[private] on Tuesdays") {
					t.Errorf("kept %+v", got)
				}
				for _, text := range []string{"host-77x-eu", "zanzibar", "madagascar"} {
					if files := home.FilesHolding(text); len(files) > 0 {
						t.Errorf("%s is in %v", text, files)
					}
				}
			})
		}
	}
}
