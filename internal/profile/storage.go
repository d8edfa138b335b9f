package profile

import (
	"bufio"
	"cmp"
	"context"
	_ "embed" // the page scripts
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

const (
	// maxDatabaseBytes bounds one saved database. A larger one is a cache, not a login.
	maxDatabaseBytes = 8 << 20
	// busyPage is how long a page may leave a ping unanswered before a blank tab reads in its place.
	busyPage = 500 * time.Millisecond
	// blankTabs is how many origins are read or written at once.
	blankTabs = 4
	// pieceBytes is how much of an origin goes to the page in one call.
	pieceBytes = 256 << 10
)

var (
	//go:embed js/values.js
	valuesSource string
	//go:embed js/read.js
	readSource string
	//go:embed js/write.js
	writeSource string

	valuesScript = &page.Script{Source: valuesSource}
	readScript   = &page.Script{Source: readSource, Needs: []*page.Script{valuesScript}}
	writeScript  = &page.Script{Source: writeSource, Needs: []*page.Script{readScript}}
)

// reading is an origin's storage, with what had to be left out.
type reading struct {
	Origin
	// TooLarge names databases, and Locked the types of values that cannot leave the browser.
	TooLarge, Locked []string
}

func (r reading) notes() (notes []string) {
	for _, name := range r.TooLarge {
		notes = append(notes, fmt.Sprintf("the IndexedDB database %.80q of %s is over %d MB and is not saved", name, r.Origin.Origin, maxDatabaseBytes>>20))
	}
	if len(r.Locked) > 0 {
		notes = append(notes, fmt.Sprintf("%s keeps IndexedDB records that cannot leave the browser (%.80s); they are not saved",
			r.Origin.Origin, strings.Join(r.Locked, ", ")))
	}
	return notes
}

// readOrigin reads in the open tab, which may be nil, where that answers: it is quicker than a blank one.
func readOrigin(ctx context.Context, browser *page.Context, open *page.Tab, origin string, withDatabases bool) (r reading, err error) {
	read := func(frame *page.Frame) error {
		var text string
		if err := frame.Call(ctx, readScript, "readOriginStorage", &text, origin, withDatabases, maxDatabaseBytes); err != nil {
			return err
		}
		return json.Unmarshal([]byte(text), &r)
	}
	if open != nil && answers(ctx, open) && read(open.Main()) == nil {
		return r, nil
	}
	if err := inBlankTab(ctx, browser, origin, read); err != nil {
		return r, fmt.Errorf("reading the storage of %s: %w", origin, err)
	}
	return r, nil
}

func answers(ctx context.Context, tab *page.Tab) bool {
	ctx, cancel := context.WithTimeout(ctx, busyPage)
	defer cancel()
	return tab.OpenDialog() == nil && tab.Ping(ctx).Wait(ctx, nil) == nil
}

func writeOrigin(ctx context.Context, browser *page.Context, origin Origin) error {
	var refusal string
	err := inBlankTab(ctx, browser, origin.Origin, func(frame *page.Frame) error {
		var last *page.Pending
		w := &listWriter{out: bufio.NewWriterSize(writerFunc(func(piece []byte) (n int, err error) {
			if last != nil {
				err = last.Wait(ctx, nil)
			}
			last = frame.Start(ctx, writeScript, "receiveOriginPiece", base64.StdEncoding.EncodeToString(piece))
			return len(piece), err
		}), pieceBytes)}
		w.origin(origin)
		if err := w.out.Flush(); err != nil {
			return err
		}
		return cmp.Or(frame.Call(ctx, writeScript, "writeOriginStorage", &refusal), last.Wait(ctx, nil))
	})
	if err != nil {
		return fmt.Errorf("restoring the storage of %s: %w", origin.Origin, err)
	}
	if refusal != "" {
		return fault.New(fault.Damaged, "the browser does not take the saved storage of %s: %.300s", origin.Origin, refusal).
			WithHint("close that origin's tabs and try again, or take the origin out of the file, which is left as it is")
	}
	return nil
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

// inBlankTab runs work in an empty document of the origin. Neither its server nor its service worker is asked.
func inBlankTab(ctx context.Context, browser *page.Context, origin string, work func(*page.Frame) error) error {
	tab, err := browser.NewTab(ctx, page.Internal, page.Emulation{})
	if err != nil {
		return err
	}
	defer tab.Discard()
	session := tab.Session()
	cdpclient.On(session, "Fetch.requestPaused", func(e *struct{ RequestID string }) {
		session.Go(ctx, "Fetch.fulfillRequest", cdpclient.Params{
			"requestId": e.RequestID, "responseCode": 200, "body": []byte(`<link rel=icon href="data:,">`),
			"responseHeaders": []cdpclient.Params{{"name": "Content-Type", "value": "text/html"}, {"name": "Cache-Control", "value": "no-store"}},
		})
	})
	err = cdpclient.WaitAll(ctx,
		session.Go(ctx, "Network.setBypassServiceWorker", cdpclient.Params{"bypass": true}),
		session.Go(ctx, "Fetch.enable", nil))
	if err == nil {
		_, err = tab.Navigate(ctx, origin+"/", page.Wait{Until: page.DOMContentLoaded})
	}
	if err != nil {
		return err
	}
	return work(tab.Main())
}
