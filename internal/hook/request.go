package hook

import (
	"context"
	"errors"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// serveRequest answers a payload that asks about the memories and tells of nothing to capture.
func (h *hook) serveRequest(ctx context.Context) error {
	reply, err := h.replyTo(ctx, h.payload)
	refused := errors.As(err, new(memory.InvalidError))
	if err != nil && h.payload.Moment == agent.AtCommand {
		reply = "Tacit: " + text.OneLine(err.Error()) + "."
		if !refused {
			reply += " Run `tacit doctor`."
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.print(agent.Answer{Reply: reply})
	if refused {
		return nil
	}
	return err
}

func (h *hook) replyTo(ctx context.Context, p agent.Payload) (reply string, err error) {
	h.app.Store, err = store.Open(ctx, h.paths.Database, store.Options{LockWait: timeLimit(false) / 2, ShortLived: true})
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, h.app.Store.CloseForExit()) }()
	if p.Moment == agent.BeforeForget {
		return h.app.TextToForget(ctx, p)
	}
	return h.app.Command(ctx, p)
}
