package claudecode

import (
	"slices"

	"github.com/tacit/tacit/internal/agent"
)

// A queue follows the prompts that are typed while a turn runs. Some clients record
// one that the turn took in only as the lines "enqueue" and "remove".
type queue struct {
	waiting []agent.Observation // each with the raw text of its prompt
	taken   []agent.Observation // by the running turn; newer clients go on to record these as attachments
	// since is the offset of the line before which the queue was last empty. Only from there can its lines be paired again.
	since int64
}

func (q *queue) apply(operation string, o agent.Observation) {
	if q.empty() {
		q.since = o.Order
	}
	if operation == "enqueue" {
		q.waiting = append(q.waiting, o)
		return
	}
	// Older clients do not say which one left. What was typed goes before notifications.
	i := slices.IndexFunc(q.waiting, func(w agent.Observation) bool {
		return w.Text == o.Text || o.Text == "" && !isNotification(w.Text)
	})
	if i < 0 && (o.Text != "" || len(q.waiting) == 0) {
		return
	}
	i = max(i, 0)
	if operation == "remove" { // "dequeue" makes it a turn of its own, and "popAll" puts it back into the input box
		q.taken = append(q.taken, q.waiting[i])
	}
	q.waiting = slices.Delete(q.waiting, i, i+1)
}

// drop forgets a prompt that the transcript has recorded in another form.
func (q *queue) drop(text string) {
	same := func(o agent.Observation) bool { return o.Text == text }
	q.waiting, q.taken = slices.DeleteFunc(q.waiting, same), slices.DeleteFunc(q.taken, same)
}

// heldFrom returns the offset of the first prompt that is still to be told, or else end.
func (q *queue) heldFrom(floor, end int64) int64 {
	if q.empty() || q.since < floor {
		return end
	}
	return min(end, q.since)
}

func (q *queue) empty() bool { return len(q.waiting)+len(q.taken) == 0 }
