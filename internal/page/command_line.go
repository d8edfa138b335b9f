package page

import (
	"context"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// RunWithCommandLine sends a script of ours to the page's own world, where the console's helpers,
// such as getEventListeners, see the page's handlers. It does not wait: later calls queue behind it.
// A document whose own world does not exist has run no script, and is skipped.
func (f *Frame) RunWithCommandLine(ctx context.Context, script string) {
	if w := read(f.tab.context, func() *world { return f.page }); w != nil {
		w.session.Go(ctx, "Runtime.evaluate", cdpclient.Params{
			"expression": script, "uniqueContextId": w.uniqueID, "includeCommandLineAPI": true, "silent": true, "returnByValue": true,
		})
	}
}
