package actions_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

// A long page is converted in parts, and a target in one piece.
func TestLongTextIsTheSameInPartsAsInOnePiece(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	blocks := []string{
		"<p>%s</p>", "<div>&nbsp;&nbsp;%s&nbsp;</div>", "<p>&nbsp;</p>%s", "<div><br>%s<br></div>", "<h2>%s</h2>", "<b>%s</b>", "x%sx", "<p># %s</p><p>===</p>",
		"<ol start=4><li><p>%s</p><li><div>next</div></ol>", "<pre>  %s\n\n\nend\n</pre>", "<blockquote><p>%s</p><p>more</p></blockquote>",
		"<table><tr><td><div>%s</div><td>b<tr><td>c<td>d</table>", "<a href=/to><div>%s</div></a>", "<section><div><p>%s</p>tail</div>after</section>",
		"<div title='%s'></div>",
	}
	random := rand.New(rand.NewPCG(1, 2))
	whole := actions.Budget{MaxChars: new(0)}
	for range 4 {
		var html strings.Builder
		html.WriteString("<iframe src='" + site.Other + "/frame'></iframe><main><div>")
		for i := range 200 {
			fmt.Fprintf(&html, blocks[random.IntN(len(blocks))], fmt.Sprint(i, strings.Repeat(" wörd", random.IntN(1000))))
		}
		site.Page("/frame", "<p>Framed words")
		must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", html.String()+"</div></main><p>The end")}))(t)
		want := must(s.Text(t.Context(), actions.TextInput{Target: "html", Budget: whole}))(t).Text
		if !strings.HasPrefix(want, "Framed words\n\n") || !strings.HasSuffix(want, "\n\nThe end") || len(want) < 300_000 {
			t.Fatalf("the text has %d bytes and begins with %.40q", len(want), want)
		}
		if diff := cmp.Diff(want, must(s.Text(t.Context(), actions.TextInput{Budget: whole}))(t).Text); diff != "" {
			t.Fatalf("(-in one piece +in parts):\n%s", diff)
		}
	}
}

func TestLongTextComesFromAPageThatMayRunNoScripts(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	html := strings.Repeat("<p>One of many lines</p>", 3000)
	sandboxed := site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox")
		browsertest.Reply(0, "text/html", html)(w, r)
	})
	// Each new document needs the way for its parts anew, in a new process too.
	for _, url := range []string{sandboxed, site.Page("/plain", html), site.Other + "/plain", sandboxed} {
		must(s.Open(t.Context(), actions.OpenInput{URL: url}))(t)
		text := must(s.Text(t.Context(), actions.TextInput{Budget: actions.Budget{MaxChars: new(0)}}))(t).Text
		if got := strings.Count(text, "One of many lines"); got != 3000 {
			t.Errorf("%s gave %d lines", url, got)
		}
	}
	must(s.Back(t.Context(), actions.MoveInput{}))(t)
	if got := must(s.Text(t.Context(), actions.TextInput{}))(t); got.Pages != 3 {
		t.Errorf("after going back the text has %d pages", got.Pages)
	}
}
