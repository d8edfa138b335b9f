// Package profile keeps logins on the caller's side: it reads cookies, local storage and IndexedDB
// out of a browser context, stores them in Playwright's storageState format, and puts them back.
package profile

import (
	"errors"
	"reflect"
	"slices"
)

// State is everything that a login can live in.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Origin is the storage of one origin, as its top-level pages see it or, with a PartitionKey, as its frames do under that top-level site.
type Origin struct {
	Origin       string     `json:"origin"`
	PartitionKey string     `json:"partitionKey,omitempty"`
	LocalStorage []Item     `json:"localStorage"`
	IndexedDB    []Database `json:"indexedDB,omitempty"`
}

// Item is an entry of local storage.
type Item struct {
	Name  Text `json:"name"`
	Value Text `json:"value"`
}

// Text is a JavaScript string, kept as its JSON literal. Compressed values hold unpaired
// surrogates, which a Go string would replace.
type Text string

// MarshalJSON returns the literal.
func (t Text) MarshalJSON() ([]byte, error) { return []byte(t), nil }

// UnmarshalJSON keeps the literal.
func (t *Text) UnmarshalJSON(literal []byte) error {
	if literal[0] != '"' {
		return errors.New("a name or value in localStorage is not a string")
	}
	*t = Text(literal)
	return nil
}

// Merge returns s with other laid over it: what both have is other's, and the rest stays.
func (s State) Merge(other State) State {
	return State{
		Cookies: overlay(s.Cookies, other.Cookies, Cookie.identity, newer),
		Origins: overlay(s.Origins, other.Origins, Origin.place, Origin.merge),
	}
}

func (o Origin) merge(other Origin) Origin {
	o.LocalStorage = overlay(o.LocalStorage, other.LocalStorage, func(i Item) Text { return i.Name }, newer)
	o.IndexedDB = overlay(o.IndexedDB, other.IndexedDB, func(d Database) string { return d.Name }, newer)
	return o
}

func (o Origin) place() place { return place{o.Origin, o.PartitionKey} }

func (o Origin) empty() bool { return len(o.LocalStorage)+len(o.IndexedDB) == 0 }

func (o Origin) hasDatabase(name string) bool {
	return slices.ContainsFunc(o.IndexedDB, func(d Database) bool { return d.Name == name })
}

// equal takes a large database that was read again for a changed one.
func (s State) equal(other State) bool {
	return reflect.DeepEqual(s.Cookies, other.Cookies) && slices.EqualFunc(s.Origins, other.Origins, func(a, b Origin) bool {
		return a.place() == b.place() && slices.Equal(a.LocalStorage, b.LocalStorage) && slices.Equal(a.IndexedDB, b.IndexedDB)
	})
}

func newer[T any](_, later T) T { return later }

// overlay returns a new list of both lists' entries, with those of one key combined.
func overlay[T any, K comparable](under, over []T, key func(T) K, combine func(under, over T) T) []T {
	merged, places := []T{}, map[K]int{}
	for _, entry := range slices.Concat(under, over) {
		if place, ok := places[key(entry)]; ok {
			merged[place] = combine(merged[place], entry)
			continue
		}
		places[key(entry)] = len(merged)
		merged = append(merged, entry)
	}
	return merged
}
