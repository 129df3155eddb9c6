package remote_test

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/team/replica"
)

var intentSeeds = flag.Uint64("seeds", 8, "how many histories TestTheTeamHasWhatEachPersonLastIntended plays")

// People edit, tag, pin, retire and erase at random. They lose and regain their grants and tokens, leave and come back.
// Requests and answers get lost, pushes arrive late, and the server is restored. A model that knows nothing of
// versions lists what each person did, and in the end each field must have the value of the last act that counts.
func TestTheTeamHasWhatEachPersonLastIntended(t *testing.T) {
	for seed := range *intentSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{t: t, random: rand.New(rand.NewPCG(seed, 1)), team: newTeam(t, storetest.SQLite(t))}
			for _, name := range []string{"keeper", "ann", "bob"} {
				h.people = append(h.people, &person{member: h.team.join(name), name: name, dropped: map[string]bool{}})
			}
			defer func() {
				if t.Failed() {
					t.Log("\n" + strings.Join(h.log, "\n"))
				}
			}()
			for range 160 {
				h.step()
			}
			h.finish()
			h.verify()
		})
	}
}

// A fate says whether an act must reach the team.
type fate int

const (
	owed    fate = iota // it was allowed, and must arrive unless its maker loses access first
	certain             // the keeper, who never loses access, has it
	open                // its maker lost access, and may or may not have sent it
	barred              // it was made while disconnected or not allowed, or for the maker's own copy
)

// An act sets one field of one memory. Creating and erasing set the field "exists".
type act struct {
	by               *person // nil on the server itself
	id, field, value string
	fate             fate
}

const exists = "exists"

type person struct {
	*member
	name                    string
	away, readOnly, revoked bool
	regranted               bool            // since the last backup
	dropped                 map[string]bool // erased since they last joined
}

func (p *person) allowed() bool { return !p.away && !p.readOnly && !p.revoked }

type history struct {
	t      *testing.T
	random *rand.Rand
	team   *team
	people []*person
	backup string
	late   []*http.Request
	ids    []string
	acts   []*act
	log    []string
}

func (h *history) keeper() *person { return h.people[0] }

func (h *history) note(p *person, format string, args ...any) {
	name := "server"
	if p != nil {
		name = p.name
	}
	h.log = append(h.log, name+": "+fmt.Sprintf(format, args...))
}

func (h *history) record(p *person, id, field, value string, mayLeave bool) {
	a := &act{by: p, id: id, field: field, value: value}
	if !mayLeave || p != nil && !p.allowed() {
		a.fate = barred
	}
	h.acts = append(h.acts, a)
	h.note(p, "%.8s %s=%s (barred: %v)", id, field, value, a.fate == barred)
}

// settle gives the owed acts of a person, on one memory or on all, another fate.
func (h *history) settle(p *person, id string, to fate) {
	for _, a := range h.acts {
		if a.by == p && a.fate == owed && (id == "" || a.id == id) {
			a.fate = to
		}
	}
}

func (h *history) step() {
	p := h.people[h.random.IntN(len(h.people))]
	switch roll := h.random.IntN(100); {
	case roll < 7 || len(h.ids) == 0:
		h.create(p)
	case roll < 40:
		h.sync(p)
	case roll < 44:
		h.deliverLate()
	case roll < 47:
		h.backUp()
	case roll < 50:
		h.restore()
	case roll < 53:
		h.erase(p)
	case roll < 63 && p != h.keeper():
		h.changeAccess(p)
	case roll < 67:
		h.change(nil, retain.Service{Store: h.team.db, Actor: "admin"})
	default:
		h.change(p, p.Service)
	}
}

// fieldsOf returns what the model follows of a memory.
func fieldsOf(m memory.Memory) map[string]string {
	fields := map[string]string{
		"content": m.Content, "status": string(m.Status), "pinned": strconv.FormatBool(m.Pinned), "importance": fmt.Sprint(m.Importance),
	}
	for _, tag := range []string{"red", "green"} {
		fields[tag] = strconv.FormatBool(slices.Contains(m.Tags, tag))
	}
	return fields
}

func (h *history) create(p *person) {
	id := memory.DeriveID(fmt.Sprint(len(h.ids)))
	h.ids = append(h.ids, p.keep(fmt.Sprintf("Note %d.", len(h.ids)), func(m *memory.Memory) { m.ID = id }))
	h.record(p, id, exists, "true", true)
	for field, value := range fieldsOf(p.get(id)) {
		h.acts = append(h.acts, &act{id: id, field: field, value: value, fate: certain})
	}
	h.sync(p)
}

// pick returns one of the few newest memories that a store has, so that changes collide.
func (h *history) pick(db *store.Store) (memory.Memory, bool) {
	var held []memory.Memory
	for _, id := range slices.Backward(h.ids) {
		m, err := db.Memory(h.t.Context(), id)
		if err == nil && len(held) < 3 {
			held = append(held, m)
		}
	}
	if len(held) == 0 {
		return memory.Memory{}, false
	}
	return held[h.random.IntN(len(held))], true
}

func (h *history) change(p *person, s retain.Service) {
	m, ok := h.pick(s.Store)
	if !ok {
		return
	}
	ctx, before := h.t.Context(), fieldsOf(m)
	switch h.random.IntN(7) {
	case 0, 1:
		m = must(s.Edit(ctx, m.ID, retain.Change{Content: new(fmt.Sprintf("Edit %d.", len(h.acts)))}))
	case 2: // few texts, so that some edits take an earlier one back
		m = must(s.Edit(ctx, m.ID, retain.Change{Content: new(fmt.Sprintf("The limit is %d.", h.random.IntN(2)))}))
	case 3:
		m = must(s.Pin(ctx, m.ID, !m.Pinned))
	case 4:
		toggle := s.Retire
		if !m.Live() {
			toggle = s.Restore
		}
		m = must(toggle(ctx, m.ID))
	case 5:
		m = must(s.Edit(ctx, m.ID, retain.Change{Importance: new(float64(1+h.random.IntN(99)) / 100)}))
	default:
		tag := []string{"red", "green"}[h.random.IntN(2)]
		tags := slices.DeleteFunc(slices.Clone(m.Tags), func(has string) bool { return has == tag })
		if len(tags) == len(m.Tags) {
			tags = append(tags, tag)
		}
		m = must(s.Edit(ctx, m.ID, retain.Change{Tags: &tags}))
	}
	for field, value := range fieldsOf(m) {
		if value != before[field] {
			h.record(p, m.ID, field, value, true)
		}
	}
	if p != nil && !m.Live() && !must(p.Store.Copy(ctx, "team", m.ID)).Shared { // what goes out of use before it has left stays
		h.settle(p, m.ID, open)
	}
}

// erase forgets a memory or the project. What the person intends by it is what they are told that it does.
func (h *history) erase(p *person) {
	m, ok := h.pick(p.Store)
	if !ok {
		return
	}
	ctx, s, gone := h.t.Context(), p.Service, []memory.Memory{m}
	s.Local = p != h.keeper() && h.random.IntN(3) == 0
	whole := (s.Local || !p.allowed()) && h.random.IntN(2) == 0
	if whole {
		gone = everything(h.t, p.Store)
	}
	for _, m := range gone {
		reaches := must(outbox.ReachOf(ctx, p.Store.Reader, []memory.Memory{m}))
		h.settle(p, m.ID, open)
		h.record(p, m.ID, exists, "false", !s.Local && len(reaches) > 0 && reaches[0].Barred == "")
		p.dropped[m.ID] = true
	}
	if !whole {
		check(h.t, s.Forget(ctx, m.ID))
		return
	}
	must(s.ForgetProject(ctx, p.project))
	p.project = storetest.Project(h.t, p.Store, "shop")
}

// sync may lose one of its first requests or the answer to it. A push that fails may arrive later, and one that works may arrive again.
func (h *history) sync(p *person) {
	if p.away {
		return
	}
	failAt, delivered := h.random.IntN(6), h.random.IntN(2) == 0
	var (
		mu       sync.Mutex
		requests int
	)
	h.team.setGate(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		mu.Lock()
		defer mu.Unlock()
		if r.URL.Path == replica.PushPath {
			h.late = append(h.late, copyOf(r))
		}
		requests++
		if requests-1 != failAt {
			next.ServeHTTP(w, r)
			return
		}
		if delivered {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	result := p.try()
	h.team.setGate(nil)
	mu.Lock()
	defer mu.Unlock()
	h.note(p, "sync %+v (delivered: %v)", result, delivered)
}

// copyOf returns a request that can be sent later, and leaves r as it was.
func copyOf(r *http.Request) *http.Request {
	body := must(io.ReadAll(r.Body))
	r.Body = io.NopCloser(bytes.NewReader(body))
	again := httptest.NewRequest(r.Method, "http://127.0.0.1"+r.URL.Path, bytes.NewReader(body))
	again.Header = r.Header.Clone()
	return again
}

func (h *history) deliverLate() {
	if len(h.late) == 0 {
		return
	}
	i, answer := len(h.late)-1-h.random.IntN(min(len(h.late), 4)), httptest.NewRecorder()
	h.team.handler.ServeHTTP(answer, h.late[i])
	h.late = slices.Delete(h.late, i, i+1)
	h.note(nil, "a push arrives late: %d", answer.Code)
}

// handOver comes before somebody's changes may be lost. Mostly it gets them to the keeper first.
func (h *history) handOver(p *person) {
	if h.random.IntN(4) == 0 || p != nil && !p.allowed() {
		h.settle(p, "", open)
		return
	}
	h.keeper().sync() // a restored server first gets back the memories that the changes are of
	if p != nil {
		p.sync()
	}
	h.keeper().sync()
	h.settle(p, "", certain)
	h.note(p, "hands over")
}

func (h *history) changeAccess(p *person) {
	if !p.allowed() {
		h.admit(p)
		return
	}
	h.handOver(p)
	switch h.random.IntN(4) {
	case 0:
		p.away = true
		p.removeRemote()
	case 1:
		p.away = true
		p.change(func(r *config.Remote) { r.Projects = nil })
	case 2:
		p.readOnly, p.regranted = true, true
		h.team.grant(p.name, store.Grant{Project: "shop", Read: true})
	default:
		p.revoked, p.regranted = true, true
		h.team.revoke(p.name)
	}
	h.note(p, "away %v, read-only %v, revoked %v", p.away, p.readOnly, p.revoked)
}

func (h *history) admit(p *person) {
	switch {
	case p.away:
		p.change(func(r *config.Remote) { r.Projects = []string{"shop"} })
		clear(p.dropped)
	case p.readOnly:
		p.regranted = true
		h.team.grant(p.name, readWrite("shop"))
	case p.revoked:
		p.regranted = true
		p.change(func(r *config.Remote) { r.Key = h.team.token(p.name, readWrite("shop")) })
	}
	p.away, p.readOnly, p.revoked = false, false, false
	h.note(p, "is admitted")
}

func (h *history) backUp() {
	h.backup = backUp(h.t, h.team.db)
	for _, p := range h.people {
		p.regranted = false
	}
	h.note(nil, "backup")
}

// restore also does what an admin must do afterwards: it sets up again the access that has changed since the backup.
func (h *history) restore() {
	if h.backup == "" {
		return
	}
	changed := slices.DeleteFunc(slices.Clone(h.people), func(p *person) bool { return !p.regranted })
	for _, p := range append(changed, nil) {
		h.handOver(p)
	}
	h.team.serve(storetest.Open(h.t, h.backup))
	h.backup = ""
	for _, p := range changed {
		h.team.revoke(p.name)
		if !p.revoked {
			entry := p.settings.Remotes["team"]
			entry.Key = h.team.token(p.name, store.Grant{Project: "shop", Read: true, Write: !p.readOnly})
			p.settings.Remotes["team"] = entry
		}
	}
	h.note(nil, "restore")
}

func (h *history) finish() {
	var members []*member
	for _, p := range h.people {
		h.admit(p)
		members = append(members, p.member)
	}
	syncAll(members...)
	syncAll(members...)
}

// intended returns the acts of which one must stand for a field: the last that had to arrive, and the later ones that may have.
func (h *history) intended(id, field string) (acts []*act, sure bool) {
	for _, a := range slices.Backward(h.acts) {
		if a.id != id || a.field != field || a.fate == barred {
			continue
		}
		acts = append(acts, a)
		if a.fate != open {
			return acts, true
		}
	}
	return acts, false
}

func (h *history) verify() {
	checked, exact := 0, 0
	for _, id := range h.ids {
		shared, err := h.team.db.Memory(h.t.Context(), id)
		h.verifyExistence(id, err == nil)
		if err != nil {
			continue
		}
		for field, value := range fieldsOf(shared) {
			acts, _ := h.intended(id, field)
			if !slices.ContainsFunc(acts, func(a *act) bool { return a.value == value }) {
				h.t.Errorf("%.8s: the team's %s is %q, and %q was intended", id, field, value, acts[len(acts)-1].value)
			}
			checked++
			if len(acts) == 1 {
				exact++
			}
		}
		for _, p := range h.people {
			h.verifyCopy(p, shared)
		}
	}
	if exact*2 < checked {
		h.t.Errorf("the model knew the one right value of only %d of %d fields", exact, checked)
	}
	for _, p := range h.people {
		if result := p.sync(); result.Sent+result.Received+p.status().Backlog != 0 {
			h.t.Errorf("%s is not at rest: %+v", p.name, result)
		}
	}
}

func (h *history) verifyExistence(id string, there bool) {
	acts, sure := h.intended(id, exists)
	mayBe := func(value string) bool {
		return slices.ContainsFunc(acts, func(a *act) bool { return a.value == value })
	}
	if there && !mayBe("true") || !there && sure && !mayBe("false") {
		h.t.Errorf("%.8s: the team has it: %v", id, there)
	}
	for _, p := range h.people {
		_, err := p.Store.Memory(h.t.Context(), id)
		if there && err != nil && !p.dropped[id] || err == nil && sure && !there {
			h.t.Errorf("%.8s: the team has it: %v; %s: %v", id, there, p.name, err)
		}
	}
}

// verifyCopy checks that a person has the team's values, but for their own later ones that were not to leave.
func (h *history) verifyCopy(p *person, shared memory.Memory) {
	own, err := p.Store.Memory(h.t.Context(), shared.ID)
	if err != nil {
		return
	}
	got, team := fieldsOf(own), fieldsOf(shared)
	for _, field := range slices.Sorted(maps.Keys(got)) {
		want, overtaken := []string{team[field]}, false
		for _, a := range slices.Backward(h.acts) {
			if a.id == shared.ID && a.field == exists && a.by == p {
				break // their earlier changes went with their copy
			}
			if a.id != shared.ID || a.field != field || a.by != p && a.fate == barred {
				continue
			}
			if a.by == p && a.fate == barred && !overtaken {
				want = nil
			}
			if a.by == p {
				want = append(want, a.value)
			}
			if a.by == p || a.fate != open {
				break
			}
			overtaken = true
		}
		if !slices.Contains(want, got[field]) {
			h.t.Errorf("%.8s: the %s of %s is %q, want one of %q", shared.ID, field, p.name, got[field], want)
		}
	}
}
