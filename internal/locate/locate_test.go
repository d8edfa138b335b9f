package locate

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
	"github.com/vera-browser/vera-browser/internal/testapps"
)

var testScript = &page.Script{Source: `function idOf(el, suffix = "") { return el.id + suffix }`}

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

func planOf(t testing.TB, source string) target.Plan {
	t.Helper()
	plan, err := target.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func one(t *testing.T, tab *page.Tab, source string) Element {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	element, err := One(ctx, tab, planOf(t, source))
	if err != nil {
		t.Fatal(err)
	}
	return element
}

func wantID(t *testing.T, tab *page.Tab, source, want string) {
	t.Helper()
	var id string
	if err := one(t, tab, source).Call(t.Context(), testScript, "idOf", &id, "!"); err != nil || id != want+"!" {
		t.Errorf("%s is the element %q (%v), want %q", source, id, err, want)
	}
}

func wantFault(t *testing.T, err error, code fault.Code, texts ...string) {
	t.Helper()
	if !fault.Is(err, code) {
		t.Fatalf("got the error %v, want the code %s", err, code)
	}
	for _, text := range texts {
		if whole := err.Error() + "\n" + fault.From(err).Hint; !strings.Contains(whole, text) {
			t.Errorf("%q is missing from: %s", text, whole)
		}
	}
}

func failure(t *testing.T, tab *page.Tab, source string) error {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	_, err := One(ctx, tab, planOf(t, source))
	return err
}

func TestChainsEnterFramesOfAnySite(t *testing.T) {
	tab := testapps.OpenHTML(t,
		`<body style="margin:0"><button>Top</button><div id=wrap><iframe id=pay src={other}/1
			style="position:absolute;left:100px;top:50px;width:600px;height:400px;border:5px solid;padding:5px"></iframe></div>
			<iframe id=boxed sandbox srcdoc="<b id=inert>No scripts</b>"></iframe>`,
		`<body style="margin:0"><iframe id=inner src={site}/2 style="position:absolute;left:20px;top:30px;border:0;scale:.5;transform-origin:0 0"></iframe>`,
		`<label>Card <input id=card style="position:absolute;left:40px;top:60px;width:100px;height:20px;box-sizing:border-box"></label>`)
	card := one(t, tab, "#pay >> #inner >> label=Card")
	for _, source := range []string{
		card.Ref(), one(t, tab, "#pay").Ref() + " >> iframe >> input",
		"frameLocator('iframe').first().locator('#inner').contentFrame().getByLabel('card')",
	} {
		wantID(t, tab, source, "card")
	}
	wantID(t, tab, "#pay >> ..", "wrap")
	wantID(t, tab, "#boxed >> text=No scripts", "inert")
	if box, err := card.Box(t.Context()); err != nil || box != (Box{X: 150, Y: 120, Width: 50, Height: 10}) {
		t.Errorf("the box is %+v (%v)", box, err)
	}
	wantFault(t, failure(t, tab, "iframe >> b"), fault.Ambiguous, "2 frames")
	wantFault(t, failure(t, tab, "frameLocator('button').locator('b')"), fault.NotActionable, "not a frame")
}

func TestSeveralMatchesAreListedWithRefsThatWork(t *testing.T) {
	tab := testapps.OpenHTML(t, `<p>Ada <button id=a>Delete</button><p>Bob <button id=b>Delete</button><button hidden>Delete</button>`)
	wantFault(t, failure(t, tab, "button"), fault.Ambiguous,
		`button "Delete" [ref=e1] in "Ada Delete"`, `[ref=e2] in "Bob Delete"`, "[ref=e3] hidden")
	wantID(t, tab, "e2", "b")
}

func TestARefGoesStaleWithItsElementsMeaning(t *testing.T) {
	tab := testapps.OpenHTML(t, `<button id=a>Message Ada</button><div id=b onclick="">Gold</div><button id=c>Play</button><input id=d aria-label=Note>`)
	ada, gold, play, note := one(t, tab, "#a"), one(t, tab, "#b"), one(t, tab, "#c"), one(t, tab, "#d")
	testapps.Run(t, tab, `a.textContent = 'Message Bob'; b.textContent = 'Silver'; c.textContent = 'Pause'; d.value = 'typed'; document.body.prepend(d)`)
	play.KeepRef(t.Context())
	wantFault(t, failure(t, tab, ada.Ref()), fault.StaleRef, `was button "Message Ada" and is now button "Message Bob" [ref=e5]`)
	wantFault(t, failure(t, tab, ada.Ref()), fault.StaleRef, "[ref=e5]")
	wantFault(t, failure(t, tab, gold.Ref()), fault.StaleRef, "Silver")
	wantID(t, tab, "e5", "a")
	wantID(t, tab, play.Ref(), "c")
	wantID(t, tab, note.Ref(), "d")

	testapps.Run(t, tab, `c.textContent = 'Delete all'; d.replaceWith(d.cloneNode())`)
	wantFault(t, failure(t, tab, play.Ref()), fault.StaleRef, "Delete all")
	if err := failure(t, tab, note.Ref()); !errors.Is(err, ErrGone) || !errors.Is(note.Call(t.Context(), testScript, "idOf", nil), ErrGone) {
		t.Errorf("a replaced element gave %v", err)
	}
	wantFault(t, failure(t, tab, "e999"), fault.NotFound, "no snapshot")
}

func TestARefOutlivesHidingAndWhatAHoverAdded(t *testing.T) {
	tab := testapps.OpenHTML(t, `<a id=a href=# style="display:flex"><b>Gold</b><b>plan</b><i id=tip hidden>Open</i></a>`)
	card := one(t, tab, "a")
	testapps.Run(t, tab, `tip.hidden = false`)
	card.KeepRef(t.Context())
	for _, change := range []string{"0", "tip.hidden = true", "a.style.display = 'none'", "a.style.display = 'flex'"} {
		testapps.Run(t, tab, change)
		if now := one(t, tab, card.Ref()); now.Ref() != card.Ref() {
			t.Errorf("after %s the ref is %s", change, now.Ref())
		}
	}
}

func TestRefsAreNeverGivenTwiceInASession(t *testing.T) {
	tab := testapps.OpenHTML(t, `<button>Delete</button>`)
	first := one(t, tab, "button")
	other, err := tab.Context().NewTab(t.Context(), page.Listed, page.Emulation{})
	if err != nil {
		t.Fatal(err)
	}
	wantFault(t, failure(t, other, first.Ref()), fault.NotFound, "--tab "+tab.ID())
	seen := map[string]bool{first.Ref(): true}
	for _, next := range []*page.Tab{other, tab} {
		if _, err := next.Navigate(t.Context(), tab.URL(), page.Wait{}); err != nil {
			t.Fatal(err)
		}
		seen[one(t, next, "button").Ref()] = true
	}
	if len(seen) != 3 {
		t.Errorf("three buttons got the refs %v", seen)
	}
	wantFault(t, failure(t, tab, first.Ref()), fault.StaleRef, "has been left")
}

func TestWaitsThroughChangesAndNavigation(t *testing.T) {
	tab := testapps.OpenHTML(t, `<p id=late hidden>Late</p>`, `<iframe src={other}/2></iframe>`, `<b id=far>Far</b>`)
	testapps.Run(t, tab, `setTimeout(() => late.hidden = false, 400)`)
	if err := WaitVisible(t.Context(), tab, planOf(t, "p")); err != nil || testapps.Run(t, tab, "late.hidden") != "false" {
		t.Fatalf("the wait ended early, or with %v", err)
	}
	testapps.Run(t, tab, `setTimeout(() => location = '/1', 100)`)
	wantID(t, tab, "iframe >> b", "far")
}

func TestAMissSaysWhy(t *testing.T) {
	t.Parallel()
	tab := testapps.OpenHTML(t, `<button>Sign in</button><button hidden>Archive</button><iframe srcdoc="<i>Framed</i>"></iframe>`)
	misses := map[string]string{
		"Sign in":                           "`text=Sign in`",
		"text=Sing in":                      `role=button[name="Sign in"]`,
		`role=link[name="Sign in"]`:         `role=button[name="Sign in"]`,
		`role=button[name="Archive"]`:       `hidden: button "Archive"`,
		"text=Framed":                       `another frame has generic "Framed"`,
		"role=button >> nth=0 >> .nothing":  `step 3 left nothing of button "Sign in"`,
		"getByTestId('wholly-unlike-that')": "`snapshot` shows",
	}
	for source, want := range misses {
		t.Run(source, func(t *testing.T) {
			plan := planOf(t, source)
			found, err := search(t.Context(), tab, plan, query{})
			if err != nil || found.Count != 0 {
				t.Fatalf("%d matches, error %v", found.Count, err)
			}
			m := miss{plan: plan}
			m.why, m.hint = m.reason(t.Context(), tab, found)
			wantFault(t, m.err(), fault.NotFound, want)
		})
	}
	wantFault(t, failure(t, tab, "#absent"), fault.NotFound, "nothing matched #absent")
}

func TestSyntaxThatOnlyTheBrowserCanJudge(t *testing.T) {
	tab := testapps.OpenHTML(t, `<p>Text</p>`)
	for _, source := range []string{"a[href=]", "#absent >> p:bogus", "xpath=//[", "getByText(/(/)", "#1"} {
		wantFault(t, failure(t, tab, source), fault.Usage, "is not valid")
	}
}

func TestGeneratedTextCountsOnLargePages(t *testing.T) {
	for _, css := range []string{
		`@media screen { p > ::after, #none::marker { content: " PDF" } }`,
		`p { & #last::after { content: " PDF" } }`,
		`#last { &::after { content: " PDF" } }`,
		`@scope (p) { :scope > a::after { content: " PDF" } }`,
	} {
		tab := testapps.OpenHTML(t, "<style>"+css+"</style>"+strings.Repeat("<a href=#>Report</a>", 300)+"<p><a href=# id=last>Report</a>")
		if count, err := Count(t.Context(), tab, planOf(t, `role=link[name="Report PDF"]`)); count != 1 {
			t.Errorf("under %s, %d links have the text (%v)", css, count, err)
		}
	}
}

func BenchmarkFindByRole(b *testing.B) {
	tab := testapps.Open(b, testapps.ServeDocs(b)+"/library/stdtypes.html")
	plan := planOf(b, "getByRole('link', {name: 'Truth Value Testing'}).first()")
	for b.Loop() {
		if _, err := One(b.Context(), tab, plan); err != nil {
			b.Fatal(err)
		}
	}
}

func TestThePageCannotBendTheSearch(t *testing.T) {
	tab := testapps.OpenHTML(t, `<form aria-label=Order><input name=children><input name=matches><input name=role><input name=title>
		<button id=go>Go</button></form><img name=body><img name=querySelectorAll><script>
		Element.prototype.querySelectorAll = Array.prototype.filter = JSON.stringify = () => { throw 1 }</script>`)
	for _, source := range []string{"role=button", "text=Go", "form > button", "role=form >> button"} {
		wantID(t, tab, source, "go")
	}
}
