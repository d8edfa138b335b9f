package logs

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
)

const (
	harTime     = "2006-01-02T15:04:05.000Z"
	unknownSize = -1
)

type object = map[string]any

// WriteHAR writes the exchanges as HAR 1.2, one at a time. It returns how many lack a body that they had.
func WriteHAR(ctx context.Context, w io.Writer, exchanges []Exchange) (missing int, err error) {
	version := "unknown"
	if build, ok := debug.ReadBuildInfo(); ok {
		version = build.Main.Version
	}
	creator, _ := json.Marshal(object{"name": "vera-browser", "version": version})
	if _, err := io.WriteString(w, `{"log":{"version":"1.2","creator":`+string(creator)+`,"entries":[`+"\n"); err != nil {
		return 0, err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for i := range exchanges {
		detail, err := exchanges[i].Detail(ctx)
		if err == nil && i > 0 {
			_, err = io.WriteString(w, ",")
		}
		if err == nil {
			err = encoder.Encode(harEntry(&exchanges[i].recorded, detail))
		}
		if err != nil {
			return 0, err
		}
		if body := detail.ResponseBody; body != nil && body.Missing != "" {
			missing++
		}
	}
	_, err = io.WriteString(w, "]}}\n")
	return missing, err
}

func harEntry(recorded *exchange, d Detail) object {
	protocol := harProtocol(recorded.protocol)
	request := object{
		"method": d.Method, "url": d.URL, "httpVersion": protocol, "headers": d.RequestHeaders, "headersSize": unknownSize, "bodySize": 0,
		"cookies": harCookies(d.RequestHeaders), "queryString": harQuery(d.URL),
	}
	if body := d.RequestBody; body != nil {
		posted := harBody(body, headerValue(d.RequestHeaders, "Content-Type"), "_encoding") // Version 1.2 knows only posted text.
		posted["text"] = cmp.Or(body.Text, body.Base64)
		if request["postData"], request["bodySize"] = posted, body.Bytes; body.Missing != "" {
			request["bodySize"] = unknownSize
		}
	}
	body := cmp.Or(d.ResponseBody, &Body{})
	content := harBody(body, cmp.Or(headerValue(d.ResponseHeaders, "Content-Type"), d.MIME, "x-unknown"), "encoding")
	content["size"] = body.Bytes
	response := object{
		"status": d.Status, "statusText": recorded.statusText, "httpVersion": protocol, "headers": d.ResponseHeaders,
		"headersSize": unknownSize, "bodySize": unknownSize, "_transferSize": d.Bytes, "cookies": harCookies(d.ResponseHeaders),
		"content": content, "redirectURL": headerValue(d.ResponseHeaders, "Location"),
	}
	if d.Failure != "" {
		response["_error"] = d.Failure
	}
	receiving := max(0, d.Milliseconds-recorded.waited)
	if d.Status == 0 {
		receiving = 0
	}
	return object{
		"startedDateTime": recorded.began.UTC().Format(harTime), "time": d.Milliseconds, "_resourceType": d.Type,
		"request": request, "response": response, "cache": object{},
		"timings": object{"send": 0, "wait": d.Milliseconds - receiving, "receive": receiving},
	}
}

// harProtocol turns Chrome's h2 or http/1.1 into a version as HTTP spells it.
func harProtocol(protocol string) string {
	switch protocol {
	case "h2", "h3":
		return "HTTP/" + protocol[1:]
	}
	return strings.ToUpper(cmp.Or(protocol, "http/1.1"))
}

func harBody(body *Body, mediaType, encodingField string) object {
	content := object{"mimeType": mediaType}
	switch {
	case body.Missing != "":
		content["comment"] = body.Missing
	case body.Base64 != "":
		content["text"], content[encodingField] = body.Base64, "base64"
	case body.Text != "":
		content["text"] = body.Text
	}
	return content
}

// harCookies splits the pairs itself, as net/http drops values that browsers send, such as JSON.
func harCookies(headers []Header) []object {
	cookies := []object{}
	add := func(pair string) object {
		name, value, named := strings.Cut(strings.TrimSpace(pair), "=")
		if !named {
			name, value = "", name
		}
		cookies = append(cookies, object{"name": name, "value": value})
		return cookies[len(cookies)-1]
	}
	for _, header := range headers {
		switch strings.ToLower(header.Name) {
		case "cookie":
			for pair := range strings.SplitSeq(header.Value, ";") {
				add(pair)
			}
		case "set-cookie":
			pair, attributes, _ := strings.Cut(header.Value, ";")
			addAttributes(add(pair), attributes)
		}
	}
	return cookies
}

func addAttributes(cookie object, attributes string) {
	set, _ := http.ParseSetCookie("any=;" + attributes) // Only a bad pair fails it.
	cookie["httpOnly"], cookie["secure"] = set.HttpOnly, set.Secure
	if set.Path != "" {
		cookie["path"] = set.Path
	}
	if set.Domain != "" {
		cookie["domain"] = set.Domain
	}
	if !set.Expires.IsZero() {
		cookie["expires"] = set.Expires.Format(harTime)
	}
}

// harQuery keeps the order, and the pairs that url.ParseQuery drops: those with a semicolon or a bare percent sign.
func harQuery(address string) []Header {
	unescape := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil {
			return plain
		}
		return text
	}
	pairs := []Header{}
	_, query, _ := strings.Cut(address, "?")
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		pairs = append(pairs, Header{unescape(name), unescape(value)})
	}
	return pairs
}
