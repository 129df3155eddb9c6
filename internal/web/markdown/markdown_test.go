package markdown_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/web/markdown"
)

var cases = []struct{ name, text, want string }{
	{"marks", "# Why\n\n**a** *b* `<c>` &amp; d\ne", "<h2>Why</h2><p><strong>a</strong> <em>b</em> <code>&lt;c&gt;</code> &amp; d<br>e</p>"},
	{"a heading right above its text", "So:\n## Why\nIt is.", "<p>So:</p><h3>Why</h3><p>It is.</p>"},
	{"a compiler's output", "It says\n# example.com/shop\n\n# example.com/cart\na.go:1: no", "<p>It says<br># example.com/shop</p><p># example.com/cart<br>a.go:1: no</p>"},
	{"ruled output", "3 failed\n=====\nRan 9\n-----", "<p>3 failed<br>=====<br>Ran 9</p><hr>"},
	{"lists", "3. a\n   - b\n\n> c", `<ol start="3"><li>a` + "\n" + `<ul><li>b</li></ul></li></ol><blockquote><p>c</p></blockquote>`},
	{"code", "```\"><go\nif a < b {}\n```", "<pre><code class=\"language-&quot;&gt;&lt;go\">if a &lt; b {}\n</code></pre>"},
	{"generics stay visible", "a List<String> here", "<p>a List&lt;String&gt; here</p>"},
	{"special names stay whole", "Cache.__init__() and **b**", "<p>Cache.__init__() and <strong>b</strong></p>"},
	{"block of HTML", "<script>go()</script>", "<pre><code>&lt;script&gt;go()&lt;/script&gt;</code></pre>"},
	{"web link", `[a](https://example.com/?q="b")`,
		`<p><a href="https://example.com/?q=&#34;b&#34;" title="https://example.com/?q=&#34;b&#34;" rel="noreferrer nofollow">a</a></p>`},
	{"script link", "[a](JaVa&#83;cript:go())", `<p>a <span class="aside">(JaVaScript:go())</span></p>`},
	{"link into the dashboard", "[a](/login)", `<p>a <span class="aside">(/login)</span></p>`},
	{"link without a scheme", "[a](//example.com)", `<p>a <span class="aside">(//example.com)</span></p>`},
	{"image", "![a](https://example.com/b.png)", `<p><span class="aside">[image: a]</span> <span class="aside">(https://example.com/b.png)</span></p>`},
	{"table", "So:\n| a | b |\n|--|:-:|\n| `x\\|y` | - |\r\n| <b> | |",
		`<p>So:</p><div class="scroll"><table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td><code>x|y</code></td><td>-</td></tr>` +
			`<tr><td>&lt;b&gt;</td><td></td></tr></tbody></table></div>`},
	{"pipes that are no table", "a | b\nc | d", "<p>a | b<br>c | d</p>"},
}

func TestRender(t *testing.T) {
	for _, c := range cases {
		if got := strings.ReplaceAll(string(markdown.Render(c.text)), ">\n", ">"); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestLongTextIsShownWholeAndPlain(t *testing.T) {
	got := string(markdown.Render(strings.Repeat("**<b>** ", markdown.MaxBytes)))
	if want := `<pre class="plain">` + strings.Repeat("**&lt;b&gt;** ", markdown.MaxBytes) + "</pre>"; got != want {
		t.Errorf("got %.60s…", got)
	}
}

func FuzzOnlyOurTagsAppear(f *testing.F) {
	ours := regexp.MustCompile(`</?(p|h[2-6]|blockquote|[uo]l|li|hr|br|pre|code|em|strong|a|span|div|table|thead|tbody|t[rhd])` +
		`( class="(aside|scroll|plain|language-[^"<>]*)"| start="\d+"| href="https?://[^"<>]*" title="[^"<>]*" rel="noreferrer nofollow")?>`)
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if rest := ours.ReplaceAllString(string(markdown.Render(text)), ""); strings.ContainsAny(rest, `<>"`) {
			t.Errorf("markup is left in %q", rest)
		}
	})
}
