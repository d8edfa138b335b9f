package intercept

import (
	"context"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/page"
)

// catchStrays is for a whole Chrome with no proxy. It starts loading a tab that a middle click opens, or a script's imitation
// of one, before that tab's session can pause anything. Only the browser's own session sees such a request, among all clients'.
func (f *fence) catchStrays(ctx context.Context, root *cdpclient.Session) error {
	stop := cdpclient.On(root, "Fetch.requestPaused", func(request *paused) {
		request.session, request.target = root, f.newPopupWithID(request.FrameID)
		if request.target == nil || f.judged.has(request.NetworkID) {
			root.Go(context.Background(), "Fetch.continueRequest", cdpclient.Params{"requestId": request.RequestID})
		} else {
			go f.decide(f.life, request)
		}
	})
	context.AfterFunc(f.life, func() {
		<-root.Go(context.Background(), "Fetch.disable", nil).Done()
		stop()
	})
	return root.Go(ctx, "Fetch.enable", cdpclient.Params{"patterns": []pattern{{ResourceType: "Document"}}}).Wait(ctx, nil)
}

func (f *fence) newPopupWithID(id string) *page.Target {
	f.targetsMu.Lock()
	defer f.targetsMu.Unlock()
	for target := range f.targets {
		if target.ID == id && isNewPopup(target.Tab) {
			return target
		}
	}
	return nil
}
