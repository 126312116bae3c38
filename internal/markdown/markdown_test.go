package markdown

import (
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"
)

// Whatever the source holds, a real Markdown parser must find nothing in it but text and code.
func TestSourceTextStaysText(t *testing.T) {
	fragments := rapid.SliceOf(rapid.SampledFrom([]string{
		"a", " ", "\n\n", "`", "``", `\`, "*", "_", "~~", "[x]", "(command:run)", "![", "<b>", "&lt;", "# ", "|",
		"https://a.example", "www.a.example", "a@a.example", "\u202e",
	}))
	// goldmark's own pattern takes a backtick as part of an address, which GitHub's specification does not.
	links := extension.NewLinkify(extension.WithLinkifyEmailRegexp(regexp.MustCompile(`^[\w.+-]+@[\w-]+(\.[\w-]+)+`)))
	parser := goldmark.New(goldmark.WithExtensions(links, extension.Table, extension.Strikethrough)).Parser()
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(fragments.Draw(t, "fragments"), "")
		for _, rendered := range []string{Plain(source), Code(source), Prose(source)} {
			tree := parser.Parse(text.NewReader([]byte("Note: " + rendered)))
			if tree.ChildCount() != 1 {
				t.Fatalf("%q leaves its paragraph", rendered)
			}
			for node := tree.FirstChild().FirstChild(); node != nil; node = node.NextSibling() {
				if node.Kind() != ast.KindText && node.Kind() != ast.KindCodeSpan {
					t.Fatalf("%q holds a %s", rendered, node.Kind())
				}
			}
		}
	})
}

func TestProseKeepsNamesAsCode(t *testing.T) {
	if got, want := Prose("`_mint` sets `a[b]` to *x*"), "`_mint` sets `a[b]` to \\*x\\*"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
