package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/server"
	"github.com/tacit/tacit/tools/internal/load"
	"github.com/tacit/tacit/tools/internal/table"
)

// server measures this build on both databases, each time after the baseline if there is one.
func (b *bench) server(ctx context.Context) error {
	t := table.New("Database", "Work", "Per second", "Median", "p99", "CPU", "Failed", "Lost", "Baseline: per second", "CPU", "Ratio of rates")
	defer t.Print(os.Stdout)
	for _, database := range []struct {
		name    string
		measure func(context.Context, load.Options) (load.Report, error)
	}{{"SQLite", b.onSQLite}, {"PostgreSQL", b.onPostgres}} {
		var baseline load.Report
		if b.baseline != "" {
			var err error
			baseline, err = database.measure(ctx, load.Options{Binary: b.baseline})
			if err != nil {
				return fmt.Errorf("the baseline: %w", err)
			}
		}
		report, err := database.measure(ctx, load.Options{Binary: b.tacit, Ready: server.IndexLoaded})
		if err != nil {
			return err
		}
		addFigures(t, database.name, "events", report.Events, baseline.Events)
		addFigures(t, database.name, "retain", report.Retain, baseline.Retain)
		addFigures(t, database.name, "recall", report.Recall, baseline.Recall)
	}
	return nil
}

func addFigures(t *table.Table, database, work string, f, baseline load.Figures) {
	rate, cpu, ratio := "", "", ""
	if baseline.Requests > 0 {
		rate, cpu, ratio = fmt.Sprintf("%.0f", baseline.PerSecond), millis(baseline.CPU), fmt.Sprintf("%.1f", f.PerSecond/baseline.PerSecond)
	}
	t.Add(database, work, fmt.Sprintf("%.0f", f.PerSecond), millis(f.Median), millis(f.P99), millis(f.CPU), f.Failed, f.Lost, rate, cpu, ratio)
	if err := errors.Join(f.FirstError, baseline.FirstError); err != nil {
		progressf("%s, %s: %v", database, work, err)
	}
}

func (b *bench) onSQLite(ctx context.Context, options load.Options) (load.Report, error) {
	options.Database = filepath.Join(b.work, "server", "tacit.db")
	options, err := b.stockServer(ctx, options)
	if err != nil {
		return load.Report{}, err
	}
	return load.Run(ctx, options)
}

func (b *bench) onPostgres(ctx context.Context, options load.Options) (report load.Report, err error) {
	cluster, err := storetest.StartCluster()
	if err != nil {
		return report, err
	}
	defer cluster.Remove()
	options.Database, options.DatabasePID = cluster.URL(), cluster.PID()
	options, err = b.stockServer(ctx, options)
	if err != nil {
		return report, err
	}
	conn, err := pgx.Connect(ctx, cluster.URL())
	if err != nil {
		return report, err
	}
	// Autovacuum would have done both long before a real store grew so large, and leaves empty tables alone.
	_, vacuumErr := conn.Exec(ctx, "VACUUM ANALYZE projects, memories, search")
	_, err = conn.Exec(ctx, "CHECKPOINT")
	if err := errors.Join(vacuumErr, err, conn.Close(ctx)); err != nil {
		return report, err
	}
	return load.Run(ctx, options)
}

// stockServer has a binary store memories spread over two years, and completes the options for measuring it.
func (b *bench) stockServer(ctx context.Context, options load.Options) (load.Options, error) {
	progressf("Storing %d memories with %s…", b.memories, options.Binary)
	options.WorkDir, options.Duration = filepath.Join(b.work, "server"), b.duration
	if err := errors.Join(os.RemoveAll(options.WorkDir), os.MkdirAll(options.WorkDir, 0o700)); err != nil {
		return options, err
	}
	const span, sample = 2 * 365 * 24 * time.Hour, 1000
	first := time.Now().Add(-span)
	err := load.Stock(ctx, options, b.memories, func(n int) memory.Memory {
		m := numberedMemory(n, memory.Project{Name: load.Project}, first.Add(span/time.Duration(b.memories)*time.Duration(n)))
		if n >= b.memories-sample {
			options.Text += " " + m.Content
		}
		return m
	})
	return options, err
}
