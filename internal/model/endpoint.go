package model

import (
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	nameVariable   = "VERA_BROWSER_MODEL"
	urlVariable    = nameVariable + "_URL"
	keyVariable    = nameVariable + "_KEY"
	pricesVariable = nameVariable + "_PRICES"
	filesVariable  = nameVariable + "_FILES"
)

// Endpoint is a Client for an OpenAI-compatible API.
type Endpoint struct {
	Model string
	base  *url.URL
	key   string
	// files sends pictures through DeepSeek's Files API instead of in each request.
	files  bool
	prices *prices
}

// prices are for a million tokens.
type prices struct{ input, output, cached float64 }

// FromEnv returns the endpoint that the VERA_BROWSER_MODEL variables name. There is no default
// provider: pages and the key go nowhere but where the user has said.
func FromEnv(getenv func(string) string) (*Endpoint, error) {
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	e := &Endpoint{Model: get(nameVariable), key: get(keyVariable)}
	if e.Model == "" || get(urlVariable) == "" {
		return nil, fault.New(fault.ModelUnavailable, "no model is configured").
			WithHint("set %s, %s (such as https://api.deepseek.com or https://api.openai.com/v1) and %s", nameVariable, urlVariable, keyVariable)
	}
	base, err := url.Parse(get(urlVariable))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, misconfigured(urlVariable, "a URL such as https://api.openai.com/v1")
	}
	base.Path, base.RawPath = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions"), ""
	e.base, e.files = base, strings.EqualFold(base.Hostname(), "api.deepseek.com")
	if given := get(filesVariable); given != "" {
		if e.files, err = strconv.ParseBool(given); err != nil {
			return nil, misconfigured(filesVariable, "true or false")
		}
	}
	if given := get(pricesVariable); given != "" {
		if e.prices = parsePrices(given); e.prices == nil {
			return nil, misconfigured(pricesVariable, "INPUT,OUTPUT or INPUT,OUTPUT,CACHED: the prices of a million tokens, such as 0.3,1.2")
		}
	}
	return e, nil
}

func misconfigured(variable, wanted string) error {
	return fault.New(fault.ModelUnavailable, "%s cannot be read", variable).WithHint("give %s", wanted)
}

func parsePrices(text string) *prices {
	var numbers []float64
	for word := range strings.SplitSeq(text, ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) || number < 0 {
			return nil
		}
		numbers = append(numbers, number)
	}
	switch len(numbers) {
	case 2:
		return &prices{numbers[0], numbers[1], numbers[0]}
	case 3:
		return &prices{numbers[0], numbers[1], numbers[2]}
	}
	return nil
}

func (p *prices) cost(u Usage) *float64 {
	if p == nil {
		return nil
	}
	return new((float64(u.InputTokens-u.CachedTokens)*p.input + float64(u.CachedTokens)*p.cached + float64(u.OutputTokens)*p.output) / 1e6)
}
