package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
)

// maxQueryBytes bounds the work of one search.
const maxQueryBytes = 64 << 10

func (s *Server) search(ctx context.Context, text string, filter store.Filter) ([]recall.Hit, error) {
	if len(text) > maxQueryBytes {
		return nil, invalidf("the query is over the limit of 64 KiB")
	}
	return s.recall.Search(ctx, recall.Query{Text: text, Filter: filter, NoSnippets: true})
}

type searchResult struct {
	Memory          serviceMemory `json:"memory"`
	SimilarityScore *float64      `json:"similarity_score" jsonschema:"0 to 1, and above 0.5 if every word matches; null without a text query"`
	RelevanceReason string        `json:"relevance_reason"`
}

type searchResponse struct {
	Results          []searchResult `json:"results"`
	TotalFound       int            `json:"total_found"`
	Query            string         `json:"query"`
	SearchType       string         `json:"search_type" jsonschema:"semantic, tag or time"`
	ProcessingTimeMS float64        `json:"processing_time_ms"`
}

func searched(kind, query string, start time.Time, results []searchResult) searchResponse {
	return searchResponse{
		Results: append([]searchResult{}, results...), TotalFound: len(results), Query: query, SearchType: kind,
		ProcessingTimeMS: milliseconds(start),
	}
}

func scored(hits []recall.Hit, threshold float64) []searchResult {
	var results []searchResult
	for _, hit := range hits {
		if hit.Score >= threshold {
			results = append(results, searchResult{Memory: toServiceMemory(hit.Memory), SimilarityScore: &hit.Score, RelevanceReason: hit.Why})
		}
	}
	return results
}

func unscored(memories []memory.Memory, reason string) []searchResult {
	var results []searchResult
	for _, m := range memories {
		results = append(results, searchResult{Memory: toServiceMemory(m), RelevanceReason: reason})
	}
	return results
}

type queryRequest struct {
	Query    string `json:"query"`
	NResults int    `json:"n_results,omitempty" jsonschema:"1 to 100; 10 by default"`
}

func (r *queryRequest) setDefaults() { r.NResults = 10 }

func (r queryRequest) check() error {
	return cmp.Or(required("query", r.Query), within("n_results", r.NResults, 1, 100))
}

type searchRequest struct {
	queryRequest
	SimilarityThreshold float64 `json:"similarity_threshold,omitempty"`
	QualityBoost        bool    `json:"quality_boost,omitempty" jsonschema:"accepted; importance and ratings always count"`
	QualityWeight       float64 `json:"quality_weight,omitempty"`
}

func (s *Server) memorySearch(ctx context.Context, c *call, in searchRequest) (searchResponse, error) {
	err := cmp.Or(in.check(), within("similarity_threshold", in.SimilarityThreshold, 0, 1), within("quality_weight", in.QualityWeight, 0, 1))
	if err != nil {
		return searchResponse{}, err
	}
	start := time.Now()
	hits, err := s.search(ctx, in.Query, store.Filter{Scope: c.Scope(), Limit: in.NResults})
	return searched("semantic", in.Query, start, scored(hits, in.SimilarityThreshold)), err
}

type tagSearchRequest struct {
	Tags       []string `json:"tags"`
	MatchAll   bool     `json:"match_all,omitempty"`
	TimeFilter string   `json:"time_filter,omitempty" jsonschema:"a phrase, as for by-time; only its start counts"`
}

// maxTagResults bounds the one answer that the protocol gives no limit.
const maxTagResults = 1000

func (s *Server) memorySearchByTag(ctx context.Context, c *call, in tagSearchRequest) (_ searchResponse, err error) {
	start, tags, match := time.Now(), normalTags(in.Tags), "ANY"
	if len(tags) == 0 {
		return searchResponse{}, refusal{http.StatusBadRequest, "give at least one tag"}
	}
	if in.MatchAll {
		match = "ALL"
	}
	query := fmt.Sprintf("Tags: %s (%s)", strings.Join(tags, ", "), match)
	filter := tagFilter(c, tags, in.MatchAll)
	if filter.Limit = maxTagResults; in.TimeFilter != "" {
		if filter.Since, _, err = parsePeriod(in.TimeFilter, start); err != nil {
			return searchResponse{}, err
		}
	}
	found, err := s.store.Memories(ctx, filter)
	return searched("tag", query, start, unscored(found, "Tags match ("+match+")")), err
}

type timeSearchRequest struct {
	queryRequest
	SemanticQuery string `json:"semantic_query,omitempty" jsonschema:"words to search for within the period"`
}

func (s *Server) memorySearchByTime(ctx context.Context, c *call, in timeSearchRequest) (_ searchResponse, err error) {
	if err := in.check(); err != nil {
		return searchResponse{}, err
	}
	start, filter := time.Now(), store.Filter{Scope: c.Scope(), Limit: in.NResults}
	if filter.Since, filter.Until, err = parsePeriod(in.Query, start); err != nil {
		return searchResponse{}, err
	}
	if strings.TrimSpace(in.SemanticQuery) != "" {
		hits, err := s.search(ctx, in.SemanticQuery, filter)
		return searched("time", in.Query, start, scored(hits, 0)), err
	}
	found, err := s.store.Memories(ctx, filter)
	return searched("time", in.Query, start, unscored(found, "Time match")), err
}
