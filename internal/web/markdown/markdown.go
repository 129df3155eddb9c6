// Package markdown renders text that nobody vouches for as HTML that can do nothing.
//
// HTML in the text is shown as it was typed, an image is only named, and a link is one only if it leads to the web.
package markdown

import (
	"bytes"
	"html/template"
	"io"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	tables "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"
)

// MaxBytes is the size past which a text is shown plain, because some constructs take quadratic time to parse.
const MaxBytes = 32 << 10

var goldmark = sync.OnceValues(func() (parser.Parser, html.Renderer) {
	options := []html.Option{
		html.WithHardWraps(), // in a conversation, a new line is meant
		html.WithExtensions(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignNone))),
	}
	for _, kind := range []ast.NodeKind{
		ast.KindHeading, ast.KindHTMLBlock, ast.KindRawHTML, ast.KindStrong, ast.KindLink, ast.KindAutoLink, ast.KindImage, tables.KindTable,
	} {
		options = append(options, html.WithNodeRendererDecorator(kind, overriding))
	}
	return newParser(), html.New(options...)
})

// Render turns CommonMark, with pipe tables, into HTML.
func Render(text string) template.HTML {
	var out strings.Builder
	parser, renderer := goldmark()
	if source := []byte(text); len(text) > MaxBytes || renderer.Render(&out, source, parser.Parse(source)) != nil {
		return template.HTML(`<pre class="plain">` + escape(text) + "</pre>")
	}
	return template.HTML(out.String())
}

func escape(s string) string { return template.HTMLEscapeString(s) }

// overriding writes a node as markup says, or else as goldmark does.
func overriding(standard html.NodeRenderer) html.NodeRenderer {
	return html.NodeRendererFunc(func(w io.Writer, source []byte, node ast.Node, entering bool, c renderer.Context) (ast.WalkStatus, error) {
		before, after, ok := markup(node, source)
		if !ok {
			return standard.Render(w, source, node, entering, c)
		}
		if !entering {
			before = after
		}
		_, err := io.WriteString(w, before)
		return ast.WalkContinue, err
	})
}

// markup returns what goes before and after a node's children, where goldmark's own HTML will not do.
func markup(node ast.Node, source []byte) (before, after string, ok bool) {
	switch n := node.(type) {
	case *ast.Heading:
		level := strconv.Itoa(min(n.Level+1, 6)) // the page has the only h1
		return "<h" + level + ">", "</h" + level + ">", true
	case *tables.Table:
		return `<div class="scroll"><table>`, "</table></div>", true
	case *ast.HTMLBlock:
		return "<pre><code>" + escape(string(n.Value.Bytes(source))), "</code></pre>", true
	case *ast.RawHTML:
		return escape(n.Value.Value(source)), "", true
	case *ast.Strong: // far more often Python's __init__ than bold
		return "__", "__", bytes.HasPrefix(source[max(n.Pos(), 0):], []byte("__"))
	case *ast.Link:
		before, after = link(n.Destination.Value(source))
		return before, after, true
	case *ast.AutoLink:
		before, after = link(n.Destination.Value(source))
		return before + escape(n.Label.Value(source)), after, true
	case *ast.Image:
		return `<span class="aside">[image: `, "]</span>" + aside(n.Destination.Value(source)), true
	}
	return "", "", false
}

func link(destination string) (before, after string) {
	target, err := url.Parse(destination)
	if err != nil || target.Scheme != "https" && target.Scheme != "http" || target.Host == "" {
		return "", aside(destination)
	}
	address := escape(target.String())
	return `<a href="` + address + `" title="` + address + `" rel="noreferrer nofollow">`, "</a>"
}

// aside shows an address that will not be followed.
func aside(destination string) string {
	if destination == "" {
		return ""
	}
	return ` <span class="aside">(` + escape(destination) + ")</span>"
}
