package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tacit/tacit/internal/store"
)

// retrieveTool is the tool of MCP Memory Service that its hooks call on /mcp. It is not listed, since agents have recall.
const retrieveTool = "retrieve_memory"

type retrieveArguments struct {
	Query     string  `json:"query"`
	NResults  int     `json:"n_results"`
	Limit     int     `json:"limit"`
	Threshold float64 `json:"similarity_threshold"`
}

type retrieved struct {
	serviceMemory
	SimilarityScore float64 `json:"similarity_score"`
}

type retrieveResult struct {
	Results    []retrieved `json:"results"`
	TotalFound int         `json:"total_found"`
}

// memoryServiceTool answers calls of [retrieveTool], and passes on all else.
func (s *Server) memoryServiceTool(c *call) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			tool, ok := request.(*sdk.CallToolRequest)
			if !ok || tool.Params == nil || tool.Params.Name != retrieveTool {
				return next(ctx, method, request)
			}
			text, err := s.retrieve(ctx, c, tool.Params.Arguments)
			if err != nil {
				refused := refusalOf(c.request, err)
				if refused.status >= http.StatusInternalServerError {
					s.log.Error("an MCP tool failed", "caller", c.Name, "error", loggable(err))
				}
				text = refused.message
			}
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}, nil
		}
	}
}

func (s *Server) retrieve(ctx context.Context, c *call, arguments json.RawMessage) (string, error) {
	var in retrieveArguments
	if json.Unmarshal(arguments, &in) != nil {
		return "", invalidf("%s takes a query, and numbers as n_results and similarity_threshold", retrieveTool)
	}
	limit := cmp.Or(in.NResults, in.Limit, 10)
	if err := within("n_results", limit, 1, 100); err != nil {
		return "", err
	}
	hits, err := s.search(ctx, in.Query, store.Filter{Scope: c.Scope(), Limit: limit})
	if err != nil {
		return "", err
	}
	out := retrieveResult{Results: []retrieved{}}
	for _, result := range scored(hits, in.Threshold) {
		out.Results = append(out.Results, retrieved{result.Memory, *result.SimilarityScore})
	}
	out.TotalFound = len(out.Results)
	text, err := json.Marshal(out)
	// The hooks take the text for Python's, and rewrite these wherever they stand. Escaped, they come through unchanged.
	return strings.NewReplacer(`'`, `\u0027`, "True", `\u0054rue`, "False", `\u0046alse`, "None", `\u004eone`).Replace(string(text)), err
}
