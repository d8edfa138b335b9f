package profile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/page"
)

// Cookies returns all of the context's cookies, in order of domain and name.
func Cookies(ctx context.Context, browser *page.Context) ([]Cookie, error) {
	return awaitCookies(ctx, askCookies(ctx, browser))
}

func askCookies(ctx context.Context, browser *page.Context) *cdpclient.Call {
	return jarCall(ctx, browser, "Storage.getCookies", cdpclient.Params{})
}

func awaitCookies(ctx context.Context, asked *cdpclient.Call) ([]Cookie, error) {
	var reply struct {
		Cookies []struct {
			Cookie
			PartitionKey       json.RawMessage `json:"partitionKey"` // a string in Chrome 124, an object later
			PartitionKeyOpaque bool            `json:"partitionKeyOpaque"`
		}
	}
	if err := asked.Wait(ctx, &reply); err != nil {
		return nil, fmt.Errorf("reading the cookies: %w", err)
	}
	cookies := make([]Cookie, 0, len(reply.Cookies))
	for _, reported := range reply.Cookies {
		cookie, key := reported.Cookie, gjson.ParseBytes(reported.PartitionKey)
		cookie.PartitionKey = key.Str
		if key.IsObject() {
			cookie.PartitionKey, cookie.CrossSiteAncestor = key.Get("topLevelSite").Str, new(key.Get("hasCrossSiteAncestor").Bool())
		}
		// An opaque partition ends with its frame, and without its key the cookie would be sent everywhere.
		if cookie, err := cookie.Normalize(); err == nil && !reported.PartitionKeyOpaque {
			cookies = append(cookies, cookie)
		}
	}
	sortCookies(cookies)
	return cookies, nil
}

// SetCookies sets normalized cookies, and returns those that the browser has not taken. Chrome
// drops some without a word, so they are read back.
func SetCookies(ctx context.Context, browser *page.Context, cookies []Cookie) (refused []Cookie, err error) {
	if len(cookies) == 0 {
		return nil, nil
	}
	held, err := exchange(ctx, browser, cookies)
	if err != nil {
		return nil, err
	}
	taken := map[[5]string]bool{}
	for _, cookie := range held {
		taken[cookie.essence()] = true
	}
	return slices.DeleteFunc(slices.Clone(cookies), func(c Cookie) bool { return taken[c.essence()] }), nil
}

// DeleteCookies removes cookies that Cookies returned.
func DeleteCookies(ctx context.Context, browser *page.Context, cookies []Cookie) error {
	expired, doomed := slices.Clone(cookies), map[[5]string]bool{}
	for i := range expired {
		expired[i].Expires = 1
		doomed[expired[i].essence()] = true
	}
	held, err := exchange(ctx, browser, expired)
	if i := slices.IndexFunc(held, func(c Cookie) bool { return doomed[c.essence()] }); i >= 0 {
		return fmt.Errorf("the cookie %q of %s is still there; the page may have set it again", held[i].Name, held[i].Domain)
	}
	return err
}

// ClearCookies removes all of the context's cookies, and counts them.
func ClearCookies(ctx context.Context, browser *page.Context) (int, error) {
	before, clearing := askCookies(ctx, browser), jarCall(ctx, browser, "Storage.clearCookies", cdpclient.Params{})
	cookies, err := awaitCookies(ctx, before)
	return len(cookies), cmp.Or(err, clearing.Wait(ctx, nil))
}

// essence is what every Chrome reports back unchanged. The dot of a domain that can have no subdomains is not.
func (c Cookie) essence() [5]string {
	return [5]string{strings.TrimPrefix(c.Domain, "."), c.Path, c.Name, c.Value, c.PartitionKey}
}

// exchange sends the cookies and returns all that the browser then holds.
func exchange(ctx context.Context, browser *page.Context, cookies []Cookie) ([]Cookie, error) {
	set := func(list ...cdpclient.Params) *cdpclient.Call {
		return jarCall(ctx, browser, "Storage.setCookies", cdpclient.Params{"cookies": list})
	}
	all := make([]cdpclient.Params, len(cookies))
	for i, cookie := range cookies {
		all[i] = cookie.params()
	}
	setting, after := set(all...), askCookies(ctx, browser) // The browser's cookie store takes them in order.
	if _, refused := errors.AsType[*cdpclient.ProtocolError](setting.Wait(ctx, nil)); refused {
		// One bad cookie fails them all, and so does a partition key that is not in this Chrome's form. Reading back tells the outcome.
		for _, cookie := range cookies {
			set(cookie.params())
			if cookie.PartitionKey != "" {
				params := cookie.params()
				params["partitionKey"] = cookie.PartitionKey
				set(params)
			}
		}
		after = askCookies(ctx, browser)
	}
	return awaitCookies(ctx, after)
}

func (c Cookie) params() cdpclient.Params {
	params := cdpclient.Params{
		"name": c.Name, "value": c.Value, "domain": c.Domain, "path": c.Path,
		"expires": c.Expires, "httpOnly": c.HTTPOnly, "secure": c.Secure, "sameSite": c.SameSite,
	}
	if c.PartitionKey != "" {
		params["partitionKey"] = cdpclient.Params{"topLevelSite": c.PartitionKey, "hasCrossSiteAncestor": c.crossSite()}
	}
	return params
}

func jarCall(ctx context.Context, browser *page.Context, method string, params cdpclient.Params) *cdpclient.Call {
	params["browserContextId"] = browser.ID()
	return browser.Conn().Browser().Go(ctx, method, params)
}
