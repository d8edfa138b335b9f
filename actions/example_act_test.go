package actions_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/vera-browser/vera-browser/actions"
)

// showPage opens html in a local Chrome, and returns the session and the function that ends it.
func showPage(html string) (*actions.Session, func()) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!doctype html>"+html) }))
	session := actions.New(actions.Config{Chrome: os.Getenv("CHROME")})
	if _, err := session.Open(context.Background(), actions.OpenInput{URL: server.URL}); err != nil {
		panic(err)
	}
	return session, func() {
		_ = session.Close()
		server.Close()
	}
}

func ExampleSession_Click() {
	session, done := showPage(`<button onclick="if (confirm('Erase it?')) out.textContent = 'Erased'">Erase</button><p id=out role=status></p>`)
	defer done()

	in := actions.ClickInput{Target: actions.ByRole("button").String()}
	in.Dialog = "accept"
	result, err := session.Click(context.Background(), in)
	if err != nil {
		panic(err)
	}
	fmt.Println(result)
	// Output:
	// clicked button "Erase" [ref=e1]
	// dialog: confirm "Erase it?" was accepted
	// message: "Erased"
}

func ExampleSession_Fill() {
	session, done := showPage(`<label>Card <input oninput="value = value.replace(/\D/g, '').replace(/(\d{4})(?=\d)/g, '$1 ')"></label>`)
	defer done()

	result, _ := session.Fill(context.Background(), actions.FillInput{Target: "label=Card", Text: "42424242"})
	fmt.Println(result)

	_, err := session.Fill(context.Background(), actions.FillInput{Target: "label=Card", Text: "none"})
	if failure, ok := errors.AsType[*actions.Error](err); ok {
		fmt.Println(failure.Code)
	}
	// Output:
	// filled textbox "Card" [ref=e1]: "4242 4242" (reformatted by the page)
	// no_effect
}

func ExampleSession_Form() {
	session, done := showPage(`<label>Name <input></label> <select aria-label=Country><option>Denmark<option>Norway</select> <label><input type=checkbox> I agree</label>`)
	defer done()

	result, err := session.Form(context.Background(), actions.FormInput{Fields: actions.FormFields{
		{Target: "label=Name", Value: actions.List{"Ada"}},
		{Target: "label=Country", Value: actions.List{"Norway"}},
		{Target: "label=I agree", Value: actions.List{"true"}},
	}})
	if err != nil {
		panic(err)
	}
	fmt.Println(result)
	// Output:
	// set 3 fields
	// textbox "Name" [ref=e1]: "Ada"
	// combobox "Country" [ref=e2]: "Norway"
	// checkbox "I agree" [ref=e3]: "true"
}

func ExampleSession_Wait() {
	session, done := showPage(`<input onkeydown="setTimeout(() => document.body.append('Found it'), 700)">`)
	defer done()

	if _, err := session.Press(context.Background(), actions.PressInput{Key: "Enter", Target: "input"}); err != nil {
		panic(err)
	}
	result, err := session.Wait(context.Background(), actions.WaitInput{Text: "Found it"})
	fmt.Println(result, err)
	// Output:
	// waited for the text "Found it" <nil>
}
