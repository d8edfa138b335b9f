package intercept

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
)

// memory is what a session puts back when it starts again in a new process.
type memory struct {
	Routes []*Route                   `json:"routes,omitempty"`
	Logins map[string]rememberedLogin `json:"logins,omitempty"`
}

type rememberedLogin struct {
	Header      http.Header `json:"header,omitempty"`
	Credentials []string    `json:"credentials,omitempty"`
}

// Remember returns the routes and the session's logins, secrets included, or nil where there are none.
func (r *Reach) Remember() json.RawMessage {
	kept := memory{Routes: r.Routes(), Logins: map[string]rememberedLogin{}}
	r.eachLogins(nil, func(byOrigin map[string]Login) {
		for origin, login := range byOrigin {
			remembered := rememberedLogin{Header: login.Header}
			if password, ok := login.Credentials.Password(); ok {
				remembered.Credentials = []string{login.Credentials.Username(), password}
			}
			kept.Logins[origin] = remembered
		}
	})
	if len(kept.Routes)+len(kept.Logins) == 0 {
		return nil
	}
	data, _ := json.Marshal(kept)
	return data
}

// Recall puts back what Remember returned.
func (r *Reach) Recall(data json.RawMessage) {
	var kept memory
	if json.Unmarshal(data, &kept) != nil {
		return
	}
	for _, route := range slices.Backward(kept.Routes) {
		if checked, err := NewRoute(*route); err == nil {
			r.AddRoute(checked)
		}
	}
	for origin, remembered := range kept.Logins {
		login := Login{Header: remembered.Header}
		if pair := remembered.Credentials; len(pair) == 2 {
			login.Credentials = url.UserPassword(pair[0], pair[1])
		}
		r.logins.set(origin, login)
	}
}
