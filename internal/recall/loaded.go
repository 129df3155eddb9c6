package recall

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// Loaded is what a session has loaded from its agent's own files, which is never injected. A nil one has nothing.
type Loaded struct {
	files func() []agent.TextFile
	// blocks are their paragraphs and list items.
	blocks func() []loadedBlock
}

type loadedBlock struct {
	text.Block
	lower string
}

// NewLoaded calls read only once there is a memory to compare, which for most hooks there is not.
func NewLoaded(read func() []agent.TextFile) *Loaded {
	files := sync.OnceValue(read)
	return &Loaded{files: files, blocks: sync.OnceValue(func() (blocks []loadedBlock) {
		for _, file := range files() {
			for _, block := range text.Blocks(file.Text) {
				blocks = append(blocks, loadedBlock{block, strings.ToLower(block.Text)})
			}
		}
		return blocks
	})}
}

func (l *Loaded) empty() bool { return l == nil || len(l.files()) == 0 }

// Has reports whether the files say each sentence of a memory's gist, or list the very file that it was imported from.
func (l *Loaded) Has(m memory.Memory) bool {
	if l.empty() {
		return false
	}
	if m.SourceKind == memory.SourceAgentMemory && slices.ContainsFunc(l.files(), func(f agent.TextFile) bool { return lists(f, m.SourceRef) }) {
		return true
	}
	sentences := text.Sentences(m.Gist)
	return len(sentences) > 0 && !slices.ContainsFunc(sentences, func(s text.Sentence) bool { return !l.says(s.Text) })
}

// lists reports whether a file is, or is the index of, the one that a source names.
func lists(file agent.TextFile, sourceRef string) bool {
	name := path.Base(sourceRef)
	return sourceRef == memory.AgentMemoryRef(filepath.Dir(file.Path), name) && (filepath.Base(file.Path) == name || strings.Contains(file.Text, name))
}

// says wants the same statement, and not only the same words: "use npm, not pnpm" is news to a file that says the opposite.
func (l *Loaded) says(sentence string) bool {
	longest := ""
	for word := range strings.FieldsFuncSeq(strings.ToLower(sentence), func(r rune) bool { return !text.IsWordRune(r) }) {
		if len(word) > len(longest) && !text.English.IsStopWord(word) {
			longest = word
		}
	}
	const mostCompared = 40
	compared, wanted := 0, text.Plain(sentence)
	for _, block := range l.blocks() {
		if compared == mostCompared || !strings.Contains(block.lower, longest) {
			continue
		}
		compared++
		for _, said := range block.Sentences() {
			plain := text.Plain(said.Text)
			if strings.EqualFold(plain, wanted) || asClaim(wanted).Repeats(asClaim(plain)) {
				return true
			}
		}
	}
	return false
}

func asClaim(sentence string) claim.Claim {
	return claim.Read(memory.Memory{Gist: sentence, Content: sentence})
}

// notLoaded returns the best count of what fetch ranks, without what the session has loaded, so that this takes up no place in a brief.
func (s Service) notLoaded(ctx context.Context, scene Scene, count int, fetch func(count int) ([]store.Candidate, error)) ([]store.Candidate, error) {
	const mostFetched = 200
	for fetched := count; ; fetched *= 4 {
		candidates, err := fetch(fetched)
		if err != nil || len(candidates) == 0 || scene.Loaded.empty() {
			return candidates, err
		}
		nums := make([]int64, len(candidates))
		for i, c := range candidates {
			nums[i] = c.Num
		}
		whole, err := s.Store.Numbered(ctx, nums)
		candidates = slices.DeleteFunc(candidates, func(c store.Candidate) bool { return scene.Loaded.Has(whole[c.Num]) })
		if err != nil || len(candidates) >= count || len(nums) < fetched || fetched >= mostFetched {
			return first(candidates, count), err
		}
	}
}
