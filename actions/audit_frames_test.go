package actions_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

func TestAuditInsideFrames(t *testing.T) {
	const frame = `<iframe id=f style="width:300px;border:0" `
	checkRules(t, []ruleCase{
		{"whole page in a frame", frame + `srcdoc="<p id=a style='width:600px'>Wide</p><button id=b></button>"></iframe>`,
			"missing-name #f >> #b; overflow #f >> #a", "past the 300px frame {width: 600px}"},
		{"nested", frame + `srcdoc="<iframe id=g width=200 height=99 srcdoc='<p id=a style=color:#ddd>Pale'></iframe>"></iframe>`, "contrast #f >> #g >> #a", ""},
		{"without scripts", frame + `sandbox srcdoc="<input id=a aria-label=Card>"></iframe>`, "input-zoom #f >> #a", ""},
		{"in a shadow root", `<div id=h></div><script>h.attachShadow({mode:'open'}).innerHTML='<iframe srcdoc="<button></button>"></iframe>'</script>a`, "missing-name iframe >> button", ""},
		{"one cause outside and inside", `<p id=a style="color:#ddd">Pale</p>` + frame + `srcdoc="<p id=a style=color:#ddd>Pale"></iframe>`, "contrast #a; contrast #f >> #a", ""},
		{"the page shows through", `<div style="background:#000">` + frame + `srcdoc="<p style=color:#fff>Light<p id=a style=color:#222>Dark"></iframe></div>`, "contrast #f >> #a", "on #000000"},
		{"a picture shows through", `<div style="background:linear-gradient(#000,#222)">` + frame + `srcdoc="<p style=color:#fff>Light"></iframe></div>`, "", ""},
		{"another scheme is opaque", `<style>:root{color-scheme:dark}</style>` + frame + `srcdoc="<p>Black on white"></iframe>`, "", ""},
		{"scrolling is off", frame + `scrolling=no srcdoc="<p id=a style='width:600px'>PROSE"></iframe>`, "clipped-text #f >> #a", ""},
		{"unseen frames", `a<iframe hidden srcdoc="<button></button>"></iframe><iframe width=1 height=1 srcdoc="<button></button>"></iframe>` +
			`<iframe style="position:absolute;left:-999px" srcdoc="<button></button>"></iframe>`, "", ""},
		{"hidden from screen readers", `a` + frame + `aria-hidden=true srcdoc="<button></button>"></iframe>`, "", ""},
		{"a picture's own document", `a` + frame + `src="data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="></iframe>`, "", ""},
		{"too many", strings.Repeat(`<iframe width=40 height=40></iframe>`, 21), "", "not audited: body > iframe:nth-child(21)"},
	})
}

func TestAuditFollowsACrossSiteFrameThroughWidths(t *testing.T) {
	t.Parallel()
	s, site, out := newSession(t), browsertest.NewSite(t), t.TempDir()
	site.Handle("/gone.png", http.NotFound)
	site.Page("/pay", `<p id=a style="width:600px">Card</p><img id=b alt=Visa src=/gone.png>`)
	url := site.Page("/", `<body style="margin:0"><h1 style="height:2000px;margin:0">Shop</h1><iframe id=pay style="width:100%;border:0" src="`+site.Other+`/pay"></iframe>`)
	must(s.Open(t.Context(), actions.OpenInput{URL: url}))(t)
	result := must(s.Audit(t.Context(), actions.AuditInput{Out: out}))(t)
	if got := faultsOf(result.Audit.Findings); !slices.Equal(got, []string{"broken-image #pay >> #b", "overflow #pay >> #a"}) || !strings.Contains(result.String(), "overflow [375,393] ") {
		t.Errorf("got\n%s", result)
	}
	picture, marks := loadPhoto(t, filepath.Join(out, "iphone-se.png")), 0
	for y := 2000; y < 2100; y++ {
		if isNear(picture.colour(300, y), rgb{0xd1, 0x24, 0x2f, 255}) {
			marks++
		}
	}
	if report := must(os.ReadFile(result.Path))(t); marks == 0 || !strings.Contains(string(report), "background-position: 0px -19") {
		t.Errorf("the frame has %d marked pixels, or the report no close-up of it", marks)
	}
	holds(t, s, `scrollY`, 0)
	if html := must(s.DOM(t.Context(), actions.DOMInput{Target: "#pay >> html"}))(t); strings.Contains(html.String(), "vera-marks") {
		t.Errorf("the marks were left in the frame: %s", html)
	}
}

func TestAuditNamesAFrameThatHangs(t *testing.T) {
	t.Parallel()
	// Its own browser, since a hung process holds up other tests' frames.
	s, site, before := newSession(t, actions.Config{BrowserURL: browsertest.Own(t, "0").URL}), browsertest.NewSite(t), t.TempDir()
	site.Page("/advert", `<button></button><script>onmessage = () => { navigator.sendBeacon('/hangs'); for (;;); }</script>`)
	hangs := make(chan struct{})
	site.Handle("/hangs", func(http.ResponseWriter, *http.Request) { close(hangs) })
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", `<h1>Shop</h1><iframe id=ad src="`+site.Other+`/advert"></iframe>`)}))(t)
	desktop := actions.Visit{Emulation: actions.Emulation{Viewport: actions.List{"desktop"}}}
	must(s.Audit(t.Context(), actions.AuditInput{Visit: desktop, Out: before}))(t)
	evalJSON(t, s, `frames[0].postMessage('', '*')`)
	<-hangs
	result := must(s.Audit(t.Context(), actions.AuditInput{Visit: desktop, Baseline: before}))(t)
	if text := result.String(); !strings.Contains(text, "not audited: #ad") || !strings.Contains(text, "0 fixed, 0 new, 0 remaining, 1 not checked") {
		t.Errorf("got\n%s", text)
	}
}
