package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/jackc/pgx/v5"

	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/tools/internal/load"
	"github.com/tacit/tacit/tools/internal/table"
)

func (b *bench) server(ctx context.Context) error {
	h, err := b.newHome("server", b.memories)
	if err != nil {
		return err
	}
	t := table.New("Database", "Work", "Per second", "Median", "p99", "Failed", "Lost")
	defer t.Print(os.Stdout)
	if err := h.load(ctx, t, "SQLite", h.data); err != nil {
		return err
	}
	cluster, err := storetest.StartCluster()
	if err != nil {
		return err
	}
	defer cluster.Remove()
	if err := h.stock(ctx, cluster.URL(), b.memories); err != nil {
		return err
	}
	conn, err := pgx.Connect(ctx, cluster.URL())
	if err != nil {
		return err
	}
	// Autovacuum would have done both long before a real store grew so large, and leaves empty tables alone.
	_, vacuumErr := conn.Exec(ctx, "VACUUM ANALYZE projects, memories, search")
	_, err = conn.Exec(ctx, "CHECKPOINT")
	if err := errors.Join(vacuumErr, err, conn.Close(ctx)); err != nil {
		return err
	}
	return h.load(ctx, t, "PostgreSQL", cluster.URL())
}

func (h *home) load(ctx context.Context, t *table.Table, name, database string) error {
	report, err := load.Run(ctx, load.Options{Binary: h.tacit, WorkDir: h.dir, Database: database, Duration: h.duration})
	for i, f := range []load.Figures{report.Events, report.Retain, report.Recall} {
		t.Add(name, []string{"events", "retain", "recall"}[i], fmt.Sprintf("%.0f", f.PerSecond), millis(f.Median), millis(f.P99), f.Failed, f.Lost)
		if f.FirstError != nil {
			progressf("%s: %v", name, f.FirstError)
		}
	}
	return err
}
