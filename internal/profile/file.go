package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/textfile"
)

const (
	// MaxFileBytes bounds a state file and a profile.
	MaxFileBytes = textfile.Limit
	// formatVersion is the newest profile format that this program understands.
	formatVersion = 1
)

// document is a file's content. A state file has no version.
type document struct {
	Version int `json:"version,omitempty"`
	State
	// Partitions have a list of their own, since other programs would take them for the storage of top-level pages.
	Partitions []Origin `json:"partitionedOrigins"`
}

// ReadFile reads a storageState file or a profile's file.
func ReadFile(path string) (State, error) {
	data, err := textfile.ReadBytes(path)
	if err != nil {
		return State{}, err
	}
	state, err := parse(data)
	if fault.Is(err, fault.File) {
		return State{}, err
	} else if err != nil {
		return State{}, fault.New(fault.Damaged, "cannot use the saved state in %s: %w", path, err).
			WithHint("the file is left as it is: mend it, or move it away and log in again")
	}
	return state, nil
}

func parse(data []byte) (State, error) {
	var doc document
	err := json.Unmarshal(data, &doc)
	switch {
	case doc.Version > formatVersion: // before err, because a later format may well not fit this one's types
		return State{}, fmt.Errorf("it has format version %d, which needs a newer vera-browser", doc.Version)
	case err != nil:
		return State{}, explainJSON(data, err)
	case doc.Cookies == nil && doc.Origins == nil:
		return State{}, errNotState
	}
	// Either may be empty, so only the file's text shows that one is missing.
	for i, cookie := range gjson.GetBytes(data, "cookies").Array() {
		if cookie.Get("name").Type != gjson.String || cookie.Get("value").Type != gjson.String {
			return State{}, fmt.Errorf("cookie %d lacks its name or value", i+1)
		}
	}
	for i, partition := range doc.Partitions {
		if partition.PartitionKey == "" {
			return State{}, fmt.Errorf("partitioned origin %d lacks its partitionKey", i+1)
		}
	}
	doc.Origins = append(doc.Origins, doc.Partitions...)
	return doc.normalize()
}

var errNotState = errors.New(`it is not a storageState object, which has "cookies" and "origins"`)

// explainJSON says where the file is wrong, without quoting what may be a secret.
func explainJSON(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON: %w", line(syntax.Offset), err)
	}
	if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if kind.Field == "" {
			return errNotState
		}
		return fmt.Errorf("line %d: %s cannot be a JSON %s", line(kind.Offset), kind.Field, kind.Value)
	}
	return err
}

// normalize checks all that can be checked before the browser is changed.
func (s State) normalize() (State, error) {
	var err error
	for i, cookie := range s.Cookies {
		if s.Cookies[i], err = cookie.Normalize(); err != nil {
			return State{}, fmt.Errorf("cookie %d (%q): %w", i+1, cookie.Name, err)
		}
	}
	for i, origin := range s.Origins {
		if s.Origins[i], err = origin.normalize(); err != nil {
			return State{}, fmt.Errorf("origin %d: %w", i+1, err)
		}
	}
	return State{}.Merge(s), nil
}

func (o Origin) normalize() (Origin, error) {
	given := o.Origin
	if o.Origin = address.Origin(given); o.Origin == "" {
		return o, notWeb(given)
	}
	if given = o.PartitionKey; given != "" {
		if o.PartitionKey = address.Origin(given); o.PartitionKey == "" {
			return o, notWeb(given)
		}
	}
	for _, item := range o.LocalStorage {
		if item.Name == "" || item.Value == "" {
			return o, errors.New("an entry of localStorage lacks its name or value")
		}
	}
	return o.merge(Origin{}), nil
}
