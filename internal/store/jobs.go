package store

import (
	"context"
	"encoding/json"
	"time"
)

// JobKind says what a [Job] does.
type JobKind string

// The kinds of job.
const (
	JobForgetProject JobKind = "forget project"
	JobForgetSession JobKind = "forget session"
	JobMerge         JobKind = "merge project"
)

// A Job is work that takes many transactions. It is stored with each of
// them, so that any process can finish it. A store has one at a time.
type Job struct {
	Kind JobKind   `json:"kind"`
	Name string    `json:"name"` // of the project, or the session's id
	At   time.Time `json:"at"`
	From int64     `json:"from"`           // the project that it takes rows from
	Into int64     `json:"into,omitempty"` // the project that gets them, or their tombstones

	Local bool `json:"local,omitempty"` // what it erases stays on the remotes

	Memories int `json:"memories"` // at its start
	Sessions int `json:"sessions"`
	Done     int `json:"done"` // of the two together

	Bulk       bool   `json:"bulk,omitempty"`       // it uses [Tx.UnindexLazily], and so ends by compacting the index
	Compacting bool   `json:"compacting,omitempty"` // only that is left
	Cursor     string `json:"cursor,omitempty"`     // the last session that a merge has moved
}

const metaJob = "job"

// Job returns the job that is under way or was cut short. Its kind is empty if there is none.
func (r Reader) Job(ctx context.Context) (Job, error) {
	var job Job
	stored, err := r.Meta(ctx, metaJob)
	if err != nil || stored == "" {
		return job, err
	}
	err = json.Unmarshal([]byte(stored), &job)
	return job, err
}

// PutJob stores a job's progress.
func (tx *Tx) PutJob(ctx context.Context, job Job) error {
	return tx.SetMeta(ctx, metaJob, toJSON(job))
}

// EndJob notes that the job is done.
func (tx *Tx) EndJob(ctx context.Context) error {
	return tx.run(ctx, "DELETE FROM meta WHERE name = ?", metaJob)
}
