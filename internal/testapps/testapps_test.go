package testapps

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestServesTheBundledApp(t *testing.T) {
	for app, text := range map[string]string{
		"antd": "Order saved", "mui": "Settings saved", "codemirror": "function greet", "prosemirror": "First draft",
	} {
		response, err := http.Get(Serve(t, app) + "/app.js")
		if err != nil {
			t.Fatal(err)
		}
		bundle, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil || !strings.Contains(string(bundle), text) {
			t.Errorf("the %s bundle lacks %q (read error: %v)", app, text, err)
		}
	}
}
