package recall

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
)

// Loaded is what a session has loaded from its agent's own files, which is never injected. A nil one has nothing.
type Loaded struct {
	files func() []agent.TextFile
	// blocks are their paragraphs, list items and table cells.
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
			for _, block := range blocksOf(file.Text) {
				blocks = append(blocks, loadedBlock{block, strings.ToLower(block.Text)})
			}
		}
		return blocks
	})}
}

// blocksOf gives each cell of a table as a paragraph, but for those that their column or their row disowns.
func blocksOf(markdown string) (blocks []text.Block) {
	var columns []string
	for _, block := range text.Blocks(markdown) {
		switch {
		case block.Kind == text.TableHead:
			columns = block.Cells()
		case block.Kind != text.TableRow:
			blocks, columns = append(blocks, block), nil
		case !slices.ContainsFunc(block.Cells(), disowns):
			for i, cell := range block.Cells() {
				if i >= len(columns) || !disowns(columns[i]) {
					blocks = append(blocks, text.Block{Text: cell})
				}
			}
		}
	}
	return blocks
}

const longestLabel = 3 // words

// disowns reports whether s is a label for what does not hold, as in "Bad: …".
func disowns(s string) bool {
	const words = " no not never don dont avoid bad wrong incorrect forbidden old outdated obsolete deprecated formerly previously example "
	label := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) })
	return len(label) <= longestLabel && slices.ContainsFunc(label, func(word string) bool { return strings.Contains(words, " "+word+" ") })
}

// withoutLabel takes off a label such as "IMPORTANT: ". One that sets a condition, as "In tests: " does, is part of the statement.
func withoutLabel(sentence string) string {
	label, rest, labelled := strings.Cut(sentence, ": ")
	words := strings.Fields(strings.ToLower(label))
	if !labelled || len(words) > longestLabel || disowns(label) || len(words) > 1 && text.English.IsStopWord(words[0]) {
		return sentence
	}
	return rest
}

func (l *Loaded) empty() bool { return l == nil || len(l.files()) == 0 }

// Has reports whether the files say each sentence of a memory's gist, have all its lines, or list the very file that it was imported from.
func (l *Loaded) Has(m memory.Memory) bool {
	if l.empty() {
		return false
	}
	if m.SourceKind == memory.SourceAgentMemory && slices.ContainsFunc(l.files(), func(f agent.TextFile) bool { return lists(f, m.SourceRef) }) {
		return true
	}
	if m.Form == memory.FormNote && strings.Contains(m.Content, "\n") && l.hasInOrder(blocksOf(m.Content)) {
		return true
	}
	sentences := text.Sentences(m.Gist)
	return len(sentences) > 0 && !slices.ContainsFunc(sentences, func(s text.Sentence) bool { return !l.says(s.Text) })
}

// hasInOrder finds a note of several lines as it was exported, which its gist has joined into other sentences.
func (l *Loaded) hasInOrder(wanted []text.Block) bool {
	bare := func(s string) string { return text.OneLine(strings.ReplaceAll(s, "`", "")) }
	same := func(a loadedBlock, b text.Block) bool {
		reformatted := b.Kind == text.Code || strings.ContainsAny(b.Text, "\n@") // an export indents, and puts @names in code spans
		return a.Text == b.Text || reformatted && bare(a.Text) == bare(b.Text)
	}
	for blocks := l.blocks(); len(wanted) > 0 && len(blocks) >= len(wanted); blocks = blocks[1:] {
		if slices.EqualFunc(blocks[:len(wanted)], wanted, same) {
			return true
		}
	}
	return false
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
	same := func(said string) bool {
		return strings.EqualFold(said, wanted) || asClaim(wanted).Repeats(asClaim(said))
	}
	for _, block := range l.blocks() {
		if compared == mostCompared || !strings.Contains(block.lower, longest) {
			continue
		}
		compared++
		for _, said := range block.Sentences() {
			plain := text.Plain(said.Text)
			if bare := withoutLabel(plain); same(plain) || bare != plain && same(bare) {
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
