package egress

import (
	"bufio"
	"bytes"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// longestHead leaves room for Chrome's longest URL, which is 2 MB.
const longestHead = 3 << 20

// head is the start of an HTTP/1.1 request, kept as the browser wrote it. net/http would
// re-spell its headers and path, and refuse some paths that browsers send, such as /100%.
type head struct {
	method, target string
	fields         []string // whole lines, without their ends
	bodyLength     int64
}

var errBadHead = errors.New("not a request that a browser sends")

func readHead(in *bufio.Reader) (*head, error) {
	var raw []byte
	for !bytes.HasSuffix(raw, []byte("\r\n\r\n")) {
		piece, err := in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if raw = append(raw, piece...); len(raw) > longestHead {
			return nil, errBadHead
		}
	}
	lines := strings.Split(string(raw[:len(raw)-4]), "\r\n")
	start := strings.Split(lines[0], " ")
	if len(start) != 3 || !strings.HasPrefix(start[2], "HTTP/1.") {
		return nil, errBadHead
	}
	request := &head{method: start[0], target: start[1], fields: lines[1:]}
	if request.get("Transfer-Encoding") != "" { // Chrome streams a body over HTTP/2 and later only.
		return nil, errBadHead
	}
	if length := request.get("Content-Length"); length != "" {
		parsed, err := strconv.ParseUint(length, 10, 63)
		if err != nil {
			return nil, errBadHead
		}
		request.bodyLength = int64(parsed)
	}
	return request, nil
}

func (h *head) get(name string) string {
	for _, field := range h.fields {
		if key, value, _ := strings.Cut(field, ":"); strings.EqualFold(key, name) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// replace puts headers in place of their namesakes.
func (h *head) replace(header http.Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		h.fields = slices.DeleteFunc(h.fields, func(field string) bool {
			key, _, _ := strings.Cut(field, ":")
			return strings.EqualFold(key, name)
		})
		for _, value := range header[name] {
			h.fields = append(h.fields, name+": "+value)
		}
	}
}

// path is the target without its scheme and host.
func (h *head) path() string {
	if rest, whole := strings.CutPrefix(h.target, "http://"); whole {
		_, path, _ := strings.Cut(rest, "/")
		return "/" + path
	}
	return h.target
}

// forServer writes the head as the browser would have with no proxy, for the given target.
func (h *head) forServer(target string, extraFields ...string) []byte {
	out := []byte(h.method + " " + target + " HTTP/1.1\r\n")
	for _, field := range h.fields {
		switch key, _, _ := strings.Cut(field, ":"); {
		case strings.EqualFold(key, "Proxy-Authorization"):
			continue
		case strings.EqualFold(key, "Proxy-Connection"):
			field = field[len("Proxy-"):]
		}
		out = append(append(out, field...), "\r\n"...)
	}
	for _, field := range extraFields {
		out = append(append(out, field...), "\r\n"...)
	}
	return append(out, "\r\n"...)
}
