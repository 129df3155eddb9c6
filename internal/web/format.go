package web

import (
	"fmt"
	"html/template"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/text"
	"github.com/tacit/tacit/internal/web/markdown"
)

func templateFunctions() template.FuncMap {
	return template.FuncMap{
		"asset":     func(name string) string { return "/static/" + name + "?" + assetVersion() },
		"icon":      icon,
		"markdown":  markdown.Render,
		"inline":    inline,
		"opening":   opening,
		"sentence":  sentence,
		"number":    number,
		"count":     count,
		"percent":   func(share float64) string { return strconv.FormatFloat(100*share, 'f', 0, 64) + "%" },
		"ago":       func(t time.Time) template.HTML { return timeTag(t, ago(t, time.Now())) },
		"clock":     func(t time.Time) template.HTML { return timeTag(t, t.Local().Format("15:04")) },
		"seconds":   func(t time.Time) template.HTML { return timeTag(t, t.Local().Format(time.TimeOnly)) },
		"date":      func(t time.Time) template.HTML { return timeTag(t, t.Local().Format("2 Jan 2006, 15:04")) },
		"short":     memory.ShortID,
		"sessionID": memory.ShortSessionID,
		"memory":    memoryPath,
		"text":      func(m memory.Memory) string { _, text := halves(m); return text },
		"session":   sessionPath,
		"moment":    moment,
		"join":      strings.Join,
		"types":     memory.Types,
		"statuses":  memory.Statuses,
		"heading":   func(m memory.Memory) string { heading, _ := headingOf(m); return heading },
		"personal":  func() string { return memory.PersonalProject },
		"writers":   memory.Writers,
		"writer":    writer,
		"hasPrefix": strings.HasPrefix,
		"part":      func(v *visit, item any) part { return part{v, item} },
	}
}

// A part is what a shared piece of template is given: the visit, and its own item.
type part struct {
	*visit
	Item any
}

// Visit lets one shared piece hand the visit on to another.
func (p part) Visit() *visit { return p.visit }

// opening is as much of a text as a list of many shows.
func opening(s string) string {
	const most = 4000
	return text.Clip(s, most)
}

// icon draws a symbol of templates/frame/icons.html, with any further classes.
func icon(name string, classes ...string) template.HTML {
	return template.HTML(`<svg class="` + template.HTMLEscapeString(strings.Join(append(classes, "icon"), " ")) +
		`" aria-hidden="true"><use href="#i-` + template.HTMLEscapeString(name) + `"/></svg>`)
}

// sessionPath escapes an id, which a server's client may choose freely.
func sessionPath(id string) string { return "/sessions/" + url.PathEscape(id) }

func memoryPath(id string) string { return "/memories/" + url.PathEscape(id) }

// inline writes a line of text with its `code` set as code.
func inline(text string) template.HTML { return marked([]recall.Span{{Text: text}}, true) }

// marked writes spans with the matches marked. A passage cut from a longer text only loses its backticks: each may open or close.
func marked(spans []recall.Span, setCode bool) template.HTML {
	ticks := 0
	for _, span := range spans {
		ticks += strings.Count(span.Text, "`")
	}
	var html strings.Builder
	inCode := false
	for _, span := range spans {
		for i, piece := range strings.Split(span.Text, "`") {
			switch {
			case i == 0:
			case inCode:
				html.WriteString("</code>")
				inCode = false
			case setCode && ticks >= 2:
				html.WriteString("<code>")
				inCode, ticks = true, ticks-2
			case setCode:
				html.WriteString("`")
			}
			if piece = template.HTMLEscapeString(piece); span.Match {
				piece = "<mark>" + piece + "</mark>"
			}
			html.WriteString(piece)
		}
	}
	return template.HTML(html.String())
}

// sentence gives a phrase a capital and a full stop.
func sentence(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	if size == 0 {
		return ""
	}
	phrase = string(unicode.ToUpper(first)) + phrase[size:]
	if !strings.HasSuffix(phrase, ".") && !strings.HasSuffix(phrase, "…") {
		phrase += "."
	}
	return phrase
}

// number groups the digits of n, which is not negative.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func count(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return number(n) + " " + plural
}

func timeTag(t time.Time, label string) template.HTML {
	return template.HTML(`<time datetime="` + t.UTC().Format(time.RFC3339) + `" title="` +
		t.Local().Format("Mon 2 Jan 2006, 15:04:05 MST") + `">` + label + "</time>")
}

func ago(t, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(t); {
	case age < -time.Minute, age >= 14*day:
		return t.Local().Format("2 Jan 2006")
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", age/time.Minute)
	case age < day:
		return count(int(age/time.Hour), "hour ago", "hours ago")
	default:
		return count(int(age/day), "day ago", "days ago")
	}
}

// writer says whose words a memory is.
func writer(w memory.Writer) string {
	switch w {
	case memory.ByUser:
		return "written by the user"
	case memory.ByAgent:
		return "written by the agent"
	case memory.ByDistiller:
		return "written by the distiller"
	case memory.ByCommit:
		return "from a commit"
	case memory.ByReply:
		return "from the conversation"
	}
	return string(w)
}

// moment says when a kind of injection happens.
func moment(kind store.InjectionKind) string {
	switch kind {
	case store.InjectedBrief:
		return "At session start"
	case store.InjectedPrompt:
		return "On a prompt"
	case store.InjectedFailure:
		return "On a failure"
	case store.InjectedEdit:
		return "Before an edit"
	}
	return string(kind)
}
