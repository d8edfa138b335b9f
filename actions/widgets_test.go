package actions_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/testapps"
)

// unhurried lets an action of many steps finish on a busy machine.
var unhurried = actions.Common{Timeout: actions.Duration(time.Minute)}

func openWidgets(t *testing.T, app string) *actions.Session {
	t.Helper()
	t.Parallel()
	s := newSession(t)
	must(s.Open(t.Context(), actions.OpenInput{URL: testapps.Serve(t, app)}))(t)
	return s
}

func chooseIn(t *testing.T, s *actions.Session, target string, values ...string) (actions.ActionResult, error) {
	t.Helper()
	return s.Select(t.Context(), actions.SelectInput{Target: target, Values: values, None: len(values) == 0, Common: unhurried})
}

func TestAntdSelects(t *testing.T) {
	s := openWidgets(t, "antd")
	reports(t, must(chooseIn(t, s, "label=City", "City 173"))(t), `"City 173"`)
	must(chooseIn(t, s, "label=Depot", "City 151"))(t)
	must(chooseIn(t, s, "label=Extras", "Gift wrap", "Express"))(t)
	holds(t, s, "[state.city, state.depot, state.extras]", []any{"c173", "c151", []string{"gift wrap", "express"}})
	must(chooseIn(t, s, "label=Depot", "City 012"))(t)
	must(chooseIn(t, s, "label=Extras", "Express", "Insurance"))(t)
	_, err := chooseIn(t, s, "#city", "Atlantis")
	failsWith(t, err, fault.NotFound, "Atlantis")
	holds(t, s, "[state.city, state.depot, state.extras]", []any{"c173", "c12", []string{"express", "insurance"}})
	must(chooseIn(t, s, "label=Extras"))(t)
	holds(t, s, "state.extras", []string{})
}

func TestAntdForm(t *testing.T) {
	s := openWidgets(t, "antd")
	reports(t, clickOn(t, s, `role=button[name="Save"]`), `invalid: textbox`, "Name is required")
	form := formOf(
		"#name", "Ada", "#password", "dummy-words", "label=City", "City 007", "label=Date", "2031-03-09", "label=Quantity", "7",
		"label=Large", "true", "label=Urgent", "on", "role=slider", "4", "label=I agree", "true",
	)
	form.Common = unhurried
	must(s.Form(t.Context(), form))(t)
	holds(t, s, "(({name, city, date, quantity, size, urgent, priority, terms}) => [name, city, date, quantity, size, urgent, priority, terms])(state)",
		[]any{"Ada", "c7", "2031-03-09", 7, "large", true, 4, true})
	reports(t, clickOn(t, s, `role=button[name="Save"]`), `message: "Order saved"`)

	reports(t, fillIn(t, s, "label=Quantity", "50"), "at most 10")
	_, err := s.Form(t.Context(), formOf("label=Quantity", "60"))
	failsWith(t, err, fault.NoEffect, `it holds "10"`)
	_, err = s.Form(t.Context(), formOf("label=Date", "some day"))
	failsWith(t, err, fault.NoEffect, "2031-03-09")
	must(s.Check(t.Context(), actions.CheckInput{Target: "text=Small"}))(t)
	must(chooseIn(t, s, "#size", "Medium"))(t)
	holds(t, s, "[state.saved, state.quantity, state.size]", []any{1, 10, "medium"})
}

func TestAntdModalAndMenu(t *testing.T) {
	s := openWidgets(t, "antd")
	reports(t, clickOn(t, s, "text=Open modal"), `modal: dialog "Confirm order"`, "cannot be undone")
	_, err := s.Click(t.Context(), actions.ClickInput{Target: `role=button[name="More"]`, Common: impatient})
	failsWith(t, err, fault.NotActionable, "is covered by")
	must(chooseIn(t, s, "label=Reason", "Business"))(t)
	clickOn(t, s, `role=button[name="OK"]`)
	clickOn(t, s, `role=button[name="More"]`)
	clickOn(t, s, "text=Print")
	clickOn(t, s, `getByRole('row', {name: 'Ada'}).getByRole('button')`)
	holds(t, s, "[state.reason, state.confirmed, state.more, state.deleted]", []any{"business", 1, "Print", []string{"Ada"}})
}

func TestMUIWidgets(t *testing.T) {
	s := openWidgets(t, "mui")
	reports(t, fillIn(t, s, "label=Email", "ada"), "Not an email address")
	form := formOf("label=Email", "ada@b.test", `role=combobox[name="Country"]`, "sweden", `role=combobox[name="Film"]`, "Film 087",
		"label=Newsletter", "true", "label=Dark mode", "true", "label=Plan", "Pro", "label=Volume", "55", "text=Right", "true")
	form.Common = unhurried
	must(s.Form(t.Context(), form))(t)
	holds(t, s, "(({email, country, film, newsletter, dark, plan, volume, align}) => [email, country, film, newsletter, dark, plan, volume, align])(state)",
		[]any{"ada@b.test", "sweden", "Film 087", true, true, "pro", 55, "right"})
	must(chooseIn(t, s, `role=combobox[name="Film"]`, "Film 003"))(t)
	_, err := chooseIn(t, s, `role=combobox[name="Film"]`, "Casablanca")
	failsWith(t, err, fault.NotFound)
	holds(t, s, "state.film", "Film 003")
	must(chooseIn(t, s, `role=combobox[name="Film"]`))(t)
	must(chooseIn(t, s, `role=combobox[name="Seen"]`, "Film 002", "Film 004"))(t)
	holds(t, s, "state.seen", []string{"Film 002", "Film 004"})
	reports(t, clickOn(t, s, "text=Save"), `message: "Settings saved"`)
	reports(t, clickOn(t, s, `role=button[name="Delete account"]`), "modal:", "All your data")
	clickOn(t, s, `getByRole('button', {name: 'Delete', exact: true})`)
	holds(t, s, "[state.film, state.deleted]", []any{nil, true})
}

func TestSelectsOfOtherLibraries(t *testing.T) {
	for _, library := range []string{"react-select", "choices", "tom-select", "shoelace", "element-plus"} {
		t.Run(library, func(t *testing.T) {
			s := openWidgets(t, "selects")
			one, many, state := "#"+library+"-one", "#"+library+"-many", fmt.Sprintf("state[%q]()", library)
			must(chooseIn(t, s, one, "Grape"))(t)
			must(chooseIn(t, s, many, "Cherry", "Plum"))(t)
			holds(t, s, state, []any{"Grape", []string{"Cherry", "Plum"}})
			must(chooseIn(t, s, one, "Grape"))(t)
			must(chooseIn(t, s, many, "Plum", "Grape"))(t)
			_, err := chooseIn(t, s, one, "Mango")
			failsWith(t, err, fault.NotFound, "Mango")
			holds(t, s, state, []any{"Grape", []string{"Grape", "Plum"}})
			must(chooseIn(t, s, many))(t)
			holds(t, s, state, []any{"Grape", []string{}})
		})
	}
}

func TestEditorsTakeTheirWholeText(t *testing.T) {
	var long strings.Builder
	for i := range 400 {
		fmt.Fprintf(&long, "line(%d);\n", i)
	}
	for _, app := range []string{"codemirror", "prosemirror", "codemirror5", "ace"} {
		t.Run(app, func(t *testing.T) {
			s := openWidgets(t, app)
			if outline := must(s.Snapshot(t.Context(), actions.SnapshotInput{}))(t).String(); strings.Count(outline, "- textbox") != 1 {
				t.Errorf("the snapshot has not just one field:\n%s", outline)
			}
			for _, text := range []string{"if (a) {\n  b(\"é\");\n}", long.String() + "end", "x", "", "Dear"} {
				if result := fillIn(t, s, "role=textbox", text); result.Fields[0].Reformatted {
					t.Errorf("the text is said to be reformatted: %s", result)
				}
				holds(t, s, "state.text", text)
			}
			must(s.Blur(t.Context(), actions.ElementInput{Target: "role=textbox"}))(t)
			must(s.Type(t.Context(), actions.TypeInput{Target: "role=textbox", Text: " Ada\nBye"}))(t)
			holds(t, s, "state.text", "Dear Ada\nBye")
		})
	}
}
