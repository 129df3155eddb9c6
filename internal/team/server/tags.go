package server

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/team/access"
	"github.com/tacit/tacit/internal/upstream"
)

// Limits of tags, as in MCP Memory Service.
const (
	maxTags      = 100
	maxTagLength = 100
)

// agentTag starts the tag that holds the X-Agent-Id header.
const agentTag = "agent:"

// normalTags lower-cases tags, turns their commas into hyphens, and drops blanks, repeats and what is over the limits.
func normalTags(tags []string) []string {
	normal := []string{}
	for _, tag := range tags {
		// Scrubbing comes first: a key in lower case, or cut short, might not be known for one.
		chars := []rune(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(privacy.Mask(tag))), ",", "-"))
		if tag = string(chars[:min(len(chars), maxTagLength)]); tag != "" && !slices.Contains(normal, tag) {
			normal = append(normal, tag)
		}
		if len(normal) == maxTags {
			break
		}
	}
	return normal
}

// agentTags returns the tag for the request's X-Agent-Id, which is a label and never an identity.
func (c *call) agentTags() []string {
	if agent := c.request.Header.Get("X-Agent-Id"); agent != "" {
		return normalTags([]string{agentTag + privacy.Mask(agent)})
	}
	return nil
}

// splitType returns the type that a client gave a memory, if it is none of ours, and its other tags.
func splitType(m memory.Memory) (foreign string, tags []string) {
	tags = []string{}
	for _, tag := range m.Tags {
		if name, ok := strings.CutPrefix(tag, upstream.TypeTag); ok {
			foreign = name
		} else {
			tags = append(tags, tag)
		}
	}
	return foreign, tags
}

// projectAmong returns the first project that a tag is the name of, among those that the caller may write, or "".
func (s *Server) projectAmong(ctx context.Context, c *call, tags []string) (string, error) {
	projects, err := s.store.Projects(ctx, c.ScopeOf(access.Write))
	for _, tag := range tags {
		if slices.ContainsFunc(projects, func(p memory.Project) bool { return p.Name == tag }) {
			return tag, nil
		}
	}
	return "", err
}
