package hook

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

// ordinaryPayloadBytes is how much is decoded as it arrives, so that an input that is never closed does no harm.
const ordinaryPayloadBytes = 1 << 20

// readDocument returns one JSON value, or nothing for input that is none.
func readDocument(input io.Reader) ([]byte, error) {
	var head bytes.Buffer
	document, err := jsontext.NewDecoder(io.TeeReader(io.LimitReader(input, ordinaryPayloadBytes), &head), jsonl.Lenient()).ReadValue()
	if err == nil || head.Len() < ordinaryPayloadBytes {
		return document, nil
	}
	// Pages that are never touched cost nothing, whereas a buffer that grows leaves as much again behind.
	whole := make([]byte, agent.MaxLineBytes+1)
	n, err := io.ReadFull(io.MultiReader(&head, input), whole)
	if err == nil {
		return nil, agent.ErrPayloadTooLarge
	}
	return whole[:n], nil
}

// agentName returns the value of --agent. A hook must exit 0 whatever its flags, so no parser gets to refuse any.
func agentName(args []string) string {
	if i := slices.Index(args, "--agent"); i >= 0 && i+1 < len(args) {
		return args[i+1]
	}
	for _, arg := range args {
		if name, found := strings.CutPrefix(arg, "--agent="); found {
			return name
		}
	}
	return ""
}
