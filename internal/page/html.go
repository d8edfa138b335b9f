package page

import (
	"context"
	_ "embed"
)

//go:embed js/html.js
var htmlSource string

var htmlScript = &Script{Source: htmlSource}

// HTML returns the outer HTML of an element of the frame or, for "", of its root.
func (f *Frame) HTML(ctx context.Context, element Object, withShadowRoots bool) (html string, err error) {
	args := []any{withShadowRoots}
	if element != "" {
		args = append(args, element)
	}
	err = f.Call(ctx, htmlScript, "serializeHTML", &html, args...)
	return html, err
}
