package interact

import (
	"cmp"
	"context"
	"slices"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/locate"
)

// unchooseOthers takes back all choices but those with the labels. It reports whether some of those may have been erased on the way.
func (l *chooser) unchooseOthers(ctx context.Context, labels []string) (erased bool, err error) {
	if l.multiple {
		if err := l.unchooseInList(ctx, labels); err != nil {
			return false, err
		}
	}
	if !l.refresh(ctx) || l.now.Inline {
		return false, nil
	}
	wasReplaced := func(p piece) bool { return p.isTag() && l.now.Shown.drawsAlike(p, labels) && !l.now.Shown.has(p.Text) }
	l.accumulates = len(labels) > 1 || l.Kind == oneLine && !slices.ContainsFunc(l.before, wasReplaced)
	for _, tag := range l.surplus(l.now.Shown, labels) {
		var button *locate.Info
		if err := l.element.Call(ctx, script(), "removeButtonOf", &button, tag); err != nil {
			return erased, err
		}
		if button != nil {
			err = l.click(ctx, button.In(l.element.Frame))
		} else {
			erased, err = true, l.eraseWhile(ctx, func() bool { return l.now.Shown.has(tag) })
		}
		if err != nil {
			return erased, err
		}
		l.marked = without(l.marked, []string{tag})
	}
	return erased, nil
}

// unchooseInList clicks each other chosen option once. The check tells of one that stays.
func (l *chooser) unchooseInList(ctx context.Context, labels []string) error {
	for spared := append([]string{}, labels...); ; {
		request := cdpclient.Params{"keep": spared}
		if err := l.open(ctx, request); err != nil {
			return err
		}
		if err := l.sweep(ctx, request); err != nil || l.now.Option == nil {
			return err
		}
		spared, l.marked = append(spared, l.now.Label), without(l.marked, []string{l.now.Label})
		if err := l.clickOption(ctx); err != nil {
			return err
		}
	}
}

// eraseWhile presses Backspace in the control's empty field, which takes back its last choice, for as long as that does anything.
func (l *chooser) eraseWhile(ctx context.Context, wanted func() bool) error {
	for l.refresh(ctx) && wanted() && !l.now.Shown.hasTypedText() {
		shown := l.now.Shown
		if err := cmp.Or(l.Press(ctx, planOf(l.element), input.Keys("Backspace")), l.Settle(ctx)); err != nil {
			return err
		}
		if !l.refresh(ctx) || slices.Equal(shown, l.now.Shown) {
			break
		}
	}
	return nil
}

func (l *chooser) clear(ctx context.Context) error {
	if l.now.Inline && (l.multiple || len(l.before) == 0) {
		return l.unchooseInList(ctx, nil)
	}
	// Its button may show only under the mouse.
	if err := cmp.Or(l.Hover(ctx, planOf(l.element), Aim{}), l.Settle(ctx)); err != nil {
		return err
	}
	var button *locate.Info
	if err := l.element.Call(ctx, script(), "clearButtonOf", &button); err != nil {
		return err
	}
	if l.cleared = button != nil; l.cleared {
		return l.click(ctx, button.In(l.element.Frame))
	}
	if err := l.open(ctx, cdpclient.Params{}); err != nil {
		return err
	}
	switch {
	case l.multiple:
		_, err := l.unchooseOthers(ctx, nil)
		return err
	case l.before.text(l.now.Labels...) == "":
		return nil
	case l.before.hasTypedText():
		err := l.search(ctx, "")
		l.searched = nil
		return err
	case l.Kind == oneLine:
		if err := l.eraseWhile(ctx, func() bool { return true }); err != nil || !slices.Equal(l.before, l.now.Shown) {
			return err
		}
	}
	return fault.New(fault.NotActionable, "%s offers no way to clear its choice", l.element).WithHint("select its blank option, if it has one")
}
