package extract

import (
	"fmt"
	"math"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// A ruling says whether a turn is kept, as what, and why.
type ruling struct {
	keep      bool
	kind      memory.Type
	trigger   memory.Trigger
	reason    string
	gist      gist    // empty when the reply's will do
	floor     float64 // the least importance
	essential string  // words of the user's that must survive cutting
}

func kept(kind memory.Type, trigger memory.Trigger, format string, args ...any) ruling {
	return ruling{keep: true, kind: kind, trigger: trigger, reason: fmt.Sprintf(format, args...)}
}

func dropped(format string, args ...any) ruling { return ruling{reason: fmt.Sprintf(format, args...)} }

// The least importance of a memory, by what vouches for it.
const (
	importanceAside      = 0.4 // said in passing: mid-turn, or to steer one step
	importanceNoted      = 0.6
	importanceExplicit   = 0.6
	importanceStanding   = 0.75
	importanceRemembered = 0.9
)

// importance follows the model's score, and favours what stays true over accounts of work.
func importance(score float64, r ruling) float64 {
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
	Reading
	model      Model
	user       string // all that the user typed
	statements []string
	earlier    string // the plan and the conclusions before the reply
	replyText  string
	plan       document
	concluded  document
	scores     []float64 // of the reply's passages
	score      float64
}

func (m Model) read(x memory.Exchange, marker string) *turn {
	t := &turn{model: m, replyText: clean(x.Reply)}
	prompt := withoutMarker(clean(x.Prompt), marker)
	for _, text := range x.Statements {
		t.statements = append(t.statements, withoutMarker(clean(text), marker))
	}
	var conclusions []string
	for _, text := range x.Earlier {
		if text = clean(text); !strings.Contains(t.replyText, text) {
			conclusions = append(conclusions, text)
		}
	}
	plan, concluded := clean(x.Plan), paragraphs(conclusions...)
	t.user, t.earlier = paragraphs(prompt, paragraphs(t.statements...)), paragraphs(concluded, plan)
	t.Reading, t.plan, t.concluded = Read(prompt, t.replyText), parse(plan), parse(concluded)
	t.scores = t.Rank(m.Line)
	t.score = 1 / (1 + math.Exp(-m.Keep.Score(t.KeepFeatures(t.scores))))
	return t
}

func clean(text string) string {
	return strings.TrimSpace(withoutInjected(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")))
}

func (t *turn) whole() string { return compose(t.user, paragraphs(t.earlier, t.replyText)) }

// rank scores the passages of a text other than the reply.
func (t *turn) rank(d *document) []float64 { return Reading{reply: *d}.Rank(t.model.Line) }

func (t *turn) cause() string {
	if cause := t.reply.cause(); cause != "" {
		return cause
	}
	return t.concluded.cause()
}

// anyGist distils the assistant's words. If they are all filler and a gist is needed anyway, it takes what there is.
func (t *turn) anyGist(needed bool) gist {
	var g gist
	if g.distil(&t.reply, t.scores); g.text == "" {
		g.distil(&t.concluded, t.rank(&t.concluded))
	}
	if g.text == "" && needed {
		return verbatim(paragraphs(t.user, t.earlier, t.replyText))
	}
	return g
}

// verbatim makes a gist of a text's opening, whatever it says.
func verbatim(text string) gist {
	return gist{text: clip(strings.Join(strings.Fields(strings.Map(printable, prefix(text, 4*MaxGist))), " "), MaxGist)}
}

// substantive reports whether the reply says something of the work, and does not only acknowledge, ask or hand over.
func (t *turn) substantive() bool {
	const enough = 3
	substance := 0
	for i := range t.reply.passages {
		for _, s := range t.reply.passages[i].sentences {
			if !s.filler() && (!s.cues.has(cueHandover) || t.reply.size > shortReply) {
				if substance += s.substance; substance >= enough {
					return true
				}
			}
		}
	}
	return false
}

// remembered keeps a turn at the user's request. A statement of theirs is the gist; after a task or a question, the reply is.
func (t *turn) remembered() ruling {
	r := kept(memory.TypeContext, memory.TriggerRemember, "the user asked to remember it")
	r.floor, r.essential = importanceRemembered, t.user
	said := parse(t.user)
	if len(instructionsIn(&t.prompt, t.statements)) > 0 || !t.substantive() && len(t.reply.statements) == 0 || !said.requests() {
		r.gist = t.whollyOrDistilled(&said, t.rank(&said))
		if t.worthKeeping() {
			r.gist.distil(&t.reply, t.scores)
		}
	}
	return r
}

// requests reports whether a prompt asks for something, and is no statement.
func (d *document) requests() bool {
	if substanceOf(d.words()) < 2 { // "Settle it." states nothing
		return true
	}
	const verbs = "please/can/could/why/what/how/add/fix/implement/write/create/make/build/refactor/find/explain/check/update/change/remove/" +
		"run/review/investigate/debug/set/show/tell/look/bitte/kannst/warum/wie/baue/implementiere/erklaere/behebe/pruefe"
	first := d.passages[0].sentences[0]
	return first.asks() || len(first.words) > 0 && oneOf(first.words[0], verbs)
}

// noted describes a text that somebody wrote to be kept.
func (t *turn) noted() ruling {
	r := ruling{kind: memory.TypeContext, gist: t.whollyOrDistilled(&t.reply, t.scores)}
	if statements := t.reply.statements; len(statements) > 0 && t.reply.size <= shortReply {
		r.trigger = statements[0].trigger
	} else if t.worthKeeping() {
		r.trigger = t.kindOf(r.gist.text, t.model.Kind)
	}
	r.kind = typeOf(r.trigger)
	return r
}

// whollyOrDistilled keeps a text's own order and every sentence of it, if they fit a gist.
func (t *turn) whollyOrDistilled(d *document, scores []float64) gist {
	var g gist
	if len(d.passages) > 1 && d.passages[0].form == formHeading && !d.passages[0].sentences[0].filler() {
		g.title = d.passages[0].text
	}
	if d.size > MaxGist {
		g.distil(d, scores)
		return g
	}
	for i, p := range d.passages {
		switch {
		case p.code != "":
			g.add(p.text + " `" + p.code + "`")
		case i == len(d.passages)-1 || strings.HasSuffix(p.text, ":"):
			g.add(p.text)
		default:
			g.add(closed(p.text))
		}
	}
	return g
}
