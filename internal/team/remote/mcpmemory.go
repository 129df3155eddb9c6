package remote

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// mcpMemory speaks to MCP Memory Service as its auto-capture hook does.
type mcpMemory struct{ *run }

type mcpMemoryRequest struct {
	Content  string   `json:"content"`
	Tags     []string `json:"tags"`
	Type     string   `json:"memory_type"`
	Metadata struct {
		Source     string    `json:"source"`
		CapturedAt time.Time `json:"captured_at"`
	} `json:"metadata"`
}

func (mcpMemory) text(m memory.Memory) string { return m.Content }

func (s mcpMemory) put(ctx context.Context, m memory.Memory, known *store.Copy) error {
	project := cmp.Or(s.to.NameThere(s.link, s.project), s.project.Name)
	tags := slices.DeleteFunc(slices.Clone(m.Tags), func(tag string) bool { return tag == s.project.Name || tag == project })
	request := mcpMemoryRequest{Content: m.Content, Tags: append(tags, project), Type: mcpMemoryType(m.Type)}
	request.Metadata.Source, request.Metadata.CapturedAt = "auto-capture", m.CreatedAt
	var answer struct {
		Success *bool
		Message string
		Hash    string `json:"content_hash"`
	}
	switch err := s.client.call(ctx, http.MethodPost, "/api/memories", request, &answer); {
	case mayHaveArrived(err):
		known.Ref = memory.ContentHash(m.Content)
		return err
	case err != nil:
		return err
	case answer.Success == nil:
		return errStrangeAnswer
	case *answer.Success:
		known.Ref = answer.Hash
	case !strings.HasPrefix(answer.Message, "Duplicate"):
		return answerError{http.StatusOK, s.client.quote(cmp.Or(answer.Message, "it was not stored"), []byte(m.Content))}
	}
	return nil
}

func (s mcpMemory) retract(ctx context.Context, hash string) error {
	return s.client.call(ctx, http.MethodDelete, "/api/memories/"+url.PathEscape(hash), nil, &struct{}{})
}

// mcpMemoryType returns a type from the server's own list. It files any other, a capitalised one too, as an observation.
func mcpMemoryType(t memory.Type) string {
	switch t {
	case memory.TypeDecision:
		return "decision"
	case memory.TypeError, memory.TypePitfall:
		return "error"
	case memory.TypeContext:
		return "note"
	}
	return "learning"
}
