package intercept

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// challenge is Fetch.authRequired.
type challenge struct {
	RequestID     string
	Request       struct{ URL string }
	AuthChallenge struct{ Source, Origin string }
}

// authenticate runs in the reader. With no credentials, or wrong ones, the page gets the server's 401.
func (f *fence) authenticate(target *page.Target, asked *challenge) {
	var credentials *url.Userinfo
	switch upstream := f.config.Upstream; {
	case asked.AuthChallenge.Source != "Proxy":
		credentials = f.loginFor(target.Tab, asked.AuthChallenge.Origin).Credentials
	case f.proxy != nil:
		credentials = f.proxy.Credentials
	case upstream != nil && upstream.Server != nil:
		credentials = upstream.Server.User
	}
	response, attempt := cdpclient.Params{"response": "CancelAuth"}, asked.AuthChallenge.Source+asked.RequestID
	if credentials != nil && !f.challenged.has(attempt) {
		f.challenged.add(attempt)
		password, _ := credentials.Password()
		response = cdpclient.Params{"response": "ProvideCredentials", "username": credentials.Username(), "password": password}
	} else if asked.AuthChallenge.Source == "Proxy" {
		f.gate.Blame(asked.Request.URL, fault.New(fault.Navigation, "the proxy %s wants other credentials (407)", asked.AuthChallenge.Origin).
			WithHint("give them as --proxy http://USER:PASSWORD@HOST:PORT"))
	}
	target.Session.Conn().Together(func() {
		target.Session.Go(f.life, "Fetch.continueWithAuth", cdpclient.Params{"requestId": asked.RequestID, "authChallengeResponse": response})
		if asked.AuthChallenge.Source == "Proxy" && f.proxy != nil {
			// A tab's first request is its only one, and cannot come to a redirect before the browser has read both calls.
			f.markPrimed(target, target.Type == page.TabTarget && target.Tab.Opener() == nil && target.Tab.Main().Document() == 0)
		}
	})
}

// isWholeChrome reports whether the browser is a whole Chrome. Unlike the headless shell, it leaves a
// challenged request at a login prompt that nobody sees, unless that request was paused.
func isWholeChrome(browser *page.Context) bool {
	return !strings.HasPrefix(browser.Product(), "Headless")
}

// showResponse lets a document's response go on. A whole Chrome hides a 401 page behind its prompt
// even where the login was cancelled, but not one that we hand it.
func (f *fence) showResponse(ctx context.Context, p *paused) {
	if p.ResponseStatusCode != http.StatusUnauthorized {
		f.proceed(ctx, p)
		return
	}
	var reply struct{ Body string } // Fetch always gives it in base64.
	if err := p.session.Go(ctx, "Fetch.getResponseBody", cdpclient.Params{"requestId": p.RequestID}).Wait(ctx, &reply); err != nil {
		f.fail(ctx, p, err)
		return
	}
	f.resume(ctx, p, "Fetch.fulfillRequest", cdpclient.Params{"responseCode": p.ResponseStatusCode, "responseHeaders": p.ResponseHeaders, "body": reply.Body})
}
