package store_test

import (
	"testing"
	"time"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

// The job goes on until the other connection has written, which it can only do if the job gives way.
func TestAJobThatNeverRestsLetsAnotherWriterIn(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), storetest.SQLite(t)
	hook, written := storetest.Open(t, s.Path()), make(chan error, 1)
	started := false
	err := s.WriteSteps(ctx, func(tx *store.Tx) (bool, error) {
		if !started {
			started = true
			go func() { written <- hook.Write(ctx, func(tx *store.Tx) error { return tx.SetMeta(ctx, "hook", "ran") }) }()
		}
		time.Sleep(time.Millisecond)
		return len(written) == 0, tx.SetMeta(ctx, "job", "")
	})
	if hookErr := <-written; err != nil || hookErr != nil {
		t.Fatalf("the job: %v; the other writer: %v", err, hookErr)
	}
}
