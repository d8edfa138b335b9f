// Package markdown turns what a visitor can see of a page into Markdown.
package markdown

import (
	"context"
	_ "embed"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/sync/errgroup"

	"github.com/vera-browser/vera-browser/internal/fault"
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
func Read(ctx context.Context, tab *page.Tab, plan target.Plan) (document Document, err error) {
	var last simplified
	if plan.IsZero() {
		err = snapshot.AcrossNavigations(func() error {
			whole := conversion{frame: tab.Main()}
			err := page.CallInParts(ctx, whole.frame, script, "simplifyDocument", func(part simplified) { whole.add(ctx, part, false) }, &last)
			if err == nil {
				document, err = whole.finish(ctx, last)
			}
			return err
		})
		return document, err
	}
	root, err := locate.OneWith(ctx, tab, plan, script, "simplifyElement", &last)
	if err != nil {
		return document, err
	}
	return (&conversion{frame: root.Frame}).finish(ctx, last)
}

// conversion turns a document's parts into Markdown as they come. Each ends where a block does.
type conversion struct {
	frame  *page.Frame
	texts  []*string
	unread atomic.Int64
	group  errgroup.Group
	// framed parts wait for the last: the page cannot answer for its frames while it is being walked.
	framed []func() error
}

// seam stands for a neighbouring part, so that the converter does not trim white space inside the document.
const seam = "x"

// add converts a part in the background.
func (c *conversion) add(ctx context.Context, part simplified, last bool) {
	before, after := seam, seam
	if len(c.texts) == 0 {
		before = ""
	}
	if last {
		after = ""
	}
	text := new(string)
	c.texts = append(c.texts, text)
	work := func() error {
		html, unread := part.withFrames(ctx, c.frame)
		c.unread.Add(int64(unread))
		converted, err := convert("<p>" + before + "</p>" + html + "<p>" + after + "</p>")
		converted = strings.TrimSuffix(strings.TrimSuffix(converted, after), "\n\n")
		*text = locate.Printable(strings.TrimPrefix(converted, before))
		return err
	}
	if len(part.Frames) > 0 {
		c.framed = append(c.framed, work)
	} else {
		c.group.Go(work)
	}
}

func (c *conversion) finish(ctx context.Context, last simplified) (Document, error) {
	c.add(ctx, last, true)
	for _, work := range c.framed {
		c.group.Go(work)
	}
	err := c.group.Wait()
	var whole strings.Builder
	for _, text := range c.texts {
		whole.WriteString(*text)
	}
	return Document{Title: last.Title, Text: strings.TrimSpace(whole.String()), UnreadFrames: int(c.unread.Load())}, err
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

// convert runs apart from its caller, where a panic over one page would end every session of the process.
func convert(html string) (markdown string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.New(fault.Failed, "the page cannot be put as Markdown: %v", cause).WithHint("`get text` and `snapshot` read it in other ways")
		}
	}()
	return sharedConverter().ConvertString(html)
}

var sharedConverter = sync.OnceValue(func() *converter.Converter {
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
	return markdown
})
