package search

import (
	"hash/fnv"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// fieldBreak parts the three fields of a document: title and gist, content, and labels. It is no term.
const fieldBreak = "|"

// Index returns the space-separated document by which a memory is found. [Terms] reads it back.
func Index(m memory.Memory) string {
	head := m.Gist
	if !strings.Contains(m.Gist, strings.TrimRight(m.Title, ".…")) {
		head = m.Title + "\n" + m.Gist
	}
	labels := strings.Join(slices.Concat(ownTags(m), m.Files), " ")
	body := strings.TrimPrefix(strings.TrimPrefix(m.Content, memory.PromptLabel), memory.ReplyLabel)
	body = strings.Replace(body, "\n\n"+memory.ReplyLabel, "\n", 1)

	if len(m.Cues) > 0 {
		body += "\n" + strings.Join(m.Cues, "\n")
	}

	terms, keys := make([]string, 0, (len(head)+len(body))/8), keys(m)
	language := text.Unknown
	for i, field := range [...]string{head, body, labels} {
		if i > 0 {
			terms = append(terms, fieldBreak)
		}
		for token := range Tokens(field, language) {
			terms, language = append(terms, token.Term), token.Language
			if token.Stem == "" {
				continue
			}
			terms = append(terms, token.Stem)
			if key := LanguageKey(language); !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return strings.Join(append(terms, keys...), " ")
}

// ownTags leaves out the tags that capture gives every memory, which say nothing of its subject:
// its own two, the type, the trigger, and after those the project.
func ownTags(m memory.Memory) []string {
	if !slices.Contains(m.Tags, "auto-captured") {
		return m.Tags
	}
	tags := slices.DeleteFunc(slices.Clone(m.Tags), func(tag string) bool {
		_, noType := memory.ParseType(tag)
		_, noTrigger := memory.ParseTrigger(tag)
		return tag == "auto-captured" || tag == "smart-ingest" || noType == nil || noTrigger == nil
	})
	if len(tags) > 0 && slices.Contains(m.Tags, "smart-ingest") {
		return tags[1:]
	}
	return tags
}

// keys are the terms by which a memory is found by its date, for a failure or before an edit.
func keys(m memory.Memory) []string {
	keys := dateKeys(m.CreatedAt)
	if m.Signature != "" {
		keys = append(keys, SignatureKey(m.Signature))
	}
	if m.Type == memory.TypeDecision || m.Type == memory.TypePitfall || m.Trigger == memory.TriggerImportant {
		for _, file := range append(FileNames(m.Title+" "+m.Gist), m.Files...) {
			keys = append(keys, FileKey(file))
		}
	}
	return keys
}

// SignatureKey is the term of the memories about an error with this signature. No text gives it.
func SignatureKey(signature string) string { return key("#", signature) }

// FileKey is the term of the decisions, constraints and pitfalls that touched or name exactly this file. No text gives it.
func FileKey(file string) string { return key("+", strings.ToLower(file)) }

func key(kind, value string) string {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(value))
	return kind + strconv.FormatUint(sum.Sum64(), 36)
}

// Terms yields the terms of a document, with repeats.
func Terms(document string) iter.Seq[string] {
	return strings.FieldsFuncSeq(document, func(r rune) bool { return r == ' ' || r == rune(fieldBreak[0]) })
}

// Size is the length of a document for ranking: its bytes, without the stems that double each word of another language.
func Size(document string) int {
	size := len(document)
	for term := range strings.SplitSeq(document, " ") {
		if isStem(term) {
			size -= len(term) + 1
		}
	}
	return size
}
