package actions_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func attachment(name string, content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; "+name)
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		_, _ = w.Write(content)
	}
}

func (w *world) downloads(in actions.DownloadInput, name string, want []byte) {
	w.t.Helper()
	saved := must(w.s.Download(w.t.Context(), in))(w.t)
	if got := must(os.ReadFile(saved.Path))(w.t); !bytes.Equal(got, want) || saved.Path != filepath.Join(in.Out, name) {
		w.t.Errorf("%s%s gave %d bytes in %s, want %d in %s", in.Target, in.URL, len(got), saved.Path, len(want), name)
	}
}

func TestDownloadsOfEveryKind(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		data, out, posts := noise(5<<20), t.TempDir(), 0
		w.Handle("/file", func(rw http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Cookie") == "sid=in" {
				attachment(`filename="../../a.bin"`, data)(rw, r)
			}
		})
		w.Handle("/empty", attachment(`filename*=UTF-8''%C3%A9.txt`, nil))
		w.Handle("/export", func(rw http.ResponseWriter, r *http.Request) {
			posts++
			attachment("filename=x.csv", must(io.ReadAll(r.Body))(t))(rw, r)
		})
		w.Page("/frame", "<a href=/empty>Get</a>")
		w.open(w.Page("/", `<script>document.cookie = 'sid=in'</script><a id=link href=/file>Get</a> <a id=popup href=/empty target=_blank>Get</a>
			<a id=inline href=/sink download=s.html>Get</a> <a id=data href="data:text/plain,hi" download=d.txt>Get</a>
			<form method=post action=/export><button id=post name=y value=1>Export</button></form><iframe src=`+w.site+`/frame></iframe>
			<button id=blob onclick="const href = window.URL.createObjectURL(new Blob(['made']));
				Object.assign(document.createElement('a'), {href, download: 'b.txt'}).click(); window.URL.revokeObjectURL(href)">Make</button>`))
		w.downloads(actions.DownloadInput{Target: "#popup", Out: out}, "é.txt", nil)
		w.downloads(actions.DownloadInput{Target: "iframe >> a", Out: out}, "é (1).txt", nil)
		w.downloads(actions.DownloadInput{Target: "#link", Out: filepath.Join(out, "new/link.bin")}, "", data)
		w.downloads(actions.DownloadInput{Target: "#inline", Out: out}, "s.html", []byte("<title>Sink</title>sunk"))
		w.downloads(actions.DownloadInput{Target: "#data", Out: out}, "d.txt", []byte("hi"))
		w.downloads(actions.DownloadInput{Target: "#blob", Out: out}, "b.txt", []byte("made"))
		w.downloads(actions.DownloadInput{Target: "#post", Out: out}, "x.csv", []byte("y=1"))
		w.downloads(actions.DownloadInput{URL: w.URL + "/go?/file", Out: out}, "a.bin", data)
		w.downloads(actions.DownloadInput{URL: w.site + "/sink", Out: out}, "sink", []byte("<title>Sink</title>sunk"))
		w.downloads(actions.DownloadInput{URL: "/empty", Out: out}, "é (2).txt", nil)
		if posts != 1 {
			t.Errorf("the form was sent %d times", posts)
		}
	})
}

func TestFailedDownloadsLeaveNoFile(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		announces := func(length int, ends bool) http.HandlerFunc {
			return func(rw http.ResponseWriter, r *http.Request) {
				rw.Header().Set("Content-Disposition", "attachment")
				rw.Header().Set("Content-Length", fmt.Sprint(length))
				_, _ = rw.Write(noise(8 << 10))
				if _ = http.NewResponseController(rw).Flush(); !ends {
					<-r.Context().Done()
				}
			}
		}
		w.Handle("/huge", announces(300<<20, false))
		w.Handle("/cut", announces(1<<20, true))
		w.open(w.site + "/sink")
		evalJSON(t, w.s, `document.body.innerHTML = '<a id=huge href=/huge>a</a> <a id=cut href=/cut>b</a> <a id=gone href=/missing>c</a>'`)
		out := t.TempDir()
		for _, c := range []struct {
			in    actions.DownloadInput
			code  actions.Code
			words string
		}{
			{actions.DownloadInput{Target: "#huge"}, "too_large", "256 MB"},
			{actions.DownloadInput{URL: "/huge"}, "too_large", "256 MB"},
			{actions.DownloadInput{Target: "#cut"}, "failed", "broke"},
			{actions.DownloadInput{URL: "/cut"}, "failed", "broke"},
			{actions.DownloadInput{URL: "/missing"}, "navigation_failed", "404"},
			{actions.DownloadInput{URL: "/go?" + w.private}, "blocked", "--allow"},
			{actions.DownloadInput{Target: "#gone"}, "no_effect", "404"},
			{actions.DownloadInput{}, "usage", "--url"},
		} {
			c.in.Out = out
			_, err := w.s.Download(t.Context(), c.in)
			failsWith(t, err, c.code, c.words)
		}
		if left := must(os.ReadDir(out))(t); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}

// It runs alone, as it looks at the folders of all sessions.
func TestDownloadsLeaveNothingOnTheBrowsersDisk(t *testing.T) {
	w, data := newWorld(t, actions.Config{}), noise(100_003)
	w.Handle("/file", attachment("filename=a.bin", data))
	w.open(w.Page("/", "<a href=/file>Get</a>"))
	for range 2 {
		w.downloads(actions.DownloadInput{Target: "a", Out: filepath.Join(t.TempDir(), "a.bin")}, "", data)
	}
	emptied := 0
	for _, file := range must(filepath.Glob("/tmp/vera-browser-*/*"))(t) {
		if info, err := os.Stat(file); err == nil && info.Size() == int64(len(data)) {
			t.Errorf("%s is still there", file)
		} else if err == nil && info.Size() == 0 {
			emptied++
		}
	}
	if emptied < 2 {
		t.Errorf("found %d emptied files, want 2", emptied)
	}
}

func TestAPlainClickReportsItsDownload(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w.Handle("/file", attachment("filename=clicked.txt", []byte("saved")))
		w.Handle("/slow", browsertest.Reply(700*time.Millisecond, "text/plain", "saved"))
		w.open(w.Page("/", "<a href=/file>Navigation</a> <a href=/slow download=clicked.txt>Link</a> <a href=/file target=_blank>Popup</a>"))
		for _, link := range []string{"Navigation", "Link", "Popup"} {
			clicked := must(w.s.Click(t.Context(), actions.ClickInput{Target: "text=" + link, Common: actions.Common{Timeout: actions.Duration(time.Minute)}}))(t)
			if len(clicked.Downloads) != 1 {
				t.Fatalf("%s: the report is %s", link, clicked)
			}
		}
		for _, saved := range must(w.s.Download(t.Context(), actions.DownloadInput{List: true}))(t).Downloads {
			if got := must(os.ReadFile(saved.Path))(t); string(got) != "saved" {
				t.Errorf("%s holds %q", saved.Path, got)
			}
			_ = os.Remove(saved.Path)
		}
	})
}

func TestDownloadsOfManyPiecesOrNoneListNoNewTab(t *testing.T) {
	t.Parallel()
	w := newWorld(t, actions.Config{})
	w.open(w.Page("/", "<a href=/file>Get</a>"))
	for _, size := range []int{3<<20 + 1, 0, 256 << 10, 1} {
		data := noise(size)
		w.Handle("/file", attachment("filename=a.bin", data))
		w.downloads(actions.DownloadInput{Target: "a", Out: filepath.Join(t.TempDir(), "a.bin")}, "", data)
	}
	if tabs := must(w.s.Tabs(t.Context(), actions.TabsInput{}))(t).Tabs; len(tabs) != 1 {
		t.Errorf("the tabs are %v", tabs)
	}
}
