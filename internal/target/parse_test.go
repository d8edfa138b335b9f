package target

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/vera-browser/vera-browser/internal/fault"
)

func stepsOf(t rapid.TB, source string) []Step {
	t.Helper()
	plan, err := Parse(source)
	if err != nil {
		t.Fatalf("Parse(%q): %v", source, err)
	}
	return plan.Steps
}

func css(natives ...string) Step {
	var selector Selector
	for _, native := range natives {
		selector = append(selector, Compound{Combinator: " ", Native: native})
	}
	return Step{Kind: ByCSS, CSS: []Selector{selector}}
}

func TestSpellings(t *testing.T) {
	for source, want := range map[string][]Step{
		"e12":                    {{Kind: ByRef, Ref: 12}},
		"e12 >> a":               {{Kind: ByRef, Ref: 12}, css("a")},
		"em":                     {css("em")},
		"nav a.active":           {css("nav", "a.active")},
		`a[title="x >> y, z"]`:   {css(`a[title="x >> y, z"]`)},
		`#\31 23 p::before`:      {css(`#\31 23`, "p::before")},
		`.md\:flex:nth-child(2)`: {css(`.md\:flex:nth-child(2)`)},
		"text=Don't go >> nth=1": {{Kind: ByText, Match: loosely("Don't go")}, {Kind: Nth, Index: 1}},
		`text="a >> b"`:          {{Kind: ByText, Match: &Match{Mode: OwnText, Text: "a >> b"}}},
		`text="Hi" she said`:     {{Kind: ByText, Match: loosely(`"Hi" she said`)}},
		"text=/usr/bin":          {{Kind: ByText, Match: loosely("/usr/bin")}},
		`text=/a[/']\/b/i`:       {{Kind: ByText, Match: &Match{Mode: Regexp, Text: `a[/']\/b`, Flags: "i"}}},
		"testid=cart":            {{Kind: ByAttribute, Value: "data-testid", Match: exactly("cart")}},
		"(//a)[2] >> ..":         {{Kind: ByXPath, Value: "(//a)[2]"}, {Kind: ByXPath, Value: ".."}},
		`role=button[name="Save" i][pressed]`: {{
			Kind: ByRole, Value: "button", Match: &Match{Mode: Equals, Text: "Save", IgnoreCase: true}, States: map[string]string{"pressed": "true"},
		}},
		`getByText('\u00e9\ud83d\ude00\u{1F600}\x41\'')`: {{Kind: ByText, Match: loosely("é😀😀A'")}},
		"frameLocator('iframe').last().locator('a')":     {css("iframe"), {Kind: Nth, Index: -1}, {Kind: EnterFrame}, css("a")},
		"locator('li').filter({hasNot: locator('a'), visible: false})": {
			css("li"), {Kind: Has, Not: true, Inner: []Step{css("a")}}, {Kind: Visible, Not: true},
		},
		"locator('td').nth(2).within(page.locator('tr'))": {
			css("tr"), {Kind: ByChain, Inner: []Step{css("td"), {Kind: Nth, Index: 2}}},
		},
		"getByRole('link', {description: 'PDF', exact: true})": {{Kind: ByRole, Value: "link", Description: exactly("PDF")}},
		"frameLocator('#f').locator('a').or(frameLocator('#f').locator('b'))": {
			css("#f"), {Kind: EnterFrame}, css("a"), {Kind: Or, Inner: []Step{css("b")}},
		},
	} {
		if diff := cmp.Diff(want, stepsOf(t, source)); diff != "" {
			t.Errorf("%s:\n%s", source, diff)
		}
	}
}

func TestSpellingsThatMeanTheSame(t *testing.T) {
	for _, same := range [][]string{
		{"e12", "@e12", "ref=e12", " aria-ref=e12 ", "[ref=e12]", "locator('e12')"},
		{"label=Email", "getByLabel('Email')", `await page.getByLabel("Email", { exact: false, });`},
		{`role=button[name="Save"]`, "getByRole('button', {exact: true, 'name': `Save`})"},
		{"li >> nth=-1", "locator('li').last()", "css=li >> nth=-1", "locator('li') >> nth=-1"},
		{"#pay", "frameLocator('#pay').owner()", "locator('#pay').contentFrame().owner()"},
		{"a:has-text('x')", `a:contains("x")`, "a:has-text(x)"},
		{"a >> visible=true", "locator('a').visible()", "locator('a').describe('the links').visible()"},
		{"tr >> td", "locator('tr').locator(locator('td'))", "locator('td').within(locator('tr'))"},
		{"locator('tr').locator(locator('td').last())", "locator('td').last().within(locator('tr'))"},
		{"frameLocator('#f').locator('tr').locator('td')", "frameLocator('#f').locator('td').within(frameLocator('#f').locator('tr'))"},
		{`role=link[description="PDF"]`, "getByRole('link', {description: 'PDF', exact: true})"},
		{"locator('a', {hasText: 'x'})", "locator('a').filter({hasText: 'x'})"},
	} {
		for _, source := range same[1:] {
			if diff := cmp.Diff(stepsOf(t, same[0]), stepsOf(t, source)); diff != "" {
				t.Errorf("%s differs from %s:\n%s", source, same[0], diff)
			}
		}
	}
}

func nestedHas(levels int) string {
	return strings.Repeat("locator('a').filter({has: ", levels-1) + "locator('a')" + strings.Repeat("})", levels-1)
}

func chainOf(steps int) string { return "locator('a')" + strings.Repeat(".locator('a')", steps-1) }

// stepsInAll returns a target of 121 steps and extra more.
func stepsInAll(extra int) string {
	return chainOf(1+extra) + strings.Repeat(".or("+chainOf(23)+")", 5)
}

func TestRefusals(t *testing.T) {
	for source, why := range map[string]string{
		"":                                   "empty",
		"a >>":                               "empty step",
		"text=":                              "no value",
		"txt=Save":                           "txt= is not",
		"nth=1":                              "nothing to filter",
		"a >> nth=x":                         "whole number",
		"a >> e3":                            "first step",
		"a >":                                "a selector",
		"li:first":                           "nth=0",
		"getByText('a').click()":             "click() does not find",
		"getByText(alert(1))":                "quoted string",
		"getByText('a' + 'b')":               `expected ")"`,
		"getByText(`${document.cookie}`)":    "not evaluated",
		"getByText('a'); fetch('/x')":        `expected ">>"`,
		"getByText('a":                       "closing '",
		"getByRole('button', {nmae: 'x'})":   `no option "nmae"`,
		"getByRole('link', {checked: true})": "applies only",
		"locator('a').owner()":               "must follow",
		"frameLocator().locator('a')":        "frame's selector",
		"describe('a')":                      "must follow",
		"within(locator('a'))":               "must follow",
		"a\xff":                              "UTF-8",
		chainOf(25):                          "more than 24 steps",
		nestedHas(7):                         "more than 6 levels",
		stepsInAll(8):                        "more than 128 steps",
		strings.Repeat("a", MaxBytes+1):      "longer than",
		strings.Repeat(":is(", 2000) + "a" + strings.Repeat(")", 2000): "more than 6 levels",
	} {
		if _, err := Parse(source); !fault.Is(err, fault.Usage) || !strings.Contains(err.Error(), why) {
			t.Errorf("Parse(%.60q) = %v, want a usage error with %q", source, err, why)
		}
	}
}

func TestTargetsAtTheLimitsAreAccepted(t *testing.T) {
	for _, source := range []string{chainOf(24), nestedHas(6), stepsInAll(7)} {
		stepsOf(t, source)
	}
}

func TestAnyTextSurvivesQuoting(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		quoted, _ := json.Marshal(text)
		for _, format := range []string{"getByText(%s)", "label=%s >> nth=0", "role=link[name=%s]", "getByRole('tab', {name: %s})"} {
			if got := stepsOf(t, fmt.Sprintf(format, quoted))[0].Match.Text; got != text {
				t.Fatalf("%s gave %q, want %q", format, got, text)
			}
		}
	})
}

func TestAChainIsItsPartsInOrder(t *testing.T) {
	parts := []string{"a > b", "text=it's", `text="x>>y"`, "role=tab[selected]", "getByText(/'>>/)", "xpath=//a[@b='>>']", "p:has(> i)"}
	seeded(t, func(t *rapid.T) {
		chain := rapid.SliceOfN(rapid.SampledFrom(parts), 1, MaxChainSteps).Draw(t, "chain")
		var want []Step
		for _, part := range chain {
			want = append(want, stepsOf(t, part)...)
		}
		if diff := cmp.Diff(want, stepsOf(t, strings.Join(chain, " >> "))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestTokenSoupIsParsedOrRefused(t *testing.T) {
	tokens := append(strings.Fields(`( ) { } [ ] ' " / \ \u , . : = >> > a e1 1 text role name has getByRole getByText locator
		filter or nth first within visible describe owner contentFrame frameLocator :has :text :nth-match 'a' true`), " ")
	seeded(t, func(t *rapid.T) {
		checkParsedOrRefused(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 0, 14).Draw(t, "tokens"), ""))
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"e1 >> a:has-text('x') > b", nestedHas(3), "locator('a').describe('b').last().within(locator('p').visible())", `role=tab[name=/x/i] >> text="a"`, "frameLocator('f').first().getByText(`\\u{41}`)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) { checkParsedOrRefused(t, source) })
}

func checkParsedOrRefused(t rapid.TB, source string) {
	plan, err := Parse(source)
	switch {
	case err != nil && !fault.Is(err, fault.Usage):
		t.Fatalf("Parse(%q) = %v, which is no usage error", source, err)
	case err == nil && (plan.IsZero() || !plan.Steps[0].searches()):
		t.Fatalf("Parse(%q) gave a plan that finds nothing: %+v", source, plan)
	}
}

func seeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}
