package interact

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/locate"
)

// survey is what the page function surveyList sees.
type survey struct {
	Obstacle                                                    *obstacle
	Open, Inline, Empty, Scrolls, Virtual, Searchable, Multiple bool
	// Shown is the choice as the control shows it, and Options lists some of those that are drawn.
	Shown, Options string

	Option *locate.Info
	Label  string
	Chosen bool
}

// chooser works a list that the page draws itself, with clicks and keys.
type chooser struct {
	*Actor
	control
	choice   Choice
	now      survey
	searched *locate.Element // the field that holds our query
}

func (a *Actor) chooseInList(ctx context.Context, c control, choice Choice) (check, error) {
	l := &chooser{Actor: a, control: c, choice: choice}
	if err := l.look(ctx, cdpclient.Params{"opening": true}); err != nil {
		return nil, err
	}
	before := l.now.Shown
	labels, err := l.chooseAll(ctx)
	if ctx.Err() == nil {
		err = cmp.Or(err, l.close(ctx))
	}
	if a.Element, a.Did = c.element, "selected in "+c.element.String(); len(labels) == 0 {
		a.Did = "cleared " + c.element.String()
	}
	a.touched = append(a.touched, c.element)
	return func(ctx context.Context) error { return l.check(ctx, before, labels) }, err
}

func (l *chooser) chooseAll(ctx context.Context) (labels []string, err error) {
	for _, text := range l.choice.Values {
		err := l.chooseOne(ctx, text)
		for tries := 0; fault.Is(err, fault.StaleRef) && tries < mostSlips; tries++ {
			err = l.chooseOne(ctx, text) // The option was redrawn before it could be clicked.
		}
		if err != nil {
			return labels, err
		}
		labels = append(labels, l.now.Label)
	}
	if len(labels) == 0 {
		return nil, l.clear(ctx)
	}
	if l.now.Multiple {
		return labels, l.unchooseOthers(ctx, labels)
	}
	return labels, nil
}

func (l *chooser) chooseOne(ctx context.Context, text string) error {
	switch err := l.find(ctx, text); {
	case err != nil:
		return err
	case len(l.choice.Values) > 1 && !l.now.Multiple && l.now.Inline:
		return fault.New(fault.NotActionable, "%s takes only one option", l.element).WithHint("give one value")
	case l.now.Chosen && l.now.Multiple: // In a list for one choice, aria-selected often marks only the highlight.
		return nil
	}
	return l.clickOption(ctx)
}

func (l *chooser) look(ctx context.Context, request cdpclient.Params) error {
	l.now = survey{}
	err := l.element.Call(ctx, script(), "surveyList", &l.now, request)
	if errors.Is(err, locate.ErrGone) && l.plan.Ref() == 0 {
		if l.control, err = l.inspect(ctx, l.plan); err == nil {
			err = l.element.Call(ctx, script(), "surveyList", &l.now, request)
		}
	}
	if err == nil && l.now.Obstacle != nil {
		_ = l.now.Obstacle.of(l.element)
		return l.now.Obstacle.failure("")
	}
	return err
}

func (l *chooser) click(ctx context.Context, element locate.Element) error {
	if err := l.Click(ctx, planOf(element), Click{Aim: Aim{Force: l.choice.Force}}); err != nil {
		return err
	}
	l.touched = append(l.touched, l.element)
	return l.Settle(ctx)
}

func (l *chooser) clickOption(ctx context.Context) error {
	l.searched = nil
	return l.click(ctx, l.now.Option.In(l.element.Frame))
}

func (l *chooser) unchooseOthers(ctx context.Context, labels []string) error {
	request := cdpclient.Params{"keep": append([]string{}, labels...)}
	for {
		if err := l.open(ctx, request); err != nil {
			return err
		}
		if err := l.sweep(ctx, request); err != nil || l.now.Option == nil {
			return err
		}
		option := l.now.Option.In(l.element.Frame)
		if err := l.clickOption(ctx); err != nil {
			return err
		}
		var still bool
		if option.Call(ctx, script(), "isChosen", &still) == nil && still {
			return fault.New(fault.NoEffect, "%s keeps the option %q chosen", l.element, l.now.Label).WithHint("name it among the values too")
		}
	}
}

func (l *chooser) clear(ctx context.Context) error {
	if l.now.Shown == "" {
		return nil
	}
	var button *locate.Info
	if err := l.element.Call(ctx, script(), "clearButtonOf", &button); err != nil {
		return err
	}
	if button != nil {
		// It shows only under the mouse.
		if err := l.Hover(ctx, planOf(l.element), Aim{}); err != nil {
			return err
		}
		return l.click(ctx, button.In(l.element.Frame))
	}
	if err := l.open(ctx, cdpclient.Params{}); err != nil {
		return err
	}
	switch {
	case l.now.Multiple:
		return l.unchooseOthers(ctx, nil)
	case l.Value != "":
		err := l.search(ctx, "")
		l.searched = nil
		return err
	}
	return fault.New(fault.NotActionable, "%s offers no way to clear its choice", l.element).WithHint("select its blank option, if it has one")
}

// close shuts a list that is still open, and puts back the text that a search in vain has replaced.
func (l *chooser) close(ctx context.Context) error {
	isOpen := func() bool {
		return !l.Tab.Navigating() && l.element.Call(ctx, script(), "surveyList", &l.now, cdpclient.Params{}) == nil && l.now.Open && !l.now.Inline
	}
	inVain := l.searched != nil && l.searched.Ref() == l.element.Ref()
	if !inVain && !isOpen() {
		return nil
	}
	// Leaving a field shuts its list. Escape might also shut a modal around it.
	if l.Kind == oneLine {
		if err := l.leave(ctx, l.element); err != nil {
			return err
		}
		var value string
		if inVain && l.element.Call(ctx, script(), "valueOfControl", &value) == nil && value != l.Value {
			if err := cmp.Or(l.search(ctx, l.Value), l.leave(ctx, l.element)); err != nil {
				return err
			}
		}
		if !isOpen() {
			return nil
		}
	}
	l.Changed()
	l.Device.Press(ctx, input.Keys("Escape"))
	return cmp.Or(l.Device.Flush(ctx), l.Settle(ctx))
}

func (l *chooser) check(ctx context.Context, before string, labels []string) error {
	var shown string
	if found, err := l.reread(ctx, l.control, "shownChoiceOf", &shown); !found {
		return err
	}
	all := !slices.ContainsFunc(labels, func(label string) bool { return !hasPhrase(shown, label) })
	switch {
	case len(labels) == 0 && shown != "" && shown == before:
		return l.choiceUndone(l.control, shown)
	case all:
		l.record(l.element, l.echo(shown, false), false)
	case shown != before && shown != "" && (len(labels) == 1 || l.now.Multiple):
		l.record(l.element, l.echo(shown, false), true) // It shows a short form, or a count.
	case shown != "" && len(labels) == 1 && hasPhrase(labels[0], shown):
		l.record(l.element, l.echo(shown, false), true)
	default:
		return l.choiceUndone(l.control, shown)
	}
	return nil
}

// hasPhrase reports whether the words of phrase occur in text, whole and in order.
func hasPhrase(text, phrase string) bool {
	spaced := func(s string) string {
		return " " + strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(s, ",", " "))), " ") + " "
	}
	return strings.Contains(spaced(text), spaced(phrase))
}
