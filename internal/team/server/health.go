package server

import (
	"context"
	"runtime"
	"time"

	"github.com/tacit/tacit/internal/store"
)

type healthResponse struct {
	Status string `json:"status"`
}

func (s *Server) memoryHealth(ctx context.Context, _ *call, _ none) (healthResponse, error) {
	return healthResponse{Status: "healthy"}, s.store.Ping(ctx)
}

type detailedHealthResponse struct {
	Status        string    `json:"status"`
	Version       string    `json:"version"`
	Timestamp     time.Time `json:"timestamp"`
	UptimeSeconds float64   `json:"uptime_seconds"`
	Storage       struct {
		Backend       string `json:"backend"`
		Status        string `json:"status"`
		Accessible    bool   `json:"accessible"`
		TotalMemories int    `json:"total_memories"`
	} `json:"storage"`
	System struct {
		Platform string `json:"platform"`
		CPUCount int    `json:"cpu_count"`
	} `json:"system"`
	Performance struct {
		UptimeSeconds float64 `json:"uptime_seconds"`
		QueryTimeMS   float64 `json:"query_time_ms"`
	} `json:"performance"`
	Statistics struct {
		TotalMemories    int `json:"total_memories"`
		MemoriesThisWeek int `json:"memories_this_week"`
	} `json:"statistics"`
}

// memoryDetailedHealth leaves out the database's size, which would tell of other projects.
func (s *Server) memoryDetailedHealth(ctx context.Context, c *call, _ none) (out detailedHealthResponse, err error) {
	now := time.Now().UTC()
	counts := &out.Statistics
	if counts.TotalMemories, err = s.store.CountMemories(ctx, store.Filter{Scope: c.Scope()}); err != nil {
		return out, err
	}
	counts.MemoriesThisWeek, err = s.store.CountMemories(ctx, store.Filter{Scope: c.Scope(), Since: now.AddDate(0, 0, -7)})
	out.Status, out.Version, out.Timestamp, out.UptimeSeconds = "healthy", s.options.Version, now, time.Since(s.started).Seconds()
	out.Storage.Backend, out.Storage.Status, out.Storage.Accessible, out.Storage.TotalMemories = "sqlite", "connected", true, counts.TotalMemories
	if s.store.Path() == "" {
		out.Storage.Backend = "postgresql"
	}
	out.System.Platform, out.System.CPUCount = runtime.GOOS, runtime.NumCPU()
	out.Performance.UptimeSeconds, out.Performance.QueryTimeMS = out.UptimeSeconds, milliseconds(now)
	return out, err
}

type pingResponse struct {
	Plugin       string `json:"plugin"`
	Status       string `json:"status"`
	AuthRequired bool   `json:"authRequired"`
}

func (s *Server) zekraPing(context.Context, *call, none) (pingResponse, error) {
	return pingResponse{Plugin: "brain", Status: "ok", AuthRequired: !s.options.Anonymous}, nil
}

type surchinHealthResponse struct {
	Status    string    `json:"status"`
	Service   string    `json:"service" jsonschema:"always surchin, which is the protocol"`
	Server    string    `json:"server" jsonschema:"always tacit"`
	Version   string    `json:"version"`
	Timestamp time.Time `json:"timestamp"`
}

func (s *Server) surchinHealth(ctx context.Context, _ *call, _ none) (surchinHealthResponse, error) {
	return surchinHealthResponse{
		Status: "ok", Service: "surchin", Server: "tacit", Version: s.options.Version, Timestamp: time.Now().UTC(),
	}, s.store.Ping(ctx)
}
