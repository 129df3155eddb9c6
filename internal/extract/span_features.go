package extract

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// Spans returns all that could be a note of a turn in the agent's words, each described for [Model.Note].
func (m Model) Spans(x memory.Exchange) []Span { return m.read(x, "").spans() }

func (t *turn) spans() []Span {
	spans := t.reply.spans(FromReply)
	for i := range t.earlierTexts {
		spans = append(spans, t.earlierTexts[i].spans(FromEarlier)...)
	}
	spans = append(spans, t.plan.spans(FromPlan)...)
	for _, message := range t.messages {
		spans = append(spans, messageSpans(message)...)
	}
	if t.reply.disowns() { // any order in the turn may be the one that the agent refused
		spans = slices.DeleteFunc(spans, func(s Span) bool { return s.all.orders() })
	}
	asked := map[string]bool{}
	for _, topic := range topics(text.HeadBytes(t.user, maxRead)) {
		asked[topic] = true
	}
	for i := range spans {
		spans[i].Features = t.describe(spans[i], asked)
	}
	return spans
}

func (t *turn) describe(s Span, asked map[string]bool) []Feature {
	f := make(features, 0, 64)
	f.add("is", "span", 1)
	f.add("from", string(s.Origin), 1)
	f.flag("subject", s.title != "")
	f.spanWording(s)
	f.spanSetting(s)
	if s.Origin == FromReply {
		f.add("line", "score", t.scores[s.block]/2)
		f.add("line", "behind", (t.scores[s.block]-slices.Max(t.scores))/2)
		f.flag("whole-reply", len(s.Text) > t.reply.size*2/3)
		if t.reply.size <= MaxGist {
			f.flag("short-reply", true)
			f.cues("short", s.all.cues)
			f.count("short-content", s.all.contentWords)
			f.add("short", "argues", 2*float64(min(1, bits.OnesCount64(uint64(s.all.cues&(givesReason|1<<cueDecided|1<<cueChoice|1<<cueRule|1<<cueDiscovery))))))
		}
	}
	if s.Origin == FromReply || s.Origin == FromEarlier {
		f.add("share", "keep", 2*t.score)
	}
	f.flag("answer", slices.ContainsFunc(t.prompt.blocks, func(b block) bool { return b.asks() }))
	shared := 0
	for _, topic := range topics(s.Text) {
		if asked[topic] {
			shared++
		}
	}
	f.count("asked", shared)
	return f
}

// spanWording describes a span by itself: whether it gives a reason, names its subject and is a whole sentence.
func (f *features) spanWording(s Span) {
	words, said := s.all.words, s.all.cues
	names, pauses := occurrences(words, name), occurrences(words, pause)
	f.flag("pair", s.to-s.from > 1)
	f.count("characters", len(s.Text))
	f.add("share", "length", float64(len(s.Text))/150)
	f.count("content", s.all.contentWords)
	f.count("names", names)
	f.flag("nameless", names == 0)
	f.count("capitals", capitals(s.Text))
	f.count("numbers", occurrences(words, number))
	f.count("clauses", pauses)
	f.add("share", "grammar", 3*float64(len(words)-pauses-s.all.contentWords)/float64(len(words)+2))
	f.count("pointers", countOf(words, "this/these/those/here/it/they/them"))
	f.flag("early-pointer", countOf(words[:min(len(words), 6)], "this/these/those/here/it/they/them") > 0)
	f.flag("early-name", slices.Contains(words[:min(len(words), 4)], name))
	f.flag("lower-case", startsLower(s.Text))
	f.flag("arrow", strings.Contains(s.Text, "→"))
	f.flag("dash", strings.Contains(s.Text, " — ") || strings.Contains(s.Text, " - "))
	f.flag("line-number", hasLineNumber(s.Text))
	f.flag("flag", strings.Contains(s.Text, " --") || strings.Contains(s.Text, "`--"))
	f.flag("test-name", strings.Contains(s.Text, "Test") || strings.Contains(s.Text, "_test") || strings.Contains(s.Text, "test_"))
	f.flag("past-opening", isPastTense(words[0]))
	f.cues("cue", said)
	f.count("reasoning", bits.OnesCount64(uint64(said&reasoning)))
	f.count("reasons", bits.OnesCount64(uint64(said&givesReason)))
	f.flag("tentative", said&tentative != 0)
	f.flag("transient", s.Origin != FromMessage && isTransient(words))
	f.flag("reference", hasReference(s.Text))
	f.talk(words)
	f.add(GroupOpener, words[0], 1)
	f.words(GroupWord, slices.Clone(words))
}

// isTransient reports whether words tell of the moment or of what may be: "is failing", "currently", "would make".
func isTransient(words []string) bool {
	for i, word := range words {
		progressive := i > 0 && strings.HasSuffix(word, "ing") && countOf(words[max(0, i-2):i], "is/are/isn't/aren't") > 0
		if progressive || oneOf(word, "will/would/could/current/currently/my") || i > 0 && words[i-1] == "i" && oneOf(word, "need/can/can't") {
			return true
		}
	}
	return false
}

// givesReason are the cues by which a sentence says why.
const givesReason cueSet = 1<<cueBecause | 1<<cueConsequence | 1<<cueContrast | 1<<cuePurpose | 1<<cueRootCause

// spanSetting describes where a span stands.
func (f *features) spanSetting(s Span) {
	d, b := s.doc, &s.doc.blocks[s.block]
	f.add("form", string(b.form), 1)
	f.flag("labelled", b.labelled && s.from == 0)
	f.flag("ticked", b.ticked)
	f.flag("opens-block", s.from == 0)
	f.flag("full-stop", text.EndsSentence(b.sentences[s.to-1].text))
	f.flag("with-code", b.leadsIn() && s.to == len(b.sentences))
	f.flag("carried-on", s.to < len(b.sentences) && b.sentences[s.to].explains())
	f.flag("second-explains", s.to-s.from > 1 && b.sentences[s.to-1].explains())
	f.flag("statement", slices.ContainsFunc(d.statements, func(st statement) bool { return st.block == s.block && s.from <= st.sentence && st.sentence < s.to }))
	f.add("share", "position", float64(s.block)/float64(len(d.blocks)))
	f.add("log", "blocks", math.Log(float64(len(d.blocks))))
	f.flag("block-asks", b.asks())
	if b.parent >= 0 {
		f.cues("under", d.blocks[b.parent].cues)
	}
	f.cues("text", d.cues&(1<<cueOffer|1<<cueProposal|1<<cueAccomplished|1<<cueRootCause|1<<cueApproval|1<<cueOpinion|1<<cueStatus))
}

func countOf(words []string, choices string) (n int) {
	for _, word := range words {
		if oneOf(word, choices) {
			n++
		}
	}
	return n
}

// capitals counts the capitalised words inside a text, which are mostly the names of tools and products.
func capitals(prose string) (n int) {
	for i := 2; i < len(prose); i++ {
		if prose[i-1] == ' ' && prose[i-2] != '.' && prose[i-2] != ':' && 'A' <= prose[i] && prose[i] <= 'Z' && !strings.HasPrefix(prose[i:], "I ") {
			n++
		}
	}
	return n
}

// NoteTypes are the types that [Model.NoteType] chooses among.
func NoteTypes() []memory.Type {
	return []memory.Type{memory.TypeContext, memory.TypeDecision, memory.TypeError, memory.TypeLearning}
}
