package egress

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// folders are the caller's folders that are served to pages, each under a name of its own in
// .localhost. They have no port, so nothing but the session's pages can ask for them.
type folders struct {
	mu    sync.Mutex // guards roots
	roots map[Host]*os.Root
}

func isPageFile(name string) bool {
	return slices.Contains([]string{".html", ".htm", ".xhtml", ".svg"}, strings.ToLower(filepath.Ext(name)))
}

// ServeFile serves the folder of a local HTML file, and returns the file's URL.
// A folder stands for its index.html.
func (g *Gate) ServeFile(file string) (string, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		file = filepath.Join(file, "index.html")
	}
	if !isPageFile(file) {
		return "", fault.New(fault.Blocked, "cannot open %s: only HTML and SVG files are opened by their path", file).
			WithHint("serve it over HTTP and open its localhost URL")
	}
	host, err := g.folders.add(file)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return "", fault.New(fault.File, "cannot open %s: %w", file, err).WithHint("give the path of an HTML file, or a URL")
	}
	return (&url.URL{Scheme: "http", Host: host.Name, Path: "/" + filepath.Base(file)}).String(), nil
}

func (f *folders) add(file string) (Host, error) {
	folder, err := filepath.Abs(filepath.Dir(file))
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return Host{}, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return Host{}, err
	}
	page, err := openPublic(root, filepath.Base(file))
	if err != nil {
		_ = root.Close()
		return Host{}, err
	}
	_ = page.Close()
	sum := sha256.Sum256([]byte(folder)) // The same folder keeps its origin, and so its storage.
	host := Host{fmt.Sprintf("file-%x.localhost", sum[:6]), 80}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.roots == nil {
		f.roots = map[Host]*os.Root{}
	}
	if old := f.roots[host]; old != nil { // A build may have replaced the folder.
		_ = old.Close()
	}
	f.roots[host] = root
	return host, nil
}

func (f *folders) root(host Host) *os.Root {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.roots[host]
}

func (f *folders) has(host Host) bool { return f.root(host) != nil }

func (f *folders) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, root := range f.roots {
		_ = root.Close()
	}
}

// connect returns a connection to a server for the host's folder.
func (f *folders) connect(host Host) net.Conn {
	near, far := net.Pipe()
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serveFile(w, r, f.root(host))
	})}
	_ = server.Serve(&onceListener{far}) // It returns at once, and leaves the connection served.
	return near
}

type onceListener struct{ conn net.Conn }

func (l *onceListener) Accept() (conn net.Conn, err error) {
	if conn, l.conn = l.conn, nil; conn == nil {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (l *onceListener) Close() error   { return nil }
func (l *onceListener) Addr() net.Addr { return &net.UnixAddr{} }

func serveFile(w http.ResponseWriter, r *http.Request, root *os.Root) {
	name := path.Clean("/" + r.URL.Path)[1:]
	if info, err := root.Stat(path.Join(".", name)); err == nil && info.IsDir() {
		if !strings.HasSuffix(r.URL.Path, "/") {
			http.Redirect(w, r, (&url.URL{Path: "/" + name + "/"}).String(), http.StatusFound)
			return
		}
		name = path.Join(name, "index.html")
	}
	file, err := openPublic(root, filepath.FromSlash(name))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer func() { _ = file.Close() }()
	if extension := strings.ToLower(path.Ext(name)); extension == ".html" || extension == ".htm" {
		start := make([]byte, 1024)
		n, _ := file.ReadAt(start, 0)
		if bytes.Contains(bytes.ToLower(start[:n]), []byte("charset=")) {
			w.Header().Set("Content-Type", "text/html") // The usual "; charset=utf-8" would overrule the page.
		}
	}
	w.Header().Set("Cache-Control", "no-store")
	http.ServeContent(w, r, name, time.Time{}, file)
}

// openPublic opens a regular file that is inside root and neither is nor links to a dotfile.
func openPublic(root *os.Root, name string) (*os.File, error) {
	target, err := filepath.EvalSymlinks(filepath.Join(root.Name(), name))
	if err == nil {
		target, err = filepath.Rel(root.Name(), target)
	}
	if err != nil {
		return nil, err
	}
	if strings.Contains(filepath.ToSlash("/"+name+"/"+target), "/.") {
		return nil, errors.New("it is a dotfile, or a link that leads out of its folder")
	}
	if info, err := root.Stat(target); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return root.Open(target)
}
