package actions_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

func TestUpload(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		folder, data := t.TempDir(), noise(4<<20+1)
		picture, empty, huge := filepath.Join(folder, "mé.png"), filepath.Join(folder, "empty"), filepath.Join(folder, "huge")
		for path, content := range map[string][]byte{picture: data, empty: nil, huge: nil} {
			if err := os.WriteFile(path, content, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if err := os.Truncate(huge, 256<<20+1); err != nil {
			t.Fatal(err)
		}
		w.Handle("/up", func(rw http.ResponseWriter, r *http.Request) {
			file, _, err := r.FormFile("f")
			if err != nil || !bytes.Equal(must(io.ReadAll(file))(t), data) {
				rw.WriteHeader(http.StatusBadRequest)
			}
		})
		w.Page("/frame", "<input type=file onchange=top.postMessage(files[0].size,'*')>")
		w.open(w.Page("/", `<form><input id=one name=f type=file hidden onchange="fetch('/up', {method: 'POST', body: new FormData(form)})"></form>
			<input id=off type=file disabled><iframe src=`+w.site+`/frame></iframe><script>framed = new Promise(done => onmessage = e => done(e.data))</script>
			<button onclick="Object.assign(document.createElement('input'), {type: 'file', multiple: true,
				onchange() { chosen = [...this.files].map(f => f.name + ' ' + f.type + ' ' + f.size) }}).click()">Attach</button>`))
		upload := func(target string, files ...string) (actions.ActionResult, error) {
			return w.s.Upload(t.Context(), actions.UploadInput{Target: target, Files: files})
		}

		mentions(t, must(upload("#one", picture))(t).String(), "uploaded mé.png (4194305 bytes)", "request: POST")
		browsertest.Eventually(t, "the server's answer", func() bool { return !strings.Contains(w.network(actions.NetworkInput{}), "POST pending") })
		mentions(t, w.network(actions.NetworkInput{}), "POST 200")
		mentions(t, must(upload("text=Attach", picture, empty))(t).String(), "!chooser opened")
		holds(t, w.s, "chosen", []string{"mé.png image/png 4194305", "empty  0"})
		mentions(t, must(w.s.Click(t.Context(), actions.ClickInput{Target: "text=Attach"}))(t).String(), "chooser opened")
		must(upload("", empty))(t)
		must(upload("iframe >> input", picture))(t)
		holds(t, w.s, "[chosen, await framed]", []any{[]string{"empty  0"}, len(data)})

		for _, c := range []struct {
			target string
			files  []string
			code   actions.Code
			words  string
		}{
			{"#one", []string{empty, empty}, "not_actionable", "takes one file"},
			{"#off", []string{empty}, "not_actionable", "disabled"},
			{"#one", []string{folder}, "file_error", "not a regular file"},
			{"#one", []string{huge}, "too_large", "256 MB"},
			{"", []string{empty}, "not_found", "no file chooser"},
		} {
			_, err := upload(c.target, c.files...)
			failsWith(t, err, c.code, c.words)
		}
		holds(t, w.s, "one.files[0].name", "mé.png")
	})
}
