package interact

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Choice says which options to choose. With no values it clears the choice.
type Choice struct {
	Values []string `json:"values"`
	// By is value, label or index. By default a text is a value or a label.
	By    string `json:"by"`
	Force bool   `json:"force"`
}

type nativeChoice struct {
	Values, Labels []string
}

// nativeReply is what the page function chooseNatively says.
type nativeReply struct {
	control
	Chosen     nativeChoice
	Changed    bool
	Suggestion *string
	// Widget is the control that the page draws in place of a hidden select. Unlisted says that it alone may have the option.
	Widget      *locate.Info
	WidgetShows display
	Unlisted    bool
}

// Select makes the options the whole choice of a native select, an ARIA list or a radio group, and reads it back.
func (a *Actor) Select(ctx context.Context, plan target.Plan, choice Choice) error {
	verify, err := a.choose(ctx, plan, choice)
	return a.confirm(ctx, verify, err)
}

func (a *Actor) choose(ctx context.Context, plan target.Plan, choice Choice) (check, error) {
	var reply nativeReply
	c := &reply.control
	err := a.retry(ctx, func(int) error {
		reply = nativeReply{}
		element, err := a.probe(ctx, plan, "chooseNatively", &reply, choice, false)
		if err != nil {
			return err
		}
		if c.resolve(plan, element); c.Obstacle != nil || c.Kind != nativeSelect || reply.Unlisted {
			return c.Obstacle.of(c.element)
		}
		// A step of its own, since a busy page may run a probe long after the command has given up.
		a.begin(ctx, c.element, "selected in")
		a.willRead(c.element, "nativeChoiceOf")
		err = a.callAsInput(ctx, c.element, "chooseNatively", &reply, choice, true)
		return cmp.Or(err, c.Obstacle.of(c.element))
	})
	switch {
	case err != nil:
		return nil, err
	case reply.Suggestion != nil:
		return a.fill(ctx, plan, *reply.Suggestion, choice.Force)
	case reply.Widget != nil:
		if verify, err := a.chooseInWidget(ctx, reply, choice); verify != nil || err != nil {
			return verify, err
		}
	case c.Kind == list || c.Kind == oneLine || c.element.Role == "button":
		return a.chooseInList(ctx, *c, choice)
	case c.Kind != nativeSelect:
		return nil, fault.New(fault.NotActionable, "%s is no select, combobox, list or radio group", c.element).
			WithHint("name the control itself, or `click` it and then the option")
	}
	return func(ctx context.Context) error {
		var now nativeChoice
		if found, err := a.reread(ctx, *c, "nativeChoiceOf", &now); !found {
			return err
		}
		shown := strings.Join(now.Labels, ", ")
		if !slices.Equal(now.Values, reply.Chosen.Values) {
			return a.choiceUndone(*c, shown)
		}
		a.record(c.element, a.echo(shown, false), false)
		return nil
	}, nil
}

// chooseInWidget works the control that is drawn for a hidden select. It returns no check where that has followed the select by itself.
func (a *Actor) chooseInWidget(ctx context.Context, native nativeReply, choice Choice) (check, error) {
	widget := native.Widget.In(native.element.Frame)
	if !native.Unlisted {
		if err := a.Settle(ctx); err != nil || a.Tab.Navigating() {
			return nil, err
		}
		var shown display
		err := widget.Call(ctx, script(), "shownChoiceOf", &shown)
		if errors.Is(err, locate.ErrGone) || err == nil && (!slices.Equal(shown, native.WidgetShows) || !native.Changed && shown.namesAll(native.Chosen.Labels)) {
			return nil, nil
		}
		if len(choice.Values) > 0 {
			choice.Values, choice.By = native.Chosen.Labels, "label"
		}
	}
	c, err := a.inspect(ctx, planOf(widget))
	if err != nil {
		return nil, err
	}
	return a.chooseInList(ctx, c, choice)
}

func (a *Actor) choiceUndone(c control, shown string) error {
	return fault.New(fault.NoEffect, "%s refused the choice, or undid it: it shows %q", c.element, a.echo(shown, false)).
		WithHint("a `snapshot` may show why; if a dialog asked, repeat with --dialog accept")
}
