package extract

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/text"
)

// An outcome says whether a turn is kept, as what, and why.
type outcome struct {
	keep      bool
	kind      memory.Type
	trigger   memory.Trigger
	reason    string
	title     string  // empty when the gist's will do
	gist      gist    // empty when the reply's will do
	floor     float64 // the least importance
	essential string  // words of the user's that must survive cutting
}

func kept(kind memory.Type, trigger memory.Trigger, format string, args ...any) outcome {
	return outcome{keep: true, kind: kind, trigger: trigger, reason: fmt.Sprintf(format, args...)}
}

func dropped(format string, args ...any) outcome {
	return outcome{reason: fmt.Sprintf(format, args...)}
}

// The least importance of a memory, by why it was kept.
const (
	importanceAside      = 0.4 // said in passing: mid-turn, or to steer one step
	importanceNoted      = 0.6
	importanceExplicit   = 0.6
	importanceStanding   = 0.75
	importanceRemembered = 0.9
)

const reasonRemembered = "the user asked to remember it"

// importance follows the model's score, and favours what stays true over accounts of work.
func importance(score float64, r outcome) float64 {
	value := 0.1 + 0.72*score*score + 0.05*score
	switch r.trigger {
	case memory.TriggerDecision, memory.TriggerImportant:
		value += 0.03
	case memory.TriggerImplementation, memory.TriggerCode:
		value -= 0.03
	}
	return math.Round(100*max(value, r.floor)) / 100
}

// A turn is an exchange without injected text and markers, parsed and scored.
type turn struct {
	Parsed
	model        Model
	user         string // all that the user typed
	statements   []string
	earlier      string // the plan and the conclusions before the reply
	replyText    string
	language     text.Language // of the reply
	plan         document
	concluded    document
	earlierTexts []document
	messages     []string
	unattended   bool
	typedNotes   func() []Note
	scores       []float64 // of the reply's blocks
	score        float64
}

// languageSample is how many bytes of a reply tell its language.
const languageSample = 1000

func (m Model) read(x memory.Exchange, marker string) *turn {
	t := &turn{model: m, replyText: clean(x.Reply), messages: x.Messages, unattended: x.Unattended}
	t.typedNotes = sync.OnceValue(t.findUserNotes)
	prompt := privacy.WithoutMarker(clean(x.Prompt), marker)
	for _, prose := range x.Statements {
		t.statements = append(t.statements, privacy.WithoutMarker(clean(prose), marker))
	}
	var conclusions []string
	for _, prose := range x.Earlier {
		if prose = clean(prose); strings.Contains(t.replyText, prose) {
			continue
		}
		d := parse(prose)
		t.earlierTexts, conclusions = append(t.earlierTexts, d), append(conclusions, d.conclusions())
	}
	plan, concluded := clean(x.Plan), paragraphs(conclusions...)
	t.user, t.earlier = paragraphs(prompt, paragraphs(t.statements...)), paragraphs(concluded, plan)
	t.Parsed, t.plan, t.concluded = Parse(prompt, t.replyText), parse(plan), parse(concluded)
	t.language = text.Detect(text.HeadBytes(t.replyText, languageSample))
	t.scores = t.Rank(m.Line)
	t.score = sigmoid(m.Keep.Score(t.KeepFeatures(t.scores)))
	return t
}

func clean(text string) string {
	return strings.TrimSpace(withoutInjected(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")))
}

func (t *turn) whole() string { return compose(t.user, paragraphs(t.earlier, t.replyText)) }

// rank scores the blocks of a text other than the reply.
func (t *turn) rank(d *document) []float64 { return Parsed{reply: *d}.Rank(t.model.Line) }

func (t *turn) cause() string {
	if cause := t.reply.cause(); cause != "" {
		return cause
	}
	return t.concluded.cause()
}

// anyGist distils the assistant's words. If they are all filler and a gist is needed anyway, it takes what there is.
func (t *turn) anyGist(needed bool) gist {
	var g gist
	g.distil(&t.reply, t.scores)
	if g.text == "" {
		g.distil(&t.concluded, t.rank(&t.concluded))
	}
	if g.text == "" && needed {
		return verbatim(paragraphs(t.user, t.earlier, t.replyText))
	}
	return g
}

// verbatim makes a gist of a text's opening, whatever it says.
func verbatim(prose string) gist {
	return gist{text: text.Clip(text.OneLine(text.Head(prose, 4*MaxGist)), MaxGist)}
}

// substantive reports whether the reply says something of the work, and does not only acknowledge, ask or hand over.
func (t *turn) substantive() bool {
	const enough = 3
	contentWords := 0
	for i := range t.reply.blocks {
		for _, s := range t.reply.blocks[i].sentences {
			if !s.filler() && (!s.cues.has(cueHandover) || t.reply.size > shortReply) {
				contentWords += s.contentWords
				if contentWords >= enough {
					return true
				}
			}
		}
	}
	return false
}

// remembered keeps a turn at the user's request, and returns its note. A statement of theirs
// is the note, as they typed it. After a task or a question, the best of the reply is.
func (t *turn) remembered(picked []Note) (outcome, []Note) {
	r := kept(memory.TypeContext, memory.TriggerRemember, reasonRemembered)
	r.floor, r.essential = importanceRemembered, t.user
	said, typed := parse(t.user), t.userNotes()
	notes := slices.Concat(typed, picked)
	switch {
	case len(said.blocks) > 0 && (len(typed) > 0 || !t.substantive() && len(t.reply.statements) == 0 || !said.requests()):
		r.gist = t.wholeOrDistilled(&said, t.rank(&said))
		if len(typed) == 0 || said.size <= MaxGist && !said.requests() {
			whole := Note{Text: r.gist.text, Title: r.gist.headline(), Type: t.model.read(memory.Exchange{Reply: t.user}, "").noted().kind, WrittenBy: memory.ByUser}
			if i := slices.IndexFunc(typed, func(n Note) bool { return n.Type == memory.TypeRule }); i >= 0 {
				whole.Type, whole.Personal = memory.TypeRule, typed[i].Personal
			}
			notes = append([]Note{whole}, picked...)
		}
	case len(picked) == 0:
		g := t.anyGist(true)
		notes = []Note{{Text: g.text, Title: g.headline(), Type: memory.TypeContext, WrittenBy: memory.ByReply}}
	}
	for i := range notes {
		if i == 0 || notes[i].WrittenBy == memory.ByUser {
			notes[i].Trigger, notes[i].Importance, notes[i].Reason = r.trigger, importanceRemembered, r.reason
		}
	}
	return r, slices.DeleteFunc(notes, func(n Note) bool { return n.Text == "" })
}

// requests reports whether a prompt asks for something, and is no statement.
func (d *document) requests() bool {
	if countContentWords(d.words()) < 2 { // "Settle it." states nothing
		return true
	}
	first := d.blocks[0].sentences[0]
	return first.asks() || first.ordersWork()
}

// ordersWork reports whether the sentence opens as a request does.
func (s sentence) ordersWork() bool {
	const verbs = "please/can/could/why/what/how/add/fix/implement/write/create/make/build/refactor/find/explain/check/update/change/remove/" +
		"delete/revert/install/rename/move/summarise/summarize/run/review/investigate/debug/set/show/tell/give/look/bitte/kannst/warum/wie/baue/implementiere/erklaere/behebe/pruefe"
	return len(s.words) > 0 && oneOf(s.words[0], verbs)
}

// noted describes a note, which is kept without judging.
func (t *turn) noted() outcome {
	r := outcome{kind: memory.TypeContext, gist: t.wholeOrDistilled(&t.reply, t.scores)}
	if statements := t.reply.statements; len(statements) > 0 && t.reply.size <= shortReply {
		r.trigger = statements[0].trigger
	} else if t.worthKeeping() {
		r.trigger = t.kindOf(r.gist.text, t.model.Kind)
	}
	r.kind = typeOf(r.trigger)
	return r
}

// wholeOrDistilled keeps a text's own order and every sentence of it, if they fit a gist.
func (t *turn) wholeOrDistilled(d *document, scores []float64) gist {
	var g gist
	if len(d.blocks) > 1 && d.blocks[0].form == formHeading && !d.blocks[0].sentences[0].filler() {
		g.title = d.blocks[0].text
	}
	if d.size > MaxGist {
		g.distil(d, scores)
		return g
	}
	for i, p := range d.blocks {
		switch {
		case p.codeBelow != "":
			g.add(strings.TrimSpace(p.text + p.codeBelow))
		case i == len(d.blocks)-1 || strings.HasSuffix(p.text, ":"):
			g.add(p.text)
		default:
			g.add(withFullStop(p.text))
		}
	}
	return g
}
