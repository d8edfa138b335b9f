package actions_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/vera-browser/vera-browser/actions"
)

func ExampleLocator() {
	row := actions.ByRole("row").HasText(actions.Containing(`Ada "the Countess"`))
	fmt.Println(row.ByRole("button", actions.Named(actions.Exactly("Edit"))))
	// Output:
	// getByRole("row").filter({hasText: "Ada \"the Countess\""}).getByRole("button", {name: "Edit", exact: true})
}

func ExampleSession_Snapshot() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<h1>Checkout</h1><label>Email <input required value="ada@example.test"></label><button>Pay</button>`)
	}))
	defer shop.Close()

	ctx, session := context.Background(), actions.New(actions.Config{Chrome: os.Getenv("CHROME")})
	defer session.Close()
	if _, err := session.Open(ctx, actions.OpenInput{URL: shop.URL}); err != nil {
		panic(err)
	}
	outline, err := session.Snapshot(ctx, actions.SnapshotInput{})
	if err != nil {
		panic(err)
	}
	fmt.Println(outline)
	email, err := session.Get(ctx, actions.GetInput{What: "value", Target: actions.ByLabel(actions.Exactly("Email")).String()})
	if err != nil {
		panic(err)
	}
	fmt.Println(email)
	// Output:
	// - heading "Checkout" [level=1]
	// - textbox "Email" [required] [ref=e1]: ada@example.test
	// - button "Pay" [ref=e2]
	// ada@example.test
}
