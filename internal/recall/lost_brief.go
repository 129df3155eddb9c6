package recall

import "context"

// LostBrief reports whether the scene's context has been reset, and has had no brief since.
func (s Service) LostBrief(ctx context.Context, scene Scene) (bool, error) {
	held, err := heldIn(ctx, s.Store.Reader, scene)
	return err == nil && !held.since.IsZero() && held.briefed.IsZero(), err
}
