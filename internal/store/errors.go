package store

import (
	"errors"
	"fmt"

	"github.com/tacit/tacit/internal/store/dberr"
)

// An Error is a cause that callers branch on, with [errors.Is].
type Error = dberr.Cause

// The causes.
const (
	ErrNotFound    Error = "not found"
	ErrAmbiguous   Error = "more than one id starts that way"
	ErrNewer       Error = "the database was written by a newer Tacit"
	ErrConflict          = dberr.Conflict
	ErrLocked            = dberr.Locked
	ErrReadOnly          = dberr.ReadOnly
	ErrFull              = dberr.Full
	ErrCorrupt           = dberr.Corrupt
	ErrUnavailable       = dberr.Unavailable
)

// mapError wraps a driver's error in its cause, if it has one that callers know.
func (r Reader) mapError(err error) error {
	if err == nil {
		return nil
	}
	if cause := r.causeOf(err); cause != "" && !errors.Is(err, cause) {
		return fmt.Errorf("%w: %w", cause, err)
	}
	return err
}
