package server

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/team/access"
)

// Limits of tags, as in MCP Memory Service.
const (
	maxTags      = 100
	maxTagLength = 100
)

// Tags that carry what Tacit's own fields have no place for.
const (
	agentTag       = "agent:"       // the X-Agent-Id header
	foreignTypeTag = "client-type:" // a type that is not one of ours
)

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
		if name, ok := strings.CutPrefix(tag, foreignTypeTag); ok {
			foreign = name
		} else {
			tags = append(tags, tag)
		}
	}
	return foreign, tags
}

// readHookTags reads the tags of the upstream hook: two of its own, the type, the pattern
// and the project, without repeats. It returns no project for anybody else's tags.
func readHookTags(tags []string, memoryType string) (project string, trigger memory.Trigger) {
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return strings.HasPrefix(tag, agentTag) })
	if len(tags) < 3 || tags[0] != "auto-captured" || tags[1] != "smart-ingest" ||
		slices.ContainsFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, projectTag) }) {
		return "", ""
	}
	rest := tags[2:]
	if rest[0] == strings.ToLower(memoryType) {
		// Three patterns have their type's name, and so no tag of their own.
		if slices.Contains(memory.Patterns(), memory.Trigger(rest[0])) {
			trigger = memory.Trigger(rest[0])
		}
		rest = rest[1:]
	}
	switch {
	case len(rest) == 0:
	case rest[0] == "user-override":
		trigger, rest = memory.TriggerRemember, rest[1:]
	case slices.Contains(memory.Patterns(), memory.Trigger(rest[0])) && (len(rest) > 1 || trigger == "" || rest[0] == "implementation"):
		trigger, rest = memory.Trigger(rest[0]), rest[1:]
	}
	if len(rest) > 0 {
		project = rest[len(rest)-1]
	}
	return project, trigger
}

const projectTag = "project:"

// projectAmong returns the project that a project:NAME tag names, or else the first
// that a tag is the name of. Only projects that the caller knows of count as such.
func (s *Server) projectAmong(ctx context.Context, c *call, tags []string) (string, error) {
	for _, tag := range tags {
		if name, ok := strings.CutPrefix(tag, projectTag); ok {
			return name, nil
		}
	}
	projects, err := s.store.Projects(ctx, c.ScopeOf(access.Write))
	for _, tag := range tags {
		if slices.ContainsFunc(projects, func(p memory.Project) bool { return p.Name == tag }) {
			return tag, nil
		}
	}
	return "", err
}
