package interact

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
)

// listPatience is how long a list that has opened empty, or not at all, gets to show options.
const listPatience = 1500 * time.Millisecond

var errNoOptions = errors.New("showed no options")

// lookPatiently is look that gives an empty list time to fill, and a search time to find.
func (l *chooser) lookPatiently(ctx context.Context, request cdpclient.Params) error {
	for try, began := 0, time.Now(); ; try++ {
		if err := l.look(ctx, request); err != nil || l.now.Option != nil || time.Since(began) > listPatience {
			return err
		}
		if !l.now.Empty && l.searched == nil {
			return nil
		}
		l.pause(ctx, l.element.Frame, try)
	}
}

// open shows the list, and looks in it.
func (l *chooser) open(ctx context.Context, request cdpclient.Params) error {
	if err := l.look(ctx, request); err != nil || l.now.Open {
		return err
	}
	if err := l.click(ctx, l.element); err != nil {
		return err
	}
	if err := l.look(ctx, request); err != nil || !l.now.Empty || l.now.Searchable {
		return err
	}
	return l.lookPatiently(ctx, request)
}

// find leaves the option for a text in l.now. It is drawn already, or the list's search finds it, or scrolling does.
// It leaves only the label where the option has moved from the list into the control.
func (l *chooser) find(ctx context.Context, text string) error {
	request := cdpclient.Params{"text": text, "by": l.choice.By}
	if err := l.open(ctx, request); err != nil || l.now.Option != nil {
		return err
	}
	if l.now.Label = l.movedIntoControl(text); l.now.Label != "" {
		return nil
	}
	options, unswept := l.now.Options, true
	if l.now.Searchable && l.choice.By != "index" {
		// The search may go by something else than the label. But emptying a field that shows its choice would clear that.
		unswept = l.now.Virtual && l.Value == ""
		if err := l.search(ctx, text); err != nil {
			return err
		}
		if err := l.lookPatiently(ctx, request); err != nil {
			return err
		}
		if err := l.sweep(ctx, request); err != nil || l.now.Option != nil {
			return err
		}
		if !l.now.Empty {
			options = l.now.Options
		}
		if unswept {
			if err := cmp.Or(l.search(ctx, ""), l.look(ctx, request)); err != nil {
				return err
			}
		}
	}
	if unswept {
		if err := l.sweep(ctx, request); err != nil || l.now.Option != nil {
			return err
		}
	}
	if options == "" {
		return fault.New(fault.NotFound, "%s %w for %q", l.element, errNoOptions, text).WithHint("`click` it and take a `snapshot`; a field with free text takes `fill`")
	}
	return fault.New(fault.NotFound, "%s has no option %q", l.element, text).WithHint("among its options are: %s", locate.Printable(options))
}

// movedIntoControl returns the label of a choice that the list no longer offers. In a plain list, such a text is only a prompt.
func (l *chooser) movedIntoControl(text string) string {
	i := slices.IndexFunc(l.now.Shown, func(p piece) bool { return p.isTag() && strings.EqualFold(p.Text, text) })
	if i < 0 || !l.multiple && !l.now.Searchable || l.choice.By != "" && l.choice.By != "label" {
		return ""
	}
	return l.now.Shown[i].Text
}

func (l *chooser) search(ctx context.Context, text string) error {
	var info locate.Info
	if err := l.element.Call(ctx, script(), "searchFieldInfo", &info); err != nil {
		return err
	}
	l.searched = new(info.In(l.element.Frame))
	if _, err := l.fill(ctx, planOf(*l.searched), text, true); err != nil {
		return err
	}
	return l.Settle(ctx)
}

// sweep scrolls through a list that draws or loads its options as they come into view, until the request has one.
func (l *chooser) sweep(ctx context.Context, request cdpclient.Params) error {
	for rewind, stuck := true, false; l.now.Option == nil && l.now.Scrolls; rewind = false {
		var moved bool
		if err := l.element.Call(ctx, script(), "turnList", &moved, rewind); err != nil || !moved && stuck {
			return err
		}
		l.pause(ctx, l.element.Frame, 1)
		// At its end it may be asking for more.
		if stuck = !moved && !rewind; stuck {
			l.Changed()
		}
		if err := cmp.Or(l.Settle(ctx), l.look(ctx, request)); err != nil {
			return err
		}
	}
	return nil
}
