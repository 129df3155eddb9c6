package memory

// TurnState says how far a turn has come. Only [TurnState.After] changes it.
//
//	open ──stop──▶ ended ──judge──▶ judged ──settle──▶ settled
//	                 ▲───────stop──────┘ ▲─────reread─────┘
//
// Any state can be left for skipped, forgotten or rewound, and there is no way back from those.
type TurnState string

// The states. Their values are stored, but for TurnEnded, which lasts only within a transaction.
const (
	TurnOpen      TurnState = "open"      // its text is gathering
	TurnEnded     TurnState = "ended"     // it is due to be judged
	TurnJudged    TurnState = "closed"    // its text is held in case the transcript corrects it
	TurnSettled   TurnState = "settled"   // the transcript has moved past it, and its text is gone
	TurnRewound   TurnState = "rewound"   // the user took it out of the conversation; its memories are retired
	TurnForgotten TurnState = "forgotten" // its words were erased and must not return; its events stay
	TurnSkipped   TurnState = "skipped"   // nothing of it is kept, and it stays out of every list
)

// A TurnChange is something that happens to a turn.
type TurnChange int

// The changes.
const (
	Stop   TurnChange = iota // the agent stopped, or the next turn began
	Judge                    // its text was judged
	Settle                   // no more of it will come
	Reread                   // a transcript tells of a turn that only hooks had told of
	Rewind
	Forget
	Skip
)

// After returns the state after a change. A change that does not apply leaves the state as it is.
func (s TurnState) After(change TurnChange) TurnState {
	switch {
	case change == Skip || s == TurnSkipped:
		return TurnSkipped
	case change == Forget || s == TurnForgotten:
		return TurnForgotten
	case change == Rewind:
		return TurnRewound
	case change == Stop && s.HoldsText():
		return TurnEnded
	case change == Judge && s == TurnEnded, change == Reread && s == TurnSettled:
		return TurnJudged
	case change == Settle && s == TurnJudged:
		return TurnSettled
	}
	return s
}

// HoldsText reports whether a turn in this state gathers and stores what is said in it.
func (s TurnState) HoldsText() bool { return s == TurnOpen || s == TurnEnded || s == TurnJudged }
