package profile

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/address"
)

// SessionExpiry is the Expires of a cookie that has no expiry date.
const SessionExpiry = -1

// Cookie is a cookie as storageState spells it.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// URL stands in for Domain, Path and Secure in a cookie that is to be set.
	URL string `json:"url,omitempty"`
	// Domain starts with a dot where subdomains get the cookie too.
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
	// PartitionKey is the top-level site under which a partitioned cookie was set.
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

// cookieID is what makes one cookie replace another.
type cookieID struct {
	domain, path, name, partition string
	crossSite                     bool
}

func (c Cookie) identity() cookieID {
	return cookieID{c.Domain, c.Path, c.Name, c.PartitionKey, c.crossSite()}
}

// crossSite reports whether the cookie belongs to frames that are foreign to their top-level site.
// Chrome 124 does not record that, and being partitioned nearly always means it.
func (c Cookie) crossSite() bool {
	return c.PartitionKey != "" && (c.CrossSiteAncestor == nil || *c.CrossSiteAncestor)
}

// String has the form of a Set-Cookie header.
func (c Cookie) String() string {
	line := fmt.Sprintf("%s=%s; Domain=%s; Path=%s", c.Name, c.Value, c.Domain, c.Path)
	if c.Expires != SessionExpiry {
		line += "; Expires=" + time.Unix(int64(c.Expires), 0).UTC().Format(time.RFC3339)
	}
	if c.HTTPOnly {
		line += "; HttpOnly"
	}
	if c.Secure {
		line += "; Secure"
	}
	if c.SameSite != "Lax" {
		line += "; SameSite=" + c.SameSite
	}
	if c.PartitionKey != "" {
		line += "; Partitioned=" + c.PartitionKey
	}
	return line
}

// Expired reports whether the cookie's date has come.
func (c Cookie) Expired() bool {
	return c.Expires != SessionExpiry && c.Expires <= float64(time.Now().UnixMilli())/1000
}

// Normalize returns the cookie with every field as the browser will report it.
func (c Cookie) Normalize() (Cookie, error) {
	if c.URL != "" {
		site, err := url.Parse(address.Origin(c.URL))
		if err != nil || site.Host == "" {
			return c, notWeb(c.URL)
		}
		c.Domain = cmp.Or(c.Domain, site.Hostname())
		c.Secure = c.Secure || site.Scheme == "https"
		c.URL = ""
	}
	if c.Domain = cookieDomain(c.Domain); c.Domain == "" {
		return c, errors.New("it has neither a domain nor a url")
	}
	if c.Path = cmp.Or(c.Path, "/"); c.Path[0] != '/' {
		return c, fmt.Errorf("its path %q does not start with /", c.Path)
	}
	if c.Expires <= 0 {
		c.Expires = SessionExpiry
	}
	policies := []string{"Lax", "Strict", "None"}
	policy := slices.IndexFunc(policies, func(p string) bool { return strings.EqualFold(p, cmp.Or(c.SameSite, "Lax")) })
	if policy < 0 {
		return c, fmt.Errorf("its sameSite is %q, not Strict, Lax or None", c.SameSite)
	}
	c.SameSite = policies[policy]
	return c, nil
}

// VisibleTo reports whether the cookie's domain covers the host.
func (c Cookie) VisibleTo(host string) bool {
	host = cookieDomain(host)
	return c.Domain == host || c.Domain[0] == '.' && strings.HasSuffix("."+host, c.Domain)
}

func sortCookies(cookies []Cookie) {
	slices.SortStableFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(
			strings.Compare(strings.TrimPrefix(a.Domain, "."), strings.TrimPrefix(b.Domain, ".")),
			strings.Compare(a.Name, b.Name),
			strings.Compare(a.Path, b.Path),
			strings.Compare(a.PartitionKey, b.PartitionKey),
		)
	})
}

// cookieDomain leaves a domain that is no host for the browser to refuse.
func cookieDomain(domain string) string {
	domain = strings.TrimSpace(domain)
	if host, ok := address.Host(domain); ok {
		return host
	}
	return strings.ToLower(domain)
}

func notWeb(text string) error { return fmt.Errorf("%q is not an http or https address", text) }
