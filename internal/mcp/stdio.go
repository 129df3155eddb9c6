package mcp

import (
	"context"
	"errors"
	"io"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswersLimit is how long the calls that came before the end of stdin may still take.
const lastAnswersLimit = 5 * time.Second

// Stdio is the transport on stdin and stdout. The SDK's own drops the calls in progress when
// stdin closes, which loses what a script has piped in; this one answers them first.
type Stdio struct{}

// Connect implements [sdk.Transport].
func (Stdio) Connect(ctx context.Context) (sdk.Connection, error) {
	connection, err := new(sdk.StdioTransport).Connect(ctx)
	return &patientConnection{Connection: connection, open: map[jsonrpc.ID]chan struct{}{}}, err
}

type patientConnection struct {
	sdk.Connection

	mu   sync.Mutex
	open map[jsonrpc.ID]chan struct{} // each is closed when its call is answered
}

func (c *patientConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if errors.Is(err, io.EOF) {
		c.awaitAnswers(ctx)
	}
	// A subscription is a call too, but one that stays open.
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && !strings.HasPrefix(call.Method, "subscriptions/") {
		c.mu.Lock()
		c.open[call.ID] = make(chan struct{})
		c.mu.Unlock()
	}
	return message, err
}

func (c *patientConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if answer, ok := message.(*jsonrpc.Response); ok {
		c.mu.Lock()
		defer c.mu.Unlock()
		if answered, ok := c.open[answer.ID]; ok {
			close(answered)
			delete(c.open, answer.ID)
		}
	}
	return err
}

func (c *patientConnection) awaitAnswers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lastAnswersLimit)
	defer cancel()
	c.mu.Lock()
	open := maps.Clone(c.open)
	c.mu.Unlock()
	for _, answered := range open {
		select {
		case <-answered:
		case <-ctx.Done():
		}
	}
}
