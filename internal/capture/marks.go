package capture

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/snapshot"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Concealed is a target whose every match is masked or hidden.
type Concealed struct {
	Text string
	Plan target.Plan
}

// ParseConcealed reads the targets of --mask or --hide.
func ParseConcealed(texts []string) (all []Concealed, err error) {
	for _, text := range texts {
		plan, err := target.Parse(text)
		if err != nil {
			return nil, err
		}
		all = append(all, Concealed{text, plan})
	}
	return all, nil
}

// begin hides the caret and stops animations. The function that it returns finishes that, waits for fonts,
// and reports whether either has changed the picture.
func (s *Shot) begin(ctx context.Context) func() (changed bool, err error) {
	main := s.tab.Main()
	wishes := map[string]bool{"hideCaret": !s.options.ShowCaret, "still": s.options.StopAnimations}
	pending := main.Start(ctx, script, "captureBegin", wishes)
	return func() (changed bool, err error) {
		var begun struct {
			FocusInFrame bool
			FontsDueIn   int64
		}
		if err := pending.Wait(ctx, &begun); err != nil {
			return false, err
		}
		if s.options.StopAnimations || begun.FocusInFrame && !s.options.ShowCaret {
			for _, frame := range s.tab.Frames()[1:] {
				s.edited[frame], changed = true, true
				if err := callBriefly(ctx, frame, frameLimit, script, "captureBegin", wishes); err != nil {
					return false, err
				}
			}
		}
		if begun.FontsDueIn <= 0 {
			return changed, nil
		}
		return true, callBriefly(ctx, main, time.Duration(begun.FontsDueIn)*time.Millisecond, script, "captureFonts")
	}
}

// callBriefly calls a page function that the picture can do without, as where a frame hangs or goes.
func callBriefly(ctx context.Context, frame *page.Frame, limit time.Duration, script *page.Script, function string, args ...any) error {
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := frame.Call(bounded, script, function, nil, args...); bounded.Err() == nil && !errors.Is(err, page.ErrDocumentGone) {
		return err
	}
	return ctx.Err()
}

// conceal masks and hides what matches now. The first time, it also checks that something does.
func (s *Shot) conceal(ctx context.Context, first bool) error {
	for i, concealed := range slices.Concat(s.options.Mask, s.options.Hide) {
		function, masks := "captureHide", i < len(s.options.Mask)
		if masks {
			function = "captureMask"
		}
		matches, frame, err := locate.EachIn[any](ctx, s.tab, concealed.Plan, script, function)
		switch {
		case err != nil:
			return err
		case len(matches) > 0:
			s.edited[frame] = true
		case first && masks:
			// A picture that shows what it was meant to cover must not pass for a success.
			return fault.New(fault.NotFound, "nothing matches --mask %q", concealed.Text).
				WithHint("correct it with `snapshot`, or use --hide, which may match nothing")
		case first:
			s.options.Note("nothing matches --hide %q", concealed.Text)
		}
	}
	return nil
}

// annotate draws the refs of the elements that the picture shows.
func (s *Shot) annotate(ctx context.Context) error {
	refs, err := snapshot.Refs(ctx, s.tab, target.Plan{})
	if err != nil {
		return err
	}
	refs = slices.DeleteFunc(refs, func(ref snapshot.Ref) bool {
		return Rect(ref.Box).moved(s.sheet.Screen.X, s.sheet.Screen.Y).intersect(s.region).empty()
	})
	unclipped := make([]bool, len(refs))
	var asking errgroup.Group
	asking.SetLimit(64)
	for i, ref := range refs {
		asking.Go(func() error {
			plan, err := target.Parse(ref.Ref)
			if err == nil {
				_, err = locate.Peek(ctx, s.tab, plan, labelScript, "captureWantLabel", &unclipped[i], ref.Ref)
			}
			if fault.Is(err, fault.StaleRef) {
				return nil
			}
			return err
		})
	}
	if err := asking.Wait(); err != nil {
		return err
	}
	s.Refs = []snapshot.Ref{}
	for i, ref := range refs {
		if unclipped[i] {
			s.Refs = append(s.Refs, ref)
		}
	}
	return s.tab.Main().Call(ctx, labelScript, "captureLabel", nil, s.Refs)
}
