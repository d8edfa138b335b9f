package transfer

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"net/url"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/intercept"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
)

func suggestedName(r *intercept.Response) string {
	if _, parameters, err := mime.ParseMediaType(r.Header.Get("Content-Disposition")); err == nil && parameters["filename"] != "" {
		return parameters["filename"]
	}
	if address, err := url.Parse(r.URL); err == nil {
		return address.Path
	}
	return ""
}

func saveResponse(r *intercept.Response, to Destination) (saved string, size int64, err error) {
	defer func() { _ = r.Body.Close() }()
	length := r.Length()
	switch {
	case r.Status/100 != 2:
		return "", 0, fault.New(fault.Navigation, "the server answered %d %s", r.Status, http.StatusText(r.Status)).
			WithHint("check the URL; for a file behind a login, sign in with `open` first, or give --header or --credentials")
	case length > Limit:
		return "", 0, tooLarge("the file")
	}
	return save(r.Body, length, safeName(suggestedName(r)), to)
}

// Save writes a response that did not pass through the browser's disk to a destination, unless it is an error page.
func Save(r *intercept.Response, to Destination) (Download, error) {
	saved, size, err := saveResponse(r, to)
	if err != nil {
		return Download{}, fmt.Errorf("cannot download %s: %w", redact.URL(r.URL), err)
	}
	return Download{URL: redact.URL(r.URL), Name: safeName(suggestedName(r)), Path: saved, Bytes: size}, nil
}

// Adopt treats a response as a download that the tab has set off.
func Adopt(tab *page.Tab, r *intercept.Response) {
	s := stateOf(tab)
	d := &download{tab: tab, suggested: suggestedName(r), stop: func() { _ = r.Body.Close() }}
	if s.options.Folder == "" {
		d.stop()
		return
	}
	s.update(func() { s.begin(d, r.URL) })
	go func() {
		saved, size, err := saveResponse(r, d.destination)
		s.update(func() {
			if d.Bytes = size; err != nil {
				err = cmp.Or(d.refusal, err)
			}
			d.finish(saved, err)
		})
	}()
}
