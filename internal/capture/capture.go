// Package capture takes true pictures of a tab: its viewport, the whole page, an element or a rectangle.
package capture

import (
	"context"
	_ "embed"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/snapshot"
	"github.com/vera-browser/vera-browser/internal/target"
)

var (
	//go:embed js/edits.js
	editsSource string
	//go:embed js/geometry.js
	geometrySource string
	//go:embed js/survey.js
	surveySource string
	//go:embed js/layout.js
	layoutSource string
	//go:embed js/scroll.js
	scrollSource string
	//go:embed js/labels.js
	labelsSource string

	script       = &page.Script{Source: surveySource, Needs: []*page.Script{locate.DOMScript, {Source: editsSource}, {Source: geometrySource}}}
	sheetScript  = &page.Script{Source: layoutSource, Needs: []*page.Script{script, scrollScript}}
	labelScript  = &page.Script{Source: labelsSource, Needs: []*page.Script{script}}
	scrollScript = &page.Script{Source: scrollSource}
)

// Options say what a picture shows. The zero value is the whole page in the device's pixels.
type Options struct {
	// ViewportOnly takes what is on the screen. Clip is then measured from the viewport's corner.
	ViewportOnly bool
	Target       target.Plan
	Clip         *Rect
	// CSSScale gives one pixel for each CSS pixel of the device.
	CSSScale bool
	// MaxSide, where set, shrinks a larger picture to that many pixels a side.
	MaxSide        int
	OmitBackground bool
	StopAnimations bool
	ShowCaret      bool
	Mask, Hide     []Concealed
	Annotate       bool
	// Tiled says that Tiles will be called, so that nothing is loaded which they would not reach.
	Tiled bool
	// SettleLimit bounds each wait for what scrolling has set off.
	SettleLimit time.Duration
	// Note and Progress may be nil.
	Note, Progress func(format string, args ...any)
}

// Shot is a tab that is laid out for its picture, until Restore.
type Shot struct {
	// Refs are the elements that Annotate has labelled.
	Refs []snapshot.Ref

	tab     *page.Tab
	options Options
	edited  map[*page.Frame]bool
	// activity is what the page does in answer to us.
	activity *page.Activity
	sheet    geometry
	// region is the part of the sheet that the picture shows, at scale pixels to the CSS pixel.
	region Rect
	scale  float64
	method method
	// reactive pages are given time to answer each scroll.
	reactive bool
	// fickle pages take back what leaves the screen, so only the middle of each is used.
	fickle bool
	// unconfirmed, where set, is the rest of begin. The picture is asked for before it, to save a round trip.
	unconfirmed func() (changed bool, err error)
}

// method is how the pixels outside the viewport are got.
type method int

const (
	// asItStands needs none of them.
	asItStands method = iota
	// beyondViewport has Chrome paint them in place. That is fastest, but it shrinks the viewport to a
	// pixel for a moment, ends touch emulation, and leaves cross-site frames blank.
	beyondViewport
	// byScrolling takes a screen at a time.
	byScrolling
)

func newShot(tab *page.Tab, options Options) *Shot {
	silent := func(string, ...any) {}
	if options.Note == nil {
		options.Note = silent
	}
	if options.Progress == nil {
		options.Progress = silent
	}
	if options.SettleLimit == 0 {
		options.SettleLimit = page.DefaultSettleLimit
	}
	return &Shot{tab: tab, options: options, edited: map[*page.Frame]bool{tab.Main(): true}}
}

// Prepare loads what is lazy and lays the page out. After a failure the page is put back; otherwise the caller must Restore it.
func Prepare(ctx context.Context, tab *page.Tab, options Options) (*Shot, error) {
	s := newShot(tab, options)
	if err := s.prepare(ctx); err != nil {
		s.Restore()
		return nil, err
	}
	return s, nil
}

func (s *Shot) prepare(ctx context.Context) (err error) {
	s.tab.BringToFront(ctx)
	if s.options.OmitBackground {
		s.tab.Session().Go(ctx, "Emulation.setDefaultBackgroundColorOverride", cdpclient.Params{"color": cdpclient.Params{"r": 0, "g": 0, "b": 0, "a": 0}})
	}
	begun := s.begin(ctx)
	switch {
	case s.needsNoMeasuring():
		s.unconfirmed = begun
		return nil
	case !s.options.Target.IsZero():
		err = s.frameTarget(ctx)
	case s.options.ViewportOnly:
		err = s.frameViewport(ctx)
	default:
		err = s.framePage(ctx)
	}
	if err != nil {
		return err
	}
	if _, err := begun(); err != nil {
		return err
	}
	s.chooseScale()
	if err := s.conceal(ctx, true); err != nil || !s.options.Annotate {
		return err
	}
	return s.annotate(ctx)
}

// Restore puts the page back as it was. It does not wait: later calls queue behind it.
func (s *Shot) Restore() {
	// Only a document that has never been called needs an answer first, and that one has nothing to put back.
	ctx, cancel := context.WithCancel(context.Background())
	time.AfterFunc(time.Second, cancel)
	for frame := range s.edited {
		if !frame.Detached() {
			frame.Start(ctx, script, "captureRestore")
		}
	}
	if s.options.OmitBackground {
		s.tab.Session().Go(context.Background(), "Emulation.setDefaultBackgroundColorOverride", nil)
	}
}

// LoadLazy loads what a visitor would load by scrolling, and puts the page back. A page with nothing lazy costs one round trip.
func LoadLazy(ctx context.Context, tab *page.Tab, options Options) error {
	s := newShot(tab, options)
	defer s.Restore()
	found, err := s.survey(ctx)
	if err == nil {
		_, err = s.load(ctx, found, wholePage())
	}
	return err
}
