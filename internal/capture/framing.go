package capture

import (
	"context"
	"math"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
)

// needsNoMeasuring frames a picture of the bare viewport, and reports whether this is one.
func (s *Shot) needsNoMeasuring() bool {
	o, device := s.options, s.tab.Emulation().Device
	if !o.ViewportOnly || !o.Target.IsZero() || o.Clip != nil || o.Annotate || len(o.Mask)+len(o.Hide) > 0 {
		return false
	}
	// Tiles state their height in CSS pixels, which a phone's zoom changes, and a large picture is decoded in bands.
	if o.Tiled && (device.Mobile || float64(device.Width*device.Height)*device.Ratio*device.Ratio > bandPixels) {
		return false
	}
	s.sheet.View = Rect{Width: float64(device.Width), Height: float64(device.Height)}
	s.region = s.sheet.View
	s.chooseScale()
	return s.isPlainViewport(s.region)
}

func (s *Shot) frameViewport(ctx context.Context) error {
	if err := s.tab.Main().Call(ctx, script, "captureGeometry", &s.sheet); err != nil {
		return err
	}
	if s.region = s.sheet.View; s.options.Clip == nil {
		return nil
	}
	return s.clipTo(s.sheet.View, "viewport")
}

func (s *Shot) framePage(ctx context.Context) error {
	wanted := wholePage()
	if clip := s.options.Clip; clip != nil {
		wanted = span{clip.Y, clip.bottom()}
	} else if s.options.Tiled {
		wanted.bottom = tiledHeight
	}
	if err := s.layOut(ctx, wanted); err != nil {
		return err
	}
	g := s.sheet
	if s.options.Clip != nil {
		return s.clipTo(g.bounds(), "page")
	}
	s.region = g.bounds()
	if !s.tab.Emulation().Device.Mobile && g.ScrollsSideways {
		return nil
	}
	if s.region.Width = g.View.Width; g.StartsRight {
		s.region.X = g.Width - g.View.Width
	}
	// Chrome rounds the width of a page that it has zoomed out upwards.
	if overflow := g.Width - g.LayoutWidth; overflow > 1 && g.Width > g.View.Width+1 && s.tab.Emulation().Device.Mobile {
		s.options.Note("%s: the page overflows by %.0f px: it is %.0f px wide and the picture shows the device's %.0f; `audit` names the cause",
			s.tab.Emulation().Device.Name, overflow, g.Width, g.View.Width)
	} else if overflow > 1 && s.tab.Emulation().Device.Mobile {
		s.options.Note("%s: the page overflows by %.0f px, so the device shows it zoomed out; `audit` names the cause", s.tab.Emulation().Device.Name, overflow)
	}
	return nil
}

func (s *Shot) clipTo(bounds Rect, name string) error {
	asked := s.options.Clip.moved(bounds.X, bounds.Y).snapped()
	if s.region = asked.intersect(bounds); s.region.empty() {
		return fault.New(fault.Failed, "the clip lies outside the %s, which is %.0fx%.0f px", name, bounds.Width, bounds.Height).
			WithHint("--clip is X,Y,W,H in CSS pixels from the %s's top left corner", name)
	}
	if s.region != asked {
		s.options.Note("the clip reaches past the %s, which is %.0fx%.0f px, and was cut to %.0fx%.0f", name, bounds.Width, bounds.Height, s.region.Width, s.region.Height)
	}
	return nil
}

func (s *Shot) frameTarget(ctx context.Context) error {
	element, err := s.visibleTarget(ctx)
	if err != nil {
		return err
	}
	if err := s.keepScrollAround(ctx, element.Frame); err != nil {
		return err
	}
	var inView bool
	if err := element.Call(ctx, script, "captureReveal", &inView); err != nil {
		return err
	}
	box, err := s.boxOf(ctx, element)
	if err == nil && !inView {
		if err = s.layOut(ctx, span{box.Y, box.bottom()}); err == nil {
			box, err = s.boxOf(ctx, element)
		}
	}
	if err != nil {
		return err
	}
	if s.region = box.intersect(Rect{Width: s.sheet.Width, Height: max(s.sheet.Height, s.sheet.Screen.bottom())}); s.region.empty() {
		return fault.New(fault.NotActionable, "%s lies outside the page, where no scrolling reaches", element).WithHint("open what holds it first")
	}
	if inView {
		return nil
	}
	var cut bool
	if err := element.Call(ctx, script, "captureIsCut", &cut); err != nil {
		return err
	}
	if cut || !s.region.holds(box) {
		s.options.Note("%s is partly cut off by the pane, frame or page that holds it", element)
	}
	return nil
}

// visibleTarget waits for the one element to be shown.
func (s *Shot) visibleTarget(ctx context.Context) (locate.Element, error) {
	for {
		var visible bool
		element, err := locate.OneWith(ctx, s.tab, s.options.Target, nil, "isVisible", &visible)
		if err != nil || visible {
			return element, err
		}
		if err := locate.WaitVisible(ctx, s.tab, s.options.Target); err != nil {
			return element, err
		}
	}
}

// keepScrollAround lets Restore undo the scrolling of every document around a frame.
func (s *Shot) keepScrollAround(ctx context.Context, frame *page.Frame) error {
	for s.edited[frame] = true; frame.Parent() != nil; frame = frame.Parent() {
		owner, err := frame.Owner(ctx)
		if err != nil {
			return err
		}
		s.edited[frame.Parent()] = true
		err = frame.Parent().Call(ctx, script, "captureKeepScroll", nil, owner)
		frame.Parent().Release(owner)
		if err != nil {
			return err
		}
	}
	return nil
}

// boxOf returns an element's place on the sheet, which it measures again.
func (s *Shot) boxOf(ctx context.Context, element locate.Element) (Rect, error) {
	measured := s.tab.Main().Start(ctx, script, "captureGeometry")
	box, err := element.Box(ctx)
	if err == nil {
		err = measured.Wait(ctx, &s.sheet)
	}
	return Rect(box).moved(s.sheet.Screen.X, s.sheet.Screen.Y).snapped(), err
}

// span is a stretch of the page from top to bottom, in CSS pixels.
type span struct{ top, bottom float64 }

func wholePage() span { return span{0, math.Inf(1)} }

// layOut makes the page one sheet, with the wanted part of it loaded, and chooses how to take it.
func (s *Shot) layOut(ctx context.Context, wanted span) error {
	found, err := s.survey(ctx)
	if err != nil {
		return err
	}
	if s.sheet = found.Geometry; found.fitsScreen() && !found.Loading && found.PanesCut == 0 {
		return nil
	}
	if wanted == wholePage() {
		// What is too large already is refused before the time to load it is spent.
		s.region = Rect{Width: s.sheet.View.Width, Height: max(s.sheet.Height, found.PaneHeight)}
		s.chooseScale()
		if err := s.Check(Encoding{}); err != nil {
			return err
		}
	}
	loaded, err := s.load(ctx, found, wanted)
	if err != nil {
		return err
	}
	main := s.tab.Main()
	frameExtra, err := s.hiddenInFrame(ctx, found)
	if err != nil {
		return err
	}
	var opened struct {
		Geometry geometry
		PanesCut int
	}
	s.activity = s.tab.Watch(ctx)
	if err := main.Call(ctx, sheetScript, "captureOpen", &opened, frameExtra, loaded.cutAt); err != nil {
		return err
	}
	if found.Pane != "" {
		// A virtual list fills the room that it has got.
		s.activity.Painted = true
		if err := s.settle(ctx); err != nil {
			return err
		}
	}
	if opened.PanesCut > 0 && s.options.Target.IsZero() {
		s.options.Note("a pane of the page scrolls by itself and holds more than the picture shows; --target on its content takes all of it")
	}
	s.sheet, s.fickle = opened.Geometry, loaded.undoes
	s.reactive = loaded.changed || found.Framed
	device := s.tab.Emulation().Device
	heavy := found.PictureArea*device.Ratio*device.Ratio > onePiecePhotoPixels
	if s.method = beyondViewport; s.reactive || heavy || found.Fragile || found.observesSize || device.Mobile {
		s.method = byScrolling
	}
	return nil
}

// hiddenInFrame returns how much of a main pane that is an iframe is out of view.
func (s *Shot) hiddenInFrame(ctx context.Context, found survey) (hidden float64, err error) {
	if found.Pane != "frame" {
		return 0, nil
	}
	frame, err := s.contentFrame(ctx, "captureMainPane")
	if frame == nil {
		return 0, err
	}
	err = frame.Call(ctx, script, "captureHiddenHeight", &hidden)
	return hidden, err
}

// contentFrame returns the frame of the iframe that a page function gives, or nil.
func (s *Shot) contentFrame(ctx context.Context, function string, args ...any) (*page.Frame, error) {
	main := s.tab.Main()
	iframe, err := main.CallObject(ctx, sheetScript, function, args...)
	if iframe == "" {
		return nil, err
	}
	defer main.Release(iframe)
	return main.ContentFrame(ctx, iframe)
}
