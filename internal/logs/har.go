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
	protocol := strings.ToUpper(cmp.Or(recorded.protocol, "http/1.1"))
	request := object{
		"method": d.Method, "url": d.URL, "httpVersion": protocol, "headers": d.RequestHeaders, "headersSize": -1, "bodySize": 0,
		"cookies": harCookies(d.RequestHeaders), "queryString": harQuery(d.URL),
	}
	if body := d.RequestBody; body != nil {
		posted := harContent(body)
		posted["mimeType"] = headerValue(d.RequestHeaders, "Content-Type")
		delete(posted, "size")
		request["postData"], request["bodySize"] = posted, body.Bytes
	}
	content := harContent(cmp.Or(d.ResponseBody, &Body{}))
	content["mimeType"] = cmp.Or(headerValue(d.ResponseHeaders, "Content-Type"), d.MIME, "x-unknown")
	response := object{
		"status": d.Status, "statusText": recorded.statusText, "httpVersion": protocol, "headers": d.ResponseHeaders,
		"headersSize": -1, "bodySize": -1, "_transferSize": d.Bytes, "cookies": harCookies(d.ResponseHeaders),
		"content": content, "redirectURL": headerValue(d.ResponseHeaders, "Location"),
	}
	if d.Failure != "" {
		response["_error"] = d.Failure
	}
	return object{
		"startedDateTime": recorded.began.UTC().Format("2006-01-02T15:04:05.000Z"), "time": d.Milliseconds, "_resourceType": d.Type,
		"request": request, "response": response, "cache": object{}, "timings": object{"send": 0, "wait": d.Milliseconds, "receive": 0},
	}
}

func harContent(body *Body) object {
	content := object{"size": body.Bytes, "text": cmp.Or(body.Text, body.Base64)}
	if body.Base64 != "" {
		content["encoding"] = "base64"
	}
	if body.Missing != "" {
		content["comment"] = body.Missing
	}
	return content
}

func harCookies(headers []Header) []Header {
	pairs := []Header{}
	for _, header := range headers {
		if !strings.HasSuffix(strings.ToLower(header.Name), "cookie") {
			continue
		}
		if strings.EqualFold(header.Name, "Set-Cookie") {
			header.Value, _, _ = strings.Cut(header.Value, ";")
		}
		cookies, _ := http.ParseCookie(header.Value)
		for _, cookie := range cookies {
			pairs = append(pairs, Header{cookie.Name, cookie.Value})
		}
	}
	return pairs
}

func harQuery(address string) []Header {
	pairs := []Header{}
	_, query, _ := strings.Cut(address, "?")
	for pair := range strings.SplitSeq(query, "&") {
		parsed, _ := url.ParseQuery(pair) // One at a time, to keep their order.
		for name := range parsed {
			pairs = append(pairs, Header{name, parsed.Get(name)})
		}
	}
	return pairs
}
