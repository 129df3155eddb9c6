package server

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/upstream"
)

// repoName returns the project's name in a repo_id, which is that name, owner/name or a remote's URL.
func repoName(repoID string) string {
	if !strings.Contains(repoID, "/") {
		return repoID
	}
	return strings.TrimSuffix(path.Base(repoID), ".git")
}

// typeOfKind returns our type for one of Surchin's kinds, and for the two that we lack a tag that remembers it.
func typeOfKind(kind string) (memory.Type, []string, error) {
	switch kind = strings.ToLower(kind); kind {
	case "solution", "pattern", "pitfall", "context":
		return memory.Type(kind), nil, nil
	case "workflow", "dependency":
		return memory.TypeContext, []string{upstream.TypeTag + kind}, nil
	}
	return "", nil, invalidf("a kind is one of SOLUTION, PATTERN, PITFALL, CONTEXT, WORKFLOW and DEPENDENCY")
}

func kindOf(m memory.Memory) string {
	switch foreign, _ := splitType(m); {
	case foreign == "workflow", foreign == "dependency":
		return strings.ToUpper(foreign)
	case m.Type == memory.TypeError:
		return "PITFALL"
	case m.Type == memory.TypeDecision, m.Type == memory.TypeLearning:
		return "CONTEXT"
	}
	return strings.ToUpper(string(m.Type.Released()))
}

// signatureOf returns the signature that hooks would give an error's message. One of theirs stays as it is.
func signatureOf(message string) string {
	if digest, err := hex.DecodeString(message); err == nil && len(digest) == 8 {
		return message
	}
	return activity.Signature(privacy.Mask(message))
}

// An insight is a memory as Surchin shows one.
type insight struct {
	InsightID    string   `json:"insight_id"`
	Kind         string   `json:"kind"`
	Status       string   `json:"status" jsonschema:"draft, or promoted for an active memory"`
	Summary      string   `json:"summary"`
	Content      string   `json:"content"`
	FilePatterns []string `json:"file_patterns"`
	Tags         []string `json:"tags"`
}

func toInsight(m memory.Memory) insight {
	_, tags := splitType(m)
	status := string(m.Status)
	if m.Status == memory.StatusActive {
		status = "promoted"
	}
	return insight{
		InsightID: m.ID, Kind: kindOf(m), Status: status, Summary: m.Title, Content: m.Content,
		FilePatterns: append([]string{}, m.Files...), Tags: tags,
	}
}

type depositRequest struct {
	Kind           string   `json:"kind" jsonschema:"SOLUTION, PATTERN, PITFALL, CONTEXT, WORKFLOW or DEPENDENCY"`
	Content        string   `json:"content"`
	Summary        string   `json:"summary,omitempty"`
	ErrorSignature string   `json:"error_signature,omitempty" jsonschema:"the line that names the error"`
	FilePatterns   []string `json:"file_patterns,omitempty"`
	SymbolNames    []string `json:"symbol_names,omitempty" jsonschema:"kept as tags"`
	Tags           []string `json:"tags,omitempty"`
	RepoID         string   `json:"repo_id,omitempty" jsonschema:"the project; by default the token's only one"`
	SessionID      string   `json:"session_id,omitempty" jsonschema:"the session that it comes from"`
}

type depositResponse struct {
	insight
	Decision retain.Decision `json:"decision" jsonschema:"add, noop, update or invalidate"`
}

func (s *Server) surchinDeposit(ctx context.Context, c *call, in depositRequest) (depositResponse, error) {
	kind, kindTag, err := typeOfKind(in.Kind)
	if err := cmp.Or(err, required("content", in.Content)); err != nil {
		return depositResponse{}, err
	}
	project, err := s.projectToWrite(ctx, c, repoName(in.RepoID))
	if err != nil {
		return depositResponse{}, err
	}
	var session string
	if in.SessionID != "" {
		session = sessionID(project, in.SessionID)
	}
	result, err := s.remember(ctx, c, project, memory.Memory{
		Content: in.Content, Title: in.Summary, Type: kind, Signature: signatureOf(in.ErrorSignature), Files: in.FilePatterns,
		Tags:       append(normalTags(slices.Concat(in.Tags, in.SymbolNames)), kindTag...),
		SourceKind: "surchin", SourceRef: session, Reason: "deposited through the Surchin API",
	}, s.claims.Retain)
	if !c.CanRead(project) { // a repeat would show it the memory that was there
		result.Memory = memory.Memory{ID: result.Memory.ID, Type: result.Memory.Type, Status: result.Memory.Status}
	}
	return depositResponse{toInsight(result.Memory), result.Decision}, err
}

type senseRequest struct {
	Query          string   `json:"query"`
	FileContext    []string `json:"file_context,omitempty"`
	SymbolContext  []string `json:"symbol_context,omitempty"`
	TagContext     []string `json:"tag_context,omitempty"`
	ErrorSignature string   `json:"error_signature,omitempty" jsonschema:"the line that names the error; insights about it come first"`
	Kinds          []string `json:"kinds,omitempty"`
	Limit          int      `json:"limit,omitempty" jsonschema:"3 by default; at most 10"`
	RepoID         string   `json:"repo_id,omitempty" jsonschema:"the project; by default all that the token may read"`
}

type sensed struct {
	insight
	EffectiveStrength  float64 `json:"effective_strength" jsonschema:"the memory's importance"`
	RankScore          float64 `json:"rank_score"`
	SemanticSimilarity float64 `json:"semantic_similarity" jsonschema:"how well its words match"`
	LocalityScore      float64 `json:"locality_score" jsonschema:"the share of the given files, symbols and tags that it has"`
	TrustFactor        float64 `json:"trust_factor" jsonschema:"1, or 0.5 for an unreviewed draft"`
	AgeDays            float64 `json:"age_days"`
}

type senseResponse struct {
	Results          []sensed `json:"results"`
	FormattedContext string   `json:"formatted_context"`
	QueryTimeMS      float64  `json:"query_time_ms"`
	CandidateCount   int      `json:"candidate_count"`
}

// sensePool is how many of the best matches the context may reorder.
const sensePool = 50

func (s *Server) surchinSense(ctx context.Context, c *call, in senseRequest) (senseResponse, error) {
	start, out := time.Now(), senseResponse{Results: []sensed{}}
	hits, err := s.senseCandidates(ctx, c, in)
	if err != nil {
		return out, exceptNotFound(err)
	}
	type ranked struct {
		recall.Hit
		sensed
	}
	all := make([]ranked, len(hits))
	for i, hit := range hits {
		m := hit.Memory
		result := sensed{
			insight: toInsight(m), EffectiveStrength: m.Importance, SemanticSimilarity: hit.Score, LocalityScore: in.locality(m),
			TrustFactor: 1, AgeDays: math.Max(0, math.Floor(start.Sub(m.CreatedAt).Hours()/24)),
		}
		if m.Status == memory.StatusDraft {
			result.TrustFactor = 0.5
		}
		result.RankScore = 0.75*hit.Score + 0.25*result.LocalityScore
		all[i] = ranked{hit, result}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(b.RankScore, a.RankScore) })
	var shown []recall.Hit
	for _, r := range all[:min(len(all), cmp.Or(max(in.Limit, 0), 3), 10)] {
		out.Results, shown = append(out.Results, r.sensed), append(shown, r.Hit)
	}
	out.FormattedContext, out.CandidateCount, out.QueryTimeMS = s.recall.Format(shown), len(all), milliseconds(start)
	return out, nil
}

func (s *Server) senseCandidates(ctx context.Context, c *call, in senseRequest) ([]recall.Hit, error) {
	filter := store.Filter{Scope: c.Scope(), Limit: sensePool}
	err := cmp.Or(required("query", in.Query), within("the length of each list",
		max(len(in.FileContext), len(in.SymbolContext), len(in.TagContext), len(in.Kinds)), 0, 200))
	for _, kind := range in.Kinds {
		_, _, unknown := typeOfKind(kind)
		err, filter.Limit = cmp.Or(err, unknown), recallPool
	}
	if err == nil && in.RepoID != "" {
		var project memory.Project
		project, err = s.access.Project(ctx, c.Principal, access.Read, repoName(in.RepoID))
		filter.Scope = store.In(project)
	}
	if err != nil {
		return nil, err
	}
	hits, err := s.aboutError(ctx, filter.Scope, in.ErrorSignature)
	matches, searchErr := s.search(ctx, in.Query+"\n"+in.ErrorSignature, filter)
	seen := map[string]bool{}
	return slices.DeleteFunc(append(hits, matches...), func(hit recall.Hit) bool {
		repeat := seen[hit.Memory.ID]
		seen[hit.Memory.ID] = true
		return repeat || len(in.Kinds) > 0 && !slices.ContainsFunc(in.Kinds, func(kind string) bool { return strings.EqualFold(kind, kindOf(hit.Memory)) })
	}), errors.Join(err, searchErr)
}

// aboutError returns the live memories with an error's signature, as full matches.
func (s *Server) aboutError(ctx context.Context, scope store.Scope, message string) ([]recall.Hit, error) {
	if message == "" {
		return nil, nil
	}
	corpus, err := s.store.Corpus(ctx, scope)
	if err != nil {
		return nil, err
	}
	postings, err := corpus.Live().Postings(ctx, []string{search.SignatureKey(signatureOf(message))}, sensePool)
	if err != nil {
		return nil, err
	}
	memories, err := s.store.Numbered(ctx, postings[0].Nums)
	var hits []recall.Hit
	for _, num := range postings[0].Nums {
		if m := memories[num]; m.Live() {
			hits = append(hits, recall.Hit{Memory: m, Score: 1})
		}
	}
	return hits, err
}

// locality is the share of the request's files, symbols and tags that a memory has.
func (r senseRequest) locality(m memory.Memory) float64 {
	const mostPatterns = 100 // each is held against every file
	met, patterns := 0, m.Files[:min(len(m.Files), mostPatterns)]
	for _, file := range r.FileContext {
		if slices.ContainsFunc(patterns, func(pattern string) bool { return coversFile(pattern, file) }) {
			met++
		}
	}
	for _, name := range slices.Concat(r.SymbolContext, r.TagContext) {
		if slices.Contains(m.Tags, strings.ToLower(name)) {
			met++
		}
	}
	return float64(met) / float64(max(1, len(r.FileContext)+len(r.SymbolContext)+len(r.TagContext)))
}

func coversFile(pattern, file string) bool {
	const longestGlob = 300 // matching takes the product of the two lengths
	if max(len(pattern), len(file)) > longestGlob {
		return pattern == file
	}
	if folder, rest, deep := strings.Cut(pattern, "**"); deep {
		named, _ := path.Match(path.Base("*"+rest), path.Base(file))
		return named && strings.HasPrefix(file, folder)
	}
	matched, _ := path.Match(pattern, file)
	return matched || pattern == file
}
