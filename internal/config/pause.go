package config

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tacit/tacit/internal/atomicfile"
)

// A Pause is a time in which nothing is captured or recalled.
type Pause struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until,omitzero"` // zero until the user resumes
}

func (p Pause) covers(at time.Time) bool {
	return !at.Before(p.From) && (p.Until.IsZero() || at.Before(p.Until))
}

// Pauses are all that there have been. Past ones are kept, since the transcripts of that time can still be read.
// They are in a file and not in the environment, which does not reach every agent's hooks.
type Pauses []Pause

// Cover reports whether Tacit is paused at a time.
func (p Pauses) Cover(at time.Time) bool {
	return slices.ContainsFunc(p, func(pause Pause) bool { return pause.covers(at) })
}

func (p Paths) pauseFile() string { return filepath.Join(p.DataDir, "pauses.json") }

func readPauses(paths Paths) (Pauses, error) {
	data, err := os.ReadFile(paths.pauseFile())
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return nil, err
	}
	var pauses Pauses
	if json.Unmarshal(data, &pauses) != nil {
		return nil, &fs.PathError{Op: "read", Path: paths.pauseFile(), Err: errors.New("it is not a list of pauses; mend or delete it")}
	}
	return pauses, nil
}

// StartPause pauses Tacit from now on, for a length of time or with 0 until [EndPause]. It takes the place of a running pause.
func StartPause(paths Paths, now time.Time, length time.Duration) error {
	pauses, _, err := endedAt(paths, now)
	if err != nil {
		return err
	}
	pause := Pause{From: pauseTime(now)}
	if length > 0 {
		pause.Until = pause.From.Add(length)
	}
	return writePauses(paths, append(pauses, pause))
}

// EndPause ends the running pause, and reports whether there was one.
func EndPause(paths Paths, now time.Time) (bool, error) {
	pauses, ended, err := endedAt(paths, now)
	if !ended {
		return false, err
	}
	return true, writePauses(paths, pauses)
}

// endedAt returns the pauses with none running past now.
func endedAt(paths Paths, now time.Time) (pauses Pauses, changed bool, err error) {
	pauses, err = readPauses(paths)
	for i, pause := range pauses {
		if pause.Until.IsZero() || pause.Until.After(now) {
			pauses[i].Until, changed = pauseTime(now), true
		}
	}
	return pauses, changed, err
}

// pauseTime is as exact as the times in transcripts.
func pauseTime(at time.Time) time.Time { return at.UTC().Truncate(time.Millisecond) }

func writePauses(paths Paths, pauses Pauses) error {
	data, err := json.Marshal(pauses)
	if err != nil {
		return err
	}
	return atomicfile.Write(paths.pauseFile(), append(data, '\n'), 0o600)
}
