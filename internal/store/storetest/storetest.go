// Package storetest opens real, throwaway stores for tests.
//
// A package whose tests use PostgreSQL runs them through [Main], which stops the cluster afterwards.
package storetest

import (
	"path/filepath"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/postgres"
)

// Open opens the store at location until the test ends.
func Open(t testing.TB, location string) *store.Store {
	t.Helper()
	s, err := postgres.Open(t.Context(), location, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// SQLite opens an empty SQLite store.
func SQLite(t testing.TB) *store.Store {
	t.Helper()
	return Open(t, filepath.Join(t.TempDir(), "tacit.db"))
}

// Both runs test on an empty store in each of the two databases.
func Both(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Open(t, PostgresURL(t))) })
}

// Write runs change in a transaction, and fails the test if it fails.
func Write(t testing.TB, s *store.Store, change func(*store.Tx) error) {
	t.Helper()
	if err := s.Write(t.Context(), change); err != nil {
		t.Fatal(err)
	}
}

// Project returns the local project of this name, creating it if needed.
func Project(t testing.TB, s *store.Store, name string) memory.Project {
	t.Helper()
	var p memory.Project
	Write(t, s, func(tx *store.Tx) (err error) {
		p, err = tx.EnsureProject(t.Context(), memory.LocalOrg, memory.Place{Name: name})
		return err
	})
	return p
}
