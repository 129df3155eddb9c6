package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

const vocabularySize = 50_000

// commonWords head the vocabulary, so that the most frequent terms are as unselective as real ones.
const commonWords = `test file error change function code build value type request config user data check server
	handler update return method call version package path module query database client field response cache token
	session index table schema job queue worker timeout retry import command option event message state context lock
	thread buffer parser route header migration column deploy branch commit release limit memory socket stream page`

// A writer makes up a project's prose. Its words follow Zipf's law, and the same seed gives the same text.
type writer struct {
	random *rand.Rand
	zipf   *rand.Zipf
	common []string
}

func newWriter(seed uint64) *writer {
	random := rand.New(rand.NewPCG(seed, 0))
	return &writer{random, rand.NewZipf(random, 1.1, 8, vocabularySize), strings.Fields(commonWords)}
}

func (w *writer) pick(choices ...string) string { return choices[w.random.IntN(len(choices))] }

func (w *writer) word() string {
	rank := int(w.zipf.Uint64())
	if rank < len(w.common) {
		return w.common[rank]
	}
	const consonants, vowels = "bdfgklmnprtvz", "aeiou"
	var word []byte
	for ; rank > 0; rank /= len(consonants) * len(vowels) {
		word = append(word, consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)])
	}
	return string(word) + "k"
}

// fill replaces each * with a word, and each @ with an identifier.
func (w *writer) fill(template string) string {
	var text strings.Builder
	for _, c := range template {
		switch c {
		case '*':
			text.WriteString(w.word())
		case '@':
			second := w.word()
			text.WriteString("`" + w.word() + strings.ToUpper(second[:1]) + second[1:] + "`")
		default:
			text.WriteRune(c)
		}
	}
	return text.String()
}

func (w *writer) file() string {
	return fmt.Sprintf("%s/%s.go", w.common[w.random.IntN(20)], w.common[w.random.IntN(len(w.common))])
}

func (w *writer) conclusion() string {
	return w.fill(w.pick(
		"We decided to use * * for the * *, because the * must * before each * *.",
		"The root cause was that @ dropped the * * when the * * had no *.",
		"It turns out that the * * only works with a * *, since @ keeps the * in *."))
}

func (w *writer) details(sentences int) string {
	var text []string
	for range sentences {
		text = append(text, w.fill(w.pick(
			"The * now goes through @, which checks the * and the * *.",
			"Each * * is written to the * after the * has been read.",
			"I also changed how the * * handles a * that has no * *.")))
	}
	return strings.Join(text, " ")
}

// prompt has 40 words, the first of them given.
func (w *writer) prompt(opening string) string {
	return strings.Join(strings.Fields(opening + " " + w.details(4))[:40], " ")
}

// numberedMemory is the same for the same number, so that a prompt can ask about any stored one.
// Half are notes, and half kept turns.
func numberedMemory(n int, project memory.Project, at time.Time) memory.Memory {
	w := newWriter(uint64(n))
	gist := w.conclusion()
	m := memory.Memory{
		ID: memory.DeriveID("bench", fmt.Sprint(n)), ProjectID: project.ID, Project: project.Name, Status: memory.StatusActive, Trigger: memory.TriggerMarker,
		Type:  memory.Type(w.pick("decision", "error", "learning", "context")),
		Title: gist[:min(len(gist), 70)], Gist: gist,
		Content: memory.PromptLabel + w.details(1) + "\n\n" + memory.ReplyLabel + gist + " " + w.details(2+w.random.IntN(12)),
		Tags:    []string{"auto-captured", project.Name}, Files: []string{w.file()}, Branch: "main", Importance: 0.2 + 0.7*w.random.Float64(),
		SourceKind: memory.SourceClaudeCode, SourceRef: memory.DeriveID("session", fmt.Sprint(n/5)), Origin: memory.OriginImport,
		CreatedAt: at, UpdatedAt: at, Form: memory.FormTurn, WrittenBy: memory.ByReply,
	}
	if n%2 == 0 {
		m.Form, m.Content = memory.FormNote, gist
	}
	return m
}
