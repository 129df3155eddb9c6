package web_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

// editing is a memory's editor as it would be sent, with some fields typed over.
func (v *visitor) editing(id string, typed ...string) []string {
	v.Helper()
	page := v.get("/memories/" + id + "/edit").is(http.StatusOK)
	form := append(slices.Clone(typed), "type", page.find(`<option selected>(\w+)`)) // the first of a name counts
	for _, name := range []string{"version", "title", "importance", "tags"} {
		form = append(form, name, page.find(`name="`+name+`"[^>]* value="([^"]*)"`))
	}
	for _, name := range []string{"gist", "content", "files"} {
		form = append(form, name, strings.ReplaceAll(page.find(`<textarea name="`+name+`"[^>]*>\n([^<]*)`), "\n", "\r\n"))
	}
	return form
}

func TestEmptyPagesSayWhatToDo(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		v, admin := s.owner(), s.admin()
		for _, path := range []string{"/", "/brief", "/memories", "/memories?form=note", "/sessions", "/try"} {
			v.get(path).is(http.StatusOK).shows("Run tacit install")
			admin.get(path).is(http.StatusOK).shows("tacit remote add")
		}
		v.get("/review").shows("Nothing to review", "Open the sessions")
		v.get("/memories?q=absent").shows("No memory matches", "Try other words")
	})
}

func TestOverview(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		s.fill("shop", "xylophone")
		s.put("blog",
			memory.Memory{Content: "New", Type: memory.TypeLearning},
			memory.Memory{Content: "Older", Type: memory.TypeLearning, CreatedAt: time.Now().AddDate(0, 0, -60)},
			memory.Memory{Content: "Oldest", Type: memory.TypeDecision, CreatedAt: time.Now().AddDate(-6, 0, 0)},
			memory.Memory{Content: "Retired", Type: memory.TypeDecision, Status: memory.StatusRetired})
		s.drafts("blog", "Draft")
		v := s.owner()
		v.get("/?project=shop").shows("Sessions 2 in this period", "cart_test.go:31: xylophone 2 times in 2 sessions", "fix known",
			"cart/xylophone.go 2 edits", "617 characters a session", "On a prompt · 1 item 1,234")
		v.get("/?project=blog").shows("Memories 4 2 from this period", "Drafts waiting 1", "by day learning 1 solution 1").hides("xylophone")
		v.get("/?project=blog&period=90").shows("by week learning 2 solution 1")
		v.get("/?project=blog&period=365").shows("by month learning 2 solution 1")
		v.get("/?project=blog&period=all").shows("by year decision 1 learning 2 solution 1")
		page := v.get("/").shows("blog 4", "shop · cart/xylophone.go")
		v.get(page.find(`href="([^"]*call=[^"]*)"`)).is(http.StatusOK).find(`(id="found")`)
		for strings.Contains(page.text(), "The checks are still running") {
			page = v.get("/").is(http.StatusOK)
		}
		page.shows("1 check needs attention", "the disk is full Free some space.")
	})
}

func TestMemoriesAreFilteredAndPagedByTheAddress(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.Local)
		var notes []memory.Memory
		for i := range 30 {
			notes = append(notes, memory.Memory{Content: fmt.Sprintf("Parcel note %02d.", i), Type: memory.TypeContext, CreatedAt: noon.AddDate(0, 0, i)})
		}
		notes[3].Type, notes[4].Tags, notes[5].Pinned, notes[6].Status = memory.TypeDecision, []string{"post", "urgent"}, true, memory.StatusRetired
		s.put("shop", notes...)
		s.put("blog", memory.Memory{Content: "Parcel note 99.", CreatedAt: noon.AddDate(0, 0, -1)})
		v := s.owner()
		for query, want := range map[string]string{
			"type=decision": "03", "tag=urgent,+post": "04", "pinned=1": "05", "status=retired": "06", "from=2026-03-08&to=2026-03-08": "07", "project=blog": "99",
		} {
			v.get("/memories?"+query).shows("1 memory, newest first", "Parcel note "+want)
			v.get("/memories?q=parcel&"+query).shows("1 memory, best first", "Parcel note "+want)
		}
		first := v.get("/memories?project=shop").shows("1–25 of 29", "note 29", "note 04").hides("note 06", "note 03")
		v.get(first.find(`rel="next"[^>]* href="([^"]*)"`)).shows("26–29 of 29", "note 03", "note 00").hides("note 04", `rel="next"`)
		found := v.get("/memories?q=parcel&status=any").text() + v.get("/memories?q=parcel&status=any&page=2").text()
		for i := range 30 {
			if n := strings.Count(found, fmt.Sprintf("note %02d", i)); n != 1 {
				t.Errorf("the pages of a search show note %d %d times", i, n)
			}
		}
	})
}

func TestAFilterReachesPastTheNewestMatchesOfACommonWord(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	notes := make([]memory.Memory, 2400)
	for i := range notes {
		notes[i] = memory.Memory{Content: "Parcel", Type: memory.TypeContext}
		if i < 300 {
			notes[i].Tags = []string{"old"}
		}
	}
	notes[0].Type, notes[1].Type, notes[1].Content = memory.TypeDecision, memory.TypeDecision, "Letter"
	s.put("shop", notes...)
	v := s.owner()
	v.get("/memories?q=parcel&type=decision").shows("1 memory, best first")
	v.get("/memories?q=parcel&tag=old&page=12").shows("276–299 of 299")
}

func TestHitsAreHighlighted(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	s.put("shop", memory.Memory{
		Title: "Retrying in `TestAgentQueue`", Gist: "Retrying in `TestAgentQueue`, because the agent drops webhooks.", Content: "Retrying in TestAgentQueue drops webhooks. See the ledger.",
	})
	v := s.owner()
	for query, want := range map[string]string{"retry": "Retrying", "webho": "webhooks", "ledger": "ledger"} {
		if got := v.get("/memories?q=" + query).find(`<mark>([^<]*)`); got != want {
			t.Errorf("%q marks %q, want %q", query, got, want)
		}
	}
	v.get("/memories?q=test").shows("TestAgentQueue …because the agent").hides("<mark>agent")
}

func TestAMemoryAnswersForItself(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		k, v := s.fill("shop", "xylophone"), s.owner()
		v.get("/memories/"+k.memory).shows("It replaced Ledger xylophone", "Where it was injected On a prompt", "Edited by xylophone")
		v.get("/memories/" + k.replaced).shows("never injected. It was replaced by Ledger xylophone")

		file := filepath.Join(s.dir, "shop", "queue.go")
		s.must(os.WriteFile(file, nil, 0o600))
		s.play("shop", "queue", func(session *scripted.Session) {
			session.Prompt("hello").Reply("Hello.")
			session.Prompt("Which broker?").Write("queue.go", "package shop").Reply("We chose **Redis** for the queue, because the shop already runs it.\n\n```\nmake broker\n```")
		})
		path := v.get("/memories?q=broker").find(`class="title" href="([^"]*)"`)
		page := v.get(path).shows("Prompt Which broker?", "Why it was kept", "decision", ", turn 2", "queue.go").hides("may be out of date", "No reason")
		page.find(`(<strong>Redis</strong>)`)
		v.get(page.find(`href="([^"]*#turn-2)"`)).shows("Which broker?", "Redis")
		s.must(os.Remove(file))
		v.get(path).shows("It may be out of date: queue.go")
	})
}

func TestPinRetireRestoreAndForget(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		id := s.put("shop", memory.Memory{Content: "We deploy on Tuesdays.", Importance: 0.1})[0]
		v, path := s.owner(), "/memories/"+id
		v.post(path+"/state", "do", "pin").follow().shows("Pinned.", "Unpin")
		v.get("/try").shows("a session opens with this brief", "Tuesdays").hides("Pinned.")
		v.post(path+"/state", "do", "retire").follow().shows("This memory is retired")
		v.get("/try").hides("Tuesdays")
		v.post(path+"/state", "do", "restore").follow().shows("Restored.")
		v.post(path+"/state", "do", "unpin").follow()
		if m := s.memory(id); m.Status != memory.StatusActive || m.Pinned {
			t.Errorf("the memory is %+v", m)
		}
		v.post(path + "/forget").follow().shows("Forgotten.").hides("Tuesdays")
		if _, err := s.store.Memory(t.Context(), id); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("after forgetting: %v", err)
		}
	})
}

func TestEditing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		id := s.put("shop", memory.Memory{Content: "We deploy on Tuesdays.\r\n\x1b[1mOnly.", Tags: []string{"a,b"}, Importance: 0.456})[0]
		v, path, old := s.owner(), "/memories/"+id+"/edit", s.memory(id)
		stale := v.editing(id, "content", "Typed in another tab.")
		v.post(path, v.editing(id, "title", "Deploy days")...).follow().shows("Saved.")
		if m := s.memory(id); m.Title != "Deploy days" || m.Content != old.Content || !slices.Equal(m.Tags, old.Tags) || m.Importance != old.Importance {
			t.Errorf("fields that were left alone changed: %+v", m)
		}
		v.post(path, stale...).is(http.StatusBadRequest).shows("changed while you edited it", "Typed in another tab.")
		v.post(path, v.editing(id, "importance", "NaN", "content", "Not lost.")...).is(http.StatusBadRequest).shows("between 0 and 1", "Not lost.")
		v.post(path, v.editing(id, "content", " ")...).is(http.StatusBadRequest).shows("no text")
		v.post(path, v.editing(id, "content", "We deploy on Mondays.\r\nAlways.")...).follow().shows("The text before").hides("was masked")
		if m := s.memory(id); m.Content != "We deploy on Mondays.\nAlways." || !strings.Contains(m.Gist, "Mondays") || m.Title != "Deploy days" {
			t.Errorf("the memory is %+v", m)
		}

		credential := "ghp_" + strings.Repeat("a1B2c3", 6)
		v.post(path, v.editing(id, "content", "Use "+credential)...).follow().shows("was masked").hides(credential)
		s.admin().post(path, v.editing(id, "content", "Push with "+credential)...).follow().shows("was masked", "Push with [secret:", "Edited by admin").hides(credential)
	})
}

func TestTimelineTiesAFailureToItsFix(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		path := "/sessions/" + s.play("shop", "build", func(session *scripted.Session) {
			session.Prompt("Add the query.").Edit("api/orders.go", "a", "b").
				Fail("go build ./...", "# example.com/api\napi/orders.go:48:17: undefined: OrderByReference").
				Run("sqlc generate", "").Run("go build ./...", "").Reply("Done.")
		})
		v := s.owner()
		v.get("/sessions").shows("Add the query", "1 fix")
		page := v.get(path).shows("undefined: OrderByReference", "run sqlc generate")
		page.find(`(class="event mended") id="` + page.find(`href="#([^"]*)">go to the fix`))
		page.find(`(class="event failed") id="` + page.find(`href="#([^"]*)">fixes the failure`))

		event := page.find(`name="event" value="([^"]+)"`)
		draft := v.post(path+"/promote", "event", event)
		draft.follow().shows("This is the event's draft", "api/orders.go", "Approve")
		if again := v.post(path+"/promote", "event", event); again.location() != draft.location() {
			s.Error("promoting twice made two drafts")
		}
		v.post(path+"/promote", "event", "absent").is(http.StatusNotFound)
	})
}

func TestEachFailureLinksToItsOwnFix(t *testing.T) {
	for name, tc := range map[string]struct{ command, output, shown string }{
		"with an error line": {"go test ./...", "--- FAIL: TestTotal (0.00s)\n    cart_test.go:31: got 1, want 2\nFAIL", "cart_test.go:31: got 1, want 2"},
		"with a name only":   {"go test ./... | tail -3", "--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\texample.com/cart\t0.005s", "TestTotal failed"},
		"with a package":     {"go test ./... | tail -3", "FAIL\nFAIL\texample.com/cart\t0.005s\nFAIL", "example.com/cart failed"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, storetest.SQLite(t))
			path := "/sessions/" + s.play("shop", "twice", func(session *scripted.Session) {
				for _, file := range []string{"first.go", "second.go"} {
					session.Prompt("Go on.").Edit("cart.go", "a", file).Fail(tc.command, tc.output).
						Edit(file, "a", "b").Run(tc.command, "ok  \texample.com/cart\t0.005s").Reply("Done.")
				}
			})
			v := s.owner()
			page := v.get(path)
			for failure, fix := range map[string]string{"2": "4", "6": "8"} {
				row := `(?s)id="event-` + failure + `">.*?`
				if link, shown := page.find(row+`href="#event-(\d+)">go to the fix`), page.find(row+`<summary>([^<]*)`); link != fix || shown != tc.shown {
					t.Errorf("event %s is named %q and links to %s, want %s", failure, shown, link, fix)
				}
			}
			v.post(path+"/promote", "event", page.find(`(?s)id="event-2">.*?name="event" value="([^"]+)"`)).follow().shows("editing first.go").hides("second.go")
		})
	}
}

func TestAnEditOfAnOldSessionIsPromotedIntoReview(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	s.start = time.Now().AddDate(0, 0, -45)
	path := "/sessions/" + s.play("shop", "old", func(session *scripted.Session) {
		session.Prompt("Tidy up.").Edit("cart.go", "a", "b").Edit("cart.go", "b", "c").Edit("cart.go", "c", "d").Reply("Done.")
	})
	v := s.owner()
	v.get("/review").shows("Nothing to review")
	v.post(path+"/promote", "event", v.get(path).find(`name="event" value="([^"]+)"`)).follow()
	v.get("/review").shows("1 draft is waiting", "cart.go was edited 3 times")
}

func TestHealthSaysWhenItWasChecked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, first := newSite(t, storetest.SQLite(t)).owner(), time.Now()
		time.Sleep(50 * time.Second)
		page := v.get("/").shows("checked at " + first.Format(time.TimeOnly))
		v.get(page.find(`href="([^"]*)">check again`)).shows("checked at " + time.Now().Format(time.TimeOnly))
	})
}

func TestSessionsAreSearchedAndFiltered(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.play("shop", "today", func(session *scripted.Session) {
			session.Prompt("Add the orders query.").Fail("go build ./...", "api/orders.go:48:17: undefined: Order").
				Edit("api/orders.go", "a", "b").Run("go build ./...", "").Reply("Done.")
		})
		s.start = time.Now().AddDate(0, 0, -45)
		old := s.play("shop", "old", func(session *scripted.Session) {
			session.Prompt("Pick a message broker. #remember").Reply("We chose Redis for the queue, because the shop already runs it.")
		})
		v, between := s.owner(), time.Now().AddDate(0, 0, -20).Format(time.DateOnly)
		for query, want := range map[string]string{
			"q=broker": "message broker", "q=redis": "message broker", "q=" + memory.ShortID(old): "message broker", "q=orders.go": "orders query",
			"with=fixes": "orders query", "with=memories": "message broker", "from=" + between: "orders query", "to=" + between: "message broker",
		} {
			v.get("/sessions?"+query).shows("1 session, newest first", want)
		}
		v.get("/sessions?agent=claude").shows("2 sessions")
		v.get("/sessions?agent=codex").shows("No session matches")
		v.get("/sessions?with=luck").is(http.StatusBadRequest)
		v.get(v.get("/?period=30").shows("Sessions 1 in this period").find(`href="([^"]*)"><span>Sessions`)).shows("1 session,")
		if back := v.get(v.get("/sessions?q=broker").find(`class="title clip" href="([^"]*)"`)).find(`class="crumb" href="([^"]*)"`); back != "/sessions?q=broker" {
			t.Errorf("a session leads back to %s", back)
		}
	})
}

func TestALongSessionIsPagedWithoutLoss(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	path := "/sessions/" + s.play("shop", "long", func(session *scripted.Session) {
		session.Prompt("Rename it everywhere.").Fail("go build ./...", "a.go:1:1: undefined: x")
		for i := range 250 {
			session.Edit(fmt.Sprintf("file%d.go", i), "a", "b")
		}
		session.Edit("a.go", "x", "y").Run("go build ./...", "").Reply("Done.")
	})
	v := s.owner()
	first := v.get(path)
	second := v.get(first.find(`href="([^"]*)">go to the fix`)).shows("Page 2", "(continued)", "fixes the failure")
	if n := strings.Count(first.Body.String()+second.Body.String(), `<li class="event`); n != 253 {
		t.Errorf("the pages show %d events, want 253", n)
	}
}

func TestTryItExplainsAndStoresNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		id := s.put("shop", memory.Memory{Content: "We chose Redis for the jobs queue worker, because the shop already runs it."})[0]
		s.put("blog", memory.Memory{Content: "Posts are Markdown."})
		v, before := s.owner(), s.state("shop")
		const prompt = "Add a retry to the Redis jobs queue worker"
		v.post("/try?project=shop", "prompt", prompt).shows("The brief has already given")
		s.settings.Recall.Brief.Enabled = false
		v.post("/try?project=shop", "prompt", prompt).shows("1 memory", "As the agent sees it", memory.WrapperOpen)
		v.post("/try?project=shop", "prompt", "<private>"+prompt+"</private>").shows("Private text is not searched").hides("We chose Redis")
		const token = "ghp_" + "k8Qm2Lz9Xv4Bn7Rt1Wc5Yh3Jd6Fs0Pa8UeGi"
		v.post("/try", "asked", "#remember", "reply", "The deploy job signs in with "+token+" on the bastion.").shows("Kept", "with [redacted] on")
		v.post("/try", "in", "shop", "reply", "We chose Redis for the jobs queue worker, because the shop already runs it.").shows("Not kept", "already known")
		v.post("/try", "asked", "<private>why</private>", "reply", "We chose pnpm over npm, because its store saves disk in CI.").shows("Not kept", "private")
		v.post("/try", "in", "shop", "prompt", prompt).shows("We chose Redis")
		v.post("/try", "in", "blog", "prompt", prompt).shows("No memory has these words")
		v.post("/try", "reply", "We chose pnpm over npm, because its store saves disk in CI.").shows("Kept", "Type decision")
		v.post("/try", "reply", "You're welcome!").shows("Not kept")
		v.post("/try", "asked", "#skip", "reply", "We chose pnpm over npm, because its store saves disk in CI.").shows("Not kept")
		injections, err := s.store.InjectionsOf(t.Context(), id, 1)
		if err != nil || len(injections) > 0 || s.state("shop") != before {
			t.Errorf("something was stored: %v, %v", injections, err)
		}
	})
}

func TestAdministration(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		s.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})
		admin := s.admin()
		token := admin.post("/admin/tokens", "name", "agent", "on", "shop", "rights", "read").find(`class="secret">([^<]*)`)
		admin.get("/admin").shows("agent", "shop: read").hides(token)
		agent := s.holder(token)
		agent.get("/memories").shows("Tuesdays")

		admin.post("/admin/vault?project=shop", "name", "smtp", "value", "correct horse battery").follow().shows("smtp").hides("correct horse")
		agent.post("/admin/vault/reveal?project=shop", "name", "smtp").is(http.StatusForbidden)
		admin.post("/admin/grants", "name", "agent", "on", "shop", "rights", "both").follow().shows("shop: read, write")
		agent.post("/admin/vault/reveal?project=shop", "name", "smtp").shows("correct horse battery", "agent revealed smtp")

		admin.post("/admin/thresholds", thresholds("-1")...).is(http.StatusBadRequest)
		admin.post("/admin/thresholds", thresholds("9")...).follow()
		agent.get("/admin/thresholds").find(`name="maxPerSession"[^>]* value="(9)"`)
	})
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		v := s.owner()
		for path, cause := range map[string]string{
			"/?period=7": "30, 90, 365 or all", "/memories?page=0": "from 1 to 40", "/review?page=x": "from 1 to 40",
			"/sessions?page=99999999999999999999": "must be a number", "/memories?type=rumour": "use one of decision",
			"/memories?status=x": "use one of active", "/memories?from=yesterday": "2026-01-31",
			"/memories?q=%00": "not valid text", "/memories/%ff": "not valid text", "/memories?q=%zz": "not valid text",
		} {
			v.get(path).is(http.StatusBadRequest).shows(cause)
		}
		for _, path := range []string{"/absent", "/memories/ffffffff", "/sessions/%25", "/static/absent.js", "/static/..%2Ftemplates%2Ftry.html"} {
			v.get(path).is(http.StatusNotFound)
		}
		for _, query := range []string{"%22", "*", "a+OR+(", "%25_%5C", "%27%3B--", "%E6%97%A5%E6%9C%AC"} {
			v.get("/memories?q=" + query + "&tag=" + query).is(http.StatusOK)
		}
		v.post("/try", "reply", strings.Repeat("a", 5<<20)).is(http.StatusRequestEntityTooLarge).shows("4 MiB")
	})
}
