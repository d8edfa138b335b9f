package interact

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
)

// survey is what the page function surveyList sees.
type survey struct {
	Obstacle                                                    *obstacle
	Open, Inline, Empty, Scrolls, Virtual, Searchable, Multiple bool
	// Highlighted says that the keys rest on an option that is not chosen.
	Highlighted, InDialog bool
	Shown                 display
	// Labels are those of the options that are drawn, and Marked of the chosen ones. Options words some for a message.
	Labels, Marked []string
	Options        string

	Option *locate.Info
	Label  string
	Chosen bool
}

// chooser works a list that the page draws itself, with clicks and keys.
type chooser struct {
	*Actor
	control
	choice      Choice
	now         survey
	surveyedAt  int             // the count of gestures when now was taken
	searched    *locate.Element // the field that holds our query
	before      display
	multiple    bool            // The list has said so at some time.
	accumulates bool            // It has not, but it has taken several choices, or kept its tags beside the new one.
	cleared     bool            // Its button for that has been clicked.
	marked      []string        // the labels that the list marked as chosen when it last drew them
	offered     map[string]bool // the labels that it has drawn at any time
}

func (a *Actor) chooseInList(ctx context.Context, c control, choice Choice) (check, error) {
	l := &chooser{Actor: a, control: c, choice: choice, offered: map[string]bool{}}
	if err := l.look(ctx, cdpclient.Params{"opening": true}); err != nil {
		return nil, err
	}
	l.before = l.now.Shown
	labels, err := l.chooseAll(ctx)
	if ctx.Err() == nil {
		err = cmp.Or(err, l.close(ctx))
	}
	if a.Element, a.Did = c.element, "selected in "+c.element.String(); len(labels) == 0 {
		a.Did = "cleared " + c.element.String()
	}
	a.touched = append(a.touched, c.element)
	return func(ctx context.Context) error { return l.check(ctx, labels) }, err
}

func (l *chooser) chooseAll(ctx context.Context) ([]string, error) {
	if len(l.choice.Values) == 0 {
		return nil, l.clear(ctx)
	}
	labels, err := l.chooseEach(ctx)
	if err != nil {
		return labels, err
	}
	if erased, err := l.unchooseOthers(ctx, labels); err != nil || !erased {
		return labels, err
	}
	return l.chooseEach(ctx)
}

func (l *chooser) chooseEach(ctx context.Context) (labels []string, err error) {
	for _, text := range l.choice.Values {
		label, err := l.chooseOne(ctx, text)
		for tries := 0; fault.Is(err, fault.StaleRef) && tries < mostSlips; tries++ {
			label, err = l.chooseOne(ctx, text) // The option was redrawn before it could be clicked.
		}
		if err != nil {
			return labels, err
		}
		labels = append(labels, label)
	}
	return labels, nil
}

// chooseOne returns the label of the option for a text.
func (l *chooser) chooseOne(ctx context.Context, text string) (string, error) {
	switch err := l.find(ctx, text); {
	case err != nil:
		return "", err
	case len(l.choice.Values) > 1 && !l.now.Multiple && l.now.Inline:
		return "", fault.New(fault.NotActionable, "%s takes only one option", l.element).WithHint("give one value")
	case l.now.Option == nil || l.now.Chosen && l.multiple: // In a list for one choice, aria-selected often marks only the highlight.
		return l.now.Label, nil
	}
	label := l.now.Label
	if err := l.clickOption(ctx); err != nil || !l.refresh(ctx) {
		return label, err
	}
	if !l.before.has(label) || l.now.Shown.names(label) || l.multiple && slices.Contains(l.now.Marked, label) {
		return label, nil
	}
	// In this list a click on the chosen option takes the choice back.
	if err := l.find(ctx, text); err != nil || l.now.Option == nil {
		return label, err
	}
	return label, l.clickOption(ctx)
}

// refresh is look for a control that may have left the page, and reports whether it has not.
func (l *chooser) refresh(ctx context.Context) bool {
	return !l.Tab.Navigating() && (l.surveyedAt == l.sent || l.survey(ctx, cdpclient.Params{}) == nil)
}

func (l *chooser) survey(ctx context.Context, request cdpclient.Params) error {
	l.now = survey{}
	err := l.element.Call(ctx, script(), "surveyList", &l.now, request)
	if l.surveyedAt = l.sent; err != nil {
		l.surveyedAt = -1
	}
	l.multiple = l.multiple || l.now.Multiple
	l.marked = append(without(l.marked, l.now.Labels), l.now.Marked...)
	for _, label := range l.now.Labels {
		l.offered[label] = true
	}
	return err
}

func (l *chooser) look(ctx context.Context, request cdpclient.Params) error {
	err := l.survey(ctx, request)
	if errors.Is(err, locate.ErrGone) && l.plan.Ref() == 0 {
		if l.control, err = l.inspect(ctx, l.plan); err == nil {
			err = l.survey(ctx, request)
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

// close shuts a list that is still open, and puts back the text that a search in vain has replaced.
func (l *chooser) close(ctx context.Context) error {
	isOpen := func() bool { return l.refresh(ctx) && l.now.Open && !l.now.Inline }
	inVain := l.searched != nil && l.searched.Ref() == l.element.Ref()
	if !inVain && !isOpen() {
		return nil
	}
	// Leaving a field shuts its list, but may choose the highlighted option. Escape might also shut a dialog around it.
	if l.Kind == oneLine {
		if l.multiple && l.now.Highlighted && !l.now.InDialog {
			if err := l.escape(ctx); err != nil {
				return err
			}
		}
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
	return l.escape(ctx)
}
