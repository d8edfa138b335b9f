// Package markdown turns what a visitor can see of a page into Markdown.
package markdown

import (
	"context"
	_ "embed"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"

	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/snapshot"
	"github.com/vera-browser/vera-browser/internal/target"
)

//go:embed js/simplify.js
var simplifySource string

var script = &page.Script{Source: simplifySource, Needs: []*page.Script{snapshot.Script}}

// Document is a page, or a part of one, as Markdown. Nothing in it is masked but passwords.
type Document struct {
	Title, Text string
	// UnreadFrames counts the frames that were too busy to answer.
	UnreadFrames int
}

// simplified is a document's HTML; the HTML of Frames[i] belongs after Pieces[i].
type simplified struct {
	Title  string
	Pieces []string
	Frames []locate.Info
}

// Read converts the element that plan finds, or the whole page for the zero plan.
func Read(ctx context.Context, tab *page.Tab, plan target.Plan) (Document, error) {
	var top simplified
	var err error
	root := locate.Element{Frame: tab.Main()}
	if plan.IsZero() {
		err = snapshot.CallMain(ctx, tab, script, "simplifyDocument", &top)
	} else {
		root, err = locate.OneWith(ctx, tab, plan, script, "simplifyElement", &top)
	}
	if err != nil {
		return Document{}, err
	}
	html, unread := top.withFrames(ctx, root.Frame)
	text, err := convert(html)
	return Document{Title: top.Title, Text: locate.Printable(text), UnreadFrames: unread}, err
}

func (s simplified) withFrames(ctx context.Context, frame *page.Frame) (html string, unread int) {
	iframes := make([]locate.Element, len(s.Frames))
	for i, info := range s.Frames {
		iframes[i] = info.In(frame)
	}
	inner, unreadInside := make([]string, len(s.Pieces)), make([]int, len(iframes))
	for i, answered := range snapshot.EachFrame(ctx, iframes, func(ctx context.Context, i int, frame *page.Frame) error {
		var document simplified
		err := frame.Call(ctx, script, "simplifyDocument", &document)
		inner[i], unreadInside[i] = document.withFrames(ctx, frame)
		return err
	}) {
		if unread += unreadInside[i]; !answered {
			unread++
		}
	}
	var whole strings.Builder
	for i, piece := range s.Pieces {
		whole.WriteString(piece + inner[i])
	}
	return whole.String(), unread
}

func convert(html string) (string, error) {
	markdown := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false),
			commonmark.WithHorizontalRule("---"),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
		),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	))
	// The converter escapes every angle bracket. These cannot start a tag or a quote.
	harmless := strings.NewReplacer("&lt; ", "< ", "&lt;=", "<=", " &gt;", " >", "-&gt;", "->", "=&gt;", "=>")
	markdown.Register.TextTransformer(func(_ converter.Context, text string) string { return harmless.Replace(text) }, converter.PriorityLate)
	return markdown.ConvertString(html)
}
