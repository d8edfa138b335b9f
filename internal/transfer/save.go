package transfer

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
)

// longestName leaves room for " (12)" within the usual 255 bytes.
const longestName = 200

// Destination is a file, which is replaced, or a folder, in which nothing is.
type Destination string

// Folder is a folder as a destination, whether or not it exists yet.
func Folder(path string) Destination { return Destination(path + string(filepath.Separator)) }

func (d Destination) isFolder() bool {
	info, err := os.Stat(string(d))
	return os.IsPathSeparator(d[len(d)-1]) || err == nil && info.IsDir()
}

// save streams content to its destination. A length of -1 is unknown.
func save(content io.Reader, length int64, name string, to Destination) (saved string, size int64, err error) {
	fill := func(w io.Writer) (err error) {
		switch size, err = io.Copy(w, io.LimitReader(content, Limit+1)); {
		case err != nil:
			return fmt.Errorf("it broke off after %d bytes: %w", size, err)
		case size > Limit:
			return tooLarge("the file")
		case size < length:
			return fault.New(fault.Failed, "it broke off after %d of %d bytes", size, length).WithHint("try again")
		}
		return nil
	}
	if !to.isFolder() {
		if err = atomicfile.Write(string(to), atomicfile.Shared, fill); err != nil {
			return "", size, err
		}
		return string(to), size, nil
	}
	folder := string(to)
	draft := filepath.Join(folder, ".vera-"+rand.Text())
	if err = atomicfile.Write(draft, atomicfile.Shared, fill); err != nil {
		return "", size, err
	}
	saved, err = giveFreeName(draft, name)
	return saved, size, err
}

var naming sync.Mutex // keeps two downloads from finding the same name free

func giveFreeName(draft, name string) (string, error) {
	naming.Lock()
	defer naming.Unlock()
	stem, extension := splitExtension(name)
	for copies := 1; ; copies++ {
		free := filepath.Join(filepath.Dir(draft), name)
		if _, err := os.Lstat(free); err == nil {
			name = fmt.Sprintf("%s (%d)%s", stem, copies, extension)
			continue
		}
		if err := os.Rename(draft, free); err != nil {
			_ = os.Remove(draft)
			return "", fault.New(fault.File, "cannot write %s: %w", free, err).WithHint("name another file with --out")
		}
		return free, nil
	}
}

func splitExtension(name string) (stem, extension string) {
	if extension = path.Ext(name); len(extension) > 16 {
		extension = ""
	} else if strings.HasSuffix(name, ".tar"+extension) {
		extension = ".tar" + extension
	}
	return strings.TrimSuffix(name, extension), extension
}

// safeName makes a server's name one plain, visible file name on any system.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`<>:"|?*`, r) || !unicode.IsGraphic(r) {
			return '_'
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	stem, extension := splitExtension(strings.TrimRight(strings.TrimLeft(name, ".- "), ". "))
	stem = strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), longestName)], ""), ". ")
	if name = cmp.Or(stem, "download") + extension; !filepath.IsLocal(name) { // Such as NUL on Windows.
		return "_" + name
	}
	return name
}

// Response is a file on its way that does not pass through the browser's disk.
type Response struct {
	URL    string
	Status int
	Header http.Header
	Body   io.ReadCloser
}

func (r *Response) name() string {
	if _, parameters, err := mime.ParseMediaType(r.Header.Get("Content-Disposition")); err == nil && parameters["filename"] != "" {
		return parameters["filename"]
	}
	if address, err := url.Parse(r.URL); err == nil {
		return address.Path
	}
	return ""
}

func (r *Response) save(to Destination) (saved string, size int64, err error) {
	defer func() { _ = r.Body.Close() }()
	length := int64(-1)
	if r.Header.Get("Content-Encoding") == "" {
		_, _ = fmt.Sscan(r.Header.Get("Content-Length"), &length)
	}
	switch {
	case r.Status/100 != 2:
		return "", 0, fault.New(fault.Navigation, "the server answered %d %s", r.Status, http.StatusText(r.Status)).
			WithHint("check the URL; for a file behind a login, sign in with `open` first, or give --header or --credentials")
	case length > Limit:
		return "", 0, tooLarge("the file")
	}
	return save(r.Body, length, safeName(r.name()), to)
}

// Save writes the response to a destination, unless it is an error page.
func (r *Response) Save(to Destination) (Download, error) {
	saved, size, err := r.save(to)
	if err != nil {
		return Download{}, fmt.Errorf("cannot download %s: %w", redact.URL(r.URL), err)
	}
	return Download{URL: redact.URL(r.URL), Name: safeName(r.name()), Path: saved, Bytes: size}, nil
}

// Adopt treats a response as a download that the tab has set off.
func Adopt(tab *page.Tab, r *Response) {
	s := stateOf(tab)
	d := &download{tab: tab, suggested: r.name(), stop: func() { _ = r.Body.Close() }}
	if s.options.Folder == "" {
		d.stop()
		return
	}
	s.update(func() { s.begin(d, r.URL) })
	go func() {
		saved, size, err := r.save(d.destination)
		s.update(func() {
			if d.Bytes = size; err != nil {
				err = cmp.Or(d.refusal, err)
			}
			d.finish(saved, err)
		})
	}()
}
