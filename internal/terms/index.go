package terms

import (
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// fieldBreak parts the fields of an indexed document. It is no term.
const fieldBreak = "|"

// A Document is the terms of a memory, each field space-separated and in order.
type Document struct {
	Head   string // of the title and gist
	Body   string // of the content
	Labels string // of the tags and files, and the keys
}

// Index returns the space-separated document by which a memory is found.
// [ParseDocument] reads it back.
func Index(m memory.Memory) string {
	head := m.Gist
	if !strings.Contains(m.Gist, strings.TrimRight(m.Title, ".…")) {
		head = m.Title + "\n" + m.Gist
	}
	labels := strings.Join(m.Tags, " ") + " " + strings.Join(m.Files, " ")
	body := strings.TrimPrefix(strings.TrimPrefix(m.Content, memory.PromptLabel), memory.ReplyLabel)
	body = strings.Replace(body, "\n\n"+memory.ReplyLabel, "\n", 1)

	var document strings.Builder
	document.Grow(len(head) + len(body) + len(labels))
	for i, field := range [...]string{head, body, labels} {
		if i > 0 {
			document.WriteString(fieldBreak + " ")
		}
		for token := range Tokens(field) {
			document.WriteString(token.Term)
			document.WriteByte(' ')
		}
	}
	for _, key := range keys(m) {
		document.WriteString(key + " ")
	}
	return strings.TrimSuffix(document.String(), " ")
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

// ParseDocument splits what [Index] returned into its fields.
func ParseDocument(document string) Document {
	head, rest, _ := strings.Cut(document, fieldBreak)
	body, labels, _ := strings.Cut(rest, fieldBreak)
	return Document{Head: head, Body: body, Labels: labels}
}
