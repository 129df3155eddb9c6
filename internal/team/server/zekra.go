package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/upstream"
)

// namespace returns the project that Zekra calls a namespace, or a brain.
func (s *Server) namespace(ctx context.Context, c *call, right access.Right, name string) (memory.Project, error) {
	if err := required("namespace", name); err != nil {
		return memory.Project{}, err
	}
	return s.access.Project(ctx, c.Principal, right, name)
}

// zekraLabels are the fields that only Zekra's memories have. They decide nothing
// here, and are kept for the client under labelsKey in the metadata.
type zekraLabels struct {
	Visibility   string `json:"visibility,omitempty" jsonschema:"private (the default), team or global; grants alone decide who reads"`
	Network      string `json:"network,omitempty"`
	MemoryType   string `json:"memoryType,omitempty" jsonschema:"episodic (the default), semantic, procedural or working"`
	OwnerAgentID string `json:"ownerAgentId,omitempty"`
}

const labelsKey = "zekra"

func labelsOf(m memory.Memory) zekraLabels {
	var kept struct {
		Labels zekraLabels `json:"zekra"`
	}
	_ = json.Unmarshal(m.Metadata, &kept) // other metadata leaves the defaults
	l := kept.Labels
	l.Visibility, l.Network, l.MemoryType = cmp.Or(l.Visibility, "private"), cmp.Or(l.Network, "experience"), cmp.Or(l.MemoryType, "episodic")
	return l
}

type retainRequest struct {
	Namespace      string    `json:"namespace"`
	Content        string    `json:"content"`
	SourceKind     string    `json:"sourceKind,omitempty"`
	SourceRef      string    `json:"sourceRef,omitempty" jsonschema:"a document's replaces its earlier memory; a session's does not"`
	ImportanceHint float64   `json:"importanceHint,omitempty"`
	Metadata       metadata  `json:"metadata,omitempty"`
	ValidAt        time.Time `json:"validAt,omitzero"`
	zekraLabels
}

type retainResponse struct {
	ID           string          `json:"id"`
	Decision     retain.Decision `json:"decision" jsonschema:"add, noop, update or invalidate"`
	Importance   float64         `json:"importance"`
	SupersededID string          `json:"supersededId,omitempty"`
}

func (s *Server) zekraRetain(ctx context.Context, c *call, in retainRequest) (retainResponse, error) {
	if err := cmp.Or(required("namespace", in.Namespace), required("content", in.Content), plausible("validAt", in.ValidAt)); err != nil {
		return retainResponse{}, err
	}
	if !slices.Contains([]string{"", "private", "team", "global"}, in.Visibility) {
		return retainResponse{}, invalidf("visibility must be private, team or global")
	}
	project, err := s.projectToWrite(ctx, c, in.Namespace)
	if err != nil {
		return retainResponse{}, err
	}
	kind, _ := upstream.ParseType(in.Metadata.text("type")) // without one of ours, the text decides
	if class := in.Metadata.text("type"); slices.Contains([]string{"episodic", "semantic", "procedural", "working"}, class) {
		in.MemoryType = cmp.Or(in.MemoryType, class)
	}
	if in.zekraLabels != (zekraLabels{}) {
		in.Metadata = merged(in.Metadata, metadata{labelsKey: in.zekraLabels})
	}
	m := memory.Memory{
		Content: in.Content, Type: kind, Tags: c.agentTags(), SourceKind: in.SourceKind, SourceRef: in.SourceRef,
		Importance: min(max(in.ImportanceHint, 0), 1), CreatedAt: in.ValidAt.UTC(), Metadata: in.Metadata.encode(),
		Reason: "retained through the Zekra API",
	}
	rule := s.claims.Retain
	if namesDocument(in.SourceKind, in.SourceRef) {
		rule = replaceBySource
	}
	result, err := s.remember(ctx, c, project, m, rule)
	out := retainResponse{ID: result.Memory.ID, Decision: result.Decision, Importance: result.Memory.Importance}
	if len(result.Superseded) > 0 {
		out.SupersededID = result.Superseded[0].ID
	}
	return out, err
}

// namesDocument reports whether a source is one text that gets revised, and not a session, which says many things.
// In doubt it is a session, since then nothing is replaced unseen.
func namesDocument(kind, ref string) bool {
	session, _, _ := strings.Cut(ref, "#")
	return ref != "" && kind != "" && kind != memory.SourceClaudeCode && uuid.Validate(session) != nil
}

// replaceBySource stores a memory in place of those from the same source, whatever they say.
func replaceBySource(ctx context.Context, tx *store.Tx, clean privacy.Clean[memory.Memory]) (retain.Result, error) {
	m := clean.Value()
	if m.SourceRef == "" || strings.Contains(m.SourceRef, privacy.SecretMask) { // scrubbing left it no identity
		return retain.Retain(ctx, tx, clean)
	}
	if err := tx.LockProject(ctx, m.ProjectID); err != nil {
		return retain.Result{}, err
	}
	earlier, err := tx.Memories(ctx, store.Filter{Scope: store.Scope{ProjectIDs: []int64{m.ProjectID}}, SourceRef: m.SourceRef})
	if err != nil {
		return retain.Result{}, err
	}
	result := retain.Result{Decision: retain.Add, Memory: m}
	_, err = retain.Put(ctx, tx, clean)
	for _, old := range earlier {
		if err == nil && namesDocument(old.UpstreamSourceKind(), old.SourceRef) {
			old, err = retain.Supersede(ctx, tx, old, m)
			result.Decision, result.Superseded = retain.Update, append(result.Superseded, old)
		}
	}
	return result, err
}

// A zekraMemory is a memory as Zekra shows one.
type zekraMemory struct {
	ID        string `json:"id"`
	Namespace string `json:"namespace"`
	zekraLabels
	Content      string     `json:"content"`
	SourceKind   string     `json:"sourceKind"`
	SourceRef    string     `json:"sourceRef"`
	Importance   float64    `json:"importance"`
	AccessCount  int        `json:"accessCount" jsonschema:"how often it was said again"`
	Tier         string     `json:"tier"`
	ValidAt      time.Time  `json:"validAt"`
	InvalidAt    *time.Time `json:"invalidAt"`
	SupersededBy *string    `json:"supersededBy"`
	Metadata     metadata   `json:"metadata"`
}

func toZekraMemory(m memory.Memory) zekraMemory {
	out := zekraMemory{
		ID: m.ID, Namespace: m.Project, zekraLabels: labelsOf(m), Content: m.Content, SourceKind: m.UpstreamSourceKind(), SourceRef: m.SourceRef,
		Importance: m.Importance, AccessCount: m.Reinforced, Tier: "hot", ValidAt: m.CreatedAt, Metadata: metadataOf(m),
	}
	delete(out.Metadata, labelsKey)
	if names := secretNames(m.Content); len(names) > 0 {
		out.Metadata["hasSecrets"], out.Metadata["secrets"] = true, names
	}
	if !m.Live() {
		out.InvalidAt = &m.UpdatedAt
	}
	if m.SupersededBy != "" {
		out.SupersededBy = &m.SupersededBy
	}
	return out
}

// secretNames returns the names in a text's references to the vault.
func secretNames(text string) []string {
	var names []string
	for _, after := range strings.Split(text, "[secret:")[1:] {
		if name, _, closed := strings.Cut(after, "]"); closed {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

type namespaceRequest struct {
	Namespace string `json:"namespace"`
}

type memoryRequest struct {
	Namespace string `json:"namespace"`
	ID        string `json:"id"`
}

// memoryIn answers the same for a memory of another project as for none.
func (s *Server) memoryIn(ctx context.Context, c *call, right access.Right, in memoryRequest) (memory.Memory, error) {
	if err := required("id", in.ID); err != nil {
		return memory.Memory{}, err
	}
	var m memory.Memory
	project, err := s.namespace(ctx, c, right, in.Namespace)
	if err == nil {
		m, err = s.store.Memory(ctx, strings.ToLower(privacy.Mask(in.ID)))
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && m.ProjectID != project.ID {
		return memory.Memory{}, refusal{http.StatusNotFound, "the namespace has no memory with that id"}
	}
	return m, err
}

func (s *Server) zekraGet(ctx context.Context, c *call, in memoryRequest) (zekraMemory, error) {
	m, err := s.memoryIn(ctx, c, access.Read, in)
	return toZekraMemory(m), err
}

type forgetRequest struct {
	memoryRequest
	Reason string `json:"reason,omitempty" jsonschema:"accepted, and not kept"`
}

type forgetResponse struct {
	ID        string    `json:"id"`
	InvalidAt time.Time `json:"invalidAt"`
}

func (s *Server) zekraForget(ctx context.Context, c *call, in forgetRequest) (forgetResponse, error) {
	m, err := s.memoryIn(ctx, c, access.Write, in.memoryRequest)
	if err == nil {
		m, err = s.editor(c).Retire(ctx, m.ID)
	}
	return forgetResponse{ID: m.ID, InvalidAt: m.UpdatedAt}, err
}

type brain struct {
	Namespace string    `json:"namespace"`
	Memories  int       `json:"memories"`
	LastAt    time.Time `json:"lastAt"`
}

type namespacesResponse struct {
	Brains []brain `json:"brains"`
}

func (s *Server) zekraNamespaces(ctx context.Context, c *call, _ none) (namespacesResponse, error) {
	counts, err := s.store.ProjectCounts(ctx, c.Scope())
	out := namespacesResponse{Brains: []brain{}}
	for _, count := range counts {
		if count.Memories > 0 {
			out.Brains = append(out.Brains, brain{Namespace: count.Project, Memories: count.Memories, LastAt: count.Last})
		}
	}
	return out, err
}

// zekraExport streams, so it is timed line by line and not as a whole.
func (s *Server) zekraExport(ctx context.Context, c *call, in namespaceRequest) (http.HandlerFunc, error) {
	project, err := s.namespace(ctx, c, access.Read, in.Namespace)
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/x-ndjson")
		lines, connection := json.NewEncoder(w), http.NewResponseController(w)
		err := s.store.EachMemory(r.Context(), store.Filter{Scope: store.In(project), Statuses: memory.Statuses()}, func(m memory.Memory) error {
			_ = connection.SetWriteDeadline(time.Now().Add(s.options.Timeout))
			return lines.Encode(toZekraMemory(m))
		})
		if err != nil {
			s.log.Warn("an export broke off", "project", project.Name, "error", loggable(err))
			panic(http.ErrAbortHandler) // a clean end would pass for a whole export
		}
	}, exceptNotFound(err)
}
