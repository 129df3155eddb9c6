package remote

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
)

// MCP Memory Service's hybrid and Cloudflare backends store a long text as several memories, and
// answer with the first. The others can be found only in its list, by the hash of the whole text.
//
// So a copy's reference has two forms. One that starts with allHashes lists all that there is to
// delete. A bare hash is of the whole text or of a first chunk, and the server has to be asked.
const allHashes = "="

// splitChars is the length above which those backends split, unless they are set otherwise.
const splitChars = 800

// A storedText is one of the server's memories.
type storedText struct {
	Hash     string `json:"content_hash"`
	Metadata struct {
		Whole  string `json:"original_hash"` // set on a chunk
		Chunks int    `json:"total_chunks"`
	}
}

// refOf returns the reference to a text that was just stored. Its chunks are the newest memories now, and so are quick to find.
func (s mcpMemory) refOf(ctx context.Context, answer mcpMemoryAnswer) string {
	first := answer.Memory.Metadata
	if first.Whole == "" {
		return allHashes + answer.Hash
	}
	hashes, err := s.findChunks(ctx, first.Whole, first.Chunks)
	if err != nil || !slices.Contains(hashes, answer.Hash) {
		return answer.Hash // they are looked for again when they are to be deleted
	}
	return allHashes + strings.Join(hashes, " ")
}

// unansweredRef returns the reference to a text that the server may have stored.
func unansweredRef(content string) string {
	if utf8.RuneCountInString(content) > splitChars {
		return memory.ContentHash(content)
	}
	return allHashes + memory.ContentHash(content)
}

// hashesOf returns the hashes of all that the server holds for a reference, a bare reference's own first.
func (s mcpMemory) hashesOf(ctx context.Context, ref string) ([]string, error) {
	if list, complete := strings.CutPrefix(ref, allHashes); complete {
		return strings.Fields(list), nil
	}
	var stored storedText
	err := s.client.call(ctx, http.MethodGet, memoryPath(ref), nil, &stored)
	switch {
	case statusOf(err) == http.StatusNotFound: // a text that was split is not stored under its own hash
		stored.Metadata.Whole = ref
	case err != nil || stored.Metadata.Whole == "":
		return []string{ref}, err
	}
	chunks, err := s.findChunks(ctx, stored.Metadata.Whole, stored.Metadata.Chunks)
	return append([]string{ref}, slices.DeleteFunc(chunks, func(hash string) bool { return hash == ref })...), err
}

// findChunks reads the server's list, newest first, for the chunks of a text. A count of 0 is unknown.
func (s mcpMemory) findChunks(ctx context.Context, whole string, count int) ([]string, error) {
	const pageSize = 50
	var hashes []string
	for number := 1; ; number++ {
		var page struct {
			Memories []storedText
			More     bool `json:"has_more"`
		}
		if err := s.client.call(ctx, http.MethodGet, fmt.Sprintf("/api/memories?page=%d&page_size=%d", number, pageSize), nil, &page); err != nil {
			return nil, err
		}
		before := len(hashes)
		for _, stored := range page.Memories {
			if stored.Metadata.Whole == whole && !slices.Contains(hashes, stored.Hash) {
				hashes, count = append(hashes, stored.Hash), stored.Metadata.Chunks
			}
		}
		// A chunk that the server already had is never stored. The others were stored together, so a page without any is past them.
		if !page.More || len(page.Memories) == 0 || len(hashes) > 0 && (len(hashes) >= count || len(hashes) == before) {
			return hashes, nil
		}
	}
}
