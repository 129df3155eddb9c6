package store

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// Stage says how far a turn has come.
type Stage string

// The stages.
const (
	TurnOpen    Stage = "open"
	TurnClosed  Stage = "closed"  // judged; its text is held in case the transcript corrects it
	TurnSettled Stage = "settled" // judged for good; its text is gone
	TurnSkipped Stage = "skipped" // nothing of it is kept, and it stays out of every list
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

// TurnMarks are capture's notes on a turn. None holds text of the conversation.
type TurnMarks struct {
	ProjectID int64  `json:"-"`
	Key       string `json:"-"` // the id of its opening transcript line
	Alias     string `json:"-"` // the hooks' id for it
	Stage     Stage  `json:"-"`

	PromptHash string `json:"prompt_hash,omitempty"`
	JudgedHash string `json:"judged_hash,omitempty"` // of the text that was last judged
	FinalHash  string `json:"final_hash,omitempty"`  // of the last message that a hook reported
	MessageID  string `json:"message_id,omitempty"`  // of the reply so far
	Stopped    bool   `json:"stopped,omitempty"`     // the transcript shows its end
	SecretRule string `json:"secret_rule,omitempty"` // the rule that found a credential in its text
	Unnamed    bool   `json:"unnamed,omitempty"`     // it has calls that hooks gave no id
	Reports    bool   `json:"reports,omitempty"`     // it has memories from subagents
	Withheld   bool   `json:"withheld,omitempty"`    // privacy keeps all its text out
	Erased     bool   `json:"erased,omitempty"`      // its text was forgotten, and must not return
}

type pendingText struct {
	Exchange *memory.Exchange `json:"exchange"`
	Latest   *string          `json:"latest"`
	Final    *string          `json:"final"`
}

const selectTurns = "SELECT detail, gist, marks, project_id, line_key, alias, stage, pending FROM turns WHERE "

func turnFields(t *TurnRecord) []any {
	return []any{
		asJSON(&t.Turn), &t.Turn.Gist, asJSON(&t.TurnMarks), &t.ProjectID, &t.Key, &t.Alias, &t.Stage,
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

// UnkeyedTurns returns those of the session's last turns that only hooks have told of, oldest first.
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
	turns, err := all(ctx, r, func(t *memory.Turn) []any { return []any{asJSON(t), &t.Gist} },
		"SELECT detail, gist FROM turns WHERE session_id = ? AND stage <> 'skipped' ORDER BY started_at, id", sessionID)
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
	if marks.Stage == TurnOpen || marks.Stage == TurnClosed {
		pending = toJSON(pendingText{new(text.Exchange.Value()), new(text.Latest.Value()), new(text.Final.Value())})
	}
	gist := t.Gist
	t.Gist = ""
	return tx.run(ctx, `INSERT INTO turns (id, session_id, project_id, line_key, alias, stage, started_at, branch, gist, marks, detail, pending)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET line_key = excluded.line_key,
		alias = excluded.alias, stage = excluded.stage, started_at = excluded.started_at, branch = excluded.branch,
		gist = excluded.gist, marks = excluded.marks, detail = excluded.detail, pending = excluded.pending`,
		t.ID, t.SessionID, marks.ProjectID, marks.Key, marks.Alias, marks.Stage, micros(t.StartedAt), t.Branch, gist,
		toJSON(marks), toJSON(t), pending)
}

// Launcher returns the id of the turn that started a subagent or a background task.
func (r Reader) Launcher(ctx context.Context, sessionID, ref string) (string, error) {
	return one(ctx, r, column[string], "SELECT turn_id FROM launches WHERE session_id = ? AND ref = ?", sessionID, ref)
}

// PutLauncher records which turn started a subagent or a background task.
func (tx *Tx) PutLauncher(ctx context.Context, sessionID, ref, turnID string) error {
	return tx.run(ctx, `INSERT INTO launches (session_id, ref, turn_id) VALUES (?, ?, ?)
		ON CONFLICT (session_id, ref) DO UPDATE SET turn_id = excluded.turn_id`, sessionID, ref, turnID)
}
