package server

import (
	"context"

	"github.com/tacit/tacit/internal/memory"
)

func (s *Server) thresholds(ctx context.Context, c *call, _ none) (memory.Thresholds, error) {
	return s.access.Thresholds(ctx, c.Principal)
}

// A thresholdsRequest names the thresholds to change; the others stay.
type thresholdsRequest struct {
	MaxPerSession  *int `json:"maxPerSession,omitempty"`
	IterativeEdits *int `json:"iterativeEdits,omitempty"`
	RecurringError *int `json:"recurringError,omitempty"`
	TestFixEdits   *int `json:"testFixEdits,omitempty"`
}

func (s *Server) setThresholds(ctx context.Context, c *call, in thresholdsRequest) (memory.Thresholds, error) {
	t, err := s.access.Thresholds(ctx, c.Principal)
	if err != nil {
		return t, err
	}
	for field, value := range map[*int]*int{
		&t.MaxPerSession: in.MaxPerSession, &t.IterativeEdits: in.IterativeEdits,
		&t.RecurringError: in.RecurringError, &t.TestFixEdits: in.TestFixEdits,
	} {
		if value != nil {
			*field = *value
		}
	}
	return t, s.access.SetThresholds(ctx, c.Principal, t)
}
