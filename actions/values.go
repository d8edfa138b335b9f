package actions

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Duration is a time. Its zero value stands for the default. As text it is milliseconds (3000) or has a unit (3s).
type Duration time.Duration

// None is what a user's 0 becomes: no timeout, or no wait.
const None Duration = -1

// or returns the duration: fallback where it is unset, and 0 for None.
func (d Duration) or(fallback time.Duration) time.Duration {
	if d == 0 {
		return fallback
	}
	return max(0, time.Duration(d))
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) error {
	word := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	if number, err := strconv.ParseFloat(word, 64); err == nil && !math.IsNaN(number) {
		word = strconv.FormatFloat(number, 'f', -1, 64) + "ms"
	}
	parsed, err := time.ParseDuration(word)
	if err != nil || parsed < 0 {
		return fault.New(fault.Usage, "%.60q is not a time", text).WithHint("give milliseconds (3000) or a number with a unit (3s, 2m)")
	}
	if *d = Duration(parsed); parsed == 0 {
		*d = None
	}
	return nil
}

// UnmarshalJSON takes a number of milliseconds or a string.
func (d *Duration) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	return d.UnmarshalText(bytes.Trim(data, `"`))
}

// MarshalJSON gives milliseconds.
func (d Duration) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(d.or(0))/float64(time.Millisecond), 'f', -1, 64), nil
}

// List is a list of strings that JSON may also give as one string.
type List []string

// UnmarshalJSON implements [json.Unmarshaler].
func (l *List) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*l = List{""}
		return json.Unmarshal(data, &(*l)[0])
	}
	return json.Unmarshal(data, (*[]string)(l))
}
