package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/tools"
)

// A host gives its model the definitions, and passes each of the model's calls to Call.
func Example() {
	box := tools.New(tools.Options{Set: tools.GoClaw, Config: actions.ConfigFromEnv()})
	defer box.Close()
	for _, definition := range box.Definitions() {
		fmt.Println(definition.Name, definition.InputSchema["required"])
	}
	result := box.Call(context.Background(), "browser", json.RawMessage(`{"action":"status"}`))
	fmt.Println(result.Text)
	// Output:
	// browser [action]
	// {"running":false,"tabs":0,"url":""}
}

func ExampleServerEntry() {
	entry := tools.ServerEntry(tools.Default, actions.Config{BrowserURL: "ws://chrome:9222", Allow: []string{"app", "api"}})
	_ = json.NewEncoder(os.Stdout).Encode(entry)
	// Output:
	// {"command":"vera-browser","args":["mcp","--tools","default"],"env":{"VERA_BROWSER_ALLOW":"app,api","VERA_BROWSER_URL":"ws://chrome:9222"}}
}
