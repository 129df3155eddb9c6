package store

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// A TurnRecord is a turn with what capture needs to carry it on.
type TurnRecord struct {
	Turn memory.Turn
	TurnMarks

	// The text still to be judged.
	Exchange memory.Exchange
	Latest   string // the assistant's last text, not yet known to be final
	Final    string // the last message as a hook reported it, until the transcript has it too
}

// PendingText is the text of a [TurnRecord], fit to be stored.
type PendingText struct {
	Exchange      privacy.Clean[memory.Exchange]
	Latest, Final privacy.Clean[string]
}

// Pending scrubs the turn's text.
func (t TurnRecord) Pending(scrubber *privacy.Scrubber) PendingText {
	return PendingText{Exchange: scrubber.Exchange(t.Exchange), Latest: scrubber.Text(t.Latest), Final: scrubber.Text(t.Final)}
}

// TurnMarks are capture's bookkeeping for a turn. None holds text of the conversation.
type TurnMarks struct {
	ProjectID int64            `json:"-"`
	State     memory.TurnState `json:"-"`
	privacy.Gate

	// These match a turn that the hooks reported with the same turn in the transcript.
	Key        string `json:"-"` // the id of its opening transcript line
	Alias      string `json:"-"` // the hooks' id for it
	PromptHash string `json:"prompt_hash,omitempty"`

	Reply
	JudgedHash string `json:"judged_hash,omitempty"` // of the text that was last judged
	Distilled  bool   `json:"distilled,omitempty"`   // a model has written the notes of that text
	Notes      string `json:"notes,omitempty"`       // the ids that its last judgement made; empty if that was before there were notes
	// WatchedAt is when a hook that reported its end had it judged. It is zero for a turn that was caught up with later.
	WatchedAt time.Time `json:"watched_at,omitzero"`
}

// Reply says how far the assistant has come with a turn.
type Reply struct {
	Begun     bool   `json:"begun,omitempty"`      // it has said or done something
	MessageID string `json:"message_id,omitempty"` // of its latest text
	Stopped   bool   `json:"stopped,omitempty"`    // the transcript shows its end
	FinalHash string `json:"final_hash,omitempty"` // of the last message, once a hook has reported its end
}

// Running reports whether the turn has not been seen to end.
func (m TurnMarks) Running() bool {
	return m.FinalHash == "" && (m.State.HoldsText() || m.State == memory.TurnSkipped)
}

type pendingText struct {
	Exchange *memory.Exchange `json:"exchange"`
	Latest   *string          `json:"latest"`
	Final    *string          `json:"final"`
}

const selectTurns = "SELECT detail, gist, marks, project_id, line_key, alias, stage, pending FROM turns WHERE "

func turnFields(t *TurnRecord) []any {
	return []any{
		asJSON(&t.Turn), &t.Turn.Gist, asJSON(&t.TurnMarks), &t.ProjectID, &t.Key, &t.Alias, &t.State,
		asJSON(&pendingText{&t.Exchange, &t.Latest, &t.Final}),
	}
}

// TurnRecord returns the turn with this id.
func (r Reader) TurnRecord(ctx context.Context, id string) (TurnRecord, error) {
	return one(ctx, r, turnFields, selectTurns+"id = ?", id)
}

// TurnByKey returns the turn that a transcript line opened, in whatever session.
func (r Reader) TurnByKey(ctx context.Context, key string) (TurnRecord, error) {
	return one(ctx, r, turnFields, selectTurns+"line_key = ? AND line_key <> ''", key)
}

// TurnAt returns the session's last turn to start at or before a time.
func (r Reader) TurnAt(ctx context.Context, sessionID string, at time.Time) (TurnRecord, error) {
	return one(ctx, r, turnFields, selectTurns+"session_id = ? AND started_at <= ? ORDER BY started_at DESC LIMIT 1",
		sessionID, micros(at))
}

// RecentTurns returns the session's last turns, newest first. A limit of 0 is none.
func (r Reader) RecentTurns(ctx context.Context, sessionID string, limit int) ([]TurnRecord, error) {
	return all(ctx, r, turnFields, selectTurns+"session_id = ? ORDER BY started_at DESC"+r.dialect.page(limit, 0), sessionID)
}

// UnkeyedTurns returns those of the session's last turns that hooks have reported and the transcript does not have yet, oldest first.
func (r Reader) UnkeyedTurns(ctx context.Context, sessionID string, last int) ([]TurnRecord, error) {
	return all(ctx, r, turnFields, selectTurns+`id IN (SELECT id FROM turns WHERE session_id = ? ORDER BY started_at DESC LIMIT ?)
		AND line_key = '' ORDER BY started_at`, sessionID, last)
}

// UnsettledTurns returns the session's turns that still hold text, oldest first.
func (r Reader) UnsettledTurns(ctx context.Context, sessionID string) ([]TurnRecord, error) {
	return all(ctx, r, turnFields, selectTurns+"session_id = ? AND stage IN ('open', 'closed') ORDER BY started_at", sessionID)
}

// Turns returns a session's turns in order, numbered from 1.
func (r Reader) Turns(ctx context.Context, sessionID string) ([]memory.Turn, error) {
	return r.firstTurns(ctx, sessionID, 0)
}

func publicTurnFields(t *memory.Turn) []any { return []any{asJSON(t), &t.Gist} }

func (r Reader) firstTurns(ctx context.Context, sessionID string, limit int) ([]memory.Turn, error) {
	turns, err := all(ctx, r, publicTurnFields,
		"SELECT detail, gist FROM turns WHERE session_id = ? AND stage <> 'skipped' ORDER BY started_at, id"+r.dialect.page(limit, 0), sessionID)
	for i := range turns {
		turns[i].Number = i + 1
		if turns[i].FilesModified == nil {
			turns[i].FilesModified = []string{}
		}
	}
	return turns, err
}

// PutTurn stores a turn, with the text of it that is still to be judged.
func (tx *Tx) PutTurn(ctx context.Context, marks TurnMarks, turn privacy.Clean[memory.Turn], text PendingText) error {
	t, pending := turn.Value(), ""
	if marks.State.HoldsText() {
		pending = toJSON(pendingText{new(text.Exchange.Value()), new(text.Latest.Value()), new(text.Final.Value())})
	}
	gist := t.Gist
	t.Gist = ""
	return tx.run(ctx, `INSERT INTO turns (id, session_id, project_id, line_key, alias, stage, started_at, branch, gist, marks, detail, pending)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET line_key = excluded.line_key,
		alias = excluded.alias, stage = excluded.stage, started_at = excluded.started_at, branch = excluded.branch,
		gist = excluded.gist, marks = excluded.marks, detail = excluded.detail, pending = excluded.pending`,
		t.ID, t.SessionID, marks.ProjectID, marks.Key, marks.Alias, marks.State, micros(t.StartedAt), t.Branch, gist,
		toJSON(marks), toJSON(t), pending)
}

// KeyedTurnsBetween returns the turns that a session's transcript opened from one time until before another, newest first.
func (r Reader) KeyedTurnsBetween(ctx context.Context, sessionID string, from, until time.Time) ([]TurnRecord, error) {
	return all(ctx, r, turnFields, selectTurns+"session_id = ? AND started_at >= ? AND started_at < ? AND line_key <> '' ORDER BY started_at DESC",
		sessionID, micros(from), micros(until))
}

// TurnByRef returns the turn that [Tx.PutTurnRef] tied a reference to.
func (r Reader) TurnByRef(ctx context.Context, sessionID, ref string) (TurnRecord, error) {
	return one(ctx, r, turnFields, selectTurns+"id = (SELECT turn_id FROM launches WHERE session_id = ? AND ref = ?)", sessionID, ref)
}

// TurnRefs returns the references that [Tx.PutTurnRef] tied to a turn.
func (r Reader) TurnRefs(ctx context.Context, sessionID, turnID string) ([]string, error) {
	return all(ctx, r, column[string], "SELECT ref FROM launches WHERE session_id = ? AND turn_id = ?", sessionID, turnID)
}

// PutTurnRef ties to a turn a reference by which later lines lead to it, such as the id of a subagent that it started.
func (tx *Tx) PutTurnRef(ctx context.Context, sessionID, ref, turnID string) error {
	return tx.run(ctx, `INSERT INTO launches (session_id, ref, turn_id) VALUES (?, ?, ?)
		ON CONFLICT (session_id, ref) DO UPDATE SET turn_id = excluded.turn_id`, sessionID, ref, turnID)
}
