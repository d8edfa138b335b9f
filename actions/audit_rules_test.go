package actions_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

const auditProse = "Every order is packed by hand and leaves our workshop within two working days. "

func auditAt(t *testing.T, s *actions.Session, url string, viewports ...string) *actions.AuditReport {
	t.Helper()
	in := actions.AuditInput{Visit: actions.Visit{URL: url, Emulation: actions.Emulation{Viewport: viewports}}}
	return must(s.Audit(t.Context(), in))(t).Audit
}

// faultsOf lists "rule selector" for each element named, without the timings that a busy machine sets off.
func faultsOf(findings []actions.Finding) (faults []string) {
	for _, finding := range findings {
		if finding.Rule == "lcp" || finding.Rule == "ttfb" {
			continue
		}
		for _, selector := range append([]string{finding.Selector}, finding.Also...) {
			faults = append(faults, strings.TrimSpace(finding.Rule+" "+selector))
		}
	}
	slices.Sort(faults)
	return faults
}

type ruleCase struct{ name, html, want, says string }

// checkRules audits each page on a phone, in one tab.
func checkRules(t *testing.T, cases []ruleCase) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	phone := actions.Emulation{Viewport: actions.List{"iphone-se"}}
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			html := strings.NewReplacer("PROSE", auditProse, "LONG", strings.Repeat(auditProse, 60)).Replace(test.html)
			url := site.Page("/", `<style>body{margin:0;font:16px/1.5 sans-serif} button,input{font:inherit}</style>`+html)
			must(s.Open(t.Context(), actions.OpenInput{URL: url, Emulation: phone}))(t)
			report := auditAt(t, s, "", "iphone-se")
			if got := strings.Join(faultsOf(report.Findings), "; "); got != test.want || !strings.Contains(report.String(), test.says) {
				t.Errorf("want %q with %q, got\n%s", test.want, test.says, report)
			}
			for _, finding := range report.Findings {
				if finding.Selector != "" {
					must(s.DOM(t.Context(), actions.DOMInput{Target: finding.Selector}))(t)
				}
			}
		})
	}
}

func TestAuditOverflow(t *testing.T) {
	checkRules(t, []ruleCase{
		{"topmost element", `<div id=a style="width:600px">` + strings.Repeat("<p>row</p>", 80) + `</div>`, "overflow #a", "225px past the 375px viewport {width: 600px}"},
		{"two causes", `<p id=a style="min-width:30em">a</p><p id=b style="width:100vw;padding:0 9px">b</p>`, "overflow #a; overflow #b", "{min-width: 30em}"},
		{"winning rule", `<style>#a{width:500px} @media (min-width:900px){#a{width:700px}} p.x.y{width:650px}</style><p id=a class="x y">a</p>`, "overflow #a", "{width: 500px} in <style>"},
		{"Vite's file", `<style data-vite-dev-id="/home/me/shop/src/ui/hero.css">p{width:500px}</style><p id=a>a</p>`, "overflow #a", "in src/ui/hero.css"},
		{"row that does not wrap", `<nav id=a style="display:flex">` + strings.Repeat(`<b style="flex:0 0 90px">item</b>`, 8) + `</nav>`, "overflow #a", "{display: flex}"},
		{"long word", `<p id=a>` + strings.Repeat("w", 60), "overflow #a", ""},
		{"stretched by content", `<table id=a><tr><td><div id=b style="width:700px">x</div></table>`, "overflow #a", "widened by #b {width: 700px}"},
		{"wide picture and its caption", `<p><canvas id=a width=600></canvas><br>Figure 1`, "overflow #a", ""},
		{"padding on a full width", `<p id=a style="width:100%;padding:20px">a</p>`, "overflow #a", "{width: 100%}"},
		{"pseudo-element", `<style>#a::after{content:"";display:block;width:500px;height:9px}</style><p id=a>a</p>`, "overflow #a", "125px"},
		{"right to left", `<html dir=rtl><p>שלום</p><p id=a style="width:600px">עולם</p>`, "overflow #a", "225px"},
		{"app shell", `<main style="height:100vh;overflow:auto"><p id=a style="width:600px">a</p><p>LONG</main>`, "overflow #a", "375px pane"},
		{"in a shadow root", `<p>a</p><div id=a></div><script>a.attachShadow({mode:'open'}).innerHTML='<p>b</p><p style="width:500px">c</p>'</script>`, "overflow #a > p:nth-child(2)", ""},
		{"odd and repeated ids", `<p id="1:a" style="width:500px">a</p><p id=b>b</p><h2 id=b style="width:500px">c</h2>`, `overflow #\31 \:a; overflow h2`, ""},
		{"hidden by the body", `<body style="overflow-x:hidden"><p id=a style="width:600px">PROSE`, "clipped-text #a", "{width: 600px}"},
		{"parked behind a hidden overflow", `<html style="overflow-x:hidden">a<nav style="position:absolute;left:100%;width:300px;font-size:8px;color:#eee">PROSE</nav>`, "", ""},
		{"scrolling wrapper", `<div style="overflow-x:auto"><table style="width:900px"><tr><td>PROSE</table></div><pre style="overflow:auto">PROSE</pre>`, "", ""},
		{"clipped ornament", `<div style="position:relative;overflow:hidden">a<i style="position:absolute;left:300px;width:300px;height:20px;background:pink"></i></div>`, "", ""},
		{"parked drawers", `a<nav style="position:fixed;top:0;right:0;width:300px;translate:100%"><a href=/a>PROSE</a></nav><nav style="position:absolute;left:-300px;width:300px"><a href=/b>PROSE</a></nav>`, "", ""},
	})
}

func TestAuditLayers(t *testing.T) {
	const bar = `<div id=bar style="position:fixed;left:0;right:0;height:60px;background:#eee;`
	const dialog = `<div id=a role=dialog aria-modal=true aria-label=Terms style="background:#fff;`
	checkRules(t, []ruleCase{
		{"under a bar at the end", `<p style="margin-bottom:50px">LONG</p><button id=a>Pay</button>` + bar + `bottom:0">Cookies</div>`, "covered #a", "under #bar"},
		{"scrolls clear of the bars", `<p style="margin-top:70px">LONG <button>Pay</button> LONG</p><div style="height:70px"></div>` + bar + `top:0">Shop</div>`, "", ""},
		{"heading under the header", `<h1 id=a style="margin:0">Welcome</h1><p style="margin-top:50px">LONG</p>` + bar + `top:0">Shop</div>`, "covered #a", ""},
		{"unseen overlay", `<p>LONG</p><div style="position:relative"><button id=a>Pay</button><div id=b style="position:absolute;inset:0;opacity:0"></div></div>`, "covered #a", "under #b"},
		{"forgotten backdrop", `<button id=a>Pay</button><div id=b style="position:fixed;inset:0"></div>`, "covered #a", "under #b"},
		{"overlay that lets clicks through", `<button>Pay</button><div style="position:fixed;inset:0;pointer-events:none"></div>`, "", ""},
		{"consent wall", `<button>Pay</button><div style="position:fixed;inset:0;background:#0008"><button style="margin:200px 99px">Agree</button></div>`, "", ""},
		{"open menu", `<button>Pay</button><div role=menu style="position:absolute;top:0;width:99px;height:99px;background:#fff"><div role=menuitem>Copy</div></div>`, "", ""},
		{"floating label", `<div style="position:relative"><input id=a style="width:99px"><label for=a style="position:absolute;inset:0">Name</label></div>`, "", ""},
		{"pulled over text", `<p id=a style="margin:0">Copper kettle</p><p id=b style="margin-top:-22px">Steel pot</p>`, "overlap #b", "text of #a {margin-top: -22px}"},
		{"spills from a fixed height", `<div id=a style="height:24px">PROSE</div><div id=b>Steel pot</div>`, "overlap #b", ""},
		{"picture over text", `<h2 id=a>Copper kettles and steel pots</h2><div id=b style="position:absolute;left:120px;top:0;width:150px;height:90px;background:teal"></div>`, "overlap #a", "under #b"},
		{"backdrop behind text", `<div style="position:absolute;z-index:-1;width:99%;height:40px;background:#eee"></div><p>` + strings.Repeat("<a href=/a>Pot</a> and ", 40), "", ""},
		{"buttons overlap", `<button id=a style="padding:9px 30px">Save</button><button id=b style="padding:9px 30px;margin-left:-25px">Cancel</button>`, "overlap #b", "with #a {margin-left: -25px}"},
		{"button inside a field", `<div style="position:relative;width:200px"><input aria-label=Find style="width:200px;height:40px"><button style="position:absolute;right:0;top:8px">Go</button></div>`, "", ""},
		{"pulled over a control", `<button id=a>Pay</button><div id=b style="margin-top:-40px;height:60px;display:grid;opacity:.9;background:#eee"></div>`, "covered #a", "{margin-top: -40px}"},
		{"slid under a panel", `<p style="position:relative;margin:0;background:#fff">Copper kettle</p><footer style="margin-top:-24px"><a id=a href=/a>Terms</a><br>of sale</footer>`, "covered #a", ""},
		{"tight leading", `<h1 style="line-height:.9"><span>Copper</span><br><span>kettles</span></h1>`, "", ""},
		{"watermark and stacked panels", `<div style="position:relative"><p style="margin:0">First</p><p style="position:absolute;inset:0;margin:0;background:#fff">Second</p><b aria-hidden=true style="position:absolute;top:0">Draft</b></div>`, "", ""},
		{"modal too tall", `a` + dialog + `position:fixed;inset:40px 9px auto"><p>LONG</p><button>OK</button></div>`, "modal-scroll #a", ""},
		{"modal hides its end", `a` + dialog + `position:fixed;inset:40px 9px;overflow:hidden"><p>LONG</p><button>OK</button></div>`, "modal-scroll #a", "{overflow-y: hidden}"},
		{"centred modal loses its top", `a<div style="position:fixed;inset:0;display:flex;align-items:center;overflow:auto">` + dialog + `"><p>LONG</p></div></div>`, "modal-scroll #a", ""},
		{"modal scrolls", `<button>Pay</button><dialog id=a><p>LONG</p><button>OK</button></dialog><script>a.showModal()</script>`, "", ""},
		{"sheet peeks in", `a<div style="position:fixed;left:0;right:0;bottom:-240px;height:300px;background:#eee"><p>Basket</p><p style="margin-top:99px">Kettle</p></div>`, "", ""},
	})
}

func TestAuditTextAndTouch(t *testing.T) {
	const small = `style="width:16px;height:16px;padding:0;font-size:12px"`
	checkRules(t, []ruleCase{
		{"cut at the side", `<button id=a style="width:60px;overflow:hidden;white-space:nowrap">Continue to payment</button>`, "clipped-text #a", "{width: 60px}"},
		{"cut below", `<div id=a style="max-height:30px;overflow:hidden"><p style="margin:0">PROSE</p></div>`, "clipped-text #a", "{max-height: 30px}"},
		{"ellipsis and clamp", `<p style="overflow:hidden;white-space:nowrap;text-overflow:ellipsis"><b>PROSE</b></p><p style="display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1;overflow:hidden">PROSE</p>`, "", ""},
		{"read more, and folded away", `<p style="height:30px;overflow:hidden">PROSE</p><button>Read more</button><div style="height:0;overflow:hidden;font-size:5px">PROSE</div><details><summary>Why</summary><small style="font-size:5px">PROSE</small></details>`, "", ""},
		{"for screen readers", `a<b style="position:absolute;width:1px;height:1px;overflow:hidden;color:#eee">PROSE</b><b style="position:absolute;clip-path:inset(50%);font-size:5px">PROSE</b>`, "", ""},
		{"inherited tiny text", `<style>footer{font-size:.6rem}</style><footer><p id=a>Prices</p><p id=b>Terms</p></footer>`, "tiny-text #a; tiny-text #b", "{font-size: 0.6rem}"},
		{"crowded targets", `<button id=a ` + small + `>-</button><button style="width:40px;height:40px">+</button>`, "tap-target #a", "16x16px"},
		{"spaced targets", `<p><button ` + small + `>-</button></p><p><button ` + small + `>+</button></p>`, "", ""},
		{"inline, native and doubled targets", `<p style="line-height:1">See <a href=/a>a</a>, <a href=/b>b</a></p><div><input type=radio aria-label=a><input type=radio aria-label=b></div>` +
			`<div style="display:flex;line-height:1"><a href=/c>c</a><a href=/c style="padding:20px">Big</a></div>`, "", ""},
		{"small fields", `<input id=a aria-label=a style="font-size:14px"><p><input type=checkbox aria-label=b style="font-size:9px"><p><input readonly aria-label=c style="font-size:14px">`, "input-zoom #a", "14px"},
		{"zoom is blocked", `<meta id=a name=viewport content="width=device-width, user-scalable=no">a`, "viewport-tag #a", "user-scalable=no"},
		{"no viewport tag", `<script>document.querySelector('[name=viewport]').remove()</script>a`, "viewport-tag head", `no <meta name="viewport">`},
		{"modern colours", `<p id=a style="color:oklch(0.85 0 0)">a</p><p style="color:color(srgb 0 0 0)">b</p>`, "contrast #a", ""},
		{"text on a sibling", `<div style="position:relative"><div style="height:60px;background:#000"></div><b style="position:absolute;top:9px;color:#fff">Sale</b></div>`, "", ""},
		{"dark canvas", `<style>:root{color-scheme:dark}</style><p>Light</p><p id=a style="color:#333">Dark</p>`, "contrast #a", "on #121212"},
	})
}
