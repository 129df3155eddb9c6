package remote

import (
	"cmp"
	"context"
	"errors"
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
	Content string   `json:"content"`
	Tags    []string `json:"tags"`
	Type    string   `json:"memory_type"`
	// With a conversation the server refuses only the same text, and not a similar one, such as a correction.
	Conversation string `json:"conversation_id"`
	Metadata     struct {
		Source     string    `json:"source"`
		CapturedAt time.Time `json:"captured_at"`
	} `json:"metadata"`
}

func (mcpMemory) text(m memory.Memory, _ store.Copy) string { return m.Content }

func (s mcpMemory) put(ctx context.Context, m memory.Memory, known *store.Copy) error {
	_, err := s.post(ctx, m, known)
	return err
}

// post is put, and also returns the server's answer.
func (s mcpMemory) post(ctx context.Context, m memory.Memory, known *store.Copy) (mcpMemoryAnswer, error) {
	project := cmp.Or(s.to.NameThere(s.link, s.project), s.project.Name)
	tags := slices.DeleteFunc(slices.Clone(m.Tags), func(tag string) bool { return tag == s.project.Name || tag == project })
	request := mcpMemoryRequest{Content: m.Content, Tags: append(tags, project), Type: mcpMemoryType(m.Type), Conversation: m.ID}
	request.Metadata.Source, request.Metadata.CapturedAt = "auto-capture", m.CreatedAt
	var answer mcpMemoryAnswer
	err := s.client.call(ctx, http.MethodPost, "/api/memories", request, &answer)
	switch {
	case mayHaveArrived(err):
		known.Ref = unansweredRef(m.Content)
	case err != nil:
	case answer.Success == nil:
		err = errStrangeAnswer
	case *answer.Success:
		known.Ref = s.refOf(ctx, answer)
	case !answer.isExactDuplicate():
		err = s.refusal(cmp.Or(answer.Message, "it was not stored"), m.Content)
	}
	return answer, err
}

// An mcpMemoryAnswer is that to a write. It has the status 200 also when the write failed.
type mcpMemoryAnswer struct {
	Success *bool
	Message string
	Hash    string `json:"content_hash"` // of the first chunk, if the text was split
	Memory  storedText
}

// isExactDuplicate reports whether the server has this very text, whole or in chunks.
// One that is only similar may be what the text corrects.
func (a mcpMemoryAnswer) isExactDuplicate() bool {
	return strings.Contains(a.Message, "Duplicate") && !strings.Contains(a.Message, "similar")
}

func (s mcpMemory) refusal(message, sent string) error {
	return answerError{status: http.StatusOK, message: s.client.quote(message, []byte(sent))}
}

// retract leaves a text that another memory was sent as too. The server holds it once, so that memory takes over the reference.
func (s mcpMemory) retract(ctx context.Context, known store.Copy) error {
	twin, err := s.Store.OtherCopy(ctx, known, strings.TrimLeft(known.Base, unanswered))
	if err == nil {
		twin.Ref = cmp.Or(twin.Ref, known.Ref)
		return s.putCopies(ctx, twin)
	}
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	hashes, err := s.hashesOf(ctx, known.Ref)
	if err != nil {
		return err
	}
	// The first chunk goes last, since a later attempt may need it to find the others.
	for _, hash := range slices.Backward(hashes) {
		var answer mcpMemoryAnswer
		err := s.client.call(ctx, http.MethodDelete, memoryPath(hash), nil, &answer)
		switch {
		case statusOf(err) == http.StatusNotFound:
		case err != nil:
			return err
		case answer.Success == nil:
			return errStrangeAnswer
		case !*answer.Success && !strings.Contains(strings.ToLower(answer.Message), "not found"):
			return s.refusal("it was not deleted: "+cmp.Or(answer.Message, "no reason was given"), "")
		}
	}
	return nil
}

func memoryPath(hash string) string { return "/api/memories/" + url.PathEscape(hash) }

// mcpMemoryType returns a type from the server's own list. It files any other, a capitalised one too, as an observation.
func mcpMemoryType(t memory.Type) string {
	switch t.Released() {
	case memory.TypeDecision:
		return "decision"
	case memory.TypeError, memory.TypePitfall:
		return "error"
	case memory.TypeContext:
		return "note"
	}
	return "learning"
}
