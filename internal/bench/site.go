//go:build linux

package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
)

const docsFolder = "/usr/share/doc/python3.11/html"

var (
	pageNames = []string{"small", "medium", "large", "huge", "300 files", "80,000 px"}
	pagePaths = map[string]string{
		"small": "/small.html", "medium": "/library/json.html", "large": "/library/stdtypes.html", "huge": "/library/huge.html",
		"300 files": "/files.html", "80,000 px": "/tall.html",
	}
)

// controls is put at the top of each page, so that there is something to act on.
const controls = `<p><label>Bench name <input id=bench-name></label> <button id=bench-go onclick="window.clicks = (window.clicks ?? 0) + 1">Bench go</button>
<label><input id=bench-box type=checkbox> Bench box</label> <select id=bench-pick aria-label="Bench pick"><option>0<option>1</select>
<input id=bench-file type=file aria-label="Bench file"> <a id=bench-get href=/file.bin download>Get</a> <button id=bench-ask onclick="confirm('Sure?')">Ask</button>
<b id=bench-from onmousedown="event.preventDefault()">From</b> <b id=bench-to onmouseup="title = event.timeStamp">To</b></p>`

const (
	uploadName = "upload.bin"
	// modelAnswer serves look, extract and task alike, at once, so that their rows hold our own part alone.
	modelAnswer = `{"choices":[{"finish_reason":"stop","message":{"content":"{\"action\":\"done\",\"answer\":\"yes\"}"}}]}`
)

func transferred() []byte { return bytes.Repeat([]byte("0123456789"), 100_000) }

const head = `<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width,initial-scale=1"><title>Bench</title><link rel=icon href="data:,">`

func serveSite() (*httptest.Server, error) {
	pages := map[string]string{
		pagePaths["small"]:     head + "<h1>Orders</h1>" + controls + strings.Repeat(`<p>An order has shipped. <a href="#">Details</a></p>`, 10),
		pagePaths["80,000 px"]: head + "<body style=margin:0>" + strings.Repeat(`<p style="margin:0;height:100px;background:linear-gradient(90deg,#fff,#9cf)">A row of a very tall page</p>`, 800),
		pagePaths["300 files"]: head + "<h1>Files</h1>",
	}
	for i := range 300 {
		pages[pagePaths["300 files"]] += fmt.Sprintf(`<script defer src="/file.js?%d"></script>`, i)
	}
	for name, times := range map[string]int{"medium": 1, "large": 1, "huge": 10} {
		html, err := os.ReadFile(filepath.Join(docsFolder, strings.Replace(pagePaths[name], "huge", "stdtypes", 1))) //nolint:gosec // a fixed folder
		if err != nil {
			return nil, fmt.Errorf("install python3.11-doc: %w", err)
		}
		start, rest, _ := strings.Cut(string(html), "<body>")
		body, end, _ := strings.Cut(rest, "</body>")
		pages[pagePaths[name]] = start + "<body>" + controls + strings.Repeat(body, times) + "</body>" + end
	}
	docs := http.FileServer(http.Dir(docsFolder))
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch html, made := pages[r.URL.Path]; {
		case made:
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = w.Write([]byte(html))
		case r.URL.Path == "/file.bin":
			w.Header().Set("Content-Type", "application/octet-stream")
			_, _ = w.Write(transferred())
		case r.URL.Path == "/v1/chat/completions":
			_, _ = io.Copy(io.Discard, r.Body)
			_, _ = io.WriteString(w, modelAnswer)
		case r.URL.Path == "/file.js":
			w.Header().Set("Content-Type", "text/javascript")
			w.Header().Set("Cache-Control", "no-store")
			_, _ = w.Write([]byte("//" + strings.Repeat("x", 2000)))
		default:
			docs.ServeHTTP(w, r)
		}
	})), nil
}
