package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestAddingAMemory(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		const text = "We chose Redis for the jobs queue, because the shop already runs it."
		v := s.owner()
		v.post("/memories/new", "in", memory.PersonalProject, "content", "Use British spelling.", "type", "rule").follow().
			shows("Remembered.", "rule (personal) note, written by the user")
		s.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})
		v.get("/memories/new?project=shop").find(`(value="shop" selected)`)
		v.post("/memories/new", "in", "shop", "content", text, "tags", "jobs, infra").follow().shows("Remembered.", "decision shop", "jobs infra")
		v.post("/memories/new", "in", "shop", "content", text).follow().shows("known already")
		v.post("/memories/new", "in", "shop", "content", "Not lost.", "type", "rumour").is(http.StatusBadRequest).shows("use one of", "Not lost.")
		v.post("/memories/new", "in", "absent", "content", text).is(http.StatusNotFound)

		credential := "ghp_" + strings.Repeat("a1B2c3", 6)
		v.post("/memories/new", "in", "shop", "content", "Pull with "+credential).follow().shows("was masked").hides(credential)
		admin := s.admin()
		admin.post("/memories/new", "in", "shop", "content", "Push with "+credential).follow().shows("Push with [secret:", "by admin").hides(credential)
		admin.get("/memories/new").hides("all my projects")
	})
}

func TestTwentyMemoriesAreRetiredOrForgottenAtOnce(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		var form []string
		for i := range 20 {
			form = append(form, "id", s.put("shop", memory.Memory{Content: fmt.Sprint("Parcel ", i), Tags: []string{"post"}})[0])
		}
		s.put("shop", memory.Memory{Content: "We deploy on Tuesdays."})
		v := s.owner()
		action := v.get("/memories?tag=post").find(`class="card" method="post" action="([^"]*)"`)
		v.post(action, append(form, "do", "retire")...).follow().shows("Retired 20 memories.", "No memory matches")
		v.post(action, append(form[:6:6], "do", "restore")...).follow().shows("Restored 3 memories.", "3 memories, newest")
		question := v.post(action, append(form, "do", "ask")...).shows("Forget these 20 memories?", "Parcel 19")
		v.get("/memories?status=any").shows("21 memories")
		v.post(question.find(`class="card narrow" method="post" action="([^"]*)"`), append(form, "do", "forget")...).follow().
			shows("Forgotten: 20 memories.").find(`name="tag" value="(post)"`)
		v.get("/memories?status=any").shows("1 memory")
		v.post(action, "do", "forget").follow().shows("no memory was selected")
	})
}

func TestAMemoryLeadsBackToItsList(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	id := s.put("shop", memory.Memory{Content: "We deploy on Tuesdays.", Type: memory.TypeDecision})[0]
	const list, crumb = "/memories?project=shop&q=deploy&type=decision", `class="crumb" href="([^"]*)"`
	v := s.owner()
	page := v.get(v.get(list).find(`class="title" href="([^"]*)"`))
	page = v.post(page.find(`action="([^"]*/state[^"]*)"`), "do", "pin").follow()
	page = v.post(v.get(page.find(`href="([^"]*/edit[^"]*)"`)).find(`action="([^"]*/edit[^"]*)"`), v.editing(id, "tags", "release")...).follow()
	if back := page.find(crumb); back != list {
		t.Errorf("after a pin and an edit, it leads back to %s", back)
	}
	if back := v.get("/memories/" + id + "?back=//127.0.0.1:7071").find(crumb); back != "/memories" {
		t.Errorf("it leads to another site: %s", back)
	}
	question := v.get(page.find(`href="([^"]*/forget[^"]*)"`))
	if back := v.post(question.find(`action="([^"]*/forget[^"]*)"`)).location(); back != list {
		t.Errorf("forgetting leads to %s", back)
	}
}

func TestNotesRulesAndTheArchiveAreApart(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		s.put("shop",
			memory.Memory{Content: "Parcel rule.", Type: memory.TypeRule, Form: memory.FormNote, WrittenBy: memory.ByUser, Agent: "claude"},
			memory.Memory{Content: "Parcel fact.", Type: memory.TypeLearning, Form: memory.FormNote, WrittenBy: memory.ByCommit, Agent: "codex"},
			memory.Memory{Content: "Parcel talk.", Type: memory.TypeContext, Form: memory.FormTurn, WrittenBy: memory.ByReply, Agent: "claude"})
		v := s.owner()
		page := v.get("/memories").shows("3 memories", "Any agent claude codex")
		tab := func(name string) answer { return v.get(page.find(`href="([^"]*)"[^>]*>` + name + `</a>`)) }
		tab("Notes").shows("2 memories", "note, from a commit in codex").hides("Parcel talk")
		tab("Rules").shows("1 memory", "Parcel rule", "note, written by the user")
		tab("Archive").shows("1 memory", "Parcel talk", "archive, from the conversation in claude")
		for _, query := range []string{"written_by=commit", "agent=codex", "written_by=commit&q=parcel", "agent=codex&q=parcel"} {
			v.get("/memories?"+query).shows("1 memory", "Parcel fact")
		}
		v.get("/memories?written_by=nobody").is(http.StatusBadRequest).shows("use one of user")
	})
}

func TestSearchFindsAnIdAndATagInAnotherCase(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		ids := s.put("shop",
			memory.Memory{Content: "We deploy on Tuesdays.", Tags: []string{"CI-Runner", "Übersicht"}},
			memory.Memory{Content: "We deployed on Mondays.", Status: memory.StatusRetired},
			memory.Memory{Content: "Commit 4d63aee0 broke the build."})
		v, short := s.owner(), memory.ShortID(ids[0])
		for _, query := range []string{"q=" + ids[0], "q=" + short, "q=[" + strings.ToUpper(short) + "]", "tag=ci-runner", "tag=übersicht", "tag=ÜBERSICHT"} {
			v.get("/memories?"+query).shows("1 memory", "Tuesdays")
		}
		v.get("/memories?q="+memory.ShortID(ids[1])).shows("Mondays", "retired")
		v.get("/memories?q=4d63aee0").shows("broke the build")
		v.get("/memories?tag=runner").shows("No memory matches")
		s.member("outsider").get("/memories?q=" + ids[0]).hides("Tuesdays")
	})
}

func TestHistoryShowsEveryEntryWithItsOldValues(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	id := s.put("shop", memory.Memory{Content: "We deploy on Tuesdays.", Type: memory.TypeContext, Tags: []string{"first"}})[0]
	v := s.owner()
	v.post("/memories/"+id+"/edit", v.editing(id, "type", "decision", "tags", "tag-0")...).follow().
		shows("type before: context", "tags before: first").hides("The text before", "importance before")
	for i := range 24 {
		_, err := retain.Service{Store: s.store}.Edit(t.Context(), id, retain.Change{Tags: &[]string{fmt.Sprint("tag-", i+1)}})
		s.must(err)
	}
	if page := v.get("/memories/"+id).shows("tags before: first", "tags before: tag-23"); strings.Count(page.text(), "Edited.") != 25 {
		t.Errorf("entries are missing: %s", page.text())
	}
}

func TestAPinWorksOrSaysWhyNot(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	s.settings.Recall.Brief.MaxMemories = 2
	v := s.owner()
	pin := func(m ...string) answer { return v.post("/memories/"+m[0]+"/state", "do", "pin").follow() }
	pin(s.editCounts("shop", 0, "cart.go")...).shows("Approved and pinned. It is in the brief")
	v.get("/brief").shows("cart.go was edited")
	pin(s.put("shop", memory.Memory{Content: "We deploy on Mondays.", Status: memory.StatusRetired})...).shows("not in the brief: it is retired")
	pin(s.put("shop", memory.Memory{Content: "We deploy on Tuesdays.", Importance: 1})...).shows("Pinned. It is in the brief")
	last := s.put("shop", memory.Memory{Content: "Posts are Markdown.", Importance: 0.01})
	pin(last...).shows("not in the brief: the brief is full at 2 memories")
	v.get("/memories/" + last[0]).shows("It is pinned, but not in the brief")
	pin(s.put("shop", memory.Memory{Content: "Images are WebP.", Importance: 1})...).shows("It is in the brief, but there are pins that have no room", memory.ShortID(last[0]))
	s.settings.Recall.Brief.Enabled = false
	v.get("/memories/" + last[0]).shows("switched off in the settings")
}

func TestARuleOfTwoProjectsIsOfferedForAll(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	rule := memory.Memory{Content: "Use British spelling.", Type: memory.TypeRule, WrittenBy: memory.ByUser}
	ids := append(s.put("shop", rule), s.put("blog", rule)...)
	s.put("api", memory.Memory{Content: "We deploy on Tuesdays."})
	const offer = "You gave this rule in blog, shop: Use British spelling."
	v := s.owner()
	v.get("/?project=api").hides("You gave")
	s.admin().get("/").hides("You gave")
	s.member("writer").post("/memories/"+ids[0]+"/move", "in", memory.PersonalProject).is(http.StatusNotFound)
	v.get("/memories?type=rule&project=shop").shows(offer)
	v.get("/memories/" + ids[0]).shows(offer)
	action := v.get("/").shows(offer).find(`action="([^"]*/move[^"]*)"`)

	v.post(action, "in", memory.PersonalProject).follow().shows("It now applies in all your projects. It stands for 1 repeat", "In all your projects.")
	s.wantStatuses(ids, "superseded active")
	v.get("/").hides("You gave")
	list := v.get("/memories?project=api")
	v.get(list.find(`href="([^"]*)">personal memories`)).shows("British")

	v.post(action, "in", "api").follow().shows("It now applies only in this project.", "Only in api.")
	v.post(action, "in", "shop").is(http.StatusBadRequest)
}

func TestANoteAndItsTurnLeadToEachOther(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	turn := s.put("shop", memory.Memory{Content: "A long talk about queues.", Form: memory.FormTurn})[0]
	note := s.put("shop", memory.Memory{Content: "Jobs are queued in Postgres.", KeptTurnID: turn})[0]
	v := s.owner()
	v.get("/memories/" + turn).shows("The notes taken from it Jobs are queued")
	v.get("/memories/" + note).shows("The turn that it was taken from A long talk")
}
