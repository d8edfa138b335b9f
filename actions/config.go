package actions

import (
	"os"
	"reflect"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// Config is what a session starts with. The zero value launches a local Chrome.
type Config struct {
	BrowserURL    string   `json:"browserUrl,omitempty" env:"URL" help:"the sidecar: ws://chrome:9222, chrome:9222, wss://host?token=…, or several with commas; unset, a local Chrome is launched"`
	BrowserHeader []string `json:"browserHeader,omitempty" env:"HEADER" help:"'Name: value' for the connection to the browser"`
	Chrome        string   `json:"chrome,omitempty" env:"CHROME" help:"the local Chrome's executable; by default it is looked for"`
	NoSandbox     bool     `json:"noSandbox,omitempty" env:"NO_SANDBOX" help:"turn the local Chrome's sandbox off"`
	Profile       string   `json:"profile,omitempty" env:"PROFILE" help:"a named, saved login state"`
	State         string   `json:"state,omitempty" env:"STATE" path:"in" help:"a storageState file to start from"`
	Allow         []string `json:"allow,omitzero" env:"ALLOW" split:"," help:"internal hosts, *.suffix patterns and CIDR ranges that pages may reach; own=HOST opens one as localhost is open"`
	Deny          []string `json:"deny,omitzero" env:"DENY" split:"," help:"hosts, *.suffix patterns and CIDR ranges that pages may not reach"`
	Network       string   `json:"network,omitempty" env:"NETWORK" enum:"auto,agent,browser" help:"whose network pages use (default auto)"`
	DialBack      string   `json:"dialBack,omitempty" env:"DIAL_BACK" help:"the caller's address as the sidecar sees it, where that differs"`
	Proxy         string   `json:"proxy,omitempty" env:"PROXY" help:"an outbound proxy for pages, with credentials"`
	ProxyBypass   []string `json:"proxyBypass,omitempty" env:"PROXY_BYPASS" split:"," help:"hosts that skip --proxy"`

	// Home is one folder for profiles and sockets. By default they are in the user's standard folders.
	Home string `json:"home,omitempty" env:"HOME" flag:"-" path:"out" help:"one folder for profiles and sockets"`
	// Dialog and Settle stand in for the fields of Common that a call leaves out.
	Dialog string   `json:"dialog,omitempty" env:"DIALOG" flag:"-" enum:"dismiss,accept,manual" help:"the default of --dialog"`
	Settle Duration `json:"settle,omitempty" env:"SETTLE" flag:"-" help:"the default of --settle"`

	// ModelClient answers Look, Extract and Task. By default it is the endpoint that the VERA_BROWSER_MODEL variables name.
	ModelClient ModelClient `json:"-"`
	// CloseLocalhost keeps pages from this machine's localhost, also those that the caller opens, except where Allow names it.
	CloseLocalhost bool `json:"-"`

	// invalid is a fault in the environment. The session's first call reports it.
	invalid error
}

// ConfigFields describes Config's fields, for front ends.
func ConfigFields() []Field { return fieldsOf(reflect.TypeFor[Config]()) }

// ConfigFromEnv reads the VERA_BROWSER_ variables. A bad value fails the session's calls, and Check.
func ConfigFromEnv() Config {
	var cfg Config
	for _, field := range ConfigFields() {
		if value := os.Getenv(field.Env); value != "" {
			if err := field.set(&cfg, value, field.Env); err != nil {
				cfg.invalid = err
			}
		}
	}
	return cfg
}

// Check makes cfg's paths absolute and reports a value that cannot be used.
func (cfg *Config) Check() error {
	if cfg.invalid != nil {
		return cfg.invalid
	}
	if err := normalize(cfg, ConfigFields(), Caller{}); err != nil {
		return err
	}
	_, err := cfg.network()
	return err
}

// With returns cfg with each field that other sets.
func (cfg Config) With(other Config) Config { return overlay(cfg, other) }

func (cfg Config) browser() cdpclient.Config {
	return cdpclient.Config{URL: cfg.BrowserURL, Headers: cfg.BrowserHeader, Chrome: cfg.Chrome, NoSandbox: cfg.NoSandbox}
}

// overlay returns base with each exported field of top that is not zero.
func overlay[Struct any](base, top Struct) Struct {
	into, from := reflect.ValueOf(&base).Elem(), reflect.ValueOf(top)
	for i := range from.NumField() {
		if into.Field(i).CanSet() && !from.Field(i).IsZero() {
			into.Field(i).Set(from.Field(i))
		}
	}
	return base
}
