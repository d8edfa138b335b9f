package snapshot

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
	"github.com/vera-browser/vera-browser/internal/testapps"
)

func TestRolesAndNamesAgreeWithChrome(t *testing.T) {
	t.Parallel()
	docs := testapps.ServeDocs(t)
	for name, urls := range map[string][]string{
		"apps":   {testapps.Serve(t, "antd"), testapps.Serve(t, "mui"), testapps.Serve(t, "codemirror"), testapps.Serve(t, "prosemirror")},
		"manual": {docs + "/index.html", docs + "/library/json.html", docs + "/tutorial/controlflow.html"},
	} {
		agreed, all := 0, 0
		for _, url := range urls {
			tab := testapps.Open(t, url)
			refs, err := Refs(t.Context(), tab, target.Plan{})
			if err != nil {
				t.Fatal(err)
			}
			for _, ref := range refs {
				role, name := chromesView(t, tab, ref.Ref)
				if all++; role == ref.Role && sameName(name, ref) {
					agreed++
				} else {
					t.Logf("%s: we say %s %q of a %s, Chrome says %s %q", url, ref.Role, ref.Name, ref.Tag, role, name)
				}
			}
		}
		t.Logf("%s: %d of %d agree", name, agreed, all)
		if all < 80 || agreed*100 < all*99 {
			t.Errorf("%s: only %d of %d elements agree", name, agreed, all)
		}
	}
}

// sameName allows for two choices of ours. Chrome applies text-transform, and Playwright's rules do not.
// Chrome names no plain element, and we show its text.
func sameName(chromes string, ours Ref) bool {
	return chromes == ours.Name || chromes == strings.ToUpper(ours.Name) || chromes == "" && ours.Role == "generic"
}

// chromesView returns the role and name in Chrome's accessibility tree, in ARIA's words.
func chromesView(t *testing.T, tab *page.Tab, ref string) (role, name string) {
	element, err := locate.One(t.Context(), tab, planOf(t, ref))
	if err != nil {
		t.Fatal(err)
	}
	object, err := element.Object(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	_ = tab.Session().Go(t.Context(), "Accessibility.enable", nil)
	reply, err := tab.Session().Go(t.Context(), "Accessibility.getPartialAXTree",
		cdpclient.Params{"objectId": object, "fetchRelatives": false}).Raw(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	switch role = gjson.GetBytes(reply, "nodes.0.role.value").Str; role {
	case "image":
		role = "img"
	case "DisclosureTriangle":
		role = "button"
	case "doc-noteref", "doc-backlink": // kinds of link, from the publishing module
		role = "link"
	case "none", "LabelText", "LayoutTable":
		role = "generic"
	}
	return role, strings.Join(strings.Fields(gjson.GetBytes(reply, "nodes.0.name.value").Str), " ")
}
