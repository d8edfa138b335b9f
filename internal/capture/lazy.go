package capture

import (
	"context"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/page"
)

const (
	// stride is the share of a screen that each step scrolls, so that an observer with a threshold sees everything.
	stride = 0.75
	// stepLimit is the longest wait at one step. What takes longer is waited for at the page's end.
	stepLimit = 250 * time.Millisecond
	// A page is endless where it has grown by this many screens, and by its first height, and goes on.
	endlessScreens = 25
	// longestPass bounds the scrolling, as does a third of the command's time.
	longestPass = 20 * time.Second
)

// survey is what the page function captureSurvey finds, and what the page's own scripts follow.
type survey struct {
	Geometry geometry
	// Pane is "element" or "frame" where one scrolls in the page's stead.
	Pane                               string
	PaneHeight, PictureArea            float64
	PanesCut                           int
	Loading, Scripted, Framed, Fragile bool

	observesScroll, observesSize bool
}

func (v survey) fitsScreen() bool { return v.Pane == "" && v.Geometry.View.holds(v.Geometry.bounds()) }

// observedByPage runs in the page's own world, as the only one from which its listeners can be seen.
const observedByPage = `({
	...` + page.Watcher + `?.observes,
	scroll: [window, document].map(getEventListeners).some(listeners => listeners.scroll || listeners.scrollend),
})`

func (s *Shot) survey(ctx context.Context) (found survey, err error) {
	s.activity = s.tab.Watch(ctx)
	asked := s.tab.Session().Go(ctx, "Runtime.evaluate",
		cdpclient.Params{"expression": observedByPage, "includeCommandLineAPI": true, "returnByValue": true, "silent": true})
	if err := s.tab.Main().Call(ctx, script, "captureSurvey", &found, !s.options.Target.IsZero()); err != nil {
		return found, err
	}
	reply, err := asked.Raw(ctx)
	observed := gjson.GetBytes(reply, "result.value")
	found.observesSize = observed.Get("size").Bool()
	found.observesScroll = observed.Get("scroll").Bool() || observed.Get("intersections").Bool() || found.Pane == "element" && found.Scripted
	return found, err
}

// pass is what scrolling through a page has shown.
type pass struct {
	// cutAt is the height at which an endless page was left.
	cutAt float64
	// changed says that the page answered the scrolling, and undoes that it took answers back.
	changed, undoes bool
}

// load brings in the lazy content of the wanted part, and leaves the page at its top.
func (s *Shot) load(ctx context.Context, found survey, wanted span) (result pass, err error) {
	main := s.tab.Main()
	if found.Loading && found.Framed {
		// The browser announces a frame's request too late for the wait below.
		if err := callBriefly(ctx, main, min(frameLimit, s.options.SettleLimit), script, "captureFramesLoaded"); err != nil {
			return result, err
		}
	}
	if found.Loading {
		if err := s.settle(ctx); err != nil {
			return result, err
		}
	}
	if !found.observesScroll || found.fitsScreen() {
		main.Start(ctx, script, "captureScrollHome")
		return result, nil
	}
	if found.Pane != "" {
		wanted = wholePage()
	}
	main.Start(ctx, sheetScript, "captureFollowChanges")
	if result.cutAt, err = s.scrollThrough(ctx, wanted); err != nil {
		return result, err
	}
	if _, err := s.step(ctx, 0); err != nil {
		return result, err
	}
	main.Start(ctx, script, "captureScrollHome")
	var changed struct{ Ever, Twice bool }
	err = main.Call(ctx, sheetScript, "captureChanged", &changed)
	result.changed, result.undoes = changed.Ever, changed.Twice
	return result, err
}

// progress is the result of the page function captureProgress.
type progress struct{ Top, Screen, Height float64 }

func (p progress) bottom() float64 { return p.Top + p.Screen }

func (s *Shot) scrollThrough(ctx context.Context, wanted span) (cutAt float64, err error) {
	giveUp := time.Now().Add(longestPass)
	if deadline, bounded := ctx.Deadline(); bounded {
		giveUp = time.Now().Add(min(longestPass, time.Until(deadline)/3))
	}
	at, err := s.progress(ctx)
	firstHeight := at.Height
	if start := max(0, wanted.top-at.Screen/2); err == nil && start != at.Top {
		at, err = s.step(ctx, start)
	}
	for err == nil {
		late, grown := time.Now().After(giveUp), at.bottom()-firstHeight
		if grown > max(firstHeight, endlessScreens*at.Screen) || late && grown > 0 {
			s.options.Note("the page grows whenever it is scrolled, so it was cut at %.0f px; --clip takes a part further down", at.bottom())
			return at.bottom(), s.settle(ctx)
		}
		if late {
			s.options.Note("there was no time to scroll past %.0f px, so lazy content below that may be missing; a longer --timeout gives more", at.bottom())
			return 0, nil
		}
		s.options.Progress("loading lazy content: %.0f of %.0f px", at.bottom(), at.Height)
		before := at
		if at.bottom() < min(at.Height-1, wanted.bottom+at.Screen/4) {
			if at, err = s.step(ctx, at.Top+at.Screen*stride); err != nil || at.Top > before.Top {
				continue
			}
		}
		// The end, unless what is on its way makes the page longer.
		if err = s.settle(ctx); err == nil {
			at, err = s.progress(ctx)
		}
		if at.Height <= before.Height {
			break
		}
	}
	return 0, err
}

func (s *Shot) step(ctx context.Context, top float64) (progress, error) {
	if err := s.tab.Main().Call(ctx, sheetScript, "captureStep", nil, top); err != nil {
		return progress{}, err
	}
	if _, err := s.await(ctx, stepLimit); err != nil {
		return progress{}, err
	}
	return s.progress(ctx)
}

func (s *Shot) progress(ctx context.Context) (at progress, err error) {
	err = s.tab.Main().Call(ctx, sheetScript, "captureProgress", &at)
	return at, err
}

func (s *Shot) settle(ctx context.Context) error {
	unsettled, err := s.await(ctx, s.options.SettleLimit)
	if unsettled != nil {
		s.options.Note("%s", unsettled)
	}
	return err
}

// await waits for what has been set off so far. Once that is over it starts afresh, or a feed's like
// requests would pass for a heartbeat, which nothing waits for.
func (s *Shot) await(ctx context.Context, limit time.Duration) (*page.Unsettled, error) {
	unsettled, err := s.activity.Settle(ctx, min(limit, s.options.SettleLimit))
	if unsettled == nil && err == nil {
		s.activity = s.tab.Watch(ctx)
	}
	return unsettled, err
}
