package server

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
)

type recalled struct {
	ID         string    `json:"id"`
	Namespace  string    `json:"namespace"`
	Content    string    `json:"content"`
	Score      float64   `json:"score"`
	Network    string    `json:"network"`
	MemoryType string    `json:"memoryType"`
	SourceKind string    `json:"sourceKind"`
	SourceRef  string    `json:"sourceRef"`
	Importance float64   `json:"importance"`
	ValidAt    time.Time `json:"validAt"`
}

type recallResponse struct {
	Results []recalled `json:"results"`
}

func toRecalled(hits []recall.Hit) recallResponse {
	out := recallResponse{Results: make([]recalled, len(hits))}
	for i, hit := range hits {
		m, labels := hit.Memory, labelsOf(hit.Memory)
		out.Results[i] = recalled{
			ID: m.ID, Namespace: m.Project, Content: m.Content, Score: hit.Score, Network: labels.Network, MemoryType: labels.MemoryType,
			SourceKind: m.UpstreamSourceKind(), SourceRef: m.SourceRef, Importance: m.Importance, ValidAt: m.CreatedAt,
		}
	}
	return out
}

type zekraQuery struct {
	Query string `json:"query"`
	Limit int    `json:"limit,omitempty" jsonschema:"8 by default; at most 100"`
}

func (q zekraQuery) limit() int {
	if q.Limit <= 0 {
		return 8
	}
	return min(q.Limit, 100)
}

type recallRequest struct {
	Namespace string `json:"namespace"`
	zekraQuery
	ExpandEntity       bool      `json:"expandEntity,omitempty" jsonschema:"accepted; there is no entity graph"`
	MinImportance      float64   `json:"minImportance,omitempty"`
	Types              []string  `json:"types,omitempty" jsonschema:"any of metadata.type, memoryType and Tacit's type"`
	ExcludeSourceKinds []string  `json:"excludeSourceKinds,omitempty"`
	Since              time.Time `json:"since,omitzero"`
	Until              time.Time `json:"until,omitzero"`
	AsOf               time.Time `json:"asOf,omitzero" jsonschema:"recall what held at this time"`
	OrderBy            string    `json:"orderBy,omitempty" jsonschema:"recent or oldest; by default the best first"`
}

// recallPool is how many of the best matches are sifted and ordered by what the search itself cannot apply.
const recallPool = 400

func (s *Server) zekraRecall(ctx context.Context, c *call, in recallRequest) (recallResponse, error) {
	if err := required("query", in.Query); err != nil {
		return recallResponse{}, err
	}
	if !slices.Contains([]string{"", "relevance", "recent", "oldest"}, in.OrderBy) {
		return recallResponse{}, invalidf("orderBy must be recent or oldest")
	}
	project, err := s.namespace(ctx, c, access.Read, in.Namespace)
	if err != nil {
		return toRecalled(nil), exceptNotFound(err)
	}
	filter := store.Filter{Scope: store.In(project), Since: in.Since, Limit: in.limit()}
	if !in.Until.IsZero() {
		filter.Until = in.Until.Add(time.Microsecond)
	}
	if !in.AsOf.IsZero() {
		filter.Statuses = memory.Statuses()
	}
	if in.MinImportance > 0 || len(in.Types)+len(in.ExcludeSourceKinds) > 0 || !in.AsOf.IsZero() || in.OrderBy != "" {
		filter.Limit = recallPool
	}
	hits, err := s.search(ctx, in.Query, filter)
	hits = slices.DeleteFunc(hits, func(hit recall.Hit) bool { return !in.admits(hit.Memory) })
	switch in.OrderBy {
	case "recent":
		slices.SortStableFunc(hits, func(a, b recall.Hit) int { return b.Memory.CreatedAt.Compare(a.Memory.CreatedAt) })
	case "oldest":
		slices.SortStableFunc(hits, func(a, b recall.Hit) int { return a.Memory.CreatedAt.Compare(b.Memory.CreatedAt) })
	}
	return toRecalled(hits[:min(len(hits), in.limit())]), err
}

func (r recallRequest) admits(m memory.Memory) bool {
	isType := func(name string) bool {
		return slices.ContainsFunc([]string{string(m.Type.Released()), labelsOf(m).MemoryType, metadataOf(m).text("type")},
			func(has string) bool { return strings.EqualFold(has, name) })
	}
	return m.Importance >= r.MinImportance && !slices.Contains(r.ExcludeSourceKinds, m.UpstreamSourceKind()) &&
		(len(r.Types) == 0 || slices.ContainsFunc(r.Types, isType)) &&
		(r.AsOf.IsZero() || !m.CreatedAt.After(r.AsOf) && (m.Live() || m.UpdatedAt.After(r.AsOf)))
}

type zekraSearchRequest struct {
	zekraQuery
	Namespaces []string `json:"namespaces,omitempty" jsonschema:"by default all that the token may read; others are passed over"`
}

func (s *Server) zekraSearch(ctx context.Context, c *call, in zekraSearchRequest) (recallResponse, error) {
	if err := required("query", in.Query); err != nil {
		return recallResponse{}, err
	}
	if len(in.Namespaces) > 1000 {
		return recallResponse{}, invalidf("namespaces may list 1000 projects; leave it out to search all")
	}
	scope := c.Scope()
	if len(in.Namespaces) > 0 {
		scope.ProjectIDs = []int64{}
	}
	for _, name := range in.Namespaces {
		project, err := s.namespace(ctx, c, access.Read, name)
		if err == nil {
			scope.ProjectIDs = append(scope.ProjectIDs, project.ID)
		} else if !errors.Is(err, access.ErrDenied) && !errors.Is(err, store.ErrNotFound) {
			return recallResponse{}, err
		}
	}
	hits, err := s.search(ctx, in.Query, store.Filter{Scope: scope, Limit: in.limit()})
	return toRecalled(hits), err
}
