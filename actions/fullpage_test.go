package actions_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

// watchesSize makes a page one that is taken screen by screen.
const watchesSize = `<script>new ResizeObserver(() => {}).observe(document.documentElement)</script>`

var (
	plainShot = actions.ScreenshotInput{}
	smallShot = onDevice("800x600")
)

// bothWays runs a test on a page that one capture can give, and on one that must be scrolled.
func bothWays(t *testing.T, test func(t *testing.T, extra string)) {
	t.Helper()
	t.Parallel()
	t.Run("at once", func(t *testing.T) { test(t, "") })
	t.Run("by scrolling", func(t *testing.T) { test(t, watchesSize) })
}

func TestFullPageHasEveryRowInItsPlace(t *testing.T) {
	t.Parallel()
	page := noMargin + stripes(21)
	shootPage(t, page, onDevice("iphone-se")).is(750, 4200).striped(749, 0, 21, 2).noted()
	shootPage(t, page, onDevice("pixel-7")).is(1082, 5513).striped(1080, 0, 21, 2.625)
	shootPage(t, page+watchesSize, onDevice("801x333@1.3")).is(1041, 2730).striped(1039, 0, 21, 1.3)
	shootPage(t, noMargin+stripes(330), onDevice("800x4000")).is(800, 33000).striped(799, 0, 330, 1)
}

func TestFullPageKeepsViewportUnitsAndPinsOnce(t *testing.T) {
	bothWays(t, func(t *testing.T, extra string) {
		shootPage(t, noMargin+`<style>html { scroll-behavior: smooth; scroll-snap-type: y mandatory } div { scroll-snap-align: start; transition: all 5s }
			@media (max-width: 99px) { div { background: black !important } }</style>`+
			slab("red", 50, "position:fixed;top:0;width:200px")+
			slab("red", 40, "position:fixed;bottom:10px;left:200px;width:200px")+
			slab("red", 300, "position:fixed;bottom:0;left:600px;width:200px;transform:translateY(100%)")+
			`<div style="height:100vh;background:lime"></div>`+slab("red", 30, "position:sticky;top:0;margin-left:400px;width:200px")+
			slab("blue", 2000)+slab("magenta", 20, "position:sticky;bottom:0;margin-left:700px")+extra, smallShot).
			is(800, 2650).runs(100, pureRed, 0, 50).runs(300, pureRed, 2600, 40).runs(500, pureRed, 600, 30).runs(799, pureRed).
			runs(799, pureLime, 0, 600).runs(799, pureBlue, 630, 2000).runs(799, pureMagenta, 2630, 20)
	})
}

func TestFullPageWithHeadersThatAnswerScrolling(t *testing.T) {
	t.Parallel()
	for name, style := range map[string]string{
		"shrinks":           `header { position: sticky; top: 0 } .scrolled header { height: 20px }`,
		"loses its padding": `header { position: sticky; top: 0; height: 20px; padding: 30px } .scrolled header { padding: 0 }`,
		"turns fixed":       `.scrolled header { position: fixed; top: 0; width: 100% }`,
		"button":            `aside { display: none } .scrolled aside { display: block; position: fixed; inset: 200px 0; background: red }`,
	} {
		t.Run(name, func(t *testing.T) {
			shootPage(t, noMargin+`<style>header { height: 80px; background: red } `+style+`</style><header></header><aside></aside>`+stripes(20)+
				`<script>onscroll = () => document.body.classList.toggle('scrolled', scrollY > 100)</script>`, smallShot).
				is(800, 2080).runs(400, pureRed, 0, 80).striped(400, 80, 20, 1)
		})
	}
}

func TestFullPageLoadsWhatIsLazy(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	site.Handle("/red.svg", browsertest.Reply(200*time.Millisecond, "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="800" height="200"><path d="M0 0h800v200H0" fill="red"/></svg>`))
	site.Page("/frame", `<body style="background:red">`)
	const box = `<div id=box style="height:200px"></div>`
	for name, lazy := range map[string]string{
		"image with no size": `<img loading=lazy src=/red.svg style="display:block">`,
		"cross-site frame":   `<iframe loading=lazy src="` + site.Other + `/frame" style="display:block;border:0;width:100%;height:200px"></iframe>`,
		"content-visibility": `<div style="content-visibility:auto;contain-intrinsic-size:50px">` + slab("red", 200) + `</div>`,
		"observer": box + `<script>new IntersectionObserver(([e]) => {
			if (e.isIntersecting) box.innerHTML ||= '<img src=/red.svg>' }).observe(box)</script>`,
		"entrance that is taken back": `<style>#box { background: red; opacity: 0; transition: opacity 3s } #box.in { opacity: 1 }</style>` + box +
			`<script>new IntersectionObserver(([e]) => box.classList.toggle('in', e.isIntersecting), { threshold: 0.5 }).observe(box)</script>`,
		"debounced listener": box + `<script>let timer; addEventListener('scroll', () => { clearTimeout(timer); timer = setTimeout(() => {
			const { top, bottom } = box.getBoundingClientRect(); if (top < innerHeight && bottom > 0) box.style.background = 'red' }, 30) })</script>`,
		"scroll-driven entrance": `<style>@keyframes in { from { opacity: 0 } }</style>` + slab("red", 200, "animation:in linear both;animation-timeline:view()"),
	} {
		t.Run(name, func(t *testing.T) {
			in := smallShot
			in.URL = site.Page("/"+strings.ReplaceAll(name, " ", "-"), noMargin+slab("blue", 4150)+lazy+slab("blue", 1000))
			shoot(t, newSession(t), in).is(800, 5350).runs(400, pureRed, 4150, 200).noted()
		})
	}
}

func TestFullPageOfFeeds(t *testing.T) {
	t.Parallel()
	feed := func(batches string) actions.ScreenshotInput {
		site, in := browsertest.NewSite(t), onDevice("800x200")
		site.Handle("/more", browsertest.Reply(20*time.Millisecond, "text/html", slab("blue", 700)))
		in.URL = site.Page("/", noMargin+`<div id=feed>`+slab("red", 300)+`</div><div id=end></div><script>let left = `+batches+`;
			new IntersectionObserver(async ([e]) => {
				if (e.isIntersecting && left-- > 0) feed.insertAdjacentHTML('beforeend', await (await fetch('/more')).text()) }).observe(end)</script>`)
		return in
	}
	shoot(t, newSession(t), feed("3")).is(800, 2400).runs(9, pureBlue, 300, 2100).noted()
	endless := shoot(t, newSession(t), feed("Infinity")).noted("was cut at")
	endless.runs(9, pureBlue, 300, endless.Bounds().Dy()-300)
}

func TestFullPageOfAVirtualList(t *testing.T) {
	t.Parallel()
	const rows = `<div id=list style="position:relative;height:3000px"></div><script>
		const draw = () => {
			const first = Math.floor((pane?.scrollTop ?? scrollY) / 100), count = (pane?.clientHeight ?? innerHeight) / 100 + 1;
			list.innerHTML = Array.from({ length: count }, (_, i) => first + i).filter(i => i < 30)
				.map(i => '<div style="position:absolute;width:100%;height:100px;top:' + i * 100 + 'px;background:rgb(' + [40 + i, 30, i * 37 % 256] + ')"></div>').join('');
		};
		const pane = document.querySelector('main');
		(pane ?? window).addEventListener('scroll', draw);
		new ResizeObserver(draw).observe(pane ?? list)</script>`
	shootPage(t, noMargin+rows, smallShot).is(800, 3000).striped(400, 0, 30, 1)
	shootPage(t, noMargin+`<main style="height:100vh;overflow:auto">`+rows+`</main>`, smallShot).is(800, 3000).striped(400, 0, 30, 1)
}

func TestFullPageOfAnAppShell(t *testing.T) {
	const bar, side = `<header style="height:60px;background:red"></header>`, `<nav style="width:100px;background:lime"></nav>`
	content := `<div style="height:50vh;background:blue"></div>` + stripes(20)
	bothWays(t, func(t *testing.T, extra string) {
		for name, shell := range map[string]string{
			"flex": `<style>html, body { height: 100%; overflow: hidden } body { display: flex; flex-direction: column }</style>` + bar +
				`<div style="flex:1;min-height:0;display:flex">` + side + `<main style="flex:1;overflow:auto">` + content + `</main></div>`,
			"grid": `<div style="display:grid;height:100vh!important;grid-template:60px 1fr / 100px 1fr"><style>header { grid-column: span 2 }</style>` + bar + side +
				`<main style="overflow:auto">` + content + `</main></div>`,
			"fixed": `<style>header, nav, main { position: fixed; inset: 60px 0 0 } header { top: 0 }</style>` + bar + side +
				`<main style="left:100px;overflow:auto">` + strings.Replace(content, "50vh", "calc(100% - 240px)", 1) + `</main>`,
		} {
			t.Run(name, func(t *testing.T) {
				shootPage(t, noMargin+shell+extra, smallShot).is(800, 2360).
					runs(400, pureRed, 0, 60).runs(400, pureBlue, 60, 300).striped(799, 360, 20, 1).runs(50, pureLime, 60, 2300).noted()
			})
		}
	})
}

func TestFullPageMovesWhatIsAtTheViewportsBottom(t *testing.T) {
	dimmedBlue := rgb{0, 0, 204, 255}
	backdrop := `<div style="position:fixed;inset:0;background:rgb(0 0 0 / 0.2);display:grid;place-items:center">` + slab("magenta", 100, "width:100px") + `</div>`
	bothWays(t, func(t *testing.T, extra string) {
		placed := noMargin + `<style>.placed, .placed > * { position: absolute; top: 0; width: 800px; height: 600px; contain: strict }</style><div class=placed>
			<div class=placed style="width:100px;height:570px"><nav style="width:100px;height:570px;background:lime"></nav></div>
			<main style="left:100px;width:700px;height:570px;overflow:auto">` + slab("blue", 1000) + `</main><footer style="top:570px;height:30px;background:red"></footer></div>`
		shootPage(t, placed+extra, smallShot).is(800, 1030).runs(50, pureLime, 0, 1000).runs(700, pureBlue, 0, 1000).runs(700, pureRed, 1000, 30)
		for _, page := range []string{placed, noMargin + slab("blue", 1000)} {
			shootPage(t, page+backdrop+extra, smallShot).runs(700, dimmedBlue, 0, 1000).runs(400, pureMagenta, 250, 100)
		}
	})
}

func TestFullPageOfOtherScrollers(t *testing.T) {
	t.Parallel()
	shootPage(t, `<style>html { height: 100%; overflow: hidden } body { margin: 0; height: 100%; overflow: auto }</style>`+stripes(15), onDevice("iphone-se")).
		is(750, 3000).striped(700, 0, 15, 2)

	shootPage(t, noMargin+`<div style="height:300px;overflow:auto">`+stripes(15)+`</div>`, smallShot).is(800, 600).has(9, 300, pureWhite).noted("scrolls by itself")

	site, in := browsertest.NewSite(t), smallShot
	site.Page("/frame", noMargin+stripes(15))
	in.URL = site.Page("/", noMargin+`<iframe src="`+site.Other+`/frame" style="display:block;border:0;width:100%;height:100vh"></iframe>`)
	shoot(t, newSession(t), in).is(800, 1500).striped(400, 0, 15, 1)

	shootPage(t, noMargin+`<div style="display:flex;height:100vh"><nav style="width:300px;overflow:auto">`+stripes(30)+`</nav><main style="flex:1;overflow:auto">`+stripes(10)+`</main></div>`, smallShot).
		is(800, 1000).striped(700, 0, 10, 1).noted("scrolls by itself")
}

func TestFullPageOfAnOverwidePage(t *testing.T) {
	wide := func(direction string) string {
		return `<html dir=` + direction + `>` + noMargin + slab("red", 100, "width:100px") + slab("lime", 1400, "width:2000px") + slab("blue", 100, "width:100px")
	}
	bothWays(t, func(t *testing.T, extra string) {
		shootPage(t, wide("ltr")+extra, smallShot).is(2000, 1600).runs(0, pureRed, 0, 100).runs(99, pureBlue, 1500, 100).runs(1999, pureLime, 100, 1400)
		shootPage(t, wide("rtl")+extra, smallShot).is(2000, 1600).runs(1999, pureRed, 0, 100).runs(1900, pureBlue, 1500, 100).runs(0, pureLime, 100, 1400)
		if extra == "" {
			return
		}
		shootPage(t, wide("ltr"), onDevice("iphone-se")).is(750, 3200).runs(199, pureRed, 0, 200).runs(0, pureBlue, 3000, 200).noted("overflows by 1625 px")
		shootPage(t, wide("rtl"), onDevice("iphone-se")).is(750, 3200).runs(550, pureRed, 0, 200).runs(749, pureBlue, 3000, 200).noted("overflows by 1625 px")
		shootPage(t, wide("ltr")+`<style>body { overflow-x: hidden }</style>`, smallShot).is(800, 1600)
	})
}

func TestFullPageOnAPhoneWithNoViewportTag(t *testing.T) {
	t.Parallel()
	in := onDevice("iphone-se")
	in.URL = browsertest.NewSite(t).Handle("/", browsertest.Reply(0, "text/html", `<!doctype html>`+noMargin+slab("red", 980, "margin-left:490px")+slab("blue", 2940)))
	shoot(t, newSession(t), in).is(750, 3000).has(372, 5, pureWhite).has(378, 747, pureRed).has(748, 753, pureBlue).has(748, 2997, pureBlue).noted()
}

func TestFullPageStaysTheDevice(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	must(s.Open(t.Context(), actions.OpenInput{Emulation: onDevice("iphone-se").Emulation, URL: site.Page("/", noMargin+
		`<style>div { height: 1000px; background: red } @media (pointer: coarse) and (hover: none) { div { background: lime } }</style><div></div>
		<script>events = 0; matchMedia('(max-width: 99px)').onchange = () => events++</script>`)}))(t)
	shoot(t, s, plainShot).is(750, 2000).runs(9, pureLime, 0, 2000)
	holds(t, s, `[events, navigator.maxTouchPoints, matchMedia('(pointer: coarse)').matches]`, []any{0, 5, true})
}

func TestFullPageKeepsAFixedBackground(t *testing.T) {
	t.Parallel()
	shootPage(t, noMargin+`<div style="position:fixed;inset:0;z-index:-1;background:blue"></div>`+slab("none", 1500), smallShot).is(800, 1500).runs(9, pureBlue, 0, 1500)
}

func TestFullPageShowsTextWhoseFontNeverComes(t *testing.T) {
	t.Parallel()
	site, in := browsertest.NewSite(t), smallShot
	site.Handle("/font.woff2", browsertest.Never)
	in.URL, in.WaitUntil = site.Page("/", `<style>@font-face { font-family: Slow; src: url(/font.woff2) }</style><p style="font:bold 120px Slow, sans-serif;color:red">HELLO`), "domcontentloaded"
	in.NoFullPage = true
	if shoot(t, newSession(t), in).count(pureRed) == 0 {
		t.Error("the text is invisible")
	}
}

const pageState = `[document.documentElement.outerHTML, scrollY, innerHeight, document.querySelector('main').scrollTop, document.activeElement.localName,
	document.querySelector('header').getBoundingClientRect().y, document.documentElement.scrollHeight, document.getAnimations().length]`

func TestScreenshotPutsThePageBack(t *testing.T) {
	t.Parallel()
	for name, style := range map[string]string{"page": "", "pane": "main { height: 100vh; overflow: auto }"} {
		t.Run(name, func(t *testing.T) {
			s, site := openPage(t, noMargin+`<style>* { transition: all 9s } `+style+`</style><header style="position:fixed;top:0 ;height:50px">Top</header>
				<main><input autofocus><button>Go</button><p style="content-visibility:auto;height:20px">Text</p>`+stripes(20)+`<img loading=lazy src=/none hidden></main>
				<script>onscroll = () => {}</script>`+watchesSize)
			evalJSON(t, s, `document.getAnimations().forEach(a => a.finish()), scrollTo(0, 700), document.querySelector('main').scrollTo(0, 700)`)
			before := evalJSON(t, s, pageState)
			isBack := func(after string) {
				t.Helper()
				if diff := cmp.Diff(before, evalJSON(t, s, pageState)); diff != "" {
					t.Errorf("after %s the page has changed:\n%s", after, diff)
				}
			}
			shoot(t, s, actions.ScreenshotInput{Annotate: true, Mask: []string{"button"}, Hide: []string{"input"}})
			isBack("a full page")
			shoot(t, s, actions.ScreenshotInput{Target: "button"})
			isBack("a target")
			_, err := s.Screenshot(t.Context(), actions.ScreenshotInput{Out: t.TempDir(), Mask: []string{"button", "#absent"}})
			failsWith(t, err, "not_found", "#absent")
			isBack("a failure")

			site.Handle("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
			evalJSON(t, s, `addEventListener('scroll', () => fetch('/never'), true)`)
			_, err = s.Screenshot(t.Context(), actions.ScreenshotInput{Out: t.TempDir(), Common: actions.Common{Timeout: actions.Duration(60 * time.Millisecond)}})
			failsWith(t, err, "timeout")
			isBack("a timeout")
		})
	}
}
