package server

import (
	"context"
	_ "embed"
	"encoding/json"
)

// openAPIDocument is written from [Routes] by the test that holds it against them.
//
//go:embed openapi.json
var openAPIDocument []byte

func (s *Server) openAPI(context.Context, *call, none) (json.RawMessage, error) {
	return openAPIDocument, nil
}
