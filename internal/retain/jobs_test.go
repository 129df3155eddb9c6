package retain_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

const stocked, stockedEvents = 250, 600 // more than one step takes

// stock stores the session s1, with many memories of zebras, many events, a fix and a turn.
func (d desk) stock() {
	ctx, scrubber := d.t.Context(), new(privacy.Scrubber)
	turn := memory.Turn{ID: "t1", SessionID: "s1"}
	turn.Gist = "The zebras are counted."
	d.said(store.SessionFinalized, scrubber.Turn(turn))
	storetest.Write(d.t, d.Store, func(tx *store.Tx) error {
		err := tx.PutFix(ctx, scrubber.Fix(memory.Fix{ID: "f1", ProjectID: d.project.ID, SessionID: "s1", Signature: "stampede"}))
		for n := range stocked {
			m := d.turn(0, fmt.Sprint("zebra ", n))
			m.ID, m.SourceRef, m.Status = memory.DeriveID(m.Content), "s1", memory.StatusActive
			err = errors.Join(err, tx.PutMemory(ctx, scrubber.Memory(m)))
		}
		for n := range stockedEvents {
			call := memory.Occurrence{SessionID: "s1", CallID: fmt.Sprint(n), Type: memory.EventEdit, Summary: fmt.Sprint("Edited ", n)}
			_, putErr := tx.PutOccurrence(ctx, d.project.ID, scrubber.Occurrence(call), false)
			err = errors.Join(err, putErr)
		}
		return err
	})
}

// interrupt runs a job, and cuts it short once it has committed a part of its memories.
func (d desk) interrupt(run func(context.Context, retain.Service) error) {
	d.t.Helper()
	ctx, cancel := context.WithCancel(d.t.Context())
	defer cancel()
	service := d.Service
	service.Progress = func(_, _ int64) {
		if must(d.Store.Job(d.t.Context())).Done > 0 {
			cancel()
		}
		time.Sleep(30 * time.Millisecond) // makes each step a transaction
	}
	err := run(ctx, service)
	if job := must(d.Store.Job(d.t.Context())); err == nil || job.Done == 0 || job.Done >= stocked {
		d.t.Fatalf("the job was not cut short halfway: %+v, %v", job, err)
	}
}

// reloaded returns the desk with its project looked up anew.
func (d desk) reloaded() desk {
	d.project = must(d.Store.ProjectNamed(d.t.Context(), d.project.OrgID, d.project.Name))
	return d
}

func (d desk) wantNothingToInject() {
	d.t.Helper()
	ctx := d.t.Context()
	last := must(d.Store.LastTurns(ctx, d.project.ID, "", 1))
	live, fixes := must(d.Store.Memories(ctx, store.Filter{})), must(d.Store.FixesFor(ctx, d.project.ID, "stampede", 0))
	if len(live)+len(fixes)+len(last) > 0 || len(must(d.Store.Sessions(ctx, store.Scope{}, 0, 0))) > 0 {
		d.t.Errorf("still in use: %d memories, %d fixes, the last turn (%v) or the session", len(live), len(fixes), last)
	}
}

func (d desk) wantErased() {
	d.t.Helper()
	ctx := d.t.Context()
	erased, seen := 0, map[int64]bool{}
	for _, change := range must(d.Store.Changes(ctx, d.project.ID, 0, 0)) {
		if change.Kind == store.ChangeErased && !seen[change.Seq] {
			erased++
		}
		seen[change.Seq] = true
	}
	events := len(must(d.Store.Occurrences(ctx, "s1")))
	if gist := must(d.Store.TurnRecord(ctx, "t1")).Turn.Gist; erased != stocked || d.indexed("zebra") > 0 || events > 0 || gist != "" {
		d.t.Errorf("%d tombstones, %d index entries, %d events and the gist %q", erased, d.indexed("zebra"), events, gist)
	}
	if got := d.keep(d.turn(1, "zebra 7")).Decision; got != retain.Forgotten || must(d.Store.Job(ctx)).Kind != "" {
		d.t.Errorf("an old repeat is a %s, or the job is still there", got)
	}
}

func TestForgettingAProjectIsResumedAndSparesWhatCameMeanwhile(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		d.stock()
		d.interrupt(func(ctx context.Context, s retain.Service) error {
			_, err := s.ForgetProject(ctx, d.project)
			return err
		})
		d = d.reloaded()
		d.wantNothingToInject()
		d.keep(d.turn(61, chose))
		if err := d.FinishJob(t.Context(), time.Time{}); err != nil {
			t.Fatal(err)
		}
		d.wantErased()
		d.wantLive(chose)
	})
}

func TestForgettingAProjectAgainCountsAllOfIt(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		d.stock()
		d.interrupt(func(ctx context.Context, s retain.Service) error {
			_, err := s.ForgetProject(ctx, d.project)
			return err
		})
		if got := must(d.ForgetProject(t.Context(), d.project)); got != (retain.Erased{Memories: stocked, Sessions: 1}) {
			t.Errorf("erased %+v", got)
		}
		d.reloaded().wantErased()
	})
}

func TestForgettingASessionIsResumed(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		d.stock()
		d.interrupt(func(ctx context.Context, s retain.Service) error {
			_, err := s.ForgetSession(ctx, "s1")
			return err
		})
		d.wantNothingToInject()
		if err := d.FinishJob(t.Context(), time.Now()); err != nil || must(d.Store.Job(t.Context())).Kind == "" {
			t.Fatalf("it went on past its time: %v", err)
		}
		if err := d.FinishJob(t.Context(), time.Time{}); err != nil {
			t.Fatal(err)
		}
		d.wantErased()
	})
}

func TestAMergeIsResumed(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		ctx, into := t.Context(), newDesk(t, d.Store, "store")
		d.stock()
		into.keep(into.turn(0, chose))
		d.interrupt(func(ctx context.Context, s retain.Service) error {
			return s.MergeProjects(ctx, d.project, into.project)
		})
		if n := must(d.Store.CountMemories(ctx, store.Filter{})); n != stocked+1 || d.indexed("zebra") != stocked {
			t.Errorf("halfway there are %d memories, and %d can be found", n, d.indexed("zebra"))
		}
		if err := d.MergeProjects(ctx, d.project, into.project); err != nil {
			t.Fatal(err)
		}
		numbers := map[int64]bool{}
		for _, change := range must(d.Store.Changes(ctx, into.project.ID, 0, 0)) {
			numbers[change.Seq] = true
		}
		if len(numbers) != stocked+1 || d.indexed("zebra") != stocked || len(must(d.Store.Projects(ctx, store.Scope{}))) != 1 {
			t.Errorf("%d numbered changes and %d index entries, or the project is still there", len(numbers), d.indexed("zebra"))
		}
		last := must(d.Store.LastTurns(ctx, into.project.ID, "", 1))[0]
		if !strings.Contains(last.Gist, "zebras") || len(must(d.Store.FixesFor(ctx, into.project.ID, "stampede", 0))) != 1 {
			t.Error("the session's turn or fix did not move")
		}
		for _, call := range must(d.Store.EditsAndFailures(ctx, []string{"s1"}, stockedEvents)) {
			if call.ProjectID != into.project.ID {
				t.Fatalf("an event did not move: %+v", call)
			}
		}
	})
}
