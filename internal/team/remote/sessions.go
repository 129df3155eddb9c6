package remote

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/replica"
)

// reportSessions tells the server of the closed turns that were routed to it, and of their sessions' ends.
// A session that was erased here is erased there, also if sessions are no longer sent.
func (r *run) reportSessions(ctx context.Context) error {
	sessions, err := r.Store.SessionsToReport(ctx, r.link)
	for _, session := range sessions {
		switch {
		case err != nil:
		case session.State == store.SessionOff:
			err = r.eraseSession(ctx, session.ID)
		case r.to.Sessions && !r.OwedOnly:
			switch err = r.reportSession(ctx, session); statusOf(err) {
			case http.StatusGone:
				err = r.unroute(ctx, session.ID)
			case http.StatusInternalServerError: // it may be this one session's doing
				r.result.report(r.project.Name + ": a session was not taken: " + err.Error())
				err = nil
			}
		}
	}
	return err
}

func (r *run) eraseSession(ctx context.Context, id string) error {
	if _, err := r.push(ctx, replica.PushRequest{ErasedSessions: []string{id}}); err != nil {
		return err
	}
	return r.unroute(ctx, id)
}

func (r *run) unroute(ctx context.Context, id string) error {
	return r.write(ctx, func(tx *store.Tx, _ *store.Link) error { return tx.UnrouteSession(ctx, r.to.Name, id) })
}

func (r *run) reportSession(ctx context.Context, session store.SessionRecord) error {
	if r.link.RemoteProject == "" { // an empty push creates it
		if _, err := r.push(ctx, replica.PushRequest{}); err != nil {
			return err
		}
	}
	if strings.Contains(r.link.RemoteProject, "/") { // the capture routes would take its last part for the project
		return answerError{status: http.StatusBadRequest, message: "sessions cannot go to a project with a slash in its name"}
	}
	routed, err := r.Store.RoutedTurns(ctx, r.to.Name, session.ID)
	if err != nil {
		return err
	}
	ref := capture.SessionRef{SessionID: session.ID, RepoID: r.link.RemoteProject}
	over, told := session.State == store.SessionFinalized && session.EndedAt != nil, false
	for i, note := range routed {
		turn, err := r.Store.TurnRecord(ctx, note.TurnID)
		switch {
		case err != nil:
		case turn.State == memory.TurnSkipped && note.Sent != "":
			// The marker came after the turn had left, and a server erases no less than a session.
			return r.eraseSession(ctx, session.ID)
		case turn.State == memory.TurnOpen:
			over = false
		case turn.State != memory.TurnSkipped:
			told = true
			err = r.reportTurn(ctx, ref, turn.Turn, &routed[i])
		}
		if err != nil {
			return err
		}
	}
	if over && told {
		// The drafts were made here, and travel as memories.
		ref.At = *session.EndedAt
		err = r.report(ctx, "/api/v1/sessions/finalize", capture.EndReport{SessionRef: ref, Promoted: true})
	}
	if err != nil || !over {
		return err
	}
	for i := range routed {
		routed[i].Finalized = true
	}
	return r.noteReported(ctx, routed...)
}

// reportTurn sends a turn's events and its end, unless the server has them as they are. None of the turn's text goes with them.
func (r *run) reportTurn(ctx context.Context, session capture.SessionRef, turn memory.Turn, note *store.RoutedTurn) error {
	occurrences, err := r.Store.TurnOccurrences(ctx, turn.ID)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(occurrences)
	digest := memory.DeriveID(string(encoded), turn.Branch)
	if err != nil || note.Sent == digest {
		return err
	}
	note.Sent = store.PartlySent
	if err := r.noteReported(ctx, *note); err != nil {
		return err
	}
	session.At = turn.StartedAt
	ref := capture.TurnRef{SessionRef: session, TurnID: turn.ID, Branch: turn.Branch}
	for _, o := range occurrences {
		if err := r.report(ctx, "/api/v1/auto-capture", capture.ReportOf(ref, o)); err != nil {
			return err
		}
	}
	if err := r.report(ctx, "/api/v1/sessions/turn-summary", capture.TurnReport{TurnRef: ref}); err != nil {
		return err
	}
	note.Sent = digest
	r.result.Turns++
	return r.noteReported(ctx, *note)
}

// report passes over what the server finds invalid, since it would never take it.
func (r *run) report(ctx context.Context, path string, report any) error {
	err := r.client.call(ctx, http.MethodPost, path, report, &struct{}{})
	if status := statusOf(err); status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge {
		r.result.report(r.project.Name + ": passed over a part of a session: " + err.Error())
		return nil
	}
	return err
}

func (r *run) noteReported(ctx context.Context, notes ...store.RoutedTurn) error {
	return r.write(ctx, func(tx *store.Tx, _ *store.Link) error {
		for _, note := range notes {
			if err := tx.SetTurnReported(ctx, note); err != nil {
				return err
			}
		}
		return nil
	})
}
