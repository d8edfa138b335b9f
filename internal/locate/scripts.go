package locate

import (
	_ "embed"
	"sync"

	"github.com/vera-browser/vera-browser/internal/page"
)

var (
	//go:embed js/dom.js
	domSource string
	//go:embed js/shadows.js
	shadowsSource string
	//go:embed js/roles.js
	rolesSource string
	//go:embed js/names.js
	namesSource string
	//go:embed js/generated.js
	generatedSource string
	//go:embed js/unseen.js
	unseenSource string
	//go:embed js/refs.js
	refsSource string
	//go:embed js/match.js
	matchSource string
	//go:embed js/css.js
	cssSource string
	//go:embed js/find.js
	findSource string
)

// DOMScript holds only the functions that walk the rendered tree.
var DOMScript = &page.Script{Source: domSource + shadowsSource}

// Script holds this package's page functions, such as roleOf, nameOf, isVisible and
// elementInfo. Other scripts name it in their Needs.
var Script = &page.Script{Source: findSource, Needs: []*page.Script{
	DOMScript, {Source: rolesSource}, {Source: namesSource}, {Source: generatedSource},
	{Source: unseenSource}, {Source: refsSource}, {Source: matchSource}, {Source: cssSource},
}}

// joinedScripts maps another package's script to one that needs both it and Script.
var joinedScripts sync.Map

func withOurs(script *page.Script) *page.Script {
	if script == nil || script == Script {
		return Script
	}
	joined, _ := joinedScripts.LoadOrStore(script, &page.Script{Needs: []*page.Script{Script, script}})
	return joined.(*page.Script)
}
