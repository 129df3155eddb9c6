package server

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/upstream"
)

// A serviceMemory is a memory as MCP Memory Service shows one.
type serviceMemory struct {
	Content      string    `json:"content"`
	ContentHash  string    `json:"content_hash"`
	Tags         []string  `json:"tags"`
	MemoryType   string    `json:"memory_type"`
	Metadata     metadata  `json:"metadata"`
	CreatedAt    float64   `json:"created_at" jsonschema:"seconds since 1970"`
	CreatedAtISO time.Time `json:"created_at_iso"`
	UpdatedAt    float64   `json:"updated_at"`
	UpdatedAtISO time.Time `json:"updated_at_iso"`
}

func toServiceMemory(m memory.Memory) serviceMemory {
	foreign, tags := splitType(m)
	seconds := func(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }
	return serviceMemory{
		Content: m.Content, ContentHash: memory.ContentHash(m.Content), Tags: tags,
		MemoryType: cmp.Or(foreign, string(m.Type.Released())), Metadata: metadataOf(m),
		CreatedAt: seconds(m.CreatedAt), CreatedAtISO: m.CreatedAt, UpdatedAt: seconds(m.UpdatedAt), UpdatedAtISO: m.UpdatedAt,
	}
}

// typeAndTag returns our type for a client's. Any that we lack is context, with a tag that remembers its name.
func typeAndTag(name string) (memory.Type, []string) {
	if kind, ours := upstream.ParseType(name); ours || strings.TrimSpace(name) == "" {
		return kind, nil
	}
	return memory.TypeContext, normalTags([]string{upstream.TypeTag + strings.TrimSpace(privacy.Mask(name))})
}

func tagsOrUntagged(tags []string) []string {
	if tags = normalTags(tags); len(tags) == 0 {
		return []string{"untagged"}
	}
	return tags
}

type createRequest struct {
	Content        string   `json:"content"`
	Tags           []string `json:"tags,omitempty" jsonschema:"project:NAME, or a project's bare name, selects the project"`
	MemoryType     string   `json:"memory_type,omitempty"`
	Metadata       metadata `json:"metadata,omitempty"`
	ClientHostname string   `json:"client_hostname,omitempty"`
	ConversationID string   `json:"conversation_id,omitempty" jsonschema:"if set, only an exact repeat is a duplicate"`
}

type writeResponse struct {
	Success     bool           `json:"success"`
	Message     string         `json:"message"`
	ContentHash *string        `json:"content_hash"`
	Memory      *serviceMemory `json:"memory"`
}

func written(message string, m memory.Memory) writeResponse {
	shown := toServiceMemory(m)
	return writeResponse{Success: true, Message: message, ContentHash: &shown.ContentHash, Memory: &shown}
}

func (s *Server) memoryCreate(ctx context.Context, c *call, in createRequest) (writeResponse, error) {
	if err := required("content", in.Content); err != nil {
		return writeResponse{}, err
	}
	kind, typeTag := typeAndTag(in.MemoryType)
	tags := tagsOrUntagged(slices.Concat(in.Tags, c.agentTags()))
	m := memory.Memory{
		Content: in.Content, Type: kind, Tags: slices.Concat(tags, typeTag), SourceKind: "mcp_memory", SourceRef: in.ConversationID,
		Reason: "stored through the MCP Memory Service API",
	}
	if in.ClientHostname != "" {
		in.Metadata = merged(in.Metadata, metadata{"hostname": in.ClientHostname})
	}
	m.Metadata = in.Metadata.encode()

	name, trigger := upstream.ReadTags(tags, in.MemoryType)
	m.Trigger = trigger
	if name == "" {
		var err error
		if name, err = s.projectAmong(ctx, c, tags); err != nil {
			return writeResponse{}, err
		}
	}
	project, err := s.projectToWrite(ctx, c, name)
	if err != nil {
		return writeResponse{}, err
	}
	rule := s.claims.Retain
	if in.ConversationID != "" {
		rule = retain.RetainExact
	}
	var hash string // of the text as it is stored
	result, err := s.remember(ctx, c, project, m, func(ctx context.Context, tx *store.Tx, clean privacy.Clean[memory.Memory]) (retain.Result, error) {
		hash = memory.ContentHash(clean.Value().Content)
		return rule(ctx, tx, clean)
	})
	if err != nil {
		return writeResponse{}, err
	}
	switch known := memory.ContentHash(result.Memory.Content); {
	case result.Decision != retain.Noop:
		return written("Memory stored successfully", result.Memory), nil
	case known == hash || !c.CanRead(project): // a hash would tell it of a text that it may not read
		return writeResponse{Message: "Duplicate content detected (exact match)"}, nil
	default:
		return writeResponse{Message: "Duplicate content detected (semantically similar to " + known + ")"}, nil
	}
}

type listRequest struct {
	Page       int    `json:"page,omitempty"`
	PageSize   int    `json:"page_size,omitempty" jsonschema:"1 to 100; 10 by default"`
	Tag        string `json:"tag,omitempty" jsonschema:"tags, separated by commas"`
	TagMatch   string `json:"tag_match,omitempty" jsonschema:"any (the default) or all"`
	MemoryType string `json:"memory_type,omitempty"`
}

func (r *listRequest) setDefaults() { r.Page, r.PageSize, r.TagMatch = 1, 10, "any" }

type listResponse struct {
	Memories []serviceMemory `json:"memories"`
	Total    int             `json:"total"`
	Page     int             `json:"page"`
	PageSize int             `json:"page_size"`
	HasMore  bool            `json:"has_more"`
}

func (s *Server) memoryList(ctx context.Context, c *call, in listRequest) (listResponse, error) {
	out := listResponse{Memories: []serviceMemory{}, Page: in.Page, PageSize: in.PageSize}
	if err := cmp.Or(within("page", in.Page, 1, 10_000_000), within("page_size", in.PageSize, 1, 100)); err != nil {
		return out, err
	}
	if in.TagMatch != "any" && in.TagMatch != "all" {
		return out, invalidf("tag_match must be any or all")
	}
	filter := tagFilter(c, normalTags(strings.Split(in.Tag, ",")), in.TagMatch == "all")
	filter.Limit, filter.Offset = in.PageSize, (in.Page-1)*in.PageSize
	if kind, typeTag := typeAndTag(in.MemoryType); typeTag != nil {
		filter.Tags = append(filter.Tags, typeTag...)
	} else if kind != "" {
		filter.Types = slices.DeleteFunc(memory.Types(), func(t memory.Type) bool { return t.Released() != kind })
	}
	page, err := s.store.Memories(ctx, filter)
	if err != nil {
		return out, err
	}
	for _, m := range page {
		out.Memories = append(out.Memories, toServiceMemory(m))
	}
	out.Total, err = s.store.CountMemories(ctx, filter)
	out.HasMore = filter.Offset+len(page) < out.Total
	return out, err
}

func tagFilter(c *call, tags []string, matchAll bool) store.Filter {
	if matchAll {
		return store.Filter{Scope: c.Scope(), Tags: tags}
	}
	return store.Filter{Scope: c.Scope(), AnyTags: tags}
}

var errNoSuchHash error = refusal{http.StatusNotFound, "Memory not found"}

// byHash returns the memories with the path's hash on which the caller has a right, the live ones first.
// A hash names a text, so each project may have one. Superseded memories count: their client never deleted them.
func (s *Server) byHash(ctx context.Context, c *call, right access.Right) ([]memory.Memory, error) {
	hash := strings.ToLower(c.request.PathValue("hash"))
	if _, err := hex.DecodeString(hash); err != nil {
		return nil, errNoSuchHash
	}
	found, err := s.store.MemoriesByHash(ctx, c.ScopeOf(right), hash)
	if err != nil {
		return nil, err
	}
	var live, superseded []memory.Memory
	for _, m := range found {
		if m.Live() {
			live = append(live, m)
		} else if m.Status == memory.StatusSuperseded {
			superseded = append(superseded, m)
		}
	}
	if found = append(live, superseded...); len(found) > 0 {
		return found, nil
	}
	if right == access.Write {
		if _, err := s.byHash(ctx, c, access.Read); err == nil {
			return nil, refusal{http.StatusForbidden, "this token may read that memory, but not change it"}
		}
	}
	return nil, errNoSuchHash
}

func (s *Server) memoryGet(ctx context.Context, c *call, _ none) (serviceMemory, error) {
	found, err := s.byHash(ctx, c, access.Read)
	if err != nil {
		return serviceMemory{}, err
	}
	return toServiceMemory(found[0]), nil
}

type updateRequest struct {
	Tags       *[]string `json:"tags,omitempty"`
	MemoryType string    `json:"memory_type,omitempty"`
	Metadata   metadata  `json:"metadata,omitempty" jsonschema:"merged into what the memory has"`
}

func (in updateRequest) changeTo(m memory.Memory) retain.Change {
	foreign, tags := splitType(m)
	if in.Tags != nil {
		tags = tagsOrUntagged(*in.Tags)
	}
	kind, typeTag := typeAndTag(cmp.Or(strings.TrimSpace(in.MemoryType), foreign))
	change := retain.Change{Tags: new(append(tags, typeTag...))}
	if strings.TrimSpace(in.MemoryType) != "" {
		change.Type = &kind
	}
	if in.Metadata != nil {
		change.Metadata = new(merged(metadataOf(m), in.Metadata).encode())
	}
	return change
}

func (s *Server) memoryUpdate(ctx context.Context, c *call, in updateRequest) (writeResponse, error) {
	found, err := s.byHash(ctx, c, access.Write)
	if err != nil {
		return writeResponse{}, err
	}
	for i, m := range found {
		if found[i], err = s.editor(c).Amend(ctx, m.ID, in.changeTo); err != nil {
			return writeResponse{}, err
		}
	}
	out := written("Memory updated successfully", found[0])
	if !c.CanRead(memory.Project{ID: found[0].ProjectID, OrgID: c.OrgID}) {
		out.Memory = nil
	}
	return out, nil
}

type deleteResponse struct {
	Success     bool   `json:"success"`
	Message     string `json:"message"`
	ContentHash string `json:"content_hash"`
}

func (s *Server) memoryDelete(ctx context.Context, c *call, _ none) (deleteResponse, error) {
	out := deleteResponse{Message: "Memory not found", ContentHash: c.request.PathValue("hash")}
	found, err := s.byHash(ctx, c, access.Write)
	if errors.Is(err, errNoSuchHash) {
		return out, nil
	}
	for _, m := range found {
		// Only a live memory can be retired, so one that is superseded is rejected instead.
		if m.Live() {
			_, err = s.editor(c).Retire(ctx, m.ID)
		} else {
			_, err = s.editor(c).Reject(ctx, m.ID)
		}
		if err != nil {
			break
		}
	}
	out.Success, out.Message = true, "Memory deleted successfully"
	return out, err
}
