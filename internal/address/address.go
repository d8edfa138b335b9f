// Package address reads a URL as people type it.
package address

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Address is a page to open: a URL, or a file of the caller's.
type Address struct {
	// URL is absolute, with a lower-case scheme and an ASCII host. It is empty for a file.
	URL string
	// File is the absolute path of a local file or folder.
	File string
	// Suffix is the query and fragment that followed the file's path.
	Suffix string
}

// Parse reads text. A relative path is looked for in dir.
func Parse(text, dir string) (Address, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Address{}, fault.New(fault.Usage, "the URL is empty").WithHint("give one such as localhost:5173 or https://example.com")
	}
	if file, isPath, err := parsePath(text, dir); isPath {
		return file, err
	}
	scheme, rest := splitScheme(text)
	switch scheme {
	case "", "http", "https":
		web, err := parseWeb(scheme, strings.TrimLeft(rest, `/\`))
		return Address{URL: web}, err
	case "data":
		return Address{URL: "data:" + rest}, nil
	case "about":
		if strings.EqualFold(rest, "blank") {
			return Address{URL: "about:blank"}, nil
		}
	case "file":
		return Address{}, fault.New(fault.Blocked, "file: URLs are refused").WithHint("open a local HTML file by its path, such as ./index.html")
	}
	return Address{}, fault.New(fault.Blocked, "%s: URLs are refused", scheme).WithHint("give an http or https URL; `eval` runs a script")
}

func parsePath(text, dir string) (_ Address, isPath bool, _ error) {
	explicit := filepath.IsAbs(text) && !strings.HasPrefix(text, "//") || text == "." || text == ".." ||
		slices.ContainsFunc([]string{"./", "../", `.\`, `..\`}, func(start string) bool { return strings.HasPrefix(text, start) })
	bare := text[:strings.IndexAny(text+"?", "?#")]
	isPage := func(name string) bool {
		return slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(name))) && !strings.Contains(name, ":")
	}
	for _, name := range []string{text, bare} {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(dir, name)
		}
		if explicit || isPage(name) {
			if _, err := os.Stat(path); err == nil {
				path, err = filepath.Abs(path)
				return Address{File: path, Suffix: text[len(name):]}, true, err
			}
		}
	}
	// No host is called index.html or dist.
	if host, _, nested := strings.Cut(bare, "/"); explicit || isPage(bare) && (!nested || slices.Contains([]string{"dist", "build", "public", "out"}, host)) {
		return Address{}, true, fault.New(fault.File, "there is no file %s", bare).
			WithHint("give the path of an HTML file, or a whole URL such as localhost:5173/page")
	}
	return Address{}, false, nil
}

// splitScheme tells "javascript:x" from "localhost:3000".
func splitScheme(text string) (scheme, rest string) {
	scheme, rest, found := strings.Cut(text, ":")
	port := rest[:strings.IndexAny(rest+"/", "/?#")]
	scheme = strings.ToLower(scheme)
	_, notPort := strconv.ParseUint(port, 10, 64)
	isWord := scheme != "" && strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz+-\t\r\n") == ""
	if !found || !isWord || notPort == nil && scheme != "javascript" || strings.Contains(port, "@") && scheme != "data" && scheme != "mailto" {
		return "", text
	}
	return scheme, rest
}

func parseWeb(scheme, text string) (string, error) {
	end := strings.IndexAny(text+"/", `/\?#`)
	authority, rest := text[:end], text[end:]
	if strings.Contains(authority, "@") {
		return "", fault.New(fault.Usage, "the URL has credentials in it").WithHint("leave them out and pass --credentials USER:PASSWORD")
	}
	if strings.HasPrefix(authority, ":") {
		authority = "localhost" + authority
	}
	invalid := fault.New(fault.Usage, "%q is not a host", authority).WithHint("give a URL such as localhost:5173 or https://example.com")
	parsed, err := url.Parse("//" + authority)
	if err != nil || parsed.Hostname() == "" || !utf8.ValidString(parsed.Host) {
		return "", invalid
	}
	host, ok := Host(parsed.Hostname())
	if !ok {
		return "", invalid
	}
	if scheme == "" {
		scheme = usualScheme(host, parsed.Port())
	}
	if parsed.Port() != "" {
		port, err := strconv.ParseUint(parsed.Port(), 10, 16)
		if err != nil {
			return "", invalid
		}
		host += ":" + strconv.FormatUint(port, 10)
	}
	if !strings.HasPrefix(rest, "/") {
		rest = "/" + strings.TrimPrefix(rest, `\`)
	}
	return scheme + "://" + host + rest, nil
}

// usualScheme is http for what looks like a dev server and https for the public web.
func usualScheme(host, port string) string {
	last := host[strings.LastIndex(host, ".")+1:]
	_, notNumber := strconv.Atoi(last)
	local := last == host || notNumber == nil || slices.Contains([]string{"localhost", "test", "local", "internal", "lan"}, last)
	if port == "443" || port == "" && !local {
		return "https"
	}
	return "http"
}
