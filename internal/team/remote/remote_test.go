package remote_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/team/outbox"
	"github.com/tacit/tacit/internal/team/remote"
)

func TestWhatCarriesOver(t *testing.T) {
	for name, c := range map[string]struct {
		env, endpoint string
		want          string // URL and key
	}{
		"nothing":                   {},
		"Zekra without its switch":  {env: "ZEKRA_API_URL=http://127.0.0.1:1 ZEKRA_TOKEN=a"},
		"a switch that is not 1":    {env: "ZEKRA_CAPTURE=true"},
		"Zekra's defaults":          {env: "ZEKRA_CAPTURE=1", want: "https://app.zekra.dev"},
		"the earlier names":         {env: "CABRAIN_CAPTURE=1 CABRAIN_API_URL=http://127.0.0.1:1/ CABRAIN_TOKEN=b", want: "http://127.0.0.1:1 b"},
		"the later names win":       {env: "ZEKRA_CAPTURE=1 ZEKRA_TOKEN=a CABRAIN_TOKEN=b", want: "https://app.zekra.dev a"},
		"also to turn it off":       {env: "ZEKRA_CAPTURE=0 CABRAIN_CAPTURE=1"},
		"an endpoint":               {endpoint: "http://127.0.0.1:8889/", want: "http://127.0.0.1:8889"},
		"one without a port":        {endpoint: "http://localhost", want: "http://localhost:8000"},
		"a secure one without":      {endpoint: "https://[::1]", want: "https://[::1]:8443"},
		"one that holds a password": {endpoint: "http://me:hunter2@localhost:1", want: "the url must not hold a password, a query or a fragment; the key is given apart from it"},
	} {
		env := map[string]string{}
		for entry := range strings.FieldsSeq(c.env) {
			key, value, _ := strings.Cut(entry, "=")
			env[key] = value
		}
		got := ""
		for _, d := range outbox.Destinations(config.Config{MemoryService: config.MemoryService{Endpoint: c.endpoint}}, func(key string) string { return env[key] }) {
			got += strings.TrimSpace(d.URL + " " + d.Key + d.Fault)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOneSyncRunsAndOneWaits(t *testing.T) {
	dir := t.TempDir()
	release := must(remote.LockOrLeave(t.Context(), dir))
	const more = 4
	outcomes := make(chan error)
	for range more {
		go func() {
			release, err := remote.LockOrLeave(t.Context(), dir)
			if err == nil {
				err = release()
			}
			outcomes <- err
		}()
	}
	for range more - 1 {
		if err := <-outcomes; !errors.Is(err, remote.ErrQueued) {
			t.Fatalf("beside a running sync: %v", err)
		}
	}
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := remote.Lock(impatient, dir); !errors.Is(err, context.Canceled) {
		t.Errorf("beside a running sync: %v", err)
	}
	check(t, release())
	check(t, <-outcomes)
}
