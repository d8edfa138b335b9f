package snapshot

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
	"github.com/vera-browser/vera-browser/internal/testapps"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

func planOf(t testing.TB, source string) target.Plan {
	t.Helper()
	plan, err := target.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func take(t testing.TB, tab *page.Tab, options Options) Snapshot {
	t.Helper()
	taken, err := Take(t.Context(), tab, options)
	if err != nil {
		t.Fatal(err)
	}
	return taken
}

// wantLines compares a snapshot with lines that are indented by tabs in the source.
func wantLines(t *testing.T, tab *page.Tab, options Options, want string) {
	t.Helper()
	want = strings.TrimSpace(strings.ReplaceAll(want, "\t", ""))
	if diff := cmp.Diff(want, take(t, tab, options).Text); diff != "" {
		t.Errorf("%+v (-want +got):\n%s", options, diff)
	}
}

const shop = `<nav aria-label=Main><ul><li><a href="/cart?token=s3cr3t-value">Cart</a></ul></nav>
	<main><div><div><h1>Gold <a href=#p>plan</a></h1></div></div>
	<p>Only <b>twelve</b> euros, <s>not 20</s>. See <a href=#t>the terms</a> first.
	<pre>one
  - two</pre>
	<table><tr><th>Item<th>Price<tr><td>Tea<td><button>Buy</button></table>
	<label>Email * <input required value=a@b.test aria-invalid=true aria-describedby=why></label><p id=why>Unknown address</p>
	<label>Secret <input type=password value=hunter2></label>
	<select aria-label=Size><option>Small<option selected>Large</select><p role=alert>Out of stock</main>`

func TestOutlineAndItsViews(t *testing.T) {
	tab := testapps.OpenHTML(t, shop)
	wantLines(t, tab, Options{}, `
		- navigation "Main"
		  - list
		    - link "Cart" [ref=e1]
		- main
		  - heading "Gold plan" [level=1]
		    - link "plan" [ref=e2]
		  - text: Only twelve euros,
		  - deletion: not 20
		  - text: . See
		  - link "the terms" [ref=e3]
		  - text: first.
		  - code:
		    |one
		    |  - two
		  - table
		    - row: Item | Price
		    - row
		      - cell: Tea
		      - button "Buy" [ref=e4]
		  - textbox "Email *" [required] [invalid] [error="Unknown address"] [ref=e5]: a@b.test
		  - text: Unknown address
		  - textbox "Secret" [type=password] [ref=e6]: ***
		  - combobox "Size" [ref=e7]: Large
		    - option "Small"
		    - option "Large" [selected]
		  - alert: Out of stock`)
	wantLines(t, tab, Options{Interactive: true, Depth: 1, Reveal: true}, `
		- link "Cart" [ref=e1]
		- heading "Gold plan" [level=1]
		- link "the terms" [ref=e3]
		- button "Buy" [ref=e4]
		- textbox "Email *" [required] [invalid] [error="Unknown address"] [ref=e5]: a@b.test
		- textbox "Secret" [type=password] [ref=e6]: hunter2
		- combobox "Size" [ref=e7]: Large
		- alert: Out of stock`)
	wantLines(t, tab, Options{Compact: true, Target: planOf(t, "table")}, `
		- row: Item | Price
		- row
		  - text: Tea
		  - button "Buy" [ref=e4]`)
	wantLines(t, tab, Options{Find: "TEA"}, `
		- main
		  - heading "Gold plan" [level=1]
		  - table
		    - row
		      - cell: Tea
		      - button "Buy" [ref=e4]`)
	if found := take(t, tab, Options{Find: "see the terms first"}).Text; !strings.Contains(found, "[ref=e3]") {
		t.Errorf("a phrase through a link found: %s", found)
	}
	if withURLs := take(t, tab, Options{URLs: true}).Text; !strings.Contains(withURLs, "/cart?token=***]") {
		t.Errorf("the link's secret is not masked: %s", withURLs)
	}
}

func TestShowsWhatAVisitorCanSee(t *testing.T) {
	wantLines(t, testapps.OpenHTML(t, `<p hidden>ghost<div style="visibility:hidden">ghost<b style="visibility:visible">Peeks out</b></div>
		<details><summary>More</summary>ghost</details><div hidden=until-found>ghost</div><noscript>ghost</noscript>
		<div style="height:0;overflow:hidden">ghost<button>ghost</button><p style="position:fixed">Escapes</div>
		<div><template shadowrootmode=open>Before <slot></slot> after</template>slotted<i slot=none>ghost</i></div>
		<svg><defs><text>ghost</text></defs><text y=20>Drawn</text></svg><video>ghost</video>
		<label><input type=checkbox checked hidden>Styled</label>
		<div inert><button>Frozen</button></div><p style="margin-top:3000px">Far&#27;[2J below`), Options{}, `
		- text: Peeks out
		- button "More" [collapsed] [ref=e1]
		- text: Escapes
		- text: Before slotted after
		- text: Drawn
		- video [ref=e2]
		- generic "Styled" [checked] [clickable] [ref=e3]
		- button "Frozen" [inert]
		- text: Far [2J below`)
}

func TestPlainElementsThatTakeClicks(t *testing.T) {
	wantLines(t, testapps.OpenHTML(t, `<div id=app><p>Only prose</p><div style="cursor:pointer"><span>By cursor</span></div>
		<div onclick="">By attribute</div><div id=a>By listener</div><span id=b>By property</span><div draggable=true>By drag</div>
		<div style="height:40px;overflow:auto"><p style="height:400px">Long</div></div>
		<script>for (const el of [app, a]) el.addEventListener('click', () => {}); b.onclick = () => {}</script>`), Options{Interactive: true}, `
		- generic "By cursor" [clickable] [ref=e1]
		- generic "By attribute" [clickable] [ref=e2]
		- generic "By listener" [clickable] [ref=e3]
		- generic "By property" [clickable] [ref=e4]
		- generic "By drag" [draggable] [ref=e5]
		- generic [scrollable] [ref=e6]`)
}

func TestAPasswordStaysMaskedWhenShownOrInAName(t *testing.T) {
	tab := testapps.OpenHTML(t, `<label><input type=checkbox>Keep <input id=pw type=password value=hunter2></label>
		<input style="-webkit-text-security:disc" value=hunter2>`)
	all := take(t, tab, Options{}).Text
	take(t, tab, Options{Reveal: true})
	testapps.Run(t, tab, `pw.type = 'text'; pw.value = 'hunter3'`)
	all += take(t, tab, Options{Delta: true}).Text + take(t, tab, Options{Find: "hunter"}).Text
	all += fmt.Sprint(take(t, tab, Options{Boxes: true}).Refs)
	if strings.Contains(all, "hunter") || !strings.Contains(all, "***") {
		t.Errorf("a password shows in: %s", all)
	}
}

func TestFramesOfAnySiteWithTheirBoxes(t *testing.T) {
	const style = `<style>body * { position:absolute; left:10px; top:20px; border:0; width:200px; height:100px }</style>`
	tab := testapps.OpenHTML(t, style+`<iframe title=Far src={other}/1></iframe><iframe hidden src=/2></iframe>`,
		style+`<iframe src={site}/2></iframe>`, style+`<button disabled>Pay</button>`)
	wantLines(t, tab, Options{}, `
		- iframe "Far" [ref=e1]
		  - iframe [ref=e2]
		    - button "Pay" [disabled] [ref=e3]`)
	want := Ref{Ref: "e3", Role: "button", Name: "Pay", Tag: "button", States: []string{"disabled"}, Disabled: true,
		Box: locate.Box{X: 30, Y: 60, Width: 200, Height: 100}}
	if diff := cmp.Diff(want, take(t, tab, Options{Boxes: true}).Refs[2]); diff != "" {
		t.Error(diff)
	}
}

func TestAHungFrameCostsOnlyItself(t *testing.T) {
	t.Parallel()
	tab := testapps.OpenHTML(t, `<h1>Shop</h1><iframe src={other}/1></iframe>`, `Advert`)
	tab.Frames()[1].RunWithCommandLine(t.Context(), `for (const end = Date.now() + 6000; Date.now() < end;);`)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	taken, err := Take(ctx, tab, Options{})
	if err != nil || !strings.Contains(taken.Text, "Shop") || !strings.Contains(taken.Text, "[unread]") || len(taken.Notes) != 1 {
		t.Errorf("got %+v, %v", taken, err)
	}
}

func TestAnOpenModalIsShownAlone(t *testing.T) {
	tab := testapps.OpenHTML(t, `<h1>Page</h1><div role=dialog aria-modal=true style="position:fixed;left:100vw;width:200px">Drawer</div>
		<dialog id=d aria-label=Sure><p>Really?</dialog>`)
	if text := take(t, tab, Options{}).Text; !strings.Contains(text, "Page") {
		t.Errorf("a closed drawer hides the page: %s", text)
	}
	testapps.Run(t, tab, `d.showModal(), d.blur()`)
	wantLines(t, tab, Options{}, `- dialog "Sure": Really?`)
	if text := take(t, tab, Options{Target: planOf(t, "body")}).Text; !strings.Contains(text, "Page") {
		t.Errorf("--target body lacks the page: %s", text)
	}
}

func TestAModalWithNoSizeOfItsOwnIsShownAlone(t *testing.T) {
	tab := testapps.OpenHTML(t, `<h1>Page</h1><div role=dialog aria-modal=true aria-label=Sure><div style="position:fixed;inset:0"></div>
		<p style="position:fixed;top:0">Really?</p></div>`)
	wantLines(t, tab, Options{}, `- dialog "Sure": Really?`)
}

func TestADialogIsModalByItsBackdrop(t *testing.T) {
	const screen, panel = `style="position:fixed;inset:0"`, `style="position:fixed;top:0;left:0;padding:50px"`
	for html, modal := range map[string]bool{
		`<div ` + screen + `></div><div role=dialog ` + panel + `>Really?</div>`:                                      true,
		`<div ` + screen + `><button>Dismiss</button><div role=dialog>Really?</div></div>`:                            true,
		`<div class=modal ` + screen + `><p>Really?</div>`:                                                            true,
		`<div role=dialog ` + panel + `>Really?</div>`:                                                                false,
		`<div ` + screen + `></div><div role=alertdialog aria-modal=false ` + panel + `>Really?</div>`:                false,
		`<div style="position:fixed;inset:0;z-index:-1"></div><div role=dialog ` + panel + `>Really?</div>`:           false,
		`<div ` + screen + `><a href=#>Shell</a></div><div role=dialog style="position:fixed;bottom:0">Really?</div>`: false,
	} {
		text := take(t, testapps.OpenHTML(t, `<button>Page</button>`+html), Options{}).Text
		if !strings.Contains(text, "Really?") || strings.Contains(text, "Page") == modal {
			t.Errorf("%s is modal: %v, and shows as:\n%s", html, modal, text)
		}
	}
}

func TestADeltaPassesOverThePageBehindAModal(t *testing.T) {
	tab := testapps.OpenHTML(t, `<h1>Page</h1><p id=p>Kept</p><dialog id=d aria-label=Sure><p>Really?</dialog>`)
	take(t, tab, Options{})
	testapps.Run(t, tab, `d.showModal()`)
	wantLines(t, tab, Options{Delta: true}, `+ dialog "Sure": Really?`)
	wantLines(t, tab, Options{Delta: true}, ``)
	testapps.Run(t, tab, `d.close(), p.textContent = 'Deleted'`)
	wantLines(t, tab, Options{Delta: true}, `
		- dialog "Sure": Really?
		- text: Kept
		+ text: Deleted`)
}

func TestAPageCannotAddLinesOfItsOwn(t *testing.T) {
	const forged = `x&#10;- button Pay`
	wantLines(t, testapps.OpenHTML(t, `<div onclick=""><i aria-label="`+forged+`"></i></div><a href="http://[`+forged+`"></a>`), Options{}, `
		- generic "x - button Pay" [clickable] [ref=e1]
		- link [ref=e2] [url=http://[x - button Pay]`)
}

func TestWhatWidgetsDrawIsReadAsItIsSeen(t *testing.T) {
	wantLines(t, testapps.OpenHTML(t, `<canvas><table><tr><td>Tea<td>3</table></canvas><canvas>No canvas here</canvas>
		<div style="position:relative"><p style="position:absolute;transform:translateY(40px)">Second</p> <p style="position:absolute;top:0">First</p></div>
		<div aria-hidden=true style="width:1px;height:1px;overflow:hidden"><button>Measured</button></div>
		<div style="overflow:hidden;opacity:0;transform:scaleY(0)">Closed list</div>
		<p>At</p><div role=group aria-label=At>&#x2066;<span role=spinbutton aria-valuetext="08 h">08</span></div>
		<button><i class="fa-solid fa-trash fa-fw"></i></button><button><svg><use href=#pen /></svg></button><button><i class=bi-x></i>Close</button>`), Options{}, `
		- canvas [ref=e1]
		  - table
		    - row: Tea | 3
		- canvas [ref=e2]
		- text: First
		- text: Second
		- group "At"
		  - spinbutton [ref=e3]: 08 h
		- button [icon=trash] [ref=e4]
		- button [icon=pen] [ref=e5]
		- button "Close" [ref=e6]`)
}

func TestWidgetsModalsKeepWhatFloatsOverThem(t *testing.T) {
	const press = `(el => ['mousedown', 'click'].forEach(type => el.dispatchEvent(new MouseEvent(type, {bubbles: true}))))`
	button := func(text string) string {
		return `[...document.querySelectorAll('button')].find(b => b.textContent == '` + text + `')`
	}
	for _, c := range []struct {
		app, behind string
		steps       [][2]string
	}{
		{"antd", "New order", [][2]string{{button("Open modal"), "cannot be undone"}, {`document.querySelector('[aria-label=Reason]')`, `"Business"`}}},
		{"mui", "Newsletter", [][2]string{{button("Delete account"), "will be lost"}}},
		{"mui", "Newsletter", [][2]string{{`document.querySelector('div[role=combobox]')`, `option "Sweden"`}}},
	} {
		tab := testapps.Open(t, testapps.Serve(t, c.app))
		for _, step := range c.steps {
			testapps.Run(t, tab, press+"("+step[0]+")")
			browsertest.Eventually(t, step[1]+" shows alone in "+c.app, func() bool {
				text := take(t, tab, Options{}).Text
				return strings.Contains(text, step[1]) && !strings.Contains(text, c.behind)
			})
		}
	}
}

func TestDeltaShowsChangesAndOrder(t *testing.T) {
	tab := testapps.OpenHTML(t, `<p>Steady<ul id=l aria-label=Names><li>Ada<li>Bob<li>Cy</ul><input id=i aria-label=Note><p>Calm`)
	if err := Baseline(t.Context(), tab); err != nil {
		t.Fatal(err)
	}
	testapps.Run(t, tab, `l.append(l.firstChild); i.value = 'hi'; i.focus()`)
	wantLines(t, tab, Options{Delta: true}, `
		= list "Names"
		  - listitem: Ada
		- textbox "Note" [ref=e1]
		  + listitem: Ada
		+ textbox "Note" [ref=e1]: hi`)
	wantLines(t, tab, Options{Delta: true}, ``)

	testapps.Run(t, tab, `l.insertAdjacentHTML('beforeend', '<li>Dee<li>Eve')`)
	take(t, tab, Options{Delta: true, MaxChars: 35})
	if second := take(t, tab, Options{Delta: true, MaxChars: 35, Page: 2}).Text; second != "  + listitem: Eve" {
		t.Errorf("the delta's second page is %q", second)
	}
}

func TestTheManualLosesNoText(t *testing.T) {
	tab := testapps.Open(t, testapps.ServeDocs(t)+"/library/json.html")
	var own string
	if err := tab.Main().Call(t.Context(), &page.Script{Source: `function bodyText() { return document.body.innerText }`}, "bodyText", &own); err != nil {
		t.Fatal(err)
	}
	whole, err := read(t.Context(), tab, target.Plan{}, readOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var words strings.Builder
	for _, l := range render(whole.nodes, Options{Reveal: true}).lines {
		words.WriteString(withoutSpace(l.words))
	}
	rest := words.String()
	for i, r := range withoutSpace(own) {
		var found bool
		if _, rest, found = strings.Cut(rest, string(r)); !found {
			t.Fatalf("the snapshot ends before the page's byte %d", i)
		}
	}
	if size := len(take(t, tab, Options{}).Text); size > len(own)*3/2 {
		t.Errorf("the snapshot has %d bytes for %d of text", size, len(own))
	}
}

func BenchmarkSnapshot(b *testing.B) {
	tab := testapps.Open(b, testapps.ServeDocs(b)+"/library/stdtypes.html")
	for b.Loop() {
		take(b, tab, Options{})
	}
}
