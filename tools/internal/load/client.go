package load

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/tacit/tacit/internal/team/replica"
)

// A client is one member of a team, with a token and a connection of its own.
type client struct {
	name, url, token string
	words            []string // the running text that it takes its phrases from
	random           *rand.Rand

	sent       int
	answers    []answer
	firstError error
}

// An answer is what a request that succeeded promised, and how long it took.
type answer struct {
	MemoryID string `json:"id"`
	EventID  string `json:"event_id"`
	Refused  []replica.Refusal

	took time.Duration
}

func (c *client) run(ctx context.Context, work workload, until time.Time) {
	web := &http.Client{Transport: &http.Transport{}, Timeout: time.Minute}
	defer web.CloseIdleConnections()
	for ; time.Now().Before(until) && ctx.Err() == nil; c.sent++ {
		path, body := work.request(c)
		if a, err := c.post(ctx, web, path, body); err != nil {
			c.firstError = cmp.Or(c.firstError, err)
		} else {
			c.answers = append(c.answers, a)
		}
	}
}

func (c *client) post(ctx context.Context, web *http.Client, path string, body any) (a answer, err error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return a, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url+path, bytes.NewReader(encoded))
	if err != nil {
		return a, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	began := time.Now()
	response, err := web.Do(request)
	if err != nil {
		return a, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	a.took = time.Since(began)
	if err != nil {
		return a, err
	}
	if response.StatusCode != http.StatusOK {
		return a, fmt.Errorf("%s: %s: %s", path, response.Status, reply)
	}
	return a, json.Unmarshal(reply, &a)
}
