package transfer

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
)

const (
	// mostUnclaimed keeps a page from filling the caller's disk on its own.
	mostUnclaimed = 20
	// flood is where the browser is told to refuse them itself, until the next command.
	flood          = 100
	mostRemembered = 100
)

// Download is a file that a page set off.
type Download struct {
	// URL is masked, and cut where it is data.
	URL     string `json:"url"`
	Name    string `json:"name"`
	Path    string `json:"path,omitempty"`
	Bytes   int64  `json:"bytes"`
	Pending bool   `json:"pending,omitempty"`
	Err     error  `json:"-"`
	// Failure is the text of Err.
	Failure string `json:"failure,omitempty"`
}

func (d Download) String() string {
	switch {
	case d.Pending:
		return fmt.Sprintf("download of %s is under way (%d bytes so far); `download --list` waits for it", d.Name, d.Bytes)
	case d.Err != nil:
		return fmt.Sprintf("download of %s failed: %v", d.Name, d.Err)
	}
	return fmt.Sprintf("downloaded %s (%d bytes) to %s", d.Name, d.Bytes, d.Path)
}

type download struct {
	Download
	at          Position
	tab         *page.Tab
	destination Destination
	// guid and suggested are the browser's names for it. The first is empty where it bypasses the browser.
	guid, suggested, rawURL string
	announced               int64
	arrived                 bool
	refusal                 error
	stop                    func()
}

type downloadEvent struct {
	FrameID, GUID, URL, SuggestedFilename, State string
	TotalBytes, ReceivedBytes                    float64
}

func (s *state) followDownloads(browserContext *page.Context, options Options) {
	s.context, s.options = browserContext, options
	root := browserContext.Conn().Browser()
	if options.Folder == "" {
		s.setBehavior("deny")
		return
	}
	if s.incoming = "/tmp/vera-browser-" + browserContext.ID(); browserContext.Conn().Link().Launched() {
		s.incoming = filepath.Join(os.TempDir(), filepath.Base(s.incoming))
	}
	cdpclient.On(root, "Target.targetCreated", func(e *struct {
		TargetInfo struct{ TargetID, OpenerID, BrowserContextID string }
	},
	) {
		if info := e.TargetInfo; info.BrowserContextID == browserContext.ID() {
			s.update(func() {
				if s.openers == nil || len(s.openers) > mostRemembered {
					s.openers = map[string]string{}
				}
				s.openers[info.TargetID] = info.OpenerID
			})
		}
	})
	cdpclient.On(root, "Browser.downloadWillBegin", s.willBegin)
	cdpclient.On(root, "Browser.downloadProgress", s.progressed)
	s.update(s.setUsualBehavior)
}

// setUsualBehavior runs under the lock.
func (s *state) setUsualBehavior() {
	if s.unclaimed >= flood {
		s.setBehavior("deny")
	} else {
		s.setBehavior("allowAndName")
	}
}

// setBehavior always asks for events: that switch is the connection's, which other contexts may share.
func (s *state) setBehavior(behavior string) {
	s.context.Conn().Browser().Go(context.Background(), "Browser.setDownloadBehavior", cdpclient.Params{
		"behavior": behavior, "browserContextId": s.context.ID(), "downloadPath": s.incoming, "eventsEnabled": true,
	})
}

// Close removes the emptied files of a context's downloads, where the browser's disk is ours.
func Close(browserContext *page.Context) {
	if s := page.State[state](browserContext); s.incoming != "" {
		_ = os.RemoveAll(s.incoming)
	}
}

func (s *state) addTab(tab *page.Tab) {
	s.update(func() {
		s.tabs = append(slices.DeleteFunc(s.tabs, func(old *page.Tab) bool { return old.Err() != nil }), tab)
	})
}

// owner returns the tab that a frame is in or was opened by. Chrome tells every client of every download.
func (s *state) owner(frameID string) *page.Tab {
	opener, isPopup := s.openers[frameID]
	for _, id := range []string{frameID, opener} {
		if i := slices.IndexFunc(s.tabs, func(tab *page.Tab) bool { return tab.Frame(id) != nil }); i >= 0 {
			return s.tabs[i]
		}
	}
	if isPopup && opener == "" && len(s.tabs) > 0 && frameID != s.readerID {
		return s.tabs[len(s.tabs)-1]
	}
	return nil
}

func (s *state) willBegin(e *downloadEvent) {
	s.update(func() {
		if tab := s.owner(e.FrameID); tab != nil {
			d := &download{guid: e.GUID, suggested: e.SuggestedFilename, tab: tab}
			d.stop = func() {
				s.context.Conn().Browser().Go(context.Background(), "Browser.cancelDownload", cdpclient.Params{"guid": d.guid, "browserContextId": s.context.ID()})
			}
			if s.begin(d, e.URL); d.refusal == nil {
				s.startReader()
			}
		}
	})
}

// begin runs under the lock.
func (s *state) begin(d *download, address string) {
	s.fulfilOmen(d.tab)
	s.now++
	d.at, d.rawURL = s.now, fmt.Sprintf("%.4096s", address)
	d.Download = Download{URL: fmt.Sprintf("%.300s", redact.URL(d.rawURL)), Name: safeName(d.suggested), Pending: true}
	if len(s.downloads) >= mostRemembered {
		if i := slices.IndexFunc(s.downloads, func(old *download) bool { return !old.Pending }); i >= 0 {
			s.downloads = slices.Delete(s.downloads, i, i+1)
		}
	}
	s.downloads = append(s.downloads, d)
	for tab, claim := range s.claims {
		if isOrOpenedBy(d.tab, tab) {
			claim.download, d.destination = d, claim.destination
			delete(s.claims, tab)
			return
		}
	}
	d.destination = Folder(s.options.Folder)
	if s.unclaimed++; s.unclaimed == flood {
		s.setUsualBehavior()
	}
	if d.tab.Kind() != page.Listed {
		d.refuse(fault.New(fault.Blocked, "a page that is only looked at saves no files"))
	} else if s.unclaimed > mostUnclaimed {
		d.refuse(fault.New(fault.TooLarge, "the page set off more than %d downloads at once", mostUnclaimed))
	}
}

func isOrOpenedBy(source, tab *page.Tab) bool { return source == tab || source.Opener() == tab }

func (d *download) refuse(cause error) {
	if d.refusal == nil {
		d.refusal = cause
		d.stop()
	}
}

func (s *state) progressed(e *downloadEvent) {
	s.update(func() {
		i := slices.IndexFunc(s.downloads, func(d *download) bool { return d.guid == e.GUID && !d.arrived })
		if i < 0 {
			return
		}
		d := s.downloads[i]
		d.Bytes, d.announced = int64(e.ReceivedBytes), cmp.Or(d.announced, int64(e.TotalBytes))
		if max(d.Bytes, d.announced) > Limit {
			d.refuse(tooLarge("the file"))
		}
		switch d.arrived = e.State != "inProgress"; e.State {
		case "completed":
			if d.Bytes < d.announced { // Chrome can take a connection that broke off for the file's end.
				d.refuse(fault.New(fault.Failed, "it broke off after %d of %d bytes", d.Bytes, d.announced).WithHint("try again"))
			}
			ctx, cancel := context.WithCancel(context.Background())
			d.stop = cancel
			go s.collect(ctx, d, *d)
		case "canceled":
			d.finish("", cmp.Or(d.refusal, s.options.Explain(d.rawURL), error(fault.New(fault.Failed,
				"the server answered with an error, the connection broke, or the browser's disk is full").
				WithHint("`download --url URL` gives the server's answer, and needs no room on the browser's disk"))))
		}
	})
}

func (d *download) finish(path string, err error) {
	if d.Pending, d.Path, d.Err = false, path, err; err != nil {
		d.Failure = err.Error()
	}
}

// Downloads returns a tab's downloads since a mark, once they are saved or ctx has ended.
func Downloads(ctx context.Context, tab *page.Tab, since Position) (downloads []Download) {
	s := stateOf(tab)
	_ = s.await(ctx, tab.Context().Conn(), func() bool {
		downloads = nil
		for _, d := range s.downloads {
			if d.at > since && isOrOpenedBy(d.tab, tab) {
				downloads = append(downloads, d.Download)
			}
		}
		if s.foreseen(tab, since) {
			downloads = append(downloads, Download{Name: "a file", Pending: true})
		}
		return !slices.ContainsFunc(downloads, func(d Download) bool { return d.Pending })
	})
	return downloads
}
