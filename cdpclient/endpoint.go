package cdpclient

import (
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const defaultDebuggingPort = 9222

// Endpoint is where a browser, or a group of browsers under one name, listens.
type Endpoint struct {
	Host string
	Port uint16
	TLS  bool

	socket bool   // spelt ws: or wss:, so the URL may be the socket itself
	path   string // escaped, without a trailing slash
	query  string
	user   *url.Userinfo
}

// ParseEndpoints reads endpoints separated by commas or spaces: host, host:port, or an
// http, https, ws or wss URL.
func ParseEndpoints(list string) ([]Endpoint, error) {
	var spellings []string
	for word := range strings.FieldsSeq(list) {
		inQuery := false
		for part := range strings.SplitSeq(word, ",") {
			if inQuery && !strings.Contains(part, "://") {
				spellings[len(spellings)-1] += "," + part
			} else if part != "" {
				spellings, inQuery = append(spellings, part), strings.Contains(part, "?")
			}
		}
	}
	if len(spellings) == 0 {
		return nil, badEndpoint("it is empty")
	}
	endpoints := make([]Endpoint, len(spellings))
	for i, spelling := range spellings {
		var err error
		if endpoints[i], err = parseEndpoint(spelling); err != nil {
			return nil, err
		}
	}
	return endpoints, nil
}

func parseEndpoint(spelling string) (Endpoint, error) {
	port := uint64(80)
	if !strings.Contains(spelling, "://") {
		spelling, port = "http://"+spelling, defaultDebuggingPort
	}
	u, err := url.Parse(spelling)
	if err != nil || u.Hostname() == "" {
		// The parser's own error would repeat a token.
		return Endpoint{}, badEndpoint("it has no valid host and port")
	}
	e := Endpoint{
		Host: strings.ToLower(u.Hostname()), query: u.RawQuery, user: u.User,
		path: strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), "/json/version"),
	}
	switch u.Scheme {
	case "http", "ws":
	case "https", "wss":
		e.TLS, port = true, 443
	default:
		return Endpoint{}, badEndpoint("its scheme is " + strconv.Quote(u.Scheme))
	}
	if u.Port() != "" {
		if port, err = strconv.ParseUint(u.Port(), 10, 16); err != nil || port == 0 {
			return Endpoint{}, badEndpoint("its port is not between 1 and 65535")
		}
	}
	if strings.HasPrefix(e.path, "/devtools/page/") {
		return Endpoint{}, badEndpoint("it leads to one page, not to the browser")
	}
	e.Port = uint16(port)
	e.socket = u.Scheme[0] == 'w' || strings.HasPrefix(e.path, "/devtools/browser/")
	return e, nil
}

func badEndpoint(why string) error {
	return fault.New(fault.Usage, "cannot use the browser URL: %s", why).
		WithHint("write it as ws://chrome:9222, http://chrome:9222, chrome:9222 or wss://host/path?token=…")
}

// String is the host and port. The rest of the URL may be a secret.
func (e Endpoint) String() string { return net.JoinHostPort(e.Host, strconv.Itoa(int(e.Port))) }

// ParseHeaders reads lines of the form "Name: value".
func ParseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for i, line := range lines {
		name, value, found := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fault.New(fault.Usage, "header %d is not a name, a colon and a value on one line", i+1).
				WithHint("write it as 'Authorization: Bearer TOKEN'")
		}
		header.Add(name, value)
	}
	return header, nil
}
