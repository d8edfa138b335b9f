package tools_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/tools"
)

func TestMain(m *testing.M) {
	_ = os.Unsetenv("VERA_BROWSER_MODEL") // No test may reach a real one.
	os.Exit(browsertest.Main(m))
}

// agent calls the tools of a set as a model would.
type agent struct {
	*testing.T
	box  *tools.Toolbox
	site *browsertest.Site
	dir  string
}

const shopPage = `<title>Shop</title><h1>Shop</h1>
	<form onsubmit="event.preventDefault(); out.textContent = 'Hello ' + who.value + ' ' + size.value + ' ' + gift.checked">
	<label>Name <input id=who></label><label>Password <input id=secret type=password></label>
	<label>Size <select id=size><option>S<option>L</select></label><label><input id=gift type=checkbox> Gift</label><button>Send</button></form>
	<p id=out></p><button id=more onclick="this.after(Object.assign(document.createElement('button'), {textContent: 'Added'}))">Say "more"</button>
	<button id=ask onclick="out.textContent = prompt('Who?')">Ask</button><input id=file type=file><a href=/report download>Report</a>
	<p id=tip onmouseenter="this.textContent = 'hovered'">Tip</p><div style="height:3000px"></div>
	<script>console.error('boom'); fetch('/missing')</script>`

func newAgent(t *testing.T, set tools.Set, configs ...actions.Config) agent {
	t.Helper()
	t.Parallel()
	config := actions.Config{BrowserURL: browsertest.URL(t), Home: t.TempDir()}
	for _, more := range configs {
		config = config.With(more)
	}
	a := agent{T: t, site: browsertest.NewSite(t), dir: t.TempDir()}
	a.box = tools.New(tools.Options{Set: set, Config: config, Caller: actions.Caller{Dir: a.dir, TempDir: t.TempDir()}})
	t.Cleanup(func() {
		if err := a.box.Close(); err != nil {
			t.Error(err)
		}
	})
	a.site.Page("/", shopPage)
	a.site.Page("/next", "<title>Next</title><p>The next page")
	a.site.Handle("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		_, _ = w.Write([]byte("a,b\n"))
	})
	return a
}

func (a agent) try(tool, format string, args ...any) tools.Result {
	return a.box.Call(a.Context(), tool, fmt.Appendf(nil, format, args...))
}

func (a agent) call(tool, format string, args ...any) tools.Result {
	a.Helper()
	result := a.try(tool, format, args...)
	if result.Err != nil {
		a.Fatalf("%s %s: %s", tool, fmt.Sprintf(format, args...), result)
	}
	return result
}

func (a agent) says(result tools.Result, words ...string) {
	a.Helper()
	for _, word := range words {
		if !strings.Contains(result.String(), word) {
			a.Errorf("%q is missing from:\n%.3000s", word, result)
		}
	}
}

func (a agent) fails(result tools.Result, code actions.Code, words ...string) {
	a.Helper()
	if result.Err == nil || result.Err.Code != code {
		a.Errorf("want a failure with code %s, got:\n%.3000s", code, result)
	}
	a.says(result, words...)
}

// ref finds an element by its name in a snapshot.
func (a agent) ref(snapshot tools.Result, name string) string {
	a.Helper()
	found := regexp.MustCompile(`"` + name + `".*\[ref=(e\d+)\]`).FindStringSubmatch(snapshot.Text)
	if found == nil {
		a.Fatalf("there is no %q in:\n%s", name, snapshot)
	}
	return found[1]
}
