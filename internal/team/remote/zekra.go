package remote

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// zekra speaks to Zekra as its capture hook does. A reference is the server's id, a space and the namespace.
type zekra struct{ *run }

type zekraRetain struct {
	Namespace  string `json:"namespace"`
	Content    string `json:"content"`
	SourceKind string `json:"sourceKind"`
	SourceRef  string `json:"sourceRef"`
}

type zekraForget struct {
	Namespace string `json:"namespace"`
	ID        string `json:"id"`
}

// text is never a prompt, nor a note that was taken from one. A note that was sent before it was edited came from a reply.
func (zekra) text(m memory.Memory, known store.Copy) string {
	fromTurn := m.KeptTurnID != "" || m.TurnID != "" && !m.Vouched
	if fromTurn && m.WrittenBy == memory.ByUser && known.Ordinal == 0 {
		return ""
	}
	return strings.TrimSpace(m.Reply())
}

func (s zekra) put(ctx context.Context, m memory.Memory, known *store.Copy) error {
	turn, err := s.Store.RoutedTurn(ctx, s.to.Name, m.TurnID)
	if err != nil {
		return err
	}
	source, err := s.sourceRef(ctx, m, known)
	if err != nil {
		return err
	}
	namespace := cmp.Or(turn.Namespace, s.to.Namespace, s.to.NameThere(s.link, s.project), s.project.Name)
	var answer struct{ ID, Decision string }
	err = s.client.with("X-Agent-Id", "", turn.Agent).call(ctx, http.MethodPost, "/api/brain/retain",
		zekraRetain{Namespace: namespace, Content: s.text(m, *known), SourceKind: m.UpstreamSourceKind(), SourceRef: source}, &answer)
	if err == nil && answer.ID != "" && answer.Decision != "noop" {
		known.Ref = answer.ID + " " + namespace
	}
	return err
}

// sourceRef numbers a session's later memories, because the server keeps only the last of one reference.
// The number is stored before it is used, so that no other memory ever gets it.
func (s zekra) sourceRef(ctx context.Context, m memory.Memory, known *store.Copy) (_ string, err error) {
	if known.Ordinal == 0 {
		known.Source = cmp.Or(m.SourceRef, m.ID)
		if known.Ordinal, err = s.Store.NextOrdinal(ctx, s.to.Name, known.Source); err == nil {
			err = s.putCopies(ctx, *known)
		}
	}
	if known.Ordinal == 1 {
		return known.Source, err
	}
	return known.Source + "#" + strconv.Itoa(known.Ordinal), err
}

func (s zekra) retract(ctx context.Context, known store.Copy) error {
	id, namespace, _ := strings.Cut(known.Ref, " ")
	return s.client.call(ctx, http.MethodPost, "/api/brain/forget", zekraForget{Namespace: namespace, ID: id}, &struct{}{})
}
