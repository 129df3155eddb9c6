package web_test

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/app"
	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestTheBriefIsShownAsTheAgentGetsIt(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.fill("shop", "xylophone")
		v, before := s.owner(), s.state("shop")
		v.get("/brief").shows("Memory (rule):")
		var shown []string
		for _, line := range regexp.MustCompile(`<span class="mono">([^<]*)`).FindAllStringSubmatch(v.get("/brief").Body.String(), -1) {
			shown = append(shown, html.UnescapeString(line[1]))
		}
		local := app.App{Store: s.store, Settings: func(string) config.Config { return s.settings }}
		result, err := local.Try(t.Context(), app.Trial{Dir: s.dir + "/shop", Project: storetest.Project(t, s.store, "shop"), Attended: true, Unanswered: true})
		if got := strings.Join(shown, "\n"); err != nil || len(result.Brief.Hits) == 0 || got != result.Brief.Text || s.state("shop") != before {
			t.Errorf("the page has\n%s\nand the agent gets\n%s\n%v", got, result.Brief.Text, err)
		}
	})
}

func TestALineOfTheBriefIsCorrectedInPlace(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const long = "We deploy on Tuesdays.\n\nThe calendar has the exceptions."
		ids := s.put("shop", memory.Memory{Content: "Posts are Markdown.", Gist: "Posts are Markdown."}, memory.Memory{Content: long, Gist: "We deploy on Tuesdays."})
		v := s.owner()
		version := func(id string) string {
			return v.get("/brief").find(`action="/brief/` + id + `">\s*<input type="hidden" name="version" value="([^"]*)"`)
		}
		stale := version(ids[0])
		v.post("/brief/"+ids[0], "version", stale, "line", "Posts are AsciiDoc.", "type", "rule").follow().shows("Saved.", "] rule, just now: Posts are AsciiDoc.").hides("Markdown")
		v.post("/brief/"+ids[1], "version", version(ids[1]), "line", "We deploy on most Tuesdays.").follow().shows(": We deploy on most Tuesdays.")
		if note, other := s.memory(ids[0]), s.memory(ids[1]); note.Content != "Posts are AsciiDoc." || other.Content != long {
			t.Errorf("the texts are %q and %q", note.Content, other.Content)
		}
		v.post("/brief/"+ids[0], "version", stale, "line", "Not lost.").is(http.StatusBadRequest).shows("changed while you edited it", "Not lost.")
		v.post("/brief/"+ids[0], "version", version(ids[0]), "line", " ").is(http.StatusBadRequest).shows("retire it")

		retire := v.get("/brief").find(`formaction="(/memories/` + ids[0] + `/state[^"]*)" name="do" value="retire"`)
		v.post(retire, "do", "retire").follow().shows("Retired.", "The next brief", "Tuesdays").hides("AsciiDoc")
		s.settings.Recall.Enabled = false
		v.get("/brief").shows("no brief", "switched off")
	})
}

func TestTheHandoverIsCorrectedOrLeftOut(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		work := func(name, prompt string) {
			s.play("shop", name, func(session *scripted.Session) {
				session.Prompt(prompt).Edit("cart/cart.go", "a", "b").Reply("The cart now sums integer cents, and rounds only once at the end.")
			})
		}
		work("first", "Make the cart sum integer cents.")
		v := s.owner()
		turn := v.get("/brief").shows("The task was “Make the cart sum").find(`name="turn" value="([^"]*)"`)
		correct := func(fields ...string) answer { return v.post("/brief/handover", append(fields, "turn", turn)...) }
		correct("line", "Cents are done; tax is next.").follow().shows("on branch main: Cents are done; tax is next.").hides("The task was")
		correct("line", strings.Repeat("Long. ", 101)).is(http.StatusBadRequest).shows("600 characters", "Long. Long.")
		credential := "ghp_" + strings.Repeat("a1B2c3", 6)
		correct("line", "Push with "+credential).follow().shows("was masked").hides(credential)
		correct("do", "reset").follow().shows("The task was")
		correct("do", "leave").follow().hides("Where work last stopped")

		s.start = s.start.Add(10 * time.Minute)
		work("second", "Add the tax to the cart's total.")
		v.get("/brief").shows("The task was “Add the tax")
	})
}
