// Package markdown renders text that nobody vouches for as HTML that can do nothing.
//
// Every tag in the result is written by this package. HTML in the text is shown as it
// was typed, an image is only named, and a link is one only if it leads to the web.
//
// It uses goldmark's parser alone: its renderer and extensions do work at start-up, which every hook would pay for.
package markdown

import (
	"bytes"
	"html/template"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// MaxBytes is the size past which a text is shown plain, because some constructs take quadratic time to parse.
const MaxBytes = 32 << 10

var commonMark = sync.OnceValue(func() parser.Parser { return parser.New() })

// Render turns CommonMark, with pipe tables, into HTML.
func Render(text string) template.HTML {
	w := writer{out: &strings.Builder{}, source: []byte(text)}
	if len(text) > MaxBytes {
		w.element(`<pre class="plain">`, text, "</pre>")
	} else {
		w.children(commonMark().Parse(w.source))
	}
	return template.HTML(w.out.String())
}

type writer struct {
	out    *strings.Builder
	source []byte
}

func (w writer) text(s string) { w.out.WriteString(template.HTMLEscapeString(s)) }

func (w writer) element(open, text, end string) {
	w.out.WriteString(open)
	w.text(text)
	w.out.WriteString(end)
}

func (w writer) wrap(open string, parent ast.Node, end string) {
	w.out.WriteString(open)
	w.children(parent)
	w.out.WriteString(end)
}

func (w writer) children(parent ast.Node) {
	for child := range parent.Children() {
		w.node(child)
	}
}

func (w writer) node(node ast.Node) {
	switch n := node.(type) {
	case *ast.Paragraph:
		if !w.table(n) {
			w.wrap("<p>", n, "</p>")
		}
	case *ast.Heading:
		level := strconv.Itoa(min(n.Level+1, 6)) // the page has the only h1
		w.wrap("<h"+level+">", n, "</h"+level+">")
	case *ast.Blockquote:
		w.wrap("<blockquote>", n, "</blockquote>")
	case *ast.List:
		if n.IsOrdered() {
			w.wrap(`<ol start="`+strconv.Itoa(n.Start)+`">`, n, "</ol>")
		} else {
			w.wrap("<ul>", n, "</ul>")
		}
	case *ast.ListItem:
		w.wrap("<li>", n, "</li>")
	case *ast.ThematicBreak:
		w.out.WriteString("<hr>")
	case *ast.CodeBlock:
		w.element("<pre><code>", string(n.Value.Bytes(w.source)), "</code></pre>")
	case *ast.HTMLBlock:
		w.element("<pre><code>", string(n.Value.Bytes(w.source)), "</code></pre>")
	case *ast.LinkReferenceDefinition:
	default:
		w.inline(node)
	}
}

func (w writer) inline(node ast.Node) {
	switch n := node.(type) {
	case *ast.Text:
		w.text(n.Value.Value(w.source))
		if n.SoftLineBreak() || n.HardLineBreak() { // in a conversation, a new line is meant
			w.out.WriteString("<br>")
		}
	case *ast.CodeSpan:
		w.element("<code>", n.Value.Value(w.source), "</code>")
	case *ast.RawHTML:
		w.text(n.Value.Value(w.source))
	case *ast.Emphasis:
		w.wrap("<em>", n, "</em>")
	case *ast.Strong:
		if bytes.HasPrefix(w.source[max(n.Pos(), 0):], []byte("__")) { // far more often Python's __init__ than bold
			w.wrap("__", n, "__")
		} else {
			w.wrap("<strong>", n, "</strong>")
		}
	case *ast.Link:
		w.link(n.Destination.Value(w.source), func() { w.children(n) })
	case *ast.AutoLink:
		w.link(n.Destination.Value(w.source), func() { w.text(n.Label.Value(w.source)) })
	case *ast.Image:
		w.wrap(`<span class="aside">[image: `, n, "]</span>")
		w.target(n.Destination.Value(w.source))
	default:
		w.children(node)
	}
}

func (w writer) link(destination string, label func()) {
	target, err := url.Parse(destination)
	if err != nil || target.Scheme != "https" && target.Scheme != "http" || target.Host == "" {
		label()
		w.target(destination)
		return
	}
	address := template.HTMLEscapeString(target.String())
	w.out.WriteString(`<a href="` + address + `" title="` + address + `" rel="noreferrer nofollow">`)
	label()
	w.out.WriteString("</a>")
}

// target shows an address that will not be followed.
func (w writer) target(destination string) {
	if destination != "" {
		w.element(` <span class="aside">(`, destination, ")</span>")
	}
}
