package intercept

import (
	"context"
	"encoding/base64"
	"mime"
	"net/http"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// bodyPatience covers a page that cannot answer for its request's body, as in a synchronous XHR.
const bodyPatience = 20 * time.Second

// postedBody returns a paused request's exact body, or fails: a damaged upload is worse than none.
func (f *fence) postedBody(ctx context.Context, p *paused) (body []byte, err error) {
	contentType := p.header("Content-Type")
	whole := len(p.Request.PostDataEntries) > 0
	for _, part := range p.Request.PostDataEntries {
		whole = whole && part.Bytes != nil
		body = append(body, part.Bytes...)
	}
	switch method := p.Request.Method; {
	case whole, method == http.MethodGet, method == http.MethodHead, method == http.MethodOptions:
		return body, nil
	case p.isDocument() && (p.Request.HasPostData || strings.HasPrefix(contentType, "multipart/")):
		return nil, bodyWithheld()
	case p.isDocument():
		return nil, nil
	}
	// Older Chromes pause a request whose body holds a blob as if it had none. Only the page knows better.
	f.gate.Askers.OwnRequest(ctx, p.NetworkID, p.Request.URL)
	known, _ := f.posting.Load(p.NetworkID)
	session, posts := known.(*cdpclient.Session)
	if !posts {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, bodyPatience)
	defer cancel()
	var reply struct {
		PostData      string
		Base64Encoded bool
	}
	err = session.Go(ctx, "Network.getRequestPostData", cdpclient.Params{"requestId": p.NetworkID}).Wait(ctx, &reply)
	if reply.Base64Encoded {
		return base64.StdEncoding.DecodeString(reply.PostData)
	}
	if body, exact := undecodeBody(contentType, reply.PostData); err == nil && exact {
		return body, nil
	}
	return nil, bodyWithheld()
}

func bodyWithheld() error {
	return fault.New(fault.Blocked, "this older Chrome does not hand over the request's files intact, so they cannot go to localhost on its network").
		WithHint("use a current Chromium; or " + dialBackHint)
}

// undecodeBody turns a body that Chrome has made into text back into its bytes.
func undecodeBody(contentType, text string) (body []byte, exact bool) {
	kind, parameters, _ := mime.ParseMediaType(contentType)
	if kind != "multipart/form-data" || parameters["boundary"] == "" {
		return undecodeBlob(text)
	}
	delimiter := "\r\n--" + parameters["boundary"]
	for part := range strings.SplitAfterSeq(text, delimiter) {
		head, content, _ := strings.Cut(part, "\r\n\r\n")
		if !strings.Contains(head, `; filename="`) {
			body = append(body, part...)
			continue
		}
		file, exact := undecodeBlob(content)
		if !exact {
			return nil, false
		}
		body = append(append(body, head+"\r\n\r\n"...), file...)
	}
	return body, true
}

// undecodeBlob undoes Chrome's reading of a blob as UTF-8 or, where it is not that, as Latin-1.
// Text such as "café" could have been either. Control characters show a file that was not text.
func undecodeBlob(text string) (blob []byte, exact bool) {
	latin1 := make([]byte, 0, len(text))
	for _, r := range text {
		if r > unicode.MaxLatin1 {
			return []byte(text), true
		}
		latin1 = append(latin1, byte(r))
	}
	if utf8.Valid(latin1) {
		return []byte(text), true
	}
	return latin1, strings.ContainsFunc(text, func(r rune) bool { return r == 0 || r >= 0x80 && r <= 0x9f && r != 0x85 })
}
