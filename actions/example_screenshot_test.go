package actions_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/vera-browser/vera-browser/actions"
)

func ExampleSession_Screenshot() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><meta name=viewport content="width=device-width"><body style="margin:0;height:1500px">Hello`)
	}))
	defer server.Close()
	folder, _ := os.MkdirTemp("", "shots")
	defer os.RemoveAll(folder)

	session := actions.New(actions.Config{}) // a local Chrome; BrowserURL names a sidecar
	defer session.Close()

	in := actions.ScreenshotInput{Out: folder}
	in.URL, in.Viewport = server.URL, actions.List{"iphone-se", "desktop"}
	shots, err := session.Screenshot(context.Background(), in)
	if err != nil {
		log.Print(err)
	}
	for _, image := range shots.Images {
		fmt.Printf("%s: %dx%d\n", image.Viewport, image.Width, image.Height)
	}
	// Output:
	// iphone-se: 750x3000
	// desktop-1280: 1280x1500
}
