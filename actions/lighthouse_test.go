package actions_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/testapps"
)

func lighthouseWithPath(t *testing.T, s *actions.Session, path string, in actions.LighthouseInput) actions.Outcome {
	t.Helper()
	for _, op := range actions.Catalog() {
		if op.Name == "lighthouse" {
			return op.Run(t.Context(), s, actions.Caller{Env: map[string]string{"PATH": path}}, &in)
		}
	}
	t.Fatal("lighthouse is not in the catalog")
	return actions.Outcome{}
}

func TestLighthouseMeasuresAPageWithTheSessionsLogin(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, `<p>Shop</p><script>document.cookie = 'user=ada'; caches.open('offline')</script>`)
	site.Page("/frame", "<p>Advert</p>")
	url := site.Page("/account", `<title>Account</title><h1>Account</h1><button></button><iframe title=Advert src="`+site.Other+`/frame"></iframe>
		<script>console.error(document.cookie + ' at ' + innerWidth)</script>`)
	path := filepath.Join(testapps.Root(), "node_modules", ".bin") + string(filepath.ListSeparator) + os.Getenv("PATH")
	outcome := lighthouseWithPath(t, s, path, actions.LighthouseInput{URL: url})
	if outcome.Err != nil {
		t.Fatal(outcome.Err)
	}
	report := gjson.Parse(outcome.Result.String())
	if report.Get("finalDisplayedUrl").Str != url || report.Get("audits.button-name.score").Raw != "0" || report.Get("audits.first-contentful-paint.numericValue").Num <= 0 {
		t.Errorf("the report is not of the page: %.600s", report.Raw)
	}
	if logged := report.Get("audits.errors-in-console.details.items.#.description").Raw; !strings.Contains(logged, "user=ada at 412") {
		t.Errorf("the page did not have the login and Lighthouse's phone: %s", logged)
	}
	holds(t, s, `(async () => [location.pathname, innerWidth, await caches.keys()])()`, []any{"/", 1280, []string{"offline"}})
}

func TestLighthouseNotInstalled(t *testing.T) {
	t.Parallel()
	outcome := lighthouseWithPath(t, newSession(t), t.TempDir(), actions.LighthouseInput{URL: "localhost:1"})
	failsWith(t, outcome.Err, fault.NotInstalled, "npm install -g lighthouse")
}
