// Package dberr names the causes of database errors. Each driver maps its own
// errors to them, and package store exports them to everybody else.
package dberr

// A Cause is what callers branch on, with [errors.Is].
type Cause string

func (c Cause) Error() string { return string(c) }

// The causes.
const (
	Conflict    Cause = "it already exists"
	Locked      Cause = "the database is locked by another process"
	ReadOnly    Cause = "the database is read-only"
	Full        Cause = "the disk is full"
	Corrupt     Cause = "the database is corrupt"
	Unavailable Cause = "the database is unavailable"
)
