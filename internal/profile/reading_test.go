package profile

import (
	"fmt"
	"strings"
	"testing"
)

const megabyte = 1 << 20

func holding(databases ...Database) reading {
	return reading{Origin: Origin{Origin: "a", IndexedDB: databases}}
}

func sized(name string, bytes int64) Database { return Database{Name: name, bytes: bytes} }

func (r reading) outline() string {
	var parts []string
	for _, d := range r.IndexedDB {
		parts = append(parts, fmt.Sprint(d.Name, "=", d.bytes/megabyte))
	}
	return fmt.Sprint(parts, r.tooLarge)
}

func TestNoDatabaseIsPushedOut(t *testing.T) {
	held := holding(sized("cache", 20*megabyte))
	read := holding(sized("cache", 20*megabyte), sized("mail", 5*megabyte), sized("notes", 4*megabyte))
	equal(t, "read", held.refreshed(read, 24*megabyte).outline(), "[cache=20 notes=4] [mail]")
	equal(t, "loaded", held.loaded(read.Origin, 24*megabyte).outline(), "[cache=20 notes=4] [mail]")
	read = holding(sized("cache", 19*megabyte), sized("auth", 500))
	equal(t, "over the bound already", held.refreshed(read, 18*megabyte).outline(), "[cache=19] [auth]")
	equal(t, "a login beside a cache that fills the room", held.refreshed(read, 19*megabyte).outline(), "[auth=0 cache=19] []")
}

func TestDatabaseThatOutgrowsTheLimitKeepsItsLastCopy(t *testing.T) {
	held := holding(sized("deleted", megabyte), sized("grown", megabyte), sized("huge", megabyte))
	read := holding(sized("grown", 24*megabyte))
	read.tooLarge = []string{"huge"}
	now := held.refreshed(read, 24*megabyte)
	equal(t, "databases", now.outline(), "[grown=1 huge=1] [huge grown]")
	equal(t, "the note", strings.HasSuffix(now.notes()[0], "an earlier copy is saved in its place"), true)
	equal(t, "after a load", now.loaded(holding(sized("huge", 2*megabyte)).Origin, 24*megabyte).outline(), "[grown=1 huge=2] [grown]")
}
