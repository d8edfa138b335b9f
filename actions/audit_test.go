package actions_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/testapps"
)

func TestAuditFindsPlantedFaultsAndConfirmsAFix(t *testing.T) {
	t.Parallel()
	s, url, before := newSession(t), testapps.Serve(t, "faults"), t.TempDir()
	first := must(s.Audit(t.Context(), actions.AuditInput{Visit: actions.Visit{URL: url}, Out: before}))(t)
	want := []string{
		"broken-image #bad-html", "broken-image #bad-image", "clipped-text #bad-clipped", "console-error", "contrast #bad-contrast",
		"covered #bad-covered", "failed-request", "input-zoom #bad-zoom", "missing-alt #bad-alt", "missing-name #bad-name",
		"overflow #bad-wide", "overlap #bad-overlap", "tap-target #bad-tap", "tap-target #bad-tap-too", "tiny-text #bad-tiny",
	}
	if diff := cmp.Diff(want, faultsOf(first.Audit.Findings)); diff != "" {
		t.Errorf("%s\n%s", diff, first)
	}
	text := first.Audit.String()
	for _, words := range []string{"overflow [375,393] #bad-wide", "/missing.png answered 404", "200 with text/html", "GET /api/stock answered 404", "cart total is NaN", "TTFB"} {
		if !strings.Contains(text, words) {
			t.Errorf("%q is missing from\n%s", words, text)
		}
	}
	if length := utf8.RuneCountInString(text); length > 2300 {
		t.Errorf("the report has %d characters", length)
	}

	fixed := actions.Visit{URL: url + "/?fixed", Emulation: actions.Emulation{Viewport: actions.List{"iphone-se"}}}
	second := must(s.Audit(t.Context(), actions.AuditInput{Visit: fixed, Baseline: before}))(t)
	changes := second.Audit.Baseline
	if !slices.Equal(faultsOf(changes.Fixed), []string{"overflow #bad-wide"}) || faultsOf(changes.New) != nil || len(faultsOf(changes.Remaining)) != len(want)-1 {
		t.Errorf("after the fix:\n%s", second)
	}
	for query, want := range map[string]bool{"?fixed&modal": false, "?fixed&tall-modal": true} {
		report := auditAt(t, s, url+"/"+query, "iphone-se")
		if got := strings.Contains(report.String(), "modal-scroll"); got != want || strings.Contains(report.String(), "covered") {
			t.Errorf("%s:\n%s", query, report)
		}
	}
}

func TestAuditRefusesAPageThatDidNotRender(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	for words, url := range map[string]string{
		"HTTP 500":           site.Handle("/down", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Sorry", http.StatusInternalServerError) }),
		"App is not defined": site.Page("/blank", `<div id=root></div><script>App()</script>`),
		"spinner":            site.Page("/loading", `<p>Loading…`),
		"Unexpected token":   site.Page("/overlay", `<h1>Shop</h1><vite-error-overlay id=o></vite-error-overlay><script>o.attachShadow({mode:'open'}).innerHTML='<p class=message>Unexpected token'</script>`),
	} {
		out := filepath.Join(t.TempDir(), "report")
		_, err := s.Audit(t.Context(), actions.AuditInput{Visit: actions.Visit{URL: url, Emulation: actions.Emulation{Viewport: actions.List{"mobile"}}}, Out: out})
		failsWith(t, err, fault.NotRendered, words)
		if _, err := os.Stat(out); err == nil {
			t.Errorf("%s left a report", url)
		}
	}
}

func TestAuditFailsForFindingsOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<p style="font-size:8px">Small print</p>`)
	in := actions.AuditInput{Visit: actions.Visit{Emulation: actions.Emulation{Viewport: actions.List{"desktop"}}}, FailOn: "error"}
	must(s.Audit(t.Context(), in))(t)
	in.FailOn = "warning"
	result, err := s.Audit(t.Context(), in)
	failsWith(t, err, fault.Findings, "warning")
	if !strings.Contains(result.String(), "tiny-text") {
		t.Errorf("the failure came without its findings: %s", result)
	}
}

func TestAuditOfTheCurrentTabKeepsItsState(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div style="height:3000px">Shop</div><button>Pay</button><div style="position:fixed;inset:auto 0 0;height:60px;background:#eee"></div>`)
	const state = `[scrollY, innerWidth, document.documentElement.outerHTML]`
	evalJSON(t, s, `document.querySelector('div').style.width = '500px', scrollTo(0, 700)`)
	before := evalJSON(t, s, state)
	result := must(s.Audit(t.Context(), actions.AuditInput{Out: t.TempDir()}))(t)
	if !strings.Contains(result.String(), "overflow [375,393] ") || !strings.Contains(result.String(), "covered [375,393,768,1280] button") {
		t.Errorf("got\n%s", result)
	}
	if after := evalJSON(t, s, state); after != before {
		t.Errorf("the page was\n%s\nand is\n%s", before, after)
	}
}

func TestAuditSeesLoading(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	site.Page("/hero.jpg", "the app's fallback page")
	site.Handle("/gone.png", http.NotFound)
	site.Handle("/api", http.NotFound)
	report := auditAt(t, s, site.Page("/", `<p id=late></p><main id=a style="height:5000px;background:url(/hero.jpg) #eee">Shop</main><img id=b loading=lazy src=/gone.png alt=Pot>
		<script>fetch('/api?token=hunter2hunter2'); new PerformanceObserver(() => setTimeout(() => late.style.height = '400px', 50)).observe({type: 'paint', buffered: true});
		const wait = () => late.style.height || setTimeout(wait, 20); wait()</script>`), "iphone-se")
	if got, want := faultsOf(report.Findings), []string{"broken-image", "broken-image #b", "cls #a", "failed-request"}; !slices.Equal(got, want) {
		t.Errorf("want %q, got\n%s", want, report)
	}
	if data := must(json.Marshal(report))(t); strings.Contains(string(data), "hunter2") || report.Viewports[0].Vitals.LCP == 0 {
		t.Errorf("a token shows, or LCP is missing: %s", data)
	}
}

func TestAuditAgreesWithAxe(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, string(must(os.ReadFile("testdata/audit-axe.html"))(t)))
	evalJSON(t, s, string(must(os.ReadFile(filepath.Join(testapps.Root(), "node_modules/axe-core/axe.min.js")))(t))+";0")
	var want []string
	if err := json.Unmarshal([]byte(evalJSON(t, s, `async () => {
		const names = ['button-name', 'link-name', 'label', 'select-name', 'input-button-name', 'input-image-alt', 'aria-command-name', 'aria-input-field-name', 'aria-toggle-field-name', 'summary-name']
		const alts = ['image-alt', 'role-img-alt', 'svg-img-alt']
		const {violations} = await axe.run({runOnly: ['color-contrast', ...names, ...alts]})
		return violations.flatMap(({id, nodes}) => nodes.map(node => (names.includes(id) ? 'missing-name ' : alts.includes(id) ? 'missing-alt ' : 'contrast ') + node.target[0])).sort()
	}`)), &want); err != nil {
		t.Fatal(err)
	}
	got := slices.DeleteFunc(faultsOf(auditAt(t, s, "", "desktop").Findings), func(line string) bool { return strings.HasPrefix(line, "broken-image") })
	if diff := cmp.Diff(want, got); diff != "" || len(want) < 20 {
		t.Errorf("axe found %d (-), and the audit (+):\n%s", len(want), diff)
	}
}

func TestAuditReportInABrowser(t *testing.T) {
	t.Parallel()
	s, site, out := newSession(t), browsertest.NewSite(t), t.TempDir()
	const markup = `</style></title><img src=x onerror="window.ran=1">`
	url := site.Page("/", `<p id='"><b>' style="width:600px">Wide</p><script>document.title = `+"`"+markup+"`"+`; console.error(document.title)</script>`)
	result := must(s.Audit(t.Context(), actions.AuditInput{Visit: actions.Visit{URL: url}, Out: out}))(t)

	// Served alone, so that it can lean on no file beside it.
	report := site.Handle("/report", browsertest.Reply(0, "text/html", string(must(os.ReadFile(result.Path))(t))))
	must(s.Open(t.Context(), actions.OpenInput{URL: report}))(t)
	holds(t, s, `[document.querySelector('h1').textContent, document.images.length, document.scripts.length, 'ran' in window]`, []any{markup, 0, 0, false})
	holds(t, s, `document.querySelector('article code').textContent`, `#\"\>\<b\>`)
	holds(t, s, `new Set([...document.querySelectorAll('.screen')].map(screen => screen.offsetTop)).size`, 1)
	holds(t, s, `Promise.all([...document.querySelectorAll('.screen div')].map(async shot => {
		const picture = new Image
		picture.src = getComputedStyle(shot).backgroundImage.slice(5, -2)
		await picture.decode()
		const pen = new OffscreenCanvas(picture.width, 60).getContext('2d')
		pen.drawImage(picture, 0, 0)
		return [picture.width, new Uint32Array(pen.getImageData(0, 0, picture.width, 60).data.buffer).includes(0xff2f24d1)]
	}))`, []any{[]any{375, true}, []any{393, true}, []any{768, false}, []any{1280, false}})
	if own := auditAt(t, s, "", "mobile", "desktop"); faultsOf(own.Findings) != nil {
		t.Errorf("the report has faults of its own:\n%s", own)
	}
}

func TestAuditBlamesSlownessOnlyIfItLasts(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	slow := browsertest.Reply(900*time.Millisecond, "text/html", browsertest.Head+"<p>Shop")
	if report := auditAt(t, s, site.Handle("/slow", slow), "mobile", "desktop"); !strings.Contains(report.String(), "warning ttfb [") {
		t.Errorf("a slow server went unseen:\n%s", report)
	}
	var loads atomic.Int32
	url := site.Handle("/crowded", func(w http.ResponseWriter, r *http.Request) {
		if loads.Add(1) <= 2 {
			slow(w, r)
		} else {
			browsertest.Reply(0, "text/html", browsertest.Head+"<p>Shop")(w, r)
		}
	})
	report := auditAt(t, s, url, "mobile", "desktop")
	// A busy machine may make a second load slow too, so the finding must follow the figures.
	isSlow := max(report.Viewports[0].Vitals.TTFB, report.Viewports[1].Vitals.TTFB) > 800
	if loads.Load() < 3 || strings.Contains(report.String(), "warning ttfb") != isSlow {
		t.Errorf("after %d loads:\n%s", loads.Load(), report)
	}
}
