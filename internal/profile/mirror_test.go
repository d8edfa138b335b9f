package profile

import (
	"encoding/json"
	"strings"
	"testing"
)

func databaseOf(name string, bytes int) Database {
	return Database{Name: name, Stores: []Store{{Records: []json.RawMessage{[]byte(strings.Repeat("1", bytes))}}}}
}

func TestLargestDatabasesGiveWay(t *testing.T) {
	held := []Database{databaseOf("cache", 60), databaseOf("auth", 5)}
	origins := []Origin{{Origin: "a", IndexedDB: held}, {Origin: "b", IndexedDB: []Database{databaseOf("mail", 50)}}}
	equal(t, "dropped", fitDatabases(origins, 100), []string{`"cache" of a`})
	equal(t, "kept", []string{origins[0].IndexedDB[0].Name, origins[1].IndexedDB[0].Name}, []string{"auth", "mail"})
	equal(t, "the mirror's own list", held[0].Name, "cache")
}

func TestDatabaseThatOutgrowsTheLimitKeepsItsLastCopy(t *testing.T) {
	held := reading{Origin: Origin{IndexedDB: []Database{databaseOf("grown", 1), databaseOf("deleted", 1)}}}
	equal(t, "databases", held.refreshed(reading{TooLarge: []string{"grown"}}, true).IndexedDB, held.IndexedDB[:1])
}
