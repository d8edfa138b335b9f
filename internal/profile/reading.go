package profile

import (
	"fmt"
	"slices"
	"strings"
)

// reading is an origin's storage, with what had to be left out.
type reading struct {
	Origin
	// tooLarge names databases, and locked the types of values that cannot leave the browser.
	tooLarge, locked []string
}

// refreshed returns what to hold of an origin that was read whole. room is for all of its databases.
func (r reading) refreshed(read reading, room int64) reading {
	exists := map[string]bool{}
	for _, name := range read.tooLarge {
		exists[name] = true
	}
	for _, d := range read.IndexedDB {
		exists[d.Name] = true
	}
	held := slices.DeleteFunc(slices.Clone(r.IndexedDB), func(d Database) bool { return !exists[d.Name] })
	fitted, tooLarge := fitDatabases(held, read.IndexedDB, room)
	read.IndexedDB, read.tooLarge = fitted, slices.Concat(read.tooLarge, tooLarge)
	return read
}

// loaded returns what to hold of an origin into which more has been written.
func (r reading) loaded(written Origin, room int64) reading {
	fitted, tooLarge := fitDatabases(r.IndexedDB, written.IndexedDB, room)
	r.LocalStorage, r.IndexedDB = r.merge(written).LocalStorage, fitted
	r.tooLarge = append(slices.DeleteFunc(slices.Clone(r.tooLarge), written.hasDatabase), tooLarge...)
	return r
}

func (r reading) notes() (notes []string) {
	for _, name := range r.tooLarge {
		outcome := "it is not saved"
		if r.hasDatabase(name) {
			outcome = "an earlier copy is saved in its place"
		}
		notes = append(notes, fmt.Sprintf("the IndexedDB database %.80q of %s does not fit in the %d MB for all databases; %s",
			name, r.place(), maxDatabasesBytes>>20, outcome))
	}
	if len(r.locked) > 0 {
		notes = append(notes, fmt.Sprintf("%s keeps IndexedDB records that cannot leave the browser (%.80s); they are not saved",
			r.place(), strings.Join(r.locked, ", ")))
	}
	return notes
}
