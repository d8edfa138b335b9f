package tools_test

import (
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/tools"
)

func TestAFormsChangesDoNotRepeatItsValues(t *testing.T) {
	a := newAgent(t, tools.Default)
	a.call("browser_navigate", `{"url":%q}`, a.site.Page("/order", `<fieldset><legend>Order</legend>
		<input id=who aria-label=Name><textarea id=note aria-label=Note></textarea><select id=size aria-label=Size><option>S<option>L</select></fieldset>
		<input id=code aria-label=Code oninput="ariaInvalid = true">
		<input id=gift type=checkbox aria-label=Gift onchange="card.hidden = false"><input id=card aria-label=Card hidden>`))
	plain := a.call("browser_fill_form", `{"fields":{"#who":"Ada","#note":"one\ntwo","#size":"L"}}`)
	a.says(plain, `"Ada"`, "(no other change in the snapshot)")
	more := a.call("browser_fill_form", `{"fields":{"#who":"Eve","#code":"7","#gift":true}}`)
	a.says(more, `+ textbox "Card"`, `+ textbox "Code" [invalid]`)
	if text := more.Text; strings.Count(text, "Eve") != 1 || strings.Count(text, "Gift") != 1 || strings.Contains(text, "Order") {
		t.Errorf("the result repeats itself:\n%s", text)
	}
}
