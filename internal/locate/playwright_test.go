package locate

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/testapps"
)

const comparedRoles = `alert article banner blockquote button caption cell checkbox code columnheader combobox complementary
	contentinfo definition dialog document emphasis figure form group heading img link list listbox listitem main menu menuitem
	navigation none option paragraph presentation progressbar radio radiogroup region row rowgroup rowheader search searchbox
	separator slider spinbutton status strong switch tab table tablist tabpanel term textbox`

type comparedPage struct {
	URL      string   `json:"url"`
	Locators []string `json:"locators"`
	tab      *page.Tab
}

func TestLocatorsFindWhatPlaywrightFinds(t *testing.T) {
	t.Parallel()
	fixtures := httptest.NewServer(http.FileServer(http.Dir("testdata")))
	defer fixtures.Close()
	common := strings.Split(strings.TrimSpace(readFile(t, "testdata/locators.txt")), "\n")
	for role := range strings.FieldsSeq(comparedRoles) {
		common = append(common, "getByRole('"+role+"')")
	}
	var pages []comparedPage
	for _, url := range []string{
		fixtures.URL + "/rules.html", testapps.Serve(t, "antd"), testapps.Serve(t, "mui"),
		testapps.Serve(t, "codemirror"), testapps.Serve(t, "prosemirror"), testapps.ServeDocs(t) + "/library/getopt.html",
	} {
		tab := testapps.Open(t, url)
		pages = append(pages, comparedPage{URL: url, Locators: append(locatorsByOwnNames(t, tab), common...), tab: tab})
	}

	paths := &page.Script{Source: readFile(t, "testdata/tree.js")}
	compared, matched := 0, 0
	for i, wanted := range askPlaywright(t, pages) {
		for locator, want := range wanted {
			got, err := Each[string](t.Context(), pages[i].tab, planOf(t, locator), paths, "pathInTree")
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
				t.Errorf("page %d, %s: %v (-Playwright +ours)\n%s", i, locator, err, diff)
			}
			compared, matched = compared+1, matched+len(want)
		}
	}
	t.Logf("%d locators, %d matches", compared, matched)
	if matched < 1000 {
		t.Errorf("only %d elements were compared", matched)
	}
}

// locatorsByOwnNames asks for each control by the name that we give it, so that a name which
// Playwright would not give shows as a difference.
func locatorsByOwnNames(t *testing.T, tab *page.Tab) []string {
	var named []Info
	if err := tab.Main().Call(t.Context(), Script, "namedElements", &named); err != nil {
		t.Fatal(err)
	}
	var locators []string
	for _, info := range named {
		if info.Role != "" {
			locators = append(locators, "getByRole('"+info.Role+"', {exact: true, name: "+Quote(info.Name)+"})")
		}
	}
	return locators
}

func askPlaywright(t *testing.T, pages []comparedPage) (found []map[string][]string) {
	chrome, err := cdpclient.FindChrome(os.Getenv("CHROME"))
	if err != nil {
		t.Fatal(err)
	}
	request, _ := json.Marshal(map[string]any{"chrome": chrome, "pages": pages})
	node := exec.CommandContext(t.Context(), "node", "testdata/playwright.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(request), os.Stderr
	output, err := node.Output()
	if err != nil {
		t.Fatalf("running playwright-core: %v", err)
	}
	if err := json.Unmarshal(output, &found); err != nil {
		t.Fatal(err)
	}
	return found
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
