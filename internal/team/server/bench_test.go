package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/postgres"
	"github.com/tacit/tacit/internal/store/storetest"
)

// BenchmarkEvents is for profiles of the handler under 32 clients. The figures that count come from tools/bench.
func BenchmarkEvents(b *testing.B) {
	for name, location := range map[string]func(testing.TB) string{
		"sqlite":   func(b testing.TB) string { return filepath.Join(b.TempDir(), "tacit.db") },
		"postgres": storetest.PostgresURL,
	} {
		b.Run(name, func(b *testing.B) {
			db := must(postgres.Open(b.Context(), location(b), store.Options{Durable: true}))(b)
			defer db.Close()
			r := newRig(b, db)
			token := r.member("agent", writes("shop")).token
			var clients atomic.Int64
			b.SetParallelism(max(1, 32/runtime.GOMAXPROCS(0)))
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for client, i := clients.Add(1), 0; pb.Next(); i++ {
					request := httptest.NewRequestWithContext(b.Context(), http.MethodPost, "http://localhost"+autoCapture, strings.NewReader(fmt.Sprintf(
						`{"session_id":"s%d","turn_id":"t%d","tool_name":"Edit","event_type":"edit","summary":"Edited total.go (%d→9 chars)"}`, client, i/12, i)))
					request.Header.Set("Authorization", "Bearer "+token)
					answer := httptest.NewRecorder()
					if r.server.ServeHTTP(answer, request); answer.Code != http.StatusOK {
						b.Error(answer.Body)
					}
				}
			})
		})
	}
}
