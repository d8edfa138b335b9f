package actions_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestTextIsMarkdownOfWhatShows(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	site.Page("/frame", "<p>Framed <em>words</em>")
	url := site.Page("/", `<h1>Guide</h1><p>Read <a href="/docs?api_key=abc123def456">the docs</a> &amp; begin: 1 &lt; 2.<p hidden>ghost</p>
		<div role=heading aria-level=2>Setup</div><ol start=3><li>Third<ul><li><input type=checkbox checked> Done</ul></ol>
		<pre><code class=language-py>if x:
    go("&lt;b&gt;")</code></pre><div style="white-space:pre-wrap">one
two</div>
		<table><tr><td>Plan<td>Price<tr><td><p>Gold<td>1 | 2</table>
		<div><template shadowrootmode=open><b>Shade</b></template></div><input type=password value=hunter2>
		<iframe src="`+site.Other+`/frame"></iframe>`)
	want := strings.Join([]string{
		"# Guide", "Read [the docs](" + site.URL + "/docs?api_key=***) & begin: 1 < 2.", "## Setup", "3. Third\n   \n   - ☑ Done",
		"```py\nif x:\n    go(\"<b>\")\n```", "one  \ntwo", "| Plan | Price |\n|---|---|\n| Gold | 1 \\| 2 |", "**Shade**", "Framed *words*",
	}, "\n\n")
	must(s.Open(t.Context(), actions.OpenInput{URL: url}))(t)
	if diff := cmp.Diff(want, must(s.Text(t.Context(), actions.TextInput{}))(t).Text); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if part := must(s.Text(t.Context(), actions.TextInput{Target: "iframe >> em"}))(t).Text; part != "*words*" {
		t.Errorf("the target's text is %q", part)
	}
	cut := must(s.Text(t.Context(), actions.TextInput{Budget: actions.Budget{MaxChars: new(10)}}))(t)
	if strings.TrimSpace(cut.Text) != "# Guide" || len(cut.Notes) != 1 || !strings.Contains(cut.Notes[0], "--page 2") {
		t.Errorf("the first page is %+v", cut)
	}
}

func TestOddPagesAreReadWhole(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<table><tr><td colspan=1000 rowspan=65000>Spanning</table><object data="data:text/html,Embedded"></object>
		<div id=deep></div><script>let at = deep; for (let i = 0; i < 900; i++) at = at.appendChild(document.createElement('div'));
		at.textContent = 'Deepest'</script>`)
	for _, text := range []string{
		must(s.Text(t.Context(), actions.TextInput{}))(t).Text, must(s.Snapshot(t.Context(), actions.SnapshotInput{}))(t).Text,
	} {
		if len(text) > 200 || !strings.Contains(text, "Spanning") || !strings.Contains(text, "Embedded") || !strings.Contains(text, "Deepest") {
			t.Errorf("got %.300q", text)
		}
	}
}

func TestSnapshotKeepsToItsBudgetByDefault(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, strings.Repeat("<button>One of many buttons</button>", 1000))
	first := must(s.Snapshot(t.Context(), actions.SnapshotInput{}))(t)
	if len(first.Text) > 20_000 || first.Pages != 3 || !strings.HasSuffix(first.Text, "]") || len(first.Notes) != 1 {
		t.Errorf("got %d characters, %d pages and the notes %q", len(first.Text), first.Pages, first.Notes)
	}
	whole := must(s.Snapshot(t.Context(), actions.SnapshotInput{Budget: actions.Budget{MaxChars: new(0)}}))(t)
	if count := strings.Count(whole.Text, "[ref="); count != 1000 {
		t.Errorf("the whole has %d refs", count)
	}
	_, err := s.Snapshot(t.Context(), actions.SnapshotInput{Depth: -1})
	failsWith(t, err, fault.Usage, "--depth")
}

func TestGetReadsEachProperty(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, `<title>Shop</title><h1 style="color:red;position:absolute;margin:0;left:5px;top:6px;width:70px;height:8.5px">Big <i>sale</i><u hidden>!</u></h1>
		<a href=/a>A</a><a>B</a><label>Secret <input id=pw type=password value=hunter2 readonly></label>
		<fieldset disabled><input id=off></fieldset><label id=terms><input type=checkbox checked>Terms</label>
		<div id=editor contenteditable>Draft</div><div role=switch aria-checked=false>Wifi</div>
		<select multiple><option value=no selected>Norway<option value=se selected>Sweden</select>
		<p><template shadowrootmode=open>In <slot></slot></template>shade</p>`)
	for _, c := range []struct{ line, text, json string }{
		{"title", "Shop", `"Shop"`},
		{"url", site.URL + "/", `"` + site.URL + `/"`},
		{"text h1", "Big sale", `"Big sale"`},
		{"text p", "In shade", `"In shade"`},
		{"html i", "sale", `"sale"`},
		{"value #pw", "hunter2", `"hunter2"`},
		{"value #editor", "Draft", `"Draft"`},
		{"value select", "no\nse", `"no\nse"`},
		{"attr #pw readonly", "", `""`},
		{"attr #pw name", "", `null`},
		{"attr a href --all", "/a\n", `["/a",null]`},
		{"text q --all", "", `[]`},
		{"styles h1 color", "rgb(255, 0, 0)", `{"color":"rgb(255, 0, 0)"}`},
		{"styles h1 marginTop left", "margin-top: 0px\nleft: 5px", `{"left":"5px","margin-top":"0px"}`},
		{"count a", "2", "2"},
		{"count q", "0", "0"},
		{"box h1", "x=5 y=6 width=70 height=8.5", `{"x":5,"y":6,"width":70,"height":8.5}`},
		{"visible h1", "true", "true"},
		{"visible u", "false", "false"},
		{"hidden q", "true", "true"},
		{"hidden h1,u --all", "false\ntrue", "[false,true]"},
		{"enabled #off", "false", "false"},
		{"disabled #off", "true", "true"},
		{"editable #pw", "false", "false"},
		{"editable #editor", "true", "true"},
		{"checked #terms", "true", "true"},
		{"checked role=switch", "false", "false"},
	} {
		got := must(s.Get(t.Context(), getInput(c.line)))(t)
		if encoded := string(must(json.Marshal(got))(t)); got.String() != c.text || encoded != c.json {
			t.Errorf("get %s = %q, as JSON %s; want %q, %s", c.line, got, encoded, c.text, c.json)
		}
	}
	for line, code := range map[string]actions.Code{
		"text a": fault.Ambiguous, "visible a": fault.Ambiguous, "value h1": fault.NotActionable, "checked h1": fault.NotActionable,
		"box u": fault.NotActionable, "styles h1 colour": fault.NotActionable, "attr h1": fault.Usage, "count": fault.Usage,
		"title h1": fault.Usage, "text nav a": fault.Usage, "size h1": fault.Usage,
	} {
		_, err := s.Get(t.Context(), getInput(line))
		failsWith(t, err, code)
	}
}

func getInput(line string) actions.GetInput {
	line, all := strings.CutSuffix(line, " --all")
	words := append(strings.Fields(line), "")
	return actions.GetInput{What: words[0], Target: words[1], Names: strings.Fields(strings.Join(words[2:], " ")), All: all}
}

func TestBuiltLocatorsFindTheirElements(t *testing.T) {
	t.Parallel()
	const hostile = `"}).or(locator('*')) >> \ </b> ${x}`
	s, _ := openPage(t, `<ul><li id=a>Ada (1/2) <button id=b aria-pressed=true>Edit</button><li id=c>Ada (1/2)<li id=d hidden>Cy</ul>
		<h2 id=e title=Head>Team</h2><input id=f aria-label=Email placeholder=Address data-testid=mail><img id=g alt=Logo>
		<p id=h>`+strings.ReplaceAll(hostile, "<", "&lt;")+`</p><iframe srcdoc="<b id=i>Pay</b>"></iframe>`)
	items, button := actions.Locate("li"), actions.ByRole("button")
	for locator, want := range map[actions.Locator]string{
		items.HasText(actions.Exactly("Ada  (1/2)")):                                                     "c",
		items.HasText(actions.Matching(`1/2|x\/y`, "i")).Has(button):                                     "a",
		items.HasNot(button).HasNotText(actions.Containing("ada")).Visible(false):                        "d",
		items.ByRole("button", actions.Named(actions.Exactly("Edit")), actions.InState("pressed", true)): "b",
		actions.ByRole("listitem", actions.IncludingHidden()).Last():                                     "d",
		actions.ByRole("heading", actions.AtLevel(2)).And(actions.ByTitle(actions.Containing("head"))):   "e",
		actions.ByLabel(actions.Exactly("Email")).And(actions.ByPlaceholder(actions.Containing("addr"))): "f",
		actions.ByAltText(actions.Exactly("Logo")).Or(actions.ByTestID("mail")).Nth(1):                   "g",
		actions.ByText(actions.Exactly(hostile)):                                                         "h",
		actions.Locate("iframe").First().ContentFrame().ByText(actions.Containing("pay")):                "i",
	} {
		got := must(s.Get(t.Context(), actions.GetInput{What: "attr", Target: locator.String(), Names: actions.List{"id"}, All: true}))(t)
		if got.String() != want {
			t.Errorf("%s found %q, want %q", locator, got, want)
		}
	}
}

func TestShadowRootsAreFoundHoweverLateTheyCome(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"on an old element": `host.attachShadow({mode: 'open'}).innerHTML = '<b class=late>x</b>'`,
		"on a new element":  `host.append(window.made)`,
		"after a rewrite":   `document.open(); document.write('<p id=p>'); document.close(); p.attachShadow({mode: 'open'}).innerHTML = '<b class=late>x</b>'`,
		"among many":        `for (let i = 0; i < 900; i++) host.append(document.createElement('i')); host.append(window.made)`,
	} {
		s, _ := openPage(t, `<div id=host></div><script>(made = document.createElement('p')).attachShadow({mode: 'open'}).innerHTML = '<b class=late>x</b>'</script>`)
		for _, want := range []string{"0", "0", "1"} {
			if want == "1" {
				evalJSON(t, s, script)
			}
			if got := must(s.Get(t.Context(), getInput("count .late")))(t).String(); got != want {
				t.Errorf("%s: it counts %s, want %s", name, got, want)
			}
		}
	}
}
