package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// newParser reads CommonMark with tables, but not the headings that pasted output makes by accident.
// Underlined ones are left out, since programs print rows of "=" and "-" all the time.
func newParser() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder[parser.BlockParser](
			parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(), parser.NewCodeBlockParser(),
			headings{parser.NewATXHeadingParser()}, parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(),
			parser.NewHTMLBlockParser(), parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewRawHTMLParser(), parser.NewEmphasisParser(),
		)...),
		parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 100)),
		parser.WithExtensions(extension.NewTableParser()),
	)
}

func inOrder[T any](parsers ...T) []util.PrioritizedValue[T] {
	ranked := make([]util.PrioritizedValue[T], len(parsers))
	for i, p := range parsers {
		ranked[i] = util.Prioritized(p, 100*(i+1))
	}
	return ranked
}

// headings takes a line with a single "#" for a heading only if it stands between blank lines.
// Otherwise it is a script's comment, or a compiler naming a package.
type headings struct{ parser.BlockParser }

func (h headings) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	next, _, _ := bytes.Cut(reader.Source()[segment.Stop:], []byte("\n"))
	inText := ast.IsParagraph(context.LastOpenedBlock().Node) || !util.IsBlank(next)
	if inText && !bytes.HasPrefix(bytes.TrimSpace(line), []byte("##")) {
		return nil, parser.NoChildren
	}
	return h.BlockParser.Open(parent, reader, context)
}
