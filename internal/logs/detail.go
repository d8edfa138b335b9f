package logs

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// Detail is a request with its headers and bodies.
type Detail struct {
	Request
	RequestHeaders  []Header `json:"requestHeaders"`
	RequestBody     *Body    `json:"requestBody,omitempty"`
	ResponseHeaders []Header `json:"responseHeaders"`
	ResponseBody    *Body    `json:"responseBody,omitempty"`
}

// Header is one line of a request's or a response's head.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Body is text, or other bytes in base64, or else the reason why it cannot be had.
type Body struct {
	Text    string `json:"text,omitempty"`
	Base64  string `json:"base64,omitempty"`
	Bytes   int    `json:"bytes"`
	Missing string `json:"missing,omitempty"`
}

// Detail asks the browser for the bodies, which it keeps for a while.
func (e *Exchange) Detail(ctx context.Context) (Detail, error) {
	r := &e.recorded
	detail := Detail{Request: e.Request, RequestHeaders: e.headers(r.sent), ResponseHeaders: e.headers(r.received)}
	var requestErr, responseErr error
	if sentType := headerValue(detail.RequestHeaders, "Content-Type"); r.posted != "" {
		detail.RequestBody = e.body(sentType, r.posted)
	} else if r.posts {
		detail.RequestBody, requestErr = e.askForBody(ctx, "Network.getRequestPostData", "postData", sentType)
	}
	redirects := r.Status/100 == 3 && headerValue(detail.ResponseHeaders, "Location") != ""
	if r.Status != 0 && r.Status != http.StatusNoContent && r.Method != http.MethodHead && !redirects && r.Type != "websocket" {
		detail.ResponseBody, responseErr = e.askForBody(ctx, "Network.getResponseBody", "body", r.MIME)
	}
	return detail, errors.Join(requestErr, responseErr)
}

func (e *Exchange) headers(recorded string) []Header {
	headers := []Header{}
	gjson.Parse(recorded).ForEach(func(name, values gjson.Result) bool {
		// The hop to our proxy is no part of the request, and its password is never shown.
		if lower := strings.ToLower(name.Str); lower != "proxy-authorization" && lower != "proxy-connection" {
			for value := range strings.SplitSeq(values.Str, "\n") {
				headers = append(headers, Header{name.Str, e.mask.Header(name.Str, value)})
			}
		}
		return true
	})
	return headers
}

func headerValue(headers []Header, name string) string {
	if i := slices.IndexFunc(headers, func(h Header) bool { return strings.EqualFold(h.Name, name) }); i >= 0 {
		return headers[i].Value
	}
	return ""
}

func (e *Exchange) askForBody(ctx context.Context, method, field, mediaType string) (*Body, error) {
	session := e.recorded.session
	reply, err := session.Go(ctx, method, cdpclient.Params{"requestId": e.recorded.protocolID}).Raw(ctx)
	switch {
	case ctx.Err() != nil || session.Conn().Err() != nil:
		return nil, err
	case err != nil && field == "body" && !e.recorded.finished:
		return &Body{Missing: "it is still arriving, or the page did not read it"}, nil
	case err != nil:
		return &Body{Missing: "the browser has not kept it: it is large, or its page is gone"}, nil
	}
	content := gjson.GetBytes(reply, field).Str
	if gjson.GetBytes(reply, "base64Encoded").Bool() {
		decoded, _ := base64.StdEncoding.DecodeString(content)
		content = string(decoded)
	}
	if content == "" && headerValue(e.headers(e.recorded.received), "Content-Length") != "0" {
		return &Body{Missing: "it is empty, or the page read it as a blob, which the browser does not keep"}, nil
	}
	return e.body(mediaType, content), nil
}

func (e *Exchange) body(mediaType, content string) *Body {
	if strings.Contains(mediaType, "multipart/") { // Its fields are text to be masked, whatever its files are.
		content = strings.ToValidUTF8(strings.ReplaceAll(content, "\x00", "\ufffd"), "\ufffd")
	}
	if utf8.ValidString(content) && !strings.Contains(content, "\x00") {
		return &Body{Text: e.mask.Body(mediaType, content), Bytes: len(content)}
	}
	return &Body{Base64: base64.StdEncoding.EncodeToString([]byte(content)), Bytes: len(content)}
}

// Cut shortens the text to a number of bytes, drops other content that is longer, and reports whether it did.
func (b *Body) Cut(limit int) bool {
	if b == nil || limit <= 0 || max(len(b.Text), len(b.Base64)) <= limit {
		return false
	}
	b.Text, b.Base64 = keep(b.Text, limit), ""
	return true
}

// String lays the exchange out as it crossed the network.
func (d Detail) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s\n", d.ID, d.Request)
	if len(d.URL) > longestShownURL {
		fmt.Fprintf(&out, "\nWhole URL:\n%s\n", d.URL)
	}
	section := func(title string, headers []Header, body *Body) {
		if len(headers) > 0 {
			fmt.Fprintf(&out, "\n%s headers:\n", title)
		}
		for _, header := range headers {
			fmt.Fprintf(&out, "  %s: %s\n", header.Name, header.Value)
		}
		switch {
		case body == nil:
		case body.Missing != "":
			fmt.Fprintf(&out, "\n%s body: not available, as %s\n", title, body.Missing)
		case body.Text == "":
			fmt.Fprintf(&out, "\n%s body: %d bytes, no text\n", title, body.Bytes)
		default:
			fmt.Fprintf(&out, "\n%s body:\n%s\n", title, body.Text)
		}
	}
	section("Request", d.RequestHeaders, d.RequestBody)
	section("Response", d.ResponseHeaders, d.ResponseBody)
	return strings.TrimSuffix(out.String(), "\n")
}
