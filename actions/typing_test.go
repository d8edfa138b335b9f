package actions_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func fillIn(t *testing.T, s *actions.Session, target, text string) actions.ActionResult {
	t.Helper()
	return must(s.Fill(t.Context(), actions.FillInput{Target: target, Text: text}))(t)
}

func selectIn(t *testing.T, s *actions.Session, target string, values ...string) actions.ActionResult {
	t.Helper()
	return must(s.Select(t.Context(), actions.SelectInput{Target: target, Values: values, None: len(values) == 0}))(t)
}

// formOf makes a form's input of target and value pairs.
func formOf(pairs ...string) (in actions.FormInput) {
	for i := 0; i < len(pairs); i += 2 {
		in.Fields = append(in.Fields, actions.FormField{Target: pairs[i], Value: strings.Split(pairs[i+1], "|")})
	}
	return in
}

func TestFillReplacesEveryKindOfValue(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<label id=label>Name <input id=name value=old></label><textarea id=notes>old</textarea><input id=mail type=email value=a@b.c>
		<input id=count type=number value=3><input id=day type=date><input id=level type=range max=10><input id=tint type=color>
		<div id=rich contenteditable><p>old<p>text</div><script>heard = new Set; oninput = e => heard.add(e.target.id)</script>`)
	values := [][2]string{
		{"notes", "Zoë 你好 👩‍👩‍👧 \"q\" \\ <b>\nsecond"}, {"mail", "x@y.z"}, {"count", "-1.5"}, {"day", "2031-03-09"}, {"level", "8"}, {"tint", "#ff8800"}, {"mail", ""},
	}
	for _, field := range values {
		fillIn(t, s, "#"+field[0], field[1])
		holds(t, s, fmt.Sprintf("[%s.value, heard.delete(%[1]q)]", field[0]), []any{field[1], true})
	}
	reports(t, fillIn(t, s, "#label", "Ada"), `filled textbox "Name"`, `"Ada"`)
	fillIn(t, s, "#notes", "one\r\ntwo")
	fillIn(t, s, "#rich", "new")
	holds(t, s, "[document.all.name.value, notes.value, rich.innerText.trim()]", []string{"Ada", "one\ntwo", "new"})
}

func TestFillFailsUnlessTheValueStays(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=undo value=old oninput="setTimeout(() => value = 'old', 100)"><input id=deaf onbeforeinput="return false">
		<input id=short oninput="value = value.slice(0, 3)"><input id=clamp oninput="value = Math.min(value, 10)">
		<input id=pin maxlength=4 value=1111><input id=day type=date value=2030-01-01><input id=count type=number value=3><select id=list></select>
		<input id=card oninput="value = value.replace(/\D/g, '').replace(/(\d{4})(?=\d)/g, '$1 ')"><input id=fixed readonly>
		<input id=shy readonly value=old onfocus="readOnly = false; queueMicrotask(() => setSelectionRange(0, 0))">`)
	for _, c := range []struct {
		id, text string
		code     actions.Code
		why      string
	}{
		{"undo", "new", fault.NoEffect, `undid it: it holds "old"`},
		{"deaf", "new", fault.NoEffect, "refused"},
		{"short", "abcdef", fault.NoEffect, "only a part"},
		{"clamp", "50", fault.NoEffect, `it holds "10"`},
		{"pin", "123456", fault.NotActionable, "at most 4"},
		{"pin", "1\n2", fault.NotActionable, "one line"},
		{"day", "9 March", fault.NotActionable, "2031-03-09"},
		{"count", "many", fault.NotActionable, "takes a number"},
		{"list", "x", fault.NotActionable, "use `select`"},
		{"fixed", "x", fault.NotActionable, "read-only"},
	} {
		in := actions.FillInput{Target: "#" + c.id, Text: c.text}
		if c.id == "fixed" {
			in.Common = impatient
		}
		_, err := s.Fill(t.Context(), in)
		failsWith(t, err, c.code, c.why)
	}
	holds(t, s, "[pin.value, day.value, count.value]", []string{"1111", "2030-01-01", "3"})
	fillIn(t, s, "#shy", "new")
	reports(t, fillIn(t, s, "#card", "12345678"), `"1234 5678" (reformatted`)
}

func TestTextNeverGoesToAFieldThatStealsTheFocus(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=secret type=password><input id=chat>
		<script>secret.addEventListener('focus', () => queueMicrotask(() => chat.focus()), {once: true})</script>`)
	fillIn(t, s, "#secret", "dummy-words")
	holds(t, s, "[secret.value, chat.value]", []string{"dummy-words", ""})
}

func TestFieldBehindAModalIsNotFilled(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=a><div style="position:fixed;inset:0">Sign in first</div>`)
	_, err := s.Fill(t.Context(), actions.FillInput{Target: "#a", Text: "x", Common: impatient})
	failsWith(t, err, fault.NotActionable, "Sign in first")
	holds(t, s, "a.value", "")
}

func TestPasswordIsNeverEchoed(t *testing.T) {
	t.Parallel()
	const secret = "dummy-Tr0ub4dor"
	s, _ := openPage(t, `<input id=pass type=password oninput="out.textContent = value + ' is weak'; console.error('bad ' + value)"><p id=out role=alert></p>
		<input id=cut type=password oninput="value = value.slice(0, 9)">`)
	filled := fillIn(t, s, "#pass", secret)
	reports(t, filled, "*** is weak")
	typed := must(s.Type(t.Context(), actions.TypeInput{Target: "#pass", Text: secret, Clear: true, Acting: actions.Acting{Delta: true}}))(t)
	_, refusal := s.Fill(t.Context(), actions.FillInput{Target: "#cut", Text: secret})
	failsWith(t, refusal, fault.NoEffect)
	if all := string(must(json.Marshal([]any{filled, typed, refusal}))(t)); strings.Contains(all, secret[:7]) {
		t.Errorf("the password is in: %s", all)
	}
	reports(t, must(s.Press(t.Context(), actions.PressInput{Key: "q"}))(t), "pressed ***")
	reports(t, must(s.Fill(t.Context(), actions.FillInput{Target: "#pass", Text: secret, Common: actions.Common{Reveal: true}}))(t), secret)
}

func TestTypePressesKeys(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<form onsubmit="sent = a.value; return false"><input id=a type=email value=ada onkeydown="keys.push(event.code + (event.shiftKey ? '^' : ''))"></form>
		<input id=digits onkeypress="return /\d/.test(event.key)"><input id=pin maxlength=2><textarea id=long></textarea>
		<p id=code oninput="event.target.nextSibling?.focus()"><input maxlength=1><input maxlength=1><input maxlength=1></p><script>keys = []</script>`)
	typeIn := func(in actions.TypeInput) error { _, err := s.Type(t.Context(), in); return err }
	for _, in := range []actions.TypeInput{{Target: "#a", Text: "@b.c", Submit: true}, {Target: "#code input >> nth=0", Text: "123"}, {Target: "#long", Text: "é👍\tx\ny"}} {
		if err := typeIn(in); err != nil {
			t.Fatal(err)
		}
	}
	holds(t, s, "[sent, keys.join(), [...code.children].map(box => box.value).join(), long.value]", []string{"ada@b.c", "Digit2^,KeyB,Period,KeyC,Enter", "1,2,3", "é👍\tx\ny"})
	failsWith(t, typeIn(actions.TypeInput{Target: "#digits", Text: "abc"}), fault.NoEffect, "refused the keys")
	failsWith(t, typeIn(actions.TypeInput{Target: "#pin", Text: "1234"}), fault.NoEffect, "only a part")
}

func TestPressFocusAndSelection(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=a onblur="left = true"><input id=b value=text><p id=words>Some <b>words</b></p><script>onkeydown = e => key = e.key</script>`)
	must(s.Focus(t.Context(), actions.ElementInput{Target: "#b"}))(t)
	for _, key := range []string{"Control+A", "Meta+X", "y", "Shift+z", "shift+tab", "Control+V", "+", "Control+K"} {
		must(s.Press(t.Context(), actions.PressInput{Key: key}))(t)
	}
	must(s.Blur(t.Context(), actions.ElementInput{Target: "#a"}))(t)
	must(s.SelectText(t.Context(), actions.ElementInput{Target: "#words"}))(t)
	holds(t, s, "[a.value, b.value, key, left, String(getSelection())]", []any{"text+", "yZ", "k", true, "Some words"})
	_, err := s.Press(t.Context(), actions.PressInput{Key: "Entre"})
	failsWith(t, err, fault.Usage, "did you mean Enter?")
	_, err = s.Focus(t.Context(), actions.ElementInput{Target: "#words"})
	failsWith(t, err, fault.NotActionable, "cannot take the focus")
}

func TestNativeSelect(t *testing.T) {
	t.Parallel()
	const options = `<option value="">Choose<option value=2>1<option value=3>2<option value=se>Sweden<option disabled>Mars`
	s, _ := openPage(t, `<select id=one onchange="heard.push(value)">`+options+`</select><select id=many multiple>`+options+`</select>
		<select id=stuck onchange="value = ''">`+options+`</select><select id=late></select>
		<input id=city list=cities><datalist id=cities><option>Oslo</datalist><script>heard = []</script>`)
	reports(t, selectIn(t, s, "#one", "sweden"), `"Sweden"`)
	must(s.Select(t.Context(), actions.SelectInput{Target: "#one", Values: actions.List{"2"}, By: "label"}))(t)
	must(s.Select(t.Context(), actions.SelectInput{Target: "#one", Values: actions.List{"1"}, By: "index"}))(t)
	selectIn(t, s, "#one")
	selectIn(t, s, "#many", "3", "1")
	selectIn(t, s, "#many", "se", "1")
	evalJSON(t, s, "setTimeout(() => late.innerHTML = '<option>A<option>B', 300)")
	selectIn(t, s, "#late", "B")
	reports(t, selectIn(t, s, "#city", "oslo"), `"Oslo"`)
	holds(t, s, "[heard, [...many.selectedOptions].map(o => o.value), late.value]", []any{[]string{"se", "3", "2", ""}, []string{"2", "se"}, "B"})

	_, err := s.Select(t.Context(), actions.SelectInput{Target: "#one", Values: actions.List{"2"}})
	failsWith(t, err, fault.Ambiguous, "--by")
	_, err = s.Select(t.Context(), actions.SelectInput{Target: "#one", Values: actions.List{"Swedn"}, Common: impatient})
	failsWith(t, err, fault.NotFound, "Sweden")
	_, err = s.Select(t.Context(), actions.SelectInput{Target: "#stuck", Values: actions.List{"se"}})
	failsWith(t, err, fault.NoEffect, "undid")
}

func TestDrawnListMustShowItsChoice(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, drawnList("Choose", "<li role=option aria-selected=true>Apple<li role=option>Apple pie<li role=option>Broken")+
		`<script>choose = label => { if (label != 'Broken') box.textContent = label }</script>`)
	selectIn(t, s, "#box", "Apple")
	_, err := s.Select(t.Context(), actions.SelectInput{Target: "#box", Values: actions.List{"Broken"}})
	failsWith(t, err, fault.NoEffect, `it shows "Apple"`)
	_, err = s.Select(t.Context(), actions.SelectInput{Target: "#box", Values: actions.List{"Pear"}})
	failsWith(t, err, fault.NotFound, "Apple pie")
	holds(t, s, "[box.textContent, box.ariaExpanded]", []string{"Apple", "false"})
}

func TestSelectScrollsForOptionsThatLoadLate(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<ul id=list role=listbox style="height:100px;overflow:auto"></ul><script>
		const more = () => { for (let i = 0; i < 20; i++) list.insertAdjacentHTML('beforeend', '<li role=option>Row ' + list.children.length) };
		list.onscroll = () => list.scrollTop + 110 > list.scrollHeight && list.children.length < 80 && setTimeout(more, 100);
		list.onclick = e => e.target.ariaSelected = true;
		more()</script>`)
	reports(t, must(chooseIn(t, s, "#list", "Row 47"))(t), `"Row 47"`)
	_, err := chooseIn(t, s, "#list", "Row 999")
	failsWith(t, err, fault.NotFound)
}

func TestCheck(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<label><input id=terms type=checkbox hidden onchange="changes++">I <a href=/terms>have read the terms and conditions</a> here</label>
		<input id=stuck type=checkbox onclick="return false"><input id=some type=checkbox><input id=only type=radio checked>
		<b id=dark role=switch aria-checked=false onclick="setTimeout(() => ariaChecked = true, 100)">Dark</b><script>changes = 0; some.indeterminate = true</script>`)
	for _, target := range []string{"#terms", "label", "#dark"} {
		must(s.Check(t.Context(), actions.CheckInput{Target: target}))(t)
	}
	must(s.Uncheck(t.Context(), actions.CheckInput{Target: "#some"}))(t)
	holds(t, s, "[changes, terms.checked, dark.ariaChecked, some.checked, some.indeterminate]", []any{1, true, "true", false, false})
	_, err := s.Check(t.Context(), actions.CheckInput{Target: "#stuck"})
	failsWith(t, err, fault.NoEffect, "is not checked")
	_, err = s.Uncheck(t.Context(), actions.CheckInput{Target: "#only"})
	failsWith(t, err, fault.NotActionable, "another of its group")
}

func TestFormReadsEveryFieldBackAtTheEnd(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=city onblur="value = value.toUpperCase()"><select id=country onchange="city.value = ''"><option>-<option>Norway</select>
		<input id=terms type=checkbox><fieldset id=size><label><input type=radio name=size value=s>Small</label><label><input type=radio name=size value=l>Large</label></fieldset>`)
	_, err := s.Form(t.Context(), formOf("#city", "Oslo", "#country", "Norway"))
	failsWith(t, err, fault.NoEffect, `it holds "", not "Oslo"`)
	reports(t, must(s.Form(t.Context(), formOf("#country", "Norway", "#terms", "yes", "#size", "Large", "#city", "Oslo")))(t), "set 4 fields", `"OSLO" (reformatted`)
	holds(t, s, "[terms.checked, document.querySelector('[name=size]:checked').value]", []any{true, "l"})
}

func TestFormFieldsAsJSON(t *testing.T) {
	want := actions.FormFields{{Target: "b", Value: actions.List{"1.50"}}, {Target: "a", Value: actions.List{"true"}}, {Target: "c", Value: actions.List{"x", "y"}}}
	for _, text := range []string{
		`{"b": 1.50, "a": true, "c": ["x", "y"]}`,
		`[{"target": "b", "value": "1.50"}, {"ref": "a", "value": true}, {"target": "c", "value": ["x", "y"]}]`,
		string(must(json.Marshal(want))(t)),
	} {
		var got actions.FormFields
		if err := json.Unmarshal([]byte(text), &got); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{`"a"`, `[{"target": "a"}]`, `[1]`, `{"a": {}}`} {
		if json.Unmarshal([]byte(text), new(actions.FormFields)) == nil {
			t.Errorf("%s was taken", text)
		}
	}
}
