package remote_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

// A memoryService behaves as MCP Memory Service's hybrid backend does. Texts are similar if they begin with the same ten bytes.
type memoryService struct {
	url string
	mu  sync.Mutex

	ignoresConversations bool // as older versions do
	failsDeletes         bool
	losesAnswers         bool
	stored               []serviceRow // the newest first
}

type serviceRow struct {
	Content  string         `json:"content"`
	Hash     string         `json:"content_hash"`
	Metadata map[string]any `json:"metadata"`
}

func newMemoryService(t *testing.T) *memoryService {
	s, mux := &memoryService{}, http.NewServeMux()
	for pattern, handler := range map[string]func(*http.Request) (int, any){
		"POST /api/memories": s.create, "GET /api/memories": s.list, "GET /api/memories/{hash}": s.get, "DELETE /api/memories/{hash}": s.delete,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			status, answer := handler(r)
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(answer)
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func failed(message string) (int, any) {
	return http.StatusOK, map[string]any{"success": false, "message": message}
}

func (s *memoryService) create(r *http.Request) (int, any) {
	var in struct {
		Content      string
		Conversation string `json:"conversation_id"`
	}
	_ = json.NewDecoder(r.Body).Decode(&in)
	chunks := slices.Collect(slices.Chunk([]byte(in.Content), 800))
	var added []serviceRow
	reason := ""
	for _, chunk := range chunks {
		row := serviceRow{Content: string(chunk), Hash: memory.ContentHash(string(chunk))}
		if len(chunks) > 1 {
			row.Metadata = map[string]any{"original_hash": memory.ContentHash(in.Content), "total_chunks": len(chunks)}
		}
		similar := slices.IndexFunc(s.stored, func(other serviceRow) bool { return other.Content[:10] == row.Content[:10] })
		switch {
		case s.find(row.Hash) >= 0:
			reason = "Duplicate content detected (exact match)"
		case similar >= 0 && (in.Conversation == "" || s.ignoresConversations):
			reason = "Duplicate content detected (semantically similar to " + s.stored[similar].Hash + ")"
		default:
			added, s.stored = append(added, row), slices.Insert(s.stored, 0, row)
		}
	}
	switch {
	case s.losesAnswers:
		return http.StatusGatewayTimeout, nil
	case len(added) > 0:
		return http.StatusOK, map[string]any{"success": true, "content_hash": added[0].Hash, "memory": added[0]}
	case len(chunks) > 1:
		return failed(fmt.Sprintf("Failed to store all %d chunks: %s", len(chunks), reason))
	}
	return failed(reason)
}

func (s *memoryService) find(hash string) int {
	return slices.IndexFunc(s.stored, func(row serviceRow) bool { return row.Hash == hash })
}

func (s *memoryService) list(r *http.Request) (int, any) {
	page, size := must(strconv.Atoi(r.FormValue("page"))), must(strconv.Atoi(r.FormValue("page_size")))
	from, to := min((page-1)*size, len(s.stored)), min(page*size, len(s.stored))
	return http.StatusOK, map[string]any{"memories": s.stored[from:to], "has_more": to < len(s.stored)}
}

func (s *memoryService) get(r *http.Request) (int, any) {
	if i := s.find(r.PathValue("hash")); i >= 0 {
		return http.StatusOK, s.stored[i]
	}
	return http.StatusNotFound, nil
}

func (s *memoryService) delete(r *http.Request) (int, any) {
	i := s.find(r.PathValue("hash"))
	switch {
	case s.failsDeletes:
		return failed("Failed to delete memory: database is locked")
	case i < 0:
		return failed("Memory with hash " + r.PathValue("hash") + " not found")
	}
	s.stored = slices.Delete(s.stored, i, i+1)
	return http.StatusOK, map[string]any{"success": true}
}

func (s *memoryService) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *memoryService) texts() (texts []string) {
	s.set(func() {
		for _, row := range slices.Backward(s.stored) {
			texts = append(texts, row.Content)
		}
	})
	return texts
}

// addOthers stores memories of another client's.
func (s *memoryService) addOthers(count int) {
	s.set(func() {
		for i := range count {
			text := fmt.Sprintf("%03d is somebody else's", i)
			s.stored = slices.Insert(s.stored, 0, serviceRow{Content: text, Hash: memory.ContentHash(text)})
		}
	})
}

func longText() string {
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, "Step %d of the deploy waits for the one before. ", i)
	}
	return strings.TrimSpace(text.String())
}

func TestACorrectionReplacesWhatItResembles(t *testing.T) {
	const old, correction = "The upload limit is 25 MB.", "The upload limit is 50 MB."
	for _, ignoresConversations := range []bool{false, true} {
		service := newMemoryService(t)
		service.ignoresConversations = ignoresConversations
		one := alone(t, config.RemoteMCPMemory, service.url)
		id := one.keep(old)
		one.sync()
		one.keep(correction)
		must(one.Retire(t.Context(), id))
		one.sync()
		if got := service.texts(); !slices.Equal(got, []string{correction}) {
			t.Errorf("ignoring conversations %t: the server holds %q", ignoresConversations, got)
		}
	}
}

func TestASimilarTextIsStoredOrStaysUnsent(t *testing.T) {
	service := newMemoryService(t)
	one := alone(t, config.RemoteMCPMemory, service.url)
	one.keep("The upload limit is 25 MB for images.")
	one.keep("The upload limit is 2 GB for videos.")
	one.sync()
	if got := service.texts(); len(got) != 2 {
		t.Errorf("the server holds %q", got)
	}

	service.set(func() { service.ignoresConversations = true })
	one.keep("The upload limit is 1 MB for avatars.")
	result := one.try()
	if refused := one.status().Refused; result.Sent != 0 || len(refused) != 1 || !strings.Contains(refused[0].Reason, "similar") {
		t.Errorf("%+v, refused %+v", result, refused)
	}
}

func TestAnEditedTextStaysUntilItsCorrectionIsTaken(t *testing.T) {
	const old, third = "The upload limit is 25 MB.", "Uploads are capped for videos."
	service := newMemoryService(t)
	service.ignoresConversations = true
	one := alone(t, config.RemoteMCPMemory, service.url)
	id := one.keep(old)
	one.keep(third)
	one.sync()
	for _, step := range []struct {
		content      string
		failsDeletes bool
		want         []string
	}{
		{content: "Uploads are capped at 50 MB.", want: []string{old, third}},
		{content: "The upload limit is 50 MB.", want: []string{third, "The upload limit is 50 MB."}},
		{content: "THE upload limit is 50 MB.", want: []string{third, "THE upload limit is 50 MB."}},
		{content: "Files may have 50 MB.", failsDeletes: true, want: []string{third, "THE upload limit is 50 MB.", "Files may have 50 MB."}},
		{content: "At most 50 MB go up.", want: []string{third, "At most 50 MB go up."}},
	} {
		service.set(func() { service.failsDeletes = step.failsDeletes })
		one.edit(id, step.content)
		one.try()
		if got := service.texts(); !slices.Equal(got, step.want) {
			t.Fatalf("after %q the server holds %q", step.content, got)
		}
	}
}

func TestATextOfTwoProjectsGoesWithTheLast(t *testing.T) {
	service := newMemoryService(t)
	one := alone(t, config.RemoteMCPMemory, service.url)
	api := storetest.Project(t, one.Store, "api")
	one.change(func(r *config.Remote) { r.Projects = []string{"shop", "api"} })
	first := one.keep(limit30)
	one.sync()
	second := keepIn(t, one.Store, api, limit30)
	one.sync()
	for i, id := range []string{first, second} {
		check(t, one.Forget(t.Context(), id))
		one.sync()
		if got := service.texts(); len(got) != 1-i {
			t.Errorf("after %d erasures the server holds %q", i+1, got)
		}
	}
}

func TestForgettingLeavesNoChunk(t *testing.T) {
	for name, send := range map[string]func(*testing.T, *memoryService, *member, string){
		"answered": func(_ *testing.T, _ *memoryService, one *member, _ string) { one.sync() },
		"unanswered": func(_ *testing.T, service *memoryService, one *member, _ string) {
			service.losesAnswers = true
			one.try()
		},
		"unanswered, and then a duplicate": func(_ *testing.T, service *memoryService, one *member, _ string) {
			service.losesAnswers = true
			one.try()
			service.set(func() { service.losesAnswers = false })
			one.sync()
		},
		"sent by a release that kept only the first hash": func(t *testing.T, service *memoryService, one *member, id string) {
			one.sync()
			known := must(one.Store.Copy(t.Context(), one.destinations()[0].Name, id))
			known.Ref = memory.ContentHash(service.texts()[0])
			storetest.Write(t, one.Store, func(tx *store.Tx) error { return tx.PutCopy(t.Context(), known) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			service := newMemoryService(t)
			one := alone(t, config.RemoteMCPMemory, service.url)
			id := one.keep(longText())
			send(t, service, one, id)
			if chunks := len(service.texts()); chunks != 4 {
				t.Fatalf("%d chunks", chunks)
			}
			const others = 98 // so that the chunks straddle two pages
			service.addOthers(others)
			check(t, one.Forget(t.Context(), id))
			one.sync()
			if left := service.texts(); len(left) != others || strings.Contains(strings.Join(left, ""), "deploy") {
				t.Errorf("%d are left, the oldest %q", len(left), left[0])
			}
		})
	}
}

func TestAFailedDeleteIsTriedAgain(t *testing.T) {
	service := newMemoryService(t)
	one := alone(t, config.RemoteMCPMemory, service.url)
	kept, gone := one.keep("Deleted at the second try."), one.keep("Already deleted over there.")
	one.sync()
	service.set(func() { service.stored = service.stored[1:] })
	check(t, one.Forget(t.Context(), gone))
	one.sync()

	service.set(func() { service.failsDeletes = true })
	check(t, one.Forget(t.Context(), kept))
	one.try()
	if refused := one.status().Refused; len(refused) != 1 || !strings.Contains(refused[0].Reason, "database is locked") {
		t.Errorf("refused %+v", refused)
	}
	service.set(func() { service.failsDeletes = false })
	one.sync()
	if left := service.texts(); len(left) > 0 || one.status().Backlog != 0 {
		t.Errorf("%q are left", left)
	}
}
