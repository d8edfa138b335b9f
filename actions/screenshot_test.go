package actions_test

import (
	"image"
	"image/color"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/presets"
)

// Whichever device starts the browser context, each shows all 980 px of a page that has no viewport tag.
func TestPhonesZoomOutOfAPageForDesktops(t *testing.T) {
	t.Parallel()
	site, s := browsertest.NewSite(t), newSession(t)
	in := actions.ScreenshotInput{Out: t.TempDir(), NoFullPage: true}
	in.URL = site.Handle("/", browsertest.Reply(0, "text/html", "<!doctype html>"+noMargin+slab("blue", 400, "width:490px")))
	in.Viewport = actions.List{"iphone-se", "ipad-mini", "iphone-14-pro"}
	for _, picture := range must(s.Screenshot(t.Context(), in))(t).Images {
		loadPhoto(t, picture.Path).has(picture.Width/2-5, 5, pureBlue).has(picture.Width/2+5, 5, pureWhite)
	}
	phone := actions.Visit{URL: in.URL, Emulation: actions.Emulation{Viewport: actions.List{"pixel-7"}}}
	if got := must(s.Eval(t.Context(), actions.EvalInput{Visit: phone, Script: "'orientation' in window"}))(t); got.String() != "true" {
		t.Errorf("a phone's window.orientation exists: %s", got)
	}
}

func TestScreenshotOfEachPreset(t *testing.T) {
	t.Parallel()
	site, s, folder := browsertest.NewSite(t), newSession(t), t.TempDir()
	in := actions.ScreenshotInput{Out: filepath.Join(folder, "new"), Common: actions.Common{Timeout: actions.None}}
	in.URL = site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		colour := map[bool]string{true: "red", false: "blue"}[strings.Contains(r.UserAgent(), "X11")]
		browsertest.Reply(0, "text/html", browsertest.Head+noMargin+slab(colour, 80, "width:80px"))(w, r)
	})
	for _, device := range presets.Devices() {
		in.Viewport = append(in.Viewport, device.Name)
	}
	in.Viewport = append(in.Viewport, "Mobile")
	result := must(s.Screenshot(t.Context(), in))(t)
	if len(result.Images) != len(presets.Devices()) || len(filesIn(t, in.Out)) != len(result.Images) {
		t.Fatalf("got %+v and the files %v", result.Images, filesIn(t, in.Out))
	}
	for i, device := range presets.Devices() {
		width, height := device.Pixels()
		colour := map[bool]rgb{true: pureBlue, false: pureRed}[device.Mobile]
		loadPhoto(t, result.Images[i].Path).is(width, height).runs(5, colour, 0, int(80*device.Ratio)).has(width-1, 5, pureWhite)
	}
}

func TestScreenshotOfTheCurrentTab(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, noMargin+stripes(20))
	evalJSON(t, s, "scrollTo(0, 550)")
	shoot(t, s, actions.ScreenshotInput{NoFullPage: true}).is(1280, 800).striped(1279, -550, 20, 1)
	shoot(t, s, actions.ScreenshotInput{NoFullPage: true, Clip: "10,100,50,100"}).is(50, 100).striped(0, -650, 20, 1)
	shoot(t, s, actions.ScreenshotInput{Clip: "10,150,300,1000"}).is(300, 1000).striped(0, -150, 20, 1).noted()
	shoot(t, s, actions.ScreenshotInput{Clip: "1200,1950,300,100"}).is(80, 50).striped(79, -1950, 20, 1).noted("cut to 80x50")
	shoot(t, s, actions.ScreenshotInput{MaxSide: 500}).is(320, 500).has(319, 499, stripeColour(19))
	phone := onDevice("iphone-14-pro")
	phone.Scale = "css"
	shoot(t, s, phone).is(393, 2000).striped(392, 0, 20, 1)
	phone.NoFullPage = true
	shoot(t, s, phone).is(393, 852).striped(392, -550, 20, 1)
	holds(t, s, "[innerWidth, scrollY]", []int{1280, 550})
}

func TestScreenshotOfATabBehindItsPopup(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, noMargin+stripes(10))
	evalJSON(t, s, "open('about:blank'); await new Promise(done => setTimeout(done, 1500))")
	result := must(s.Screenshot(t.Context(), actions.ScreenshotInput{Out: t.TempDir(), Common: actions.Common{Timeout: actions.Duration(time.Minute)}}))(t)
	loadPhoto(t, result.Path).is(1280, 1000).striped(9, 0, 10, 1)
}

func TestScreenshotShowsImagesThatDecodeLate(t *testing.T) {
	t.Parallel()
	site, large := browsertest.NewSite(t), image.NewPaletted(image.Rect(0, 0, 2000, 2000), color.Palette{color.NRGBA(pureRed)})
	site.Handle("/large.png", func(w http.ResponseWriter, _ *http.Request) { _ = png.Encode(w, large) })
	for _, style := range []string{"", "background:blue"} {
		in := smallShot
		in.URL = site.Page("/", noMargin+slab("none", 6000)+`<img decoding=async src=/large.png style="display:block;width:800px;height:500px;`+style+`">`)
		shoot(t, newSession(t), in).runs(400, pureRed, 6000, 500)
	}
}

func TestScreenshotOfATarget(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	red := func(id string, height int) string {
		return strings.Replace(slab("red", height, "width:200px;margin-left:30.4px"), "<div", "<div id="+id, 1)
	}
	site.Page("/frame", noMargin+stripes(9)+red("framed", 100)+red("cut", 900))
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", noMargin+slab("blue", 60, "position:fixed;top:0;width:100%")+slab("none", 100)+
		red("near", 120)+stripes(12)+red("tall", 1500)+`<div style="height:300px;overflow:auto">`+stripes(9)+red("inner", 100)+red("taller", 1000)+`</div>
		<iframe src="`+site.Other+`/frame" width=400 height=300></iframe>`+red("last", 50)+`<p id=hidden hidden>`)}))(t)
	for target, height := range map[string]int{"#near": 120, "#tall": 1500, "#inner": 100, "#taller": 1000, "iframe >> #framed": 100, "#last": 50} {
		if p := shoot(t, s, actions.ScreenshotInput{Target: target}).is(200, height).noted(); p.count(pureRed) != 200*height {
			t.Errorf("%s has %d red pixels of %d", target, p.count(pureRed), 200*height)
		}
	}
	shoot(t, s, actions.ScreenshotInput{Target: "iframe >> #cut"}).noted("partly cut off")
	holds(t, s, "scrollY", 0)
	_, err := s.Screenshot(t.Context(), actions.ScreenshotInput{Target: "div"})
	failsWith(t, err, "ambiguous")
}

func TestScreenshotFormats(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, noMargin+slab("red", 1700, "width:50%")+watchesSize)
	for name, signature := range map[string]string{"a.JPG": "\xff\xd8", "a.webp": "RIFF", "a.png": "\x89PNG", "a": "\x89PNG"} {
		path := filepath.Join(t.TempDir(), name)
		p := shoot(t, s, actions.ScreenshotInput{Out: path}).is(1280, 1700)
		if c := p.colour(9, 1690); c.R < 230 || c.G > 30 || !strings.HasPrefix(string(must(os.ReadFile(path))(t)), signature) {
			t.Errorf("%s is of another format, or ends in %v", name, c)
		}
	}
	shoot(t, s, actions.ScreenshotInput{OmitBackground: true}).has(9, 1690, pureRed).has(700, 1690, rgb{})
	shoot(t, s, actions.ScreenshotInput{NoFullPage: true}).has(700, 9, pureWhite)
}

func TestScreenshotMasksHidesAndStills(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, noMargin+`<style>div { height: 100px; background: red } @keyframes fade { to { background: blue } }</style>
		<div class=secret style="background:none"><b style="position:relative;z-index:9;color:lime">Secret</b></div><div id=banner><p style="visibility:visible;margin:0">Hi</div>
		<div style="animation:fade 999s forwards"></div><div style="animation:fade 1s -0.5s infinite"></div>
		<input autofocus style="display:block;outline:0;height:100px;font-size:80px;caret-color:lime;caret-animation:manual">`+slab("none", 900)+`<div class=secret></div>`)
	p := shoot(t, s, actions.ScreenshotInput{Mask: []string{".secret"}, Hide: []string{"#banner", "#absent"}, Animations: "disabled"}).
		runs(900, pureBlue, 200, 100).runs(900, pureRed, 300, 100).has(5, 108, pureWhite).noted("#absent")
	if masked, shown := p.count(pureMagenta), p.count(pureLime); masked != 2*1280*100 || shown != 0 {
		t.Errorf("%d pixels are masked, and %d of the text or the caret show", masked, shown)
	}
	holds(t, s, "document.getAnimations().filter(a => a.playState === 'running').length", 1)
}

func TestScreenshotAnnotates(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, noMargin+`<div style="height:50px;overflow:auto">`+slab("none", 300)+`<button>Scrolled away</button></div>`+
		slab("none", 1000)+`<button style="display:block;width:100px;height:50px;translate:300px">Save</button>
		<script>onscroll = () => document.body.lastElementChild.previousElementSibling.style.translate = scrollY ? '0' : '300px'</script>`)
	result := must(s.Screenshot(t.Context(), actions.ScreenshotInput{Out: t.TempDir(), Annotate: true}))(t)
	refs := result.Images[0].Refs
	if last := refs[len(refs)-1]; last.Name != "Save" || len(refs) > 1 && refs[len(refs)-2].Role == "button" {
		t.Fatalf("labelled %+v", refs)
	}
	frame := rgb{0xd1, 0, 0x6c, 255}
	loadPhoto(t, result.Path).is(1280, 1100).has(50, 1050, frame).has(99, 1075, frame)
	holds(t, s, "document.documentElement.childElementCount", 2)
}

func TestScreenshotInTiles(t *testing.T) {
	t.Parallel()
	tiles := func(html, viewport string) actions.ScreenshotResult {
		in := onDevice(viewport)
		in.URL, in.Tiles, in.Out, in.Timeout = browsertest.NewSite(t).Page("/", noMargin+html), true, t.TempDir(), actions.None
		return must(newSession(t).Screenshot(t.Context(), in))(t)
	}
	result := tiles(stripes(25)+watchesSize, "2100x700")
	var places []image.Point
	for _, tile := range result.Images {
		places = append(places, image.Pt(tile.X, tile.Y))
		loadPhoto(t, tile.Path).is(1080, 1280).striped(1079, float64(-tile.Y), 25, 1)
	}
	if want := []image.Point{{0, 0}, {1020, 0}, {0, 1220}, {1020, 1220}}; !slices.Equal(places, want) {
		t.Errorf("the tiles are at %v, want %v", places, want)
	}

	result = tiles(slab("red", 500_000), "100x600")
	if got := *result.Images[0].Tiling; len(result.Images) != 24 || !got.Truncated || got.PageHeight != 500_000 || got.CapturedHeight != result.Images[23].Y+result.Images[23].Height ||
		!strings.Contains(strings.Join(result.Notes, ""), "cut at 24 of") {
		t.Errorf("%d tiles, %+v, notes %q", len(result.Images), got, result.Notes)
	}
}

func TestScreenshotFailuresLeaveNoFile(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, noMargin+`<style>@media (min-width: 1000px) { div { height: 400000px } }</style><div>Hello</div>`)
	quality := func(n int) *int { return &n }
	for _, bad := range []struct {
		in    actions.ScreenshotInput
		code  actions.Code
		words []string
	}{
		{actions.ScreenshotInput{}, "too_large", []string{"300 megapixels", "--tiles", "--clip"}},
		{actions.ScreenshotInput{Visit: actions.Visit{URL: site.URL, Emulation: actions.Emulation{Viewport: actions.List{"mobile", "desktop"}}}}, "too_large", nil},
		{actions.ScreenshotInput{Visit: actions.Visit{Emulation: actions.Emulation{Viewport: actions.List{"mobile", "desktop"}}}}, "too_large", nil},
		{actions.ScreenshotInput{Clip: "0,0,10,70000", Format: "jpg"}, "too_large", []string{"JPEG"}},
		{actions.ScreenshotInput{Clip: "0,0,10,20000", Format: "webp"}, "too_large", []string{"WebP"}},
		{actions.ScreenshotInput{Clip: "2000,0,10,10"}, "failed", []string{"outside the page", "1280x400000"}},
		{actions.ScreenshotInput{Clip: "1,2,3"}, "usage", []string{"X,Y,W,H"}},
		{actions.ScreenshotInput{Clip: "0,0,9,9", Target: "div"}, "usage", nil},
		{actions.ScreenshotInput{Quality: quality(0)}, "usage", []string{"1 to 100"}},
		{actions.ScreenshotInput{Quality: quality(50), Format: "png"}, "usage", nil},
		{actions.ScreenshotInput{OmitBackground: true, Format: "jpeg"}, "usage", []string{"transparent"}},
		{actions.ScreenshotInput{Out: "a.png", Format: "jpeg"}, "usage", []string{".png"}},
		{actions.ScreenshotInput{Out: "a.pdf"}, "usage", []string{"`pdf`"}},
		{onDevice("iphone-99"), "usage", []string{"iphone-se"}},
	} {
		folder := t.TempDir()
		bad.in.Out = filepath.Join(folder, bad.in.Out)
		_, err := s.Screenshot(t.Context(), bad.in)
		if failsWith(t, err, bad.code, bad.words...); len(filesIn(t, folder)) > 0 {
			t.Errorf("%v left %v", err, filesIn(t, folder))
		}
	}
	shoot(t, s, actions.ScreenshotInput{Clip: "0,399000,100,100"}).is(100, 100)
}

func TestScreenshotTellsAFileFromAURL(t *testing.T) {
	for line, want := range map[string][2]string{
		"out.png":                     {"", "out.png"},
		"../a.b/Out.JPG":              {"", "../a.b/Out.JPG"},
		"localhost:3000 shots/a.webp": {"localhost:3000", "shots/a.webp"},
		"out.png example.com/a.png":   {"example.com/a.png", "out.png"},
		"localhost:3000/logo.png":     {"localhost:3000/logo.png", ""},
		"https://intranet/logo.png":   {"https://intranet/logo.png", ""},
		"./index.html":                {"./index.html", ""},
	} {
		var in actions.ScreenshotInput
		if err := actions.Lookup("screenshot").SetWords(&in, strings.Fields(line)); err != nil || [2]string{in.URL, in.Out} != want {
			t.Errorf("%s gives the URL %q and the file %q (%v)", line, in.URL, in.Out, err)
		}
	}
}
